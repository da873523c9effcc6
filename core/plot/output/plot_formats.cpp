#include "core/plot/output/plot_formats.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/formats/table_writers.h"
#include "core/model/declarations.h"
#include "core/plot/chart/arrows.h"
#include "core/plot/kind_traits.h"
#include "core/plot/kinds/timeline.h"
#include "core/plot/styles.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace accelscope {

using OrderedJson = nlohmann::ordered_json;

Table plottedNumbers(const Plot& plot)
{
    return traitsOf(plot.figure.kind).rows(plot);
}

Table pivotedNumbers(const Plot& plot)
{
    const KindTraits& traits = traitsOf(plot.figure.kind);
    return traits.paperRows != nullptr ? traits.paperRows(plot) : traits.rows(plot);
}

std::string plotAsLatex(const Plot& plot)
{
    const auto heading = traitsOf(plot.figure.kind).paperHeading;
    return toLatex(pivotedNumbers(plot), heading != nullptr ? heading(plot) : "",
                   plot.figure.notes ? concatenated({plot.scope, plot.notes}) : std::vector<std::string>());
}

// A trace may hold a million spans, so events are written one at a time, without a tree of the whole document.
std::string chromeTrace(const std::vector<std::pair<std::string, const Timeline*>>& timelines)
{
    const auto microseconds = [](std::int64_t ns) {
        return ns % 1000 == 0 ? OrderedJson(ns / 1000) : OrderedJson(static_cast<double>(ns) / 1000);
    };
    std::string text = R"({"displayTimeUnit":"ms","traceEvents":[)";
    const auto write = [&](const OrderedJson& event) {
        text += text.ends_with('[') ? "\n" : ",\n";
        text += event.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
    };
    for (std::size_t process = 1; process <= timelines.size(); ++process) {
        const auto& [title, timeline] = timelines[process - 1];
        write({{"ph", "M"}, {"name", "process_name"}, {"pid", process}, {"args", {{"name", title}}}});
        for (std::size_t thread = 1; thread <= timeline->tracks.size(); ++thread) {
            const Track& track = timeline->tracks[thread - 1];
            write({{"ph", "M"},
                   {"name", "thread_name"},
                   {"pid", process},
                   {"tid", thread},
                   {"args", {{"name", track.name}}}});
            OrderedJson event{{"ph", "X"}, {"name", ""}, {"cat", ""}, {"pid", process}, {"tid", thread}};
            for (const Span& span : track.spans) {
                const std::string& category = timeline->categories[static_cast<std::size_t>(span.category)].name;
                const std::string item = itemName(*timeline, span);
                event["name"].get_ref<std::string&>() = item.empty() ? category : category + ": " + item;
                event["cat"].get_ref<std::string&>() = category;
                event["ts"] = microseconds(span.startNs);
                event["dur"] = microseconds(span.endNs - span.startNs);
                write(event);
            }
        }
    }
    return text + "\n]}\n";
}

OrderedJson scriptAxis(const PlotAxis& axis)
{
    return {{"title", axis.title()},
            {"log", axis.isLogarithmic},
            {"reversed", axis.isReversed},
            {"categories", axis.categories},
            {"swept", axis.sweptValues},
            {"low", axis.low},
            {"high", axis.high},
            {"from", axis.isLowFixed ? axis.low : noNumber},
            {"to", axis.isHighFixed ? axis.high : noNumber}};
}

OrderedJson scriptStyle(const LegendEntry& look)
{
    constexpr std::array shapes{"line", "curve", "steps", "dashed", "points", "bars", "range"};
    return {{"label", look.label},
            {"shape", look.isFlat ? "flat" : shapes.at(static_cast<std::size_t>(look.shape))},
            {"colour", fmt::format("#{:06x}", colourOf(look.style))},
            {"pattern", patternOf(look.style)},
            {"dash", look.shape == Shape::Line ? dashOf(look.style) : patternOf(look.style)},
            {"open", look.isHollow},
            {"line_end", look.lineEnd.value_or(noNumber)}};
}

std::string matplotlibScript(const Plot& plot, double widthInches, double heightInches, std::string_view stamp)
{
    const Figure& figure = plot.figure;
    const auto addContent = traitsOf(figure.kind).addToScript;
    if (addContent == nullptr) {
        throw InputError(
            fmt::format("a {} has no matplotlib form. Export it as .pdf, .svg, .png or .csv", kindName(figure.kind)));
    }
    OrderedJson document{{"width_inches", widthInches},
                         {"height_inches", heightInches},
                         {"row_inches", 1.9},
                         {"columns", std::floor(widthInches / 1.6)},
                         {"error_bars", figure.errors != ErrorStyle::Band},
                         {"bars", traitsOf(figure.kind).takes("bars")
                                      ? findBy(figureKeys(), "bars", &FigureKey::name)->wordsIn(figure)[0]
                                      : "vertical"},
                         {"values", figure.values},
                         {"colour_centre", plot.colourCentre.value_or(noNumber)},
                         {"colour", plot.colour ? scriptAxis(*plot.colour) : OrderedJson()},
                         {"footnote", figure.notes ? plot.footnote() : ""},
                         {"serif", figure.serif},
                         {"arrows", OrderedJson::array()},
                         {"legend", OrderedJson::array()}};
    for (const Arrow& arrow : figure.arrows) {
        if (const std::optional<PlotPoint> tip = plot::targetOf(plot, arrow)) {
            document["arrows"].push_back(
                {{"text", arrow.text}, {"panel", arrow.panel}, {"x", tip->x}, {"y", tip->base + tip->y}});
        }
    }
    if (figure.legend != LegendPlace::None) {
        std::ranges::transform(plot.legend, std::back_inserter(document["legend"]), scriptStyle);
    }
    for (const Panel& panel : plot.panels) {
        document["panels"].push_back({{"title", panel.title}, {"x", scriptAxis(panel.x)}, {"y", scriptAxis(panel.y)}});
    }
    addContent(plot, document);
    const double columns = figure.columns.value_or(document["columns"].get<double>());
    document["columns"] = static_cast<int>(std::clamp(columns, 1.0, static_cast<double>(plot.panels.size())));
    // JSON never has three unescaped quotes in a row, so no text of the user's can end the script's raw string.
    return replacedAll(replacedAll(resource("export/plot.py"), "@STAMP@", stamp), "@DOCUMENT@",
                       document.dump(1, ' ', false, OrderedJson::error_handler_t::replace));
}

} // namespace accelscope
