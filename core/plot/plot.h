#pragma once

#include "core/figure/figure.h"
#include "core/model/details.h"

#include <cmath>
#include <limits>
#include <memory>

// A figure with its numbers filled in: all that a painter, a CSV file or a matplotlib script needs.
namespace accelscope {

constexpr double noNumber = std::numeric_limits<double>::quiet_NaN();
constexpr double barGroupWidth = 0.82; ///< as a share of the distance between categories
constexpr std::size_t noRun = std::numeric_limits<std::size_t>::max();

/// Picks a colour, and with it a marker, a dash and a hatch, so that series stay distinct in greyscale.
struct Style {
    int hue = 0;     ///< -1 is the neutral ink
    int variant = 0; ///< tells apart series of one hue
    int tint = -1;   ///< a hue that colours a neutral mark, which keeps its own marker
    int grey = -1;   ///< from 0 to 255, if the colour is to be lightened or darkened to that level

    friend bool operator==(const Style&, const Style&) = default;
};

enum class Shape {
    Line,   ///< with markers, if it has few points
    Curve,  ///< never with markers
    Steps,  ///< holds each value until the next point
    Dashed, ///< a guide, such as a bound or a prediction
    Points,
    Bars,
};

struct PlotPoint {
    double x = 0; ///< on an axis of categories, an index, give or take a place in its group of bars
    double y = 0;
    double low = noNumber; ///< the 95% confidence interval
    double high = noNumber;
    double base = 0; ///< where a stacked bar starts
    std::size_t run = noRun;
    bool isHollow = false;
};

struct Series {
    std::string label;
    Style style;
    Shape shape = Shape::Line;
    std::vector<PlotPoint> points;
    std::vector<std::string> pointLabels; ///< empty, or one for each point
    int slot = 0;                         ///< a bar's place among the `slotCount` of its group
    int slotCount = 1;
};

struct PlotAxis {
    std::string label;
    std::string unit; ///< of the numbers as they stand here, which may have been rescaled
    bool isLogarithmic = false;
    std::vector<std::string> categories;
    std::vector<double> sweptValues; ///< preferred as ticks on a logarithmic axis
    double low = 0;                  ///< the span to show
    double high = 1;
    bool isLowFixed = false; ///< an end that is not fixed gets a margin
    bool isHighFixed = false;

    [[nodiscard]] std::string title() const { return unit.empty() ? label : label + " (" + unit + ")"; }
    [[nodiscard]] const std::string& categoryAt(double place) const
    {
        return categories[static_cast<std::size_t>(std::lround(place))];
    }
};

struct Guide {
    bool isVertical = false;
    double value = 0;
    std::string label;
};

/// A heat map has a series for each row, whose points hold the column and the value; `colour` is that value's axis.
struct Panel {
    std::string title;
    PlotAxis x;
    PlotAxis y;
    PlotAxis colour;
    std::vector<Series> series;
    std::vector<Guide> guides;

    // Timelines and diagrams show one run to a panel.
    std::size_t run = noRun;
    std::shared_ptr<const Timeline> timeline;
    std::shared_ptr<const Diagram> diagram;
    std::vector<Style> categoryStyles;
    std::vector<bool> differs; ///< for each node or cell of the diagram, against the first panel's
};

struct LegendEntry {
    std::string label;
    Style style;
    Shape shape = Shape::Line;
    bool isHollow = false;
    bool isPale = false;
    bool isFlat = false; ///< a swatch without a hatch

    friend bool operator==(const LegendEntry&, const LegendEntry&) = default;
};

struct Plot {
    Figure figure;
    std::vector<Panel> panels; ///< empty if there is nothing to draw, and then `problem` says why
    std::string problem;
    std::vector<LegendEntry> legend;
    std::vector<std::string> notes;    ///< what a reader should know: runs left out, mixed model versions
    std::vector<std::string> subjects; ///< what else the diagram could be of
    std::string subject;
    bool followsFocus = false; ///< it would change with the selected runs or the subject
};

} // namespace accelscope
