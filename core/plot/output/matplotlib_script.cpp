#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/formats/json.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/styles.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace accelscope {
namespace {

constexpr const char* drawing = R"py(
MARKERS = "os^Dv*>X<p"
DASHES = ["-", "--", ":", "-."]
HATCHES = ["", "/////", "\\" * 5, "xxxxx", "-----", "|||||", "+++++"]
MOST_MARKERS = 40

plt.rcParams.update({"font.size": 8, "font.family": "sans-serif", "pdf.fonttype": 42, "hatch.linewidth": 0.4,
                     "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True})


def plain(text):
    """Keeps matplotlib from reading dollars as mathematics."""
    return text.replace("$", r"\$")


def pick(items, index):
    return items[index % len(items)]


def line_style(look):
    return {"color": look["colour"], "linewidth": 1,
            "linestyle": "--" if look["shape"] == "dashed" else pick(DASHES, look["dash"])}


def draw_series(axes, series):
    x, y, colour, shape = series["x"], series["y"], series["colour"], series["shape"]
    faces = ["white" if is_open else colour for is_open in series["open"]]
    if shape == "bars":
        width = 0.82 / series["slots"]
        x = [place - 0.41 + width * (series["slot"] + 0.5) for place in x]
        bars = axes.bar(x, y, width, bottom=series["base"], color=faces, edgecolor="#333333", linewidth=0.4,
                        hatch=pick(HATCHES, series["pattern"]))
        for bar in bars:
            bar.sticky_edges.y[:] = [0]  # a stacked part's base must not take away the margin on top
    elif shape != "points":
        axes.plot(x, y, drawstyle="steps-post" if shape == "steps" else "default", **line_style(series))
    if shape in ("line", "points"):
        every = len(x) // 10 if shape == "line" and len(x) > MOST_MARKERS else 1
        axes.scatter(x[::every], y[::every], s=12, marker=pick(MARKERS, series["pattern"]), c=faces[::every],
                     edgecolors=colour, linewidths=0.6, zorder=3)
    intervals = [interval for interval in zip(x, series["low"], series["high"]) if not isnan(interval[1])]
    if intervals and shape in ("line", "points", "bars") and ERRORS == "bars":
        axes.vlines(*zip(*intervals), color="#333333" if shape == "bars" else colour, linewidth=0.6)
    elif intervals and ERRORS != "none":
        axes.fill_between(*zip(*intervals), color=colour, alpha=0.16, linewidth=0,
                          step="post" if shape == "steps" else None)
    for place, value, text in zip(x, y, series["labels"]):
        axes.annotate(plain(text), (place, value), xytext=(3, 3), textcoords="offset points", fontsize=6)


def draw_heat_map(axes, panel):
    grid = [[nan] * len(panel["x"]["categories"]) for _ in panel["series"]]
    for row, series in zip(grid, panel["series"]):
        for column, value in zip(series["x"], series["y"]):
            row[int(column)] = value
    scale = panel["colour"]
    image = axes.imshow(grid, origin="lower", aspect="auto", norm="log" if scale["log"] else "linear",
                        vmin=scale["low"], vmax=scale["high"])
    axes.figure.colorbar(image, ax=axes, label=fill(plain(scale["title"]), 30))


def draw_chart(axes, panel):
    axes.set(xscale="log" if panel["x"]["log"] else "linear", yscale="log" if panel["y"]["log"] else "linear")
    for spans in panel["spans"]:
        axes.broken_barh(spans["ranges"], (spans["track"] - 0.5, 1), color=spans["colour"], linewidth=0)
    for series in panel["series"]:
        draw_series(axes, series)
    for vertical, value, text in panel["guides"]:
        (axes.axvline if vertical else axes.axhline)(value, color="#555555", linewidth=0.6, linestyle=":")
        axes.annotate(plain(text), (value, 1) if vertical else (1, value), fontsize=7, color="#555555",
                      xycoords=("data", "axes fraction") if vertical else ("axes fraction", "data"),
                      ha="left" if vertical else "right", va="top" if vertical else "bottom")
    axes.set_xlim(panel["x"]["from"], panel["x"]["to"])
    axes.set_ylim(panel["y"]["from"], panel["y"]["to"])
    if KIND == "timeline":
        axes.invert_yaxis()


def draw_axis(axis, about, inches):
    """Thins, turns and shortens category names to fit that length. Returns the inches that turned ones need."""
    axis.set_label_text(fill(plain(about["title"]), int(18 * inches) + 4))
    names = about["categories"]
    if names:
        places = range(0, len(names), int(len(names) / (8 * inches)) + 1)
        names = [plain(name if len(name) <= 28 else name[:13] + "…" + name[-14:]) for name in names]
        is_turned = axis.axis_name == "x" and len(places) * max(map(len, names)) > 13 * inches
        turn = {"rotation": 90} if len(places) > 5 * inches else {"rotation": 45, "ha": "right"}
        axis.set_ticks(places, [names[place] for place in places], **(turn if is_turned else {}))
        return is_turned * 0.05 * max(map(len, names))
    if about["log"] and 2 <= len(about["swept"]) <= 4 * inches:
        axis.set_ticks(about["swept"], [f"{value:g}" for value in about["swept"]])
        axis.set_ticks([], minor=True)
    elif about["log"] and about["high"] < 300 * about["low"]:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5) if about["high"] < 30 * about["low"] else (1, 3)))
        axis.set_major_formatter("{x:g}")
        if about["high"] > 4 * about["low"]:
            axis.set_minor_formatter(NullFormatter())
    return 0


def handle(entry):
    face = "white" if entry["open"] else entry["colour"]
    if entry["shape"] == "flat":
        return Patch(facecolor=face)
    if entry["shape"] == "bars":
        return Patch(facecolor=face, edgecolor="#333333", linewidth=0.4, hatch=pick(HATCHES, entry["pattern"]))
    style = line_style(entry) | ({"linestyle": ""} if entry["shape"] == "points" else {})
    marker = pick(MARKERS, entry["pattern"]) if entry["shape"] in ("line", "points") else ""
    return Line2D([], [], marker=marker, markersize=3.5, markerfacecolor=face, markeredgewidth=0.6, **style)


def draw_legend(figure):
    """Puts the legend above the panels, in as many columns as fit. Returns its height in inches."""
    for columns in range(len(LEGEND), 0, -1):
        legend = figure.legend([handle(entry) for entry in LEGEND], ["?"] * len(LEGEND), loc="upper center",
                               ncol=columns, frameon=False, fontsize=7, columnspacing=1, borderaxespad=0)
        for text, entry in zip(legend.get_texts(), LEGEND):
            text.set_text(plain(entry["label"]))  # afterwards, or a leading underscore would hide the entry
        box = legend.get_window_extent()
        if box.width <= figure.bbox.width or columns == 1:
            return box.height / figure.dpi
        legend.remove()
    return 0


rows = -(-len(PANELS) // COLUMNS)
row_height = HEIGHT / rows if HEIGHT else 1.3 if KIND == "timeline" else 1.9
figure, grid = plt.subplots(rows, COLUMNS, figsize=(WIDTH, rows * row_height), layout="constrained", squeeze=False)
for axes in grid.flat[len(PANELS):]:
    axes.remove()
label_room = 0
for number, (axes, panel) in enumerate(zip(grid.flat, PANELS)):
    (draw_heat_map if KIND == "heatmap" else draw_chart)(axes, panel)
    label_room = max(label_room, draw_axis(axes.xaxis, panel["x"], max(WIDTH / COLUMNS - 0.6, 0.5)))
    draw_axis(axes.yaxis, panel["y"], max(row_height - 0.7, 0.4))
    if len(PANELS) > 1:
        title = f"({chr(ord('a') + number)}) {plain(panel['title'])}"
        axes.set_title(fill(title, int(13 * WIDTH / COLUMNS)), loc="left", fontsize=8)
legend_room = draw_legend(figure)
height = HEIGHT or rows * (row_height + label_room) + legend_room
figure.set_size_inches(WIDTH, height)
figure.get_layout_engine().set(rect=(0, 0, 1, 1 - legend_room / height))
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_suffix(".pdf"), dpi=300)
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
    std::vector<std::string> swept;
    for (const double value : axis.sweptValues) {
        swept.push_back(literal(value));
    }
    return fmt::format(
        R"({{"title": {}, "log": {}, "categories": {}, "swept": [{}], "low": {}, "high": {}, "from": {}, "to": {}}})",
        literal(axis.title()), literal(axis.isLogarithmic), toJson(axis.categories), joined(swept, ", "),
        literal(axis.low), literal(axis.high), axis.isLowFixed ? literal(axis.low) : "None",
        axis.isHighFixed ? literal(axis.high) : "None");
}

/// The keys that a series and its entry in the legend share.
std::string lookLiteral(const LegendEntry& look)
{
    constexpr std::array shapes{"line", "curve", "steps", "dashed", "points", "bars"};
    return fmt::format(R"("label": {}, "shape": "{}", "colour": "#{:06x}", "pattern": {}, "dash": {})",
                       literal(look.label), look.isFlat ? "flat" : shapes.at(static_cast<std::size_t>(look.shape)),
                       colourOf(look.style), patternOf(look.style),
                       look.shape == Shape::Line ? dashOf(look.style) : patternOf(look.style));
}

std::string seriesLiteral(const Series& series)
{
    return fmt::format(
        R"(            {{{}, "slot": {}, "slots": {},
             "x": {},
             "y": {},
             "low": {}, "high": {}, "base": {}, "open": {}, "labels": {}}},
)",
        lookLiteral({series.label, series.style, series.shape}), series.slot, series.slotCount,
        column(series, &PlotPoint::x), column(series, &PlotPoint::y), column(series, &PlotPoint::low),
        column(series, &PlotPoint::high), column(series, &PlotPoint::base), column(series, &PlotPoint::isHollow),
        toJson(series.pointLabels));
}

/// Spans outside the axis are left out. `factor` takes nanoseconds to the axis's unit.
std::string spansLiteral(const Panel& panel, double factor)
{
    std::string text;
    for (std::size_t track = 0; panel.timeline && track < panel.timeline->tracks.size(); ++track) {
        std::map<std::size_t, std::string> ranges;
        for (const Span& span : panel.timeline->tracks[track].spans) {
            if (static_cast<double>(span.endNs) > panel.x.low && static_cast<double>(span.startNs) < panel.x.high) {
                ranges[static_cast<std::size_t>(span.category)] +=
                    fmt::format("({:.10g}, {:.10g}), ", static_cast<double>(span.startNs) * factor,
                                static_cast<double>(span.endNs - span.startNs) * factor);
            }
        }
        for (const auto& [index, list] : ranges) {
            const SpanCategory& category = panel.timeline->categories[index];
            text += fmt::format(R"(            {{"label": {}, "colour": "#{:06x}", "track": {}, "ranges": [{}]}},)"
                                "\n",
                                literal(category.name), colourOf(panel.categoryStyles[index]), track, list);
        }
    }
    return text;
}

std::string panelLiteral(const Panel& panel)
{
    const ScaledUnit scaled = panel.timeline ? readableUnit(panel.x.unit, panel.x.high) : ScaledUnit{panel.x.unit};
    PlotAxis x = panel.x;
    x.unit = scaled.unit;
    x.low *= scaled.factor;
    x.high *= scaled.factor;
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
                       literal(panel.title), axisLiteral(x), axisLiteral(panel.y), axisLiteral(panel.colour), guides,
                       series, spansLiteral(panel, scaled.factor));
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
    std::string legend;
    for (const LegendEntry& entry : plot.figure.legend == "none" ? std::vector<LegendEntry>() : plot.legend) {
        legend += fmt::format("    {{{}, \"open\": {}}},\n", lookLiteral(entry), literal(entry.isHollow));
    }
    const double fitting = plot.figure.kind == "timeline" ? 1 : std::floor(widthInches / 1.6);
    const double columns =
        std::clamp(plot.figure.columns.value_or(fitting), 1.0, static_cast<double>(plot.panels.size()));
    return fmt::format(R"(#!/usr/bin/env python3
# Redraws a figure with matplotlib 3.6 or later:  python3 THIS_FILE [OUTPUT]
# {}

import sys
from math import isnan, nan
from pathlib import Path
from textwrap import fill

import matplotlib.pyplot as plt
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, NullFormatter

KIND = {}
ERRORS = {}
WIDTH, HEIGHT = {:.3f}, {:.3f}  # in inches; a height of 0 follows the content
COLUMNS = {}
LEGEND = [
{}]
PANELS = [
{}]
{})",
                       stamp, literal(plot.figure.kind), literal(plot.figure.errors), widthInches, heightInches,
                       static_cast<int>(columns), legend, panels, drawing);
}

} // namespace accelscope
