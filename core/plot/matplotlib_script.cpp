#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/json.h"
#include "core/plot/plot_formats.h"
#include "core/plot/styles.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace accelscope {
namespace {

constexpr const char* drawing = R"py(
MARKERS = "osD^vPX<>"
DASHES = ["-", "--", ":", "-."]
HATCHES = ["", "////", "\\\\\\\\", "xxxx", "----", "||||", "++++"]

plt.rcParams.update({"font.size": 8, "font.family": "sans-serif", "pdf.fonttype": 42, "text.parse_math": False,
                     "axes.spines.top": False, "axes.spines.right": False, "hatch.linewidth": 0.4})


def pick(items, index):
    return items[index % len(items)]


def draw_series(axes, series):
    x, y, colour, shape = series["x"], series["y"], series["colour"], series["shape"]
    label = series["label"] or None
    faces = ["white" if is_open else colour for is_open in series["open"]]
    if shape == "bars":
        width = 0.8 / series["slots"]
        x = [place - 0.4 + width * (series["slot"] + 0.5) for place in x]
        axes.bar(x, y, width, bottom=series["base"], color=faces, edgecolor="#333333", linewidth=0.4,
                 hatch=pick(HATCHES, series["pattern"]), label=label)
    elif shape != "points":
        axes.plot(x, y, color=colour, linewidth=1, label=label if shape != "line" else None,
                  linestyle="--" if shape == "dashed" else pick(DASHES, series["dash"]),
                  drawstyle="steps-post" if shape == "steps" else "default")
    if shape in ("line", "points"):
        axes.scatter(x, y, s=12, marker=pick(MARKERS, series["pattern"]), c=faces, edgecolors=colour, label=label,
                     linewidths=0.6, zorder=3)
    axes.vlines(x, series["low"], series["high"], color="#333333" if shape == "bars" else colour, linewidth=0.6)
    for place, value, text in zip(x, y, series["labels"]):
        axes.annotate(text, (place, value), xytext=(3, 3), textcoords="offset points", fontsize=6)


def draw_heat_map(axes, panel):
    grid = [[nan] * len(panel["x"]["categories"]) for _ in panel["series"]]
    for row, series in zip(grid, panel["series"]):
        for column, value in zip(series["x"], series["y"]):
            row[int(column)] = value
    scale = panel["colour"]
    image = axes.imshow(grid, origin="lower", aspect="auto", norm="log" if scale["log"] else "linear",
                        vmin=scale["low"], vmax=scale["high"])
    axes.figure.colorbar(image, ax=axes, label=scale["title"])


def draw_axis(axis, about):
    axis.set_label_text(about["title"])
    if about["categories"]:
        every = len(about["categories"]) // 24 + 1
        axis.set_ticks(range(0, len(about["categories"]), every), about["categories"][::every])


rows = -(-len(PANELS) // COLUMNS)
figure, grid = plt.subplots(rows, COLUMNS, figsize=SIZE, layout="constrained", squeeze=False)
legend = {}
for axes in grid.flat[len(PANELS):]:
    axes.remove()
for number, (axes, panel) in enumerate(zip(grid.flat, PANELS)):
    for spans in panel["spans"]:
        axes.broken_barh(spans["ranges"], (spans["track"] - 0.45, 0.9), color=spans["colour"], linewidth=0,
                         alpha=0.35 if spans["waste"] else 1, label=spans["label"])
    if KIND == "heatmap":
        draw_heat_map(axes, panel)
    else:
        for series in panel["series"]:
            draw_series(axes, series)
        axes.set(xscale="log" if panel["x"]["log"] else "linear", yscale="log" if panel["y"]["log"] else "linear")
        axes.set_xlim(panel["x"]["from"], panel["x"]["to"])
        axes.set_ylim(panel["y"]["from"], panel["y"]["to"])
    for vertical, value, text in panel["guides"]:
        (axes.axvline if vertical else axes.axhline)(value, color="#555555", linewidth=0.6, linestyle=":",
                                                     label=text or None)
    draw_axis(axes.xaxis, panel["x"])
    draw_axis(axes.yaxis, panel["y"])
    if sum(map(len, panel["x"]["categories"])) > 14 * SIZE[0] / COLUMNS:
        plt.setp(axes.get_xticklabels(), rotation=45, ha="right")
    if len(PANELS) > 1:
        axes.set_title(f"({chr(ord('a') + number)}) {panel['title']}", loc="left", fontsize=8)
    handles, labels = axes.get_legend_handles_labels()
    legend.update(zip(labels, handles))
if len(legend) > 1:
    grid[0][0].legend(legend.values(), legend.keys(), frameon=False, fontsize=7)
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_suffix(".pdf"))
)py";

std::string literal(const std::string& text)
{
    return toJson(Value(text));
}

std::string literal(double number)
{
    return std::isfinite(number) ? Value(number).toString() : "nan";
}

std::string literal(bool flag)
{
    return flag ? "True" : "False";
}

template <typename T>
std::string column(const Series& series, T PlotPoint::* member)
{
    std::vector<std::string> items;
    for (const PlotPoint& point : series.points) {
        items.push_back(literal(point.*member));
    }
    return "[" + joined(items, ", ") + "]";
}

std::string axisLiteral(const PlotAxis& axis)
{
    return fmt::format(R"({{"title": {}, "log": {}, "categories": {}, "low": {}, "high": {}, "from": {}, "to": {}}})",
                       literal(axis.title()), literal(axis.isLogarithmic), toJson(axis.categories), literal(axis.low),
                       literal(axis.high), axis.isLowFixed ? literal(axis.low) : "None",
                       axis.isHighFixed ? literal(axis.high) : "None");
}

std::string seriesLiteral(const Series& series)
{
    constexpr std::array shapes{"line", "curve", "steps", "dashed", "points", "bars"};
    return fmt::format(
        R"(            {{"label": {}, "shape": "{}", "colour": "#{:06x}", "pattern": {}, "dash": {}, "slot": {}, "slots": {},
             "x": {},
             "y": {},
             "low": {}, "high": {}, "base": {}, "open": {}, "labels": {}}},
)",
        literal(series.label), shapes.at(static_cast<std::size_t>(series.shape)), colourOf(series.style),
        patternOf(series.style), dashOf(series.style), series.slot, series.slotCount, column(series, &PlotPoint::x),
        column(series, &PlotPoint::y), column(series, &PlotPoint::low), column(series, &PlotPoint::high),
        column(series, &PlotPoint::base), column(series, &PlotPoint::isHollow), toJson(series.pointLabels));
}

std::string spansLiteral(const Panel& panel)
{
    std::string text;
    for (std::size_t track = 0; panel.timeline && track < panel.timeline->tracks.size(); ++track) {
        std::map<std::size_t, std::string> ranges;
        for (const Span& span : panel.timeline->tracks[track].spans) {
            ranges[static_cast<std::size_t>(span.category)] +=
                fmt::format("({}, {}), ", span.startNs, span.endNs - span.startNs);
        }
        for (const auto& [index, list] : ranges) {
            const SpanCategory& category = panel.timeline->categories[index];
            text += fmt::format(
                R"(            {{"label": {}, "colour": "#{:06x}", "waste": {}, "track": {}, "ranges": [{}]}},)"
                "\n",
                literal(category.name), colourOf(panel.categoryStyles[index]), literal(category.isWaste), track, list);
        }
    }
    return text;
}

std::string panelLiteral(const Panel& panel)
{
    std::string guides;
    for (const Guide& guide : panel.guides) {
        guides += fmt::format("({}, {}, {}), ", literal(guide.isVertical), literal(guide.value), literal(guide.label));
    }
    std::string series;
    for (const Series& one : panel.series) {
        series += seriesLiteral(one);
    }
    return fmt::format(R"(    {{
        "title": {},
        "x": {},
        "y": {},
        "colour": {},
        "guides": [{}],
        "series": [
{}        ],
        "spans": [
{}        ],
    }},
)",
                       literal(panel.title), axisLiteral(panel.x), axisLiteral(panel.y), axisLiteral(panel.colour),
                       guides, series, spansLiteral(panel));
}

} // namespace

std::string matplotlibScript(const Plot& plot, double widthInches, double heightInches, std::string_view stamp)
{
    if (plot.figure.kind == "diagram") {
        throw InputError("a diagram has no matplotlib form. Export it as .pdf, .svg, .png or .csv");
    }
    std::string panels;
    for (const Panel& panel : plot.panels) {
        panels += panelLiteral(panel);
    }
    const double fitting = plot.figure.kind == "timeline" ? 1 : std::floor(widthInches / 1.6);
    const double columns =
        std::clamp(plot.figure.columns.value_or(fitting), 1.0, static_cast<double>(plot.panels.size()));
    return fmt::format(R"(#!/usr/bin/env python3
# Redraws a figure with matplotlib 3.6 or later:  python3 THIS_FILE [OUTPUT]
# {}

import sys
from math import nan
from pathlib import Path

import matplotlib.pyplot as plt

KIND = {}
SIZE = ({:.3f}, {:.3f})
COLUMNS = {}
PANELS = [
{}]
{})",
                       stamp, literal(plot.figure.kind), widthInches, heightInches, static_cast<int>(columns), panels,
                       drawing);
}

} // namespace accelscope
