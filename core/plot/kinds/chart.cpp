#include "core/plot/kinds/chart.h"

#include "core/base/collections.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/plot/chart/chart_draft.h"
#include "core/plot/kinds/front.h"
#include "core/plot/output/plot_formats.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace accelscope::plot {
namespace {

Value xValue(const Panel& panel, const PlotPoint& point)
{
    return panel.x.categories.empty() ? Value(point.x) : Value(panel.x.categoryAt(point.x));
}

const PlotAxis& valueAxis(const Plot& plot, const Panel& panel)
{
    return plot.colour ? *plot.colour : panel.y;
}

std::string csvTitle(const PlotAxis& axis)
{
    return axis.csvUnit.empty() ? axis.title() : PlotAxis{axis.label, axis.csvUnit}.title();
}

double csvNumber(const PlotAxis& axis, double number)
{
    // Fifteen digits drop what scaling there and back has added.
    return axis.csvUnit.empty() ? number : parseNumber(fmt::format("{:.15g}", number / axis.factor)).value_or(number);
}

Value csvX(const Panel& panel, const PlotPoint& point)
{
    if (panel.x.categories.empty()) {
        return csvNumber(panel.x, point.x);
    }
    const std::string& name = panel.x.categoryAt(point.x);
    const auto size =
        panel.x.csvUnit.empty() ? std::nullopt : parseQuantity(replacedAll(name, ",", ""), panel.x.csvUnit);
    return size ? Value(*size) : Value(name);
}

Table pointRows(const Plot& plot)
{
    const std::string xTitle = csvTitle(plot.panels.front().x);
    Table table("points",
                {"panel", "series", xTitle.empty() ? "x" : xTitle, "quantity", "value", "low", "high", "open", "run"});
    for (const Panel& panel : plot.panels) {
        const PlotAxis& values = valueAxis(plot, panel);
        for (const Series& series : panel.as<Chart>().series) {
            for (const PlotPoint& point : series.points) {
                table.addRow({panel.title, series.label, csvX(panel, point), csvTitle(values),
                              csvNumber(values, point.y), csvNumber(values, point.low), csvNumber(values, point.high),
                              point.isHollow, point.run == noRun ? Value() : Value(point.run + 1)});
            }
        }
    }
    return table;
}

bool hasOneQuantity(const Plot& plot)
{
    return valueAxis(plot, plot.panels.front()).title() == valueAxis(plot, plot.panels.back()).title();
}

/// Gives the heading over the columns of series. If there is none, each column names its own quantity.
std::string quantityHeading(const Plot& plot)
{
    const auto hasNames = [](const Panel& panel) {
        return std::ranges::any_of(panel.as<Chart>().series,
                                   [](const Series& series) { return !series.label.empty(); });
    };
    if (!hasOneQuantity(plot) || std::ranges::none_of(plot.panels, hasNames)) {
        return {};
    }
    const Panel& first = plot.panels.front();
    PlotAxis values = valueAxis(plot, first);
    if (values.label.empty()) {
        values.label = plot.figure.title;
    }
    return std::string(trimmed(values.title())) + (plot.colour ? ", by " + first.y.title() : "");
}

/// Gives a row for each x, and a column for each series.
Table pivotedRows(const Plot& plot)
{
    std::vector<std::string> columns{plot.panels.front().x.title()};
    const auto columnOf = [&](const std::string& heading) {
        const auto column =
            static_cast<std::size_t>(std::find(columns.begin() + 1, columns.end(), heading) - columns.begin());
        columns.resize(std::max(columns.size(), column + 1), heading);
        return column;
    };
    // A row is keyed by its x, and by how often that x has come before.
    std::map<std::pair<double, int>, std::map<std::size_t, Value>> rows;
    for (const Panel& panel : plot.panels) {
        for (const Series& series : panel.as<Chart>().series) {
            std::vector<std::string> parts{panel.title, series.label};
            parts.push_back(hasOneQuantity(plot) && !series.label.empty() ? "" : valueAxis(plot, panel).title());
            std::erase(parts, "");
            const std::string heading = joined(parts, ", ");
            const std::size_t column = columnOf(heading);
            std::map<double, int> seen;
            for (const PlotPoint& point : series.points) {
                const double x = panel.x.categories.empty() ? point.x : std::round(point.x);
                auto& row = rows[{x, seen[x]++}];
                row[0] = xValue(panel, point);
                row[column] = point.y;
                if (!plot.figure.yRange.empty() && !std::isnan(point.low)) {
                    const std::string whose =
                        hasOneQuantity(plot) && parts.size() > 1 && series.label.empty() ? panel.title : heading;
                    row[columnOf(whose + ", from")] = point.low;
                    row[columnOf(whose + ", to")] = point.high;
                }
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

nlohmann::ordered_json scriptSeries(const Series& series)
{
    const auto column = [&](auto member) { return mapped<nlohmann::ordered_json>(series.points, member); };
    nlohmann::ordered_json json = scriptStyle({series.label, series.style, series.shape});
    json.update({{"slot", series.slot},
                 {"slots", series.slotCount},
                 {"x", column(&PlotPoint::x)},
                 {"y", column(&PlotPoint::y)},
                 {"low", column(&PlotPoint::low)},
                 {"high", column(&PlotPoint::high)},
                 {"base", column(&PlotPoint::base)},
                 {"open", column(&PlotPoint::isHollow)},
                 {"labels", series.pointLabels}});
    return json;
}

void addChartsToScript(const Plot& plot, nlohmann::ordered_json& document)
{
    document["bar_group_width"] = barGroupWidth;
    for (std::size_t index = 0; index < plot.panels.size(); ++index) {
        const Chart& chart = plot.panels[index].as<Chart>();
        nlohmann::ordered_json& panel = document["panels"][index];
        panel["series"] = mapped<nlohmann::ordered_json>(chart.series, scriptSeries);
        for (const Guide& guide : chart.guides) {
            panel["guides"].push_back({{"vertical", guide.isVertical}, {"value", guide.value}, {"label", guide.label}});
        }
    }
}

KindTraits chartTraits(const std::string& requiredKeys, const std::string& ownKeys)
{
    return {.build = buildChart,
            .rows = pointRows,
            .paperRows = pivotedRows,
            .paperHeading = quantityHeading,
            .addToScript = addChartsToScript,
            .requiredKeys = requiredKeys,
            .optionalKeys =
                "x panels over aggregate normalize baseline log_y x_label y_label y_unit columns " + ownKeys};
}

KindTraits seriesTraits(const std::string& ownKeys)
{
    return chartTraits("y", "series hollow hollow_label y_min y_max share_y " + ownKeys);
}

} // namespace

const KindTraits lineTraits =
    seriesTraits("overlay_y along log_x x_min x_max steps errors y_range range_label point_labels");
const KindTraits barTraits = seriesTraits("overlay_y summary order top errors y_range range_label values bars group");
const KindTraits stackedTraits = seriesTraits("order top values bars group");
const KindTraits scatterTraits = seriesTraits("overlay_y pareto log_x x_min x_max errors point_labels");
const KindTraits frontTraits{.build = buildFront,
                             .rows = pointRows,
                             .addToScript = addChartsToScript,
                             .requiredKeys = "x y",
                             .optionalKeys = "log_x log_y x_min x_max y_min y_max columns"};
const KindTraits distributionTraits = seriesTraits("log_x x_min x_max steps");
const KindTraits heatmapTraits = chartTraits("x y z", "values z_label z_centre");

} // namespace accelscope::plot
