#pragma once

#include "views/plot/plot_layout.h"

// The parts of a figure that a click changes.
namespace accelscope {

struct FigurePart {
    enum class Kind { Title, Name, XLabel, YLabel, ColourLabel, XMin, XMax, YMin, YMax, Legend };

    Kind kind = Kind::Title;
    QRectF rect;
    std::string text;  ///< what it says at present
    double factor = 1; ///< from the unit of the figure's limits to that of the axis's labels

    /// Says what can be done with it, as in "Set where this axis ends".
    [[nodiscard]] QString purpose() const;
};

/// The lower half of an axis of numbers stands for its lower limit, and the upper half for its upper one.
[[nodiscard]] std::optional<FigurePart> partAt(const Plot& plot, const PlotLayout& layout, const Theme& theme,
                                               QPointF at);

/// Gives the plot's figure with that text for the part, or nothing if the part cannot take it. No text restores the
/// part's default.
[[nodiscard]] std::optional<Figure> withText(const Plot& plot, const FigurePart& part, const std::string& text);

} // namespace accelscope
