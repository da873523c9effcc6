#!/usr/bin/env python3
# Redraws a figure with matplotlib 3.6 or later:  python3 THIS_FILE [OUTPUT]
# Its numbers are in DOCUMENT, at the end.
# @STAMP@

import json
import sys
from math import nan
from pathlib import Path
from textwrap import fill
from typing import Any, Sequence

import matplotlib.pyplot as plt  # type: ignore
from matplotlib import lines, patches, ticker

Json = dict[str, Any]

MARKERS = "os^Dv*>X<p"
DASHES = ["-", "--", ":", "-."]
HATCHES = ["", "/////", "\\" * 5, "xxxxx", "-----", "|||||", "+++++"]
MOST_MARKERS = 40


def plain(text: str) -> str:
    """Keeps matplotlib from reading dollars as mathematics."""
    return text.replace("$", r"\$")


def pick(items: Sequence[str], index: int) -> str:
    return items[index % len(items)]


def line_style(look: Json) -> Json:
    return {"color": look["colour"], "linewidth": 1,
            "linestyle": "--" if look["shape"] == "dashed" else pick(DASHES, look["dash"])}


def bar_style(look: Json) -> Json:
    return {"edgecolor": "#333333", "linewidth": 0.4, "hatch": pick(HATCHES, look["pattern"])}


def draw_series(axes: Any, series: Json, document: Json) -> None:
    x, y, colour, shape = series["x"], series["y"], series["colour"], series["shape"]
    faces = ["white" if is_open else colour for is_open in series["open"]]
    if shape == "bars":
        width = document["bar_group_width"] / series["slots"]
        x = [place + width * (series["slot"] + 0.5 - series["slots"] / 2) for place in x]
        for bar in axes.bar(x, y, width, bottom=series["base"], color=faces, **bar_style(series)):
            bar.sticky_edges.y[:] = [0]  # a stacked part's base must not take away the margin on top
    elif shape != "points":
        axes.plot(x, y, drawstyle="steps-post" if shape == "steps" else "default", **line_style(series))
    if shape in ("line", "points"):
        every = len(x) // 10 if shape == "line" and len(x) > MOST_MARKERS else 1
        axes.scatter(x[::every], y[::every], s=12, marker=pick(MARKERS, series["pattern"]), c=faces[::every],
                     edgecolors=colour, linewidths=0.6, zorder=3)
    intervals = [interval for interval in zip(x, series["low"], series["high"]) if None not in interval]
    if intervals and shape in ("line", "points", "bars") and document["error_bars"]:
        axes.vlines(*zip(*intervals), color="#333333" if shape == "bars" else colour, linewidth=0.6)
    elif intervals:
        axes.fill_between(*zip(*intervals), color=colour, alpha=0.16, linewidth=0,
                          step="post" if shape == "steps" else None)
    for place, value, text in zip(x, y, series["labels"]):
        axes.annotate(plain(text), (place, value), xytext=(3, 3), textcoords="offset points", fontsize=6)


def draw_heat_map(axes: Any, panel: Json, document: Json) -> None:
    grid = [[nan] * len(panel["x"]["categories"]) for _ in panel["series"]]
    for row, series in zip(grid, panel["series"]):
        for column, value in zip(series["x"], series["y"]):
            row[int(column)] = value
    scale = document["colour"]
    image = axes.imshow(grid, origin="lower", aspect="auto", norm="log" if scale["log"] else "linear",
                        vmin=scale["low"], vmax=scale["high"])
    axes.figure.colorbar(image, ax=axes, label=fill(plain(scale["title"]), 30))


def draw_chart(axes: Any, panel: Json, document: Json) -> None:
    axes.set(xscale="log" if panel["x"]["log"] else "linear", yscale="log" if panel["y"]["log"] else "linear")
    for spans in panel.get("spans", []):
        edges = [time * spans["scale"] for time in spans["edges"]]
        ranges = [(start, end - start) for start, end in zip(edges[::2], edges[1::2])]
        axes.broken_barh(ranges, (spans["track"] - 0.5, 1), color=spans["colour"], linewidth=0)
    for series in panel.get("series", []):
        draw_series(axes, series, document)
    for guide in panel.get("guides", []):
        vertical, value = guide["vertical"], guide["value"]
        (axes.axvline if vertical else axes.axhline)(value, color="#555555", linewidth=0.6, linestyle=":")
        axes.annotate(plain(guide["label"]), (value, 1) if vertical else (1, value), fontsize=7, color="#555555",
                      xycoords=("data", "axes fraction") if vertical else ("axes fraction", "data"),
                      ha="left" if vertical else "right", va="top" if vertical else "bottom")


def draw_axis(axis: Any, about: Json, inches: float) -> float:
    """Thins, turns and shortens category names to fit that length. Returns the inches that turned ones need."""
    axis.set_label_text(fill(plain(about["title"]), int(18 * inches) + 4))
    names = about["categories"]
    if names:
        places = range(0, len(names), int(len(names) / (8 * inches)) + 1)
        names = [plain(name if len(name) <= 28 else name[:13] + "…" + name[-14:]) for name in names]
        longest = max(len(name) for name in names)
        is_turned = axis.axis_name == "x" and len(places) * longest > 13 * inches
        turn: Json = {"rotation": 90} if len(places) > 5 * inches else {"rotation": 45, "ha": "right"}
        axis.set_ticks(places, [names[place] for place in places], **(turn if is_turned else {}))
        return 0.05 * longest if is_turned else 0
    if about["log"] and 2 <= len(about["swept"]) <= 4 * inches:
        axis.set_ticks(about["swept"], [f"{value:g}" for value in about["swept"]])
        axis.set_ticks([], minor=True)
    elif about["log"] and about["high"] < 300 * about["low"]:
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if about["high"] < 30 * about["low"] else (1, 3)))
        axis.set_major_formatter("{x:g}")
        if about["high"] > 4 * about["low"]:
            axis.set_minor_formatter(ticker.NullFormatter())
    return 0


def handle(entry: Json) -> Any:
    face = "white" if entry["open"] else entry["colour"]
    if entry["shape"] in ("flat", "bars"):
        return patches.Patch(facecolor=face, **(bar_style(entry) if entry["shape"] == "bars" else {}))
    style = line_style(entry) | ({"linestyle": ""} if entry["shape"] == "points" else {})
    marker = pick(MARKERS, entry["pattern"]) if entry["shape"] in ("line", "points") else ""
    return lines.Line2D([], [], marker=marker, markersize=3.5, markerfacecolor=face, markeredgewidth=0.6, **style)


def draw_legend(figure: Any, entries: list[Json]) -> float:
    """Puts the legend above the panels, in as many columns as fit. Returns its height in inches."""
    for columns in range(len(entries), 0, -1):
        legend = figure.legend([handle(entry) for entry in entries], ["?"] * len(entries), loc="upper center",
                               ncol=columns, frameon=False, fontsize=7, columnspacing=1, borderaxespad=0)
        for text, entry in zip(legend.get_texts(), entries):
            text.set_text(plain(entry["label"]))  # afterwards, or a leading underscore would hide the entry
        box = legend.get_window_extent()
        if box.width <= figure.bbox.width or columns == 1:
            return float(box.height / figure.dpi)
        legend.remove()
    return 0


def draw(document: Json, output: Path) -> None:
    plt.rcParams.update({"font.size": 8, "font.family": "sans-serif", "pdf.fonttype": 42, "hatch.linewidth": 0.4,
                         "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True})
    panels, columns, width = document["panels"], document["columns"], document["width_inches"]
    rows = -(-len(panels) // columns)
    row_height = document["height_inches"] / rows or document["row_inches"]  # a height of 0 follows the content
    figure, grid = plt.subplots(rows, columns, figsize=(width, rows * row_height), layout="constrained", squeeze=False)
    for axes in grid.flat[len(panels):]:
        axes.remove()
    label_room = 0.0
    for number, (axes, panel) in enumerate(zip(grid.flat, panels)):
        (draw_heat_map if document["colour"] else draw_chart)(axes, panel, document)
        label_room = max(label_room, draw_axis(axes.xaxis, panel["x"], max(width / columns - 0.6, 0.5)))
        draw_axis(axes.yaxis, panel["y"], max(row_height - 0.7, 0.4))
        axes.set_xlim(panel["x"]["from"], panel["x"]["to"])
        axes.set_ylim(panel["y"]["from"], panel["y"]["to"])
        if panel["y"]["reversed"]:
            axes.invert_yaxis()
        if len(panels) > 1:
            title = f"({chr(ord('a') + number)}) {plain(panel['title'])}"
            axes.set_title(fill(title, int(13 * width / columns)), loc="left", fontsize=8)
    legend_room = draw_legend(figure, document["legend"])
    footnote = figure.text(0.01, 0.005, fill(plain(document["footnote"]), int(18 * width)), fontsize=7,
                           color="#555555", va="bottom")
    note_room = footnote.get_window_extent().height / figure.dpi
    height = document["height_inches"] or rows * (row_height + label_room) + legend_room + note_room
    figure.set_size_inches(width, height)
    figure.get_layout_engine().set(rect=(0, note_room / height, 1, 1 - (legend_room + note_room) / height))
    figure.savefig(output, dpi=300)


def default_output() -> Path:
    """Names the PDF beside this file, or another if that one was not made by matplotlib."""
    path = Path(__file__).with_suffix(".pdf")
    while path.exists() and b"Matplotlib" not in path.read_bytes():
        taken, path = path, path.with_stem(path.stem + "-matplotlib")
        print(f"{taken.name} is another export, so this goes to {path.name}", file=sys.stderr)
    return path


DOCUMENT = r"""@DOCUMENT@"""

if __name__ == "__main__":
    draw(json.loads(DOCUMENT), Path(sys.argv[1]) if len(sys.argv) > 1 else default_output())
