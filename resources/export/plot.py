#!/usr/bin/env python3
# Redraws a figure with matplotlib 3.6 or later:  python3 THIS_FILE [OUTPUT]
# Its numbers are in DOCUMENT, at the end.
# @STAMP@

import json
import sys
from math import floor, log10, nan
from pathlib import Path
from textwrap import fill, wrap
from typing import Any, Sequence

import matplotlib.pyplot as plt  # type: ignore
from matplotlib import colors, lines, patches, ticker

Json = dict[str, Any]

MARKERS = "os^Dv*>X<p"
DASHES = ["-", "--", ":", "-."]
HATCHES = ["", "/////", "\\" * 5, "xxxxx", "-----", "|||||", "+++++"]
MOST_MARKERS = 40
MOST_NAMED_ROWS = 80
LETTERS_AN_INCH = 16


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
    sideways = document["sideways"]
    faces = ["white" if is_open else colour for is_open in series["open"]]
    if shape == "bars":
        width = document["bar_group_width"] / series["slots"]
        x = [place + width * (series["slot"] + 0.5 - series["slots"] / 2) for place in x]
        for bar in (axes.barh if sideways else axes.bar)(x, y, width, series["base"], color=faces, **bar_style(series)):
            # A stacked part's base must not take away the margin at the end.
            (bar.sticky_edges.x if sideways else bar.sticky_edges.y)[:] = [0]
    across, up = (y, x) if sideways else (x, y)
    if shape not in ("bars", "points"):
        axes.plot(across, up, drawstyle="steps-post" if shape == "steps" else "default", **line_style(series))
    if shape in ("line", "points"):
        every = len(x) // 10 if shape == "line" and len(x) > MOST_MARKERS else 1
        axes.scatter(across[::every], up[::every], s=12, marker=pick(MARKERS, series["pattern"]), c=faces[::every],
                     edgecolors=colour, linewidths=0.6, zorder=3)
    intervals = [interval for interval in zip(x, series["low"], series["high"]) if None not in interval]
    if intervals and shape in ("line", "points", "bars") and document["error_bars"]:
        whiskers = axes.hlines if sideways else axes.vlines
        whiskers(*zip(*intervals), color="#333333" if shape == "bars" else colour, linewidth=0.6)
    elif intervals and not sideways:
        axes.fill_between(*zip(*intervals), color=colour, alpha=0.16, linewidth=0,
                          step="post" if shape == "steps" else None)
    for place, value, text in zip(x, y, series["labels"]):
        axes.annotate(plain(text), (place, value), xytext=(3, 3), textcoords="offset points", fontsize=6)


def written(value: float, largest: float) -> str:
    """Gives numbers that are read together the same decimals."""
    return f"{value:.{max(0, 2 - floor(log10(largest)))}f}" if 0.01 <= largest < 1e5 else f"{value:.3g}"


def write_values(axes: Any, panel: Json, document: Json) -> None:
    ends = {}
    for series in panel["series"]:
        offset = document["bar_group_width"] * ((series["slot"] + 0.5) / series["slots"] - 0.5)
        for place, value, base, high in zip(series["x"], series["y"], series["base"], series["high"]):
            if series["shape"] == "bars":
                ends[place + offset] = (base + value, max(base + value, high or 0, 0))
    side: Json = {"xytext": (2, 0), "va": "center"} if document["sideways"] else {"xytext": (0, 2), "ha": "center"}
    for place, (value, end) in ends.items():
        largest = abs(value) if panel["y"]["log"] else max(panel["y"]["high"], -panel["y"]["low"])
        axes.annotate(written(value, largest), (end, place) if document["sideways"] else (place, end),
                      textcoords="offset points", fontsize=7, **side)
    axes.margins(**{"x" if document["sideways"] else "y": 0.16})


def draw_rows(axes: Any, panel: Json) -> None:
    """Draws the bars of a waterfall, of limits or of effects."""
    for bar in panel["rows"]:
        thickness = 0.42 if bar["lane"] else 0.7
        place = bar["row"] + bar["lane"] * thickness / 2
        axes.barh(place, bar["to"] - bar["from"], thickness, bar["from"], color=bar["colour"], **bar_style(bar))
        axes.annotate(plain(bar["text"]), (max(bar["from"], bar["to"]), place), xytext=(2, 0),
                      textcoords="offset points", va="center", fontsize=7)
        if panel["chained"] and bar is not panel["rows"][-1]:
            axes.vlines(bar["to"], place, place + 1, color="#555555", linewidth=0.4)
    for value in (panel["origin"], 0):
        axes.axvline(value, color="#333333", linewidth=0.5)


def draw_heat_map(axes: Any, panel: Json, document: Json) -> None:
    grid = [[nan] * len(panel["x"]["categories"]) for _ in panel["series"]]
    for row, series in zip(grid, panel["series"]):
        for column, value in zip(series["x"], series["y"]):
            row[int(column)] = value
    scale = document["colour"]
    centre = document["colour_centre"]
    if centre is not None and not scale["log"]:
        reach = (scale["high"] - scale["low"]) * 1e-6
        norm = colors.TwoSlopeNorm(centre, min(scale["low"], centre - reach), max(scale["high"], centre + reach))
        look = {"cmap": "RdBu", "norm": norm}
    else:
        look = {"cmap": "YlGnBu", "norm": "log" if scale["log"] else "linear",
                "vmin": scale["low"], "vmax": scale["high"]}
    image = axes.imshow(grid, origin="lower", aspect="auto", **look)
    if axes.get_subplotspec().is_last_col():
        axes.figure.colorbar(image, ax=axes, label=fill(plain(scale["title"]), 30))


def sides_of(panel: Json, document: Json) -> tuple[Json, Json]:
    """Gives the axis along the bottom, and that on the left."""
    return (panel["y"], panel["x"]) if document["sideways"] else (panel["x"], panel["y"])


def lies_sideways(document: Json) -> bool:
    """Bars turn if their names would not fit under them in two lines."""
    names = document["panels"][0]["x"]["categories"]
    if document["bars"] != "auto" or len(names) > MOST_NAMED_ROWS:
        return bool(document["bars"] == "horizontal")
    room = max(1, int(LETTERS_AN_INCH * (document["width_inches"] / document["columns"] - 0.6) / len(names)))
    broken = [wrap(name, room, break_long_words=False) for name in names if not name.replace(",", "").isdigit()]
    return any(len(name) > 2 or any(len(line) > room for line in name) for name in broken)


def draw_chart(axes: Any, panel: Json, document: Json) -> None:
    bottom, left = sides_of(panel, document)
    axes.set(xscale="log" if bottom["log"] else "linear", yscale="log" if left["log"] else "linear")
    for spans in panel.get("spans", []):
        edges = [time * spans["scale"] for time in spans["edges"]]
        ranges = [(start, end - start) for start, end in zip(edges[::2], edges[1::2])]
        axes.broken_barh(ranges, (spans["track"] - 0.45, 0.9), color=spans["colour"], linewidth=0)
    for label in panel.get("span_labels", []):
        if (label["to"] - label["from"]) * (document["width_inches"] - 0.8) * LETTERS_AN_INCH > len(label["text"]):
            axes.text((label["from"] + label["to"]) / 2, label["track"], plain(label["text"]), ha="center", va="center",
                      fontsize=7, color="white" if label["dark"] else "black", transform=axes.get_yaxis_transform())
    if "rows" in panel:
        draw_rows(axes, panel)
    for series in panel.get("series", []):
        draw_series(axes, series, document)
    if document["values"] and "series" in panel:
        write_values(axes, panel, document)
    if "series" in panel:  # Panels of one quantity have the same ends.
        axes.update_datalim([(bottom["low"], left["low"]), (bottom["high"], left["high"])])
        axes.autoscale_view()
    for guide in panel.get("guides", []):
        vertical, value = guide["vertical"] != document["sideways"], guide["value"]
        (axes.axvline if vertical else axes.axhline)(value, color="#555555", linewidth=0.6, linestyle=":")
        axes.annotate(plain(guide["label"]), (value, 1) if vertical else (1, value), fontsize=7, color="#555555",
                      xycoords=("data", "axes fraction") if vertical else ("axes fraction", "data"),
                      ha="left" if vertical else "right", va="top" if vertical else "bottom")


def draw_arrow(axes: Any, arrow: Json, sideways: bool) -> None:
    """Puts the text towards the middle of the panel. To move it, change xytext."""
    tip = (arrow["y"], arrow["x"]) if sideways else (arrow["x"], arrow["y"])
    right, high = (axes.transScale + axes.transLimits).transform(tip) > 0.5
    axes.annotate(fill(plain(arrow["text"]), 24), tip, xytext=(-14 if right else 14, -20 if high else 20),
                  textcoords="offset points", ha="right" if right else "left", va="top" if high else "bottom",
                  bbox={"facecolor": "white", "linewidth": 0, "pad": 1},
                  arrowprops={"arrowstyle": "-|>", "color": "black", "linewidth": 0.5})


def draw_axis(axis: Any, about: Json, inches: float) -> float:
    """Breaks, turns and thins category names to fit that length. Returns the inches that turned ones need."""
    axis.set_label_text(fill(plain(about["title"]), int(18 * inches) + 8))
    names = [plain(name) for name in about["categories"]]
    if names:
        places = range(0, len(names), int(len(names) / (9 * inches)) + 1)
        room = max(1, int(LETTERS_AN_INCH * inches / len(places)))
        longest = max(len(name) for name in names)
        is_turned = axis.axis_name == "x" and any(len(word) > room for name in names for word in name.split())
        turn: Json = {"rotation": 90} if len(places) > 5 * inches else {"rotation": 45, "ha": "right"}
        width = room if axis.axis_name == "x" and not is_turned else 32
        axis.set_ticks(places, [fill(names[place], width) for place in places], **(turn if is_turned else {}))
        return 0.05 * min(longest, width) if is_turned else 0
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
    if entry["shape"] == "range":
        return lines.Line2D([], [], color=face, linewidth=0.6)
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


def name_lines(axes: Any, entries: list[Json], inches: float) -> None:
    """Writes each name right of its line's end, and moves up those that would touch."""
    least = 0.0
    for entry in sorted(entries, key=lambda entry: float(entry["line_end"])):
        height = max(least, (axes.transScale + axes.transLimits).transform((1, entry["line_end"]))[1])
        axes.text(1.01, height, plain(entry["label"]), color=entry["colour"], va="center", transform=axes.transAxes)
        least = height + 0.12 / inches


def suitable_row_height(document: Json) -> float:
    panel = document["panels"][0]
    names = sides_of(panel, document)[1]["categories"]
    if not names or len(names) > MOST_NAMED_ROWS:
        return float(document["row_inches"])
    if "rows" in panel:
        return 0.8 + 0.24 * len(names)
    bars = max([series["slots"] for series in panel["series"]]) if document["sideways"] else 1
    slot = max(0.13 * (1 + max(map(len, names)) // 33), bars * (0.13 if document["values"] else 0.06))
    return float(0.8 + max(0.7, slot * len(names)))


def draw(document: Json, output: Path) -> None:
    plt.rcParams.update({"font.size": 8, "pdf.fonttype": 42, "hatch.linewidth": 0.4,
                         "font.family": "serif" if document["serif"] else "sans-serif",
                         "font.serif": ["Liberation Serif", "Times New Roman", "STIXGeneral"],
                         "mathtext.fontset": "stix" if document["serif"] else "dejavusans",
                         "axes.spines.top": False, "axes.spines.right": False, "axes.axisbelow": True})
    document["sideways"] = lies_sideways(document)
    panels, columns, width = document["panels"], document["columns"], document["width_inches"]
    if document["sideways"] and panels[0]["y"]["title"] != panels[-1]["y"]["title"]:
        longest = max(len(panel["y"]["title"]) for panel in panels)
        columns = max(1, min(columns, int((width - 0.8) * LETTERS_AN_INCH / longest)))
    rows = -(-len(panels) // columns)
    row_height = document["height_inches"] / rows or suitable_row_height(document)  # a height of 0 follows the content
    figure, grid = plt.subplots(rows, columns, figsize=(width, rows * row_height), layout="constrained", squeeze=False)
    for axes in grid.flat[len(panels):]:
        axes.remove()
    label_room = 0.0
    for number, (axes, panel) in enumerate(zip(grid.flat, panels)):
        (draw_heat_map if document["colour"] else draw_chart)(axes, panel, document)
        bottom, left = sides_of(panel, document)
        label_room = max(label_room, draw_axis(axes.xaxis, bottom, max(width / columns - 0.6, 0.5)))
        draw_axis(axes.yaxis, left, max(row_height - 0.7, 0.4))
        axes.set_xlim(bottom["from"], bottom["to"])
        axes.set_ylim(left["from"], left["to"])
        if left["reversed"] or document["sideways"]:
            axes.invert_yaxis()
        for arrow in document["arrows"]:
            if arrow["panel"] == number + 1:
                draw_arrow(axes, arrow, document["sideways"])
        if left["categories"] and number % columns > 0:
            axes.tick_params(labelleft=False)
            axes.set_ylabel("")
        if len(panels) > 1:
            title = f"({chr(ord('a') + number)}) {plain(panel['title'])}"
            axes.set_title(fill(title, int(13 * width / columns)), loc="left", fontsize=8)
    at_lines = [entry for entry in document["legend"] if entry["line_end"] is not None and len(panels) == 1]
    name_lines(grid.flat[0], at_lines, max(row_height - 0.5, 0.4))
    legend_room = draw_legend(figure, [entry for entry in document["legend"] if entry not in at_lines])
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
