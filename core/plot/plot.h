#pragma once

#include "core/figure/figure.h"

#include <cmath>
#include <limits>
#include <memory>

// A plot is a figure with its numbers filled in: all that a painter, a CSV file or a matplotlib script needs.
namespace accelscope {

constexpr double noNumber = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t noRun = std::numeric_limits<std::size_t>::max();

/// Picks a colour, and with it a marker, a dash and a hatch, so that series stay distinct in greyscale.
struct Style {
    int hue = 0;         ///< -1 is the neutral ink
    int variant = 0;     ///< tells apart series of one hue
    int tint = -1;       ///< a hue that colours a neutral mark, which keeps its own marker
    int grey = -1;       ///< from 0 to 255, if the colour is to be lightened or darkened to that level
    bool isPart = false; ///< it colours a part of a run, such as a component, from a palette that no run has

    friend bool operator==(const Style&, const Style&) = default;
};

enum class Shape {
    Line,   ///< with markers, if it has few points
    Curve,  ///< never with markers
    Steps,  ///< holds each value until the next point
    Dashed, ///< a guide, such as a bound or a prediction
    Points,
    Bars,
    Range, ///< a whisker, in the legend only
};

struct PlotPoint {
    double x = 0; ///< on an axis of categories, an index, give or take a place in its group of bars
    double y = 0;
    double low = noNumber; ///< the interval over seeds, or the figure's range
    double high = noNumber;
    double base = 0; ///< where a stacked bar starts
    std::size_t run = noRun;
    bool isHollow = false;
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
    bool isReversed = false; ///< the low end is at the top
    double factor = 1;       ///< from the unit of the figure's limits to that of the numbers here
    /// If set, CSV has the numbers in this unit, the declared one. Only plain times, energies and sizes change there.
    std::string csvUnit;

    /// Shows every category, with this much room beyond the first and the last.
    void spanCategories(double margin = 0.5)
    {
        low = -margin;
        high = static_cast<double>(categories.size()) - 1 + margin;
        isLowFixed = isHighFixed = true;
    }
    [[nodiscard]] std::string title() const { return unit.empty() ? label : label + " (" + unit + ")"; }
    [[nodiscard]] const std::string& categoryAt(double place) const
    {
        return categories[static_cast<std::size_t>(std::lround(place))];
    }
};

template <typename... Content>
using PointerVariant = std::variant<std::shared_ptr<Content>...>;

/// This is what a panel shows. Each type is defined with its kind of figure.
using PanelContent =
    PointerVariant<struct Chart, struct TimelinePanel, struct DiagramPanel, struct MachinePanel, struct NetworkPanel,
                   struct BarRows, struct ParallelPanel, struct SchedulePanel, struct TablePanel>;

/// Copies of a panel share its content, so only the builder of a plot may change that.
struct Panel {
    std::string title;
    PlotAxis x;
    PlotAxis y;
    PanelContent content;
    std::size_t run = noRun; ///< set if the panel shows one run

    /// These throw std::bad_variant_access for content of another type.
    template <typename Content>
    [[nodiscard]] const Content& as() const
    {
        return *std::get<std::shared_ptr<Content>>(content);
    }
    template <typename Content>
    [[nodiscard]] Content& as()
    {
        return *std::get<std::shared_ptr<Content>>(content);
    }
};

struct LegendEntry {
    std::string label;
    Style style;
    Shape shape = Shape::Line;
    bool isHollow = false;
    bool isPale = false;
    bool isFlat = false; ///< a swatch without a hatch
    /// If set, the label is better written where its line ends: at this y, to the right of the last panel.
    std::optional<double> lineEnd;

    friend bool operator==(const LegendEntry&, const LegendEntry&) = default;
};

/// The ends of a panel's axes, in the units that they have in the plot.
struct PanelZoom {
    double xLow = 0;
    double xHigh = 0;
    double yLow = 0;
    double yHigh = 0;
};

/// The subject that is no layer.
constexpr const char* wholeRun = "Whole run";

/// What the user is looking at. Runs and subject matter where a figure cannot show them all.
struct PlotFocus {
    std::vector<std::size_t> runs;
    std::string subject;
    std::vector<PanelZoom> zoom; ///< by panel; empty for the whole
    /// The playhead. It counts from the start of what a plot shows: the run, or its subject. It changes no panel, so
    /// it may be set on a finished plot. Without it, a plot shows the whole of that time.
    std::optional<double> momentNs;
};

/// Another form of a figure, which the window offers as a chip.
struct FigureChoice {
    std::string label;
    Figure figure;
    bool isChosen = false;
};

struct Plot {
    Figure figure;
    PlotFocus focus;           ///< with the figure and the runs, it decides all the rest
    std::vector<Panel> panels; ///< empty if there is nothing to draw, and then `problem` says why
    std::string problem;
    std::optional<PlotAxis> colour;     ///< the scale of the colour bar, if there is one
    std::optional<double> colourCentre; ///< where on that scale two hues part
    std::vector<LegendEntry> legend;
    std::vector<std::string> scope;    ///< sentences that name the runs and the layer, where no label does
    std::vector<std::string> notes;    ///< sentences on what is left out or mixed
    bool isSample = false;             ///< it shows a few of many runs, and selecting others would show those
    std::vector<std::string> subjects; ///< the layers that it could show
    std::string subject;
    bool followsFocus = false; ///< it would change with the selected runs or the subject
    double durationNs = 0;     ///< above 0, it can be played, and shows any moment from 0 up to this
    double stepNs = 0;         ///< a time in which the picture changes a little: one step of the playhead
    std::vector<FigureChoice> choices;

    /// Joins the scope and the notes.
    [[nodiscard]] std::string footnote() const;
};

} // namespace accelscope
