#include "core/plot/output/plot_formats.h"

#include "core/base/text.h"
#include "core/formats/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace accelscope {
namespace {

Value xValue(const Panel& panel, const PlotPoint& point)
{
    return panel.x.categories.empty() ? Value(point.x) : Value(panel.x.categoryAt(point.x));
}

const PlotAxis& valueAxis(const Plot& plot, const Panel& panel)
{
    return plot.figure.kind == "heatmap" ? panel.colour : panel.y;
}

Table spanRows(const Plot& plot)
{
    Table table("spans", {"panel", "track", "category", "item", "start_ns", "end_ns"});
    for (const Panel& panel : plot.panels) {
        for (const Track& track : panel.timeline->tracks) {
            for (const Span& span : track.spans) {
                table.addRow({panel.title, track.name,
                              panel.timeline->categories[static_cast<std::size_t>(span.category)].name,
                              itemName(*panel.timeline, span), span.startNs, span.endNs});
            }
        }
    }
    return table;
}

Table diagramRows(const Plot& plot)
{
    Table table("diagram", {"panel", "depth", "label", "note", "category", "fill"});
    for (const Panel& panel : plot.panels) {
        const Diagram& diagram = *panel.diagram;
        const auto category = [&](int index) {
            return index < 0 ? "" : diagram.categories[static_cast<std::size_t>(index)];
        };
        for (const TreeNode& node : diagram.nodes) {
            table.addRow({panel.title, node.depth, node.label, node.note, category(node.category),
                          node.fill < 0 ? Value() : Value(node.fill)});
        }
        const auto columns = static_cast<std::size_t>(std::max(diagram.gridColumns, 1));
        for (std::size_t cell = 0; cell < diagram.cells.size(); ++cell) {
            table.addRow({panel.title,
                          {},
                          fmt::format("row {}, column {}", cell / columns, cell % columns),
                          {},
                          category(diagram.cells[cell]),
                          {}});
        }
    }
    return table;
}

} // namespace

std::string itemName(const Timeline& timeline, const Span& span)
{
    if (span.item < 0) {
        return {};
    }
    const auto item = static_cast<std::size_t>(span.item);
    return item < timeline.itemNames.size() ? timeline.itemNames[item] : fmt::format("{} {}", timeline.itemNoun, item);
}

Table plottedNumbers(const Plot& plot)
{
    if (plot.figure.kind == "timeline" || plot.figure.kind == "diagram") {
        return plot.figure.kind == "timeline" ? spanRows(plot) : diagramRows(plot);
    }
    const std::string xTitle = plot.panels.front().x.title();
    Table table("points",
                {"panel", "series", xTitle.empty() ? "x" : xTitle, "quantity", "value", "low", "high", "open", "run"});
    for (const Panel& panel : plot.panels) {
        for (const Series& series : panel.series) {
            for (const PlotPoint& point : series.points) {
                table.addRow({panel.title, series.label, xValue(panel, point), valueAxis(plot, panel).title(), point.y,
                              point.low, point.high, point.isHollow,
                              point.run == noRun ? Value() : Value(point.run + 1)});
            }
        }
    }
    return table;
}

Table pivotedNumbers(const Plot& plot)
{
    if (plot.figure.kind == "timeline" || plot.figure.kind == "diagram") {
        return plottedNumbers(plot);
    }
    const bool hasOneQuantity =
        valueAxis(plot, plot.panels.front()).title() == valueAxis(plot, plot.panels.back()).title();
    std::vector<std::string> columns{plot.panels.front().x.title()};
    std::map<std::pair<double, int>, std::map<std::size_t, Value>>
        rows; // by x, and by how often that x has come before
    for (const Panel& panel : plot.panels) {
        for (const Series& series : panel.series) {
            std::vector<std::string> parts{panel.title, series.label};
            parts.push_back(hasOneQuantity && !series.label.empty() ? "" : valueAxis(plot, panel).title());
            std::erase(parts, "");
            const std::string heading = joined(parts, ", ");
            const auto column =
                static_cast<std::size_t>(std::find(columns.begin() + 1, columns.end(), heading) - columns.begin());
            columns.resize(std::max(columns.size(), column + 1), heading);
            std::map<double, int> seen;
            for (const PlotPoint& point : series.points) {
                const double x = panel.x.categories.empty() ? point.x : std::round(point.x);
                auto& row = rows[{x, seen[x]++}];
                row[0] = xValue(panel, point);
                row[column] = point.y;
            }
        }
    }
    Table table("points", columns);
    for (auto& row : rows) {
        std::vector<Value> cells;
        for (std::size_t column = 0; column < columns.size(); ++column) {
            cells.push_back(row.second[column]);
        }
        table.addRow(std::move(cells));
    }
    return table;
}

std::string chromeTrace(const std::vector<std::pair<std::string, const Timeline*>>& timelines)
{
    const auto microseconds = [](std::int64_t ns) { return Value(static_cast<double>(ns) / 1000).toString(); };
    std::vector<std::string> events;
    for (std::size_t process = 1; process <= timelines.size(); ++process) {
        const auto& [title, timeline] = timelines[process - 1];
        events.push_back(fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})", process,
                                     toJson(Value(title))));
        for (std::size_t thread = 1; thread <= timeline->tracks.size(); ++thread) {
            const Track& track = timeline->tracks[thread - 1];
            events.push_back(fmt::format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})",
                                         process, thread, toJson(Value(track.name))));
            for (const Span& span : track.spans) {
                const std::string& category = timeline->categories[static_cast<std::size_t>(span.category)].name;
                const std::string item = itemName(*timeline, span);
                events.push_back(fmt::format(R"({{"ph":"X","name":{},"cat":{},"pid":{},"tid":{},"ts":{},"dur":{}}})",
                                             toJson(Value(item.empty() ? category : category + ": " + item)),
                                             toJson(Value(category)), process, thread, microseconds(span.startNs),
                                             microseconds(span.endNs - span.startNs)));
            }
        }
    }
    return "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n" + joined(events, ",\n") + "\n]}\n";
}

} // namespace accelscope
