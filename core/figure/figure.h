#pragma once

#include "core/figure/figure_kind.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace accelscope {

struct YamlNode;

// Enumerators are in the order of their words in figureKeys().
enum class Aggregate { Mean, Geomean, Median, Min, Max, Sum };
enum class Normalize { None, Ratio, Speedup };
enum class AxisScale { Auto, Logarithmic, Linear };
enum class ErrorStyle { Bars, Band, None, Spread };
enum class LegendPlace { Top, Bottom, Right, None, Auto };
enum class BarDirection { Auto, Horizontal, Vertical };
enum class LayerGroup { None, Block, Kind };
enum class Colouring { Auto, Energy, Busy, Area, Change, Time, Limit };
enum class SplitBy { Auto, Block, Tensor, Layer, Cause, Parameter };
enum class Sharing { Auto, Shared, Own };
enum class OverlayShape { Line, Dashed, Points };

/// An overlay draws more data on a figure's axes. An empty `x` or `y` is the figure's own.
struct Overlay {
    OverlayShape shape = OverlayShape::Line; ///< its key is `mark`
    std::string label;
    std::string table;
    std::string caseName;
    std::string filter;
    std::string x;
    std::string y;
    std::vector<std::string> series;

    friend bool operator==(const Overlay&, const Overlay&) = default;
};

struct ReferenceLine {
    bool isVertical = false;
    std::string value; ///< an expression
    std::string label;

    friend bool operator==(const ReferenceLine&, const ReferenceLine&) = default;
};

/// A note with an arrow to a place in a panel.
struct Arrow {
    std::string text;
    std::string x;           ///< a number in the field's own unit, or a category's name
    std::optional<double> y; ///< without it, the arrow follows the mark that is nearest to x
    std::string series;      ///< if set, only its marks count
    int panel = 1;

    friend bool operator==(const Arrow&, const Arrow&) = default;
};

/// A description of what to draw from an experiment's runs. figureKeys() and docs/figures.md explain the members.
struct Figure {
    std::string name;
    std::string title;
    std::string tab = "Overview";
    FigureKind kind = FigureKind::Line;
    std::string table;
    std::string caseName;
    std::string filter;
    std::string x;
    std::vector<std::string> y;
    std::string z;
    bool overlayY = false;
    std::vector<std::string> series;
    std::string panels;
    std::vector<std::string> over;
    Aggregate aggregate = Aggregate::Mean;
    std::string along;
    Normalize normalize = Normalize::None;
    std::string baseline;
    bool summary = false;
    std::string hollow;
    std::string hollowLabel;
    std::vector<std::string> order;
    std::optional<double> top;
    bool pareto = false;
    AxisScale logX = AxisScale::Auto;
    AxisScale logY = AxisScale::Auto;
    std::vector<std::string> rename;
    std::string xLabel;
    std::string yLabel;
    std::optional<double> xMin;
    std::optional<double> xMax;
    std::optional<double> yMin;
    std::optional<double> yMax;
    bool steps = false;
    ErrorStyle errors = ErrorStyle::Bars;
    bool values = false;
    std::string pointLabels;
    LegendPlace legend = LegendPlace::Auto;
    bool notes = true;
    std::optional<double> columns;
    LayerGroup group = LayerGroup::None;
    std::vector<std::string> yRange;
    std::string rangeLabel;
    std::vector<std::string> yUnit;
    Sharing shareY = Sharing::Auto;
    BarDirection bars = BarDirection::Auto;
    std::string zLabel;
    std::optional<double> zCentre;
    Colouring colour = Colouring::Auto;
    SplitBy split = SplitBy::Auto;
    std::vector<std::string> runs;
    std::vector<std::string> rows;
    std::string sort;
    std::vector<std::string> units;
    std::vector<std::string> digits;
    bool bold = true;
    bool serif = false;
    std::vector<Arrow> arrows;
    std::vector<Overlay> overlays;
    std::vector<ReferenceLine> lines;

    friend bool operator==(const Figure&, const Figure&) = default;
};

/// One key of a figure's YAML. The reader, the writer and the window's editor all work from this list.
struct FigureKey {
    enum class Role { Plain, Field, Table, Case };

    std::string name;
    std::string label;
    std::variant<std::string Figure::*, std::vector<std::string> Figure::*, bool Figure::*,
                 std::optional<double> Figure::*, FigureKind Figure::*, Aggregate Figure::*, Normalize Figure::*,
                 AxisScale Figure::*, ErrorStyle Figure::*, LegendPlace Figure::*, BarDirection Figure::*,
                 LayerGroup Figure::*, Colouring Figure::*, SplitBy Figure::*, Sharing Figure::*>
        member;
    Role role = Role::Plain;
    std::vector<std::string> words; ///< for an enumeration, the word of each enumerator

    /// Spells the figure's value of this key: a list as its items, and anything else as one word, which may be empty.
    [[nodiscard]] std::vector<std::string> wordsIn(const Figure& figure) const;
};

[[nodiscard]] const std::vector<FigureKey>& figureKeys();

[[nodiscard]] Figure readFigure(const YamlNode& node);
[[nodiscard]] Arrow readArrow(const YamlNode& node);
[[nodiscard]] std::string writeArrow(const Arrow& arrow);
/// Figures without a name get one, and no two share a name.
[[nodiscard]] std::vector<Figure> readFigures(const YamlNode& list);
/// Writes a YAML list, each line of it after `indent`. Keys at their default are left out.
[[nodiscard]] std::string writeFigures(const std::vector<Figure>& figures, const std::string& indent = {});

} // namespace accelscope
