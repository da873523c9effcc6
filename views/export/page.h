#pragma once

#include "core/figure/page_size.h"
#include "core/plot/paper/composition.h"
#include "views/plot/plot_canvas.h"

namespace accelscope {

// Qt sizes fonts in whole pixels, and its point sizes follow the screen. Laid out at ten pixels a point, an 8-point
// label is exactly 8 points.
constexpr int pixelsPerPoint = 10;

/// A figure laid out at its printed size. It may refer to the plots that it was made of.
struct Page {
    std::string title;
    QSize points; ///< with the height that the figure chose, if that was left open
    Theme theme;
    std::vector<PlacedPlot> plots; ///< the parts, after a composed figure's legend and captions
    std::vector<QRectF> cells;     ///< the room of each part with its caption, in the theme's pixels

    [[nodiscard]] const PlacedPlot& part(std::size_t index) const { return plots[plots.size() - cells.size() + index]; }
};

/// Both throw InputError if the figure does not fit the size.
[[nodiscard]] Page pageOf(const Plot& plot, const PageSize& size);
/// The parts of a row get the same top and bottom edge, and those of a column the same left edge.
[[nodiscard]] Page pageOf(const Composition& composition, const PageSize& size);

} // namespace accelscope
