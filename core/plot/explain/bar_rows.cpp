#include "core/plot/explain/bar_rows.h"

#include "core/base/readable_units.h"
#include "core/plot/output/plot_formats.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace accelscope::plot {
namespace {

/// The names are the axis's, which the figure may have renamed.
Table barRowNumbers(const Plot& plot)
{
    const Panel& panel = plot.panels.front();
    const Table& numbers = panel.as<BarRows>().numbers.value();
    Table table(numbers.name(), numbers.columns());
    for (std::size_t row = 0; row < numbers.rowCount(); ++row) {
        table.addCell(panel.x.categories[row]);
        for (std::size_t column = 1; column < numbers.columns().size(); ++column) {
            table.addCell(numbers.at(row, column));
        }
    }
    return table;
}

void addBarRowsToScript(const Plot& plot, nlohmann::ordered_json& document)
{
    document["bars"] = "horizontal";
    for (std::size_t index = 0; index < plot.panels.size(); ++index) {
        const auto& rows = plot.panels[index].as<BarRows>();
        nlohmann::ordered_json& panel = document["panels"][index];
        panel["chained"] = rows.isChained;
        panel["origin"] = rows.origin;
        panel["rows"] = nlohmann::ordered_json::array();
        for (const RowBar& bar : rows.bars) {
            nlohmann::ordered_json json = scriptStyle({.style = bar.style, .shape = Shape::Bars});
            json.update({{"row", bar.row}, {"lane", bar.lane}, {"from", bar.from}, {"to", bar.to}, {"text", bar.text}});
            panel["rows"].push_back(std::move(json));
        }
    }
}

} // namespace

void addBarRows(Plot& plot, std::vector<std::string> names, PlotAxis values, BarRows rows)
{
    double low = std::min(rows.origin, 0.0);
    double high = std::max(rows.origin, 0.0);
    for (const RowBar& bar : rows.bars) {
        low = std::min({low, bar.from, bar.to});
        high = std::max({high, bar.from, bar.to});
    }
    const ScaledUnit scaled = readableUnit(values.unit, std::max(high, -low));
    for (RowBar& bar : rows.bars) {
        bar.from *= scaled.factor;
        bar.to *= scaled.factor;
    }
    rows.origin *= scaled.factor;
    // The layout counts on a margin after the bars, for their texts.
    const double span = high > low ? (high - low) * scaled.factor : 1;
    values.unit = scaled.unit;
    values.low = low * scaled.factor - (low < 0 ? 0.03 * span : 0);
    values.high = low * scaled.factor + 1.16 * span;
    values.isLowFixed = values.isHighFixed = true;
    if (!plot.figure.yLabel.empty() && plot.panels.empty()) {
        values.label = plot.figure.yLabel;
    }
    PlotAxis categories{.categories = std::move(names)};
    categories.spanCategories();
    plot.panels.push_back(
        {.x = std::move(categories), .y = std::move(values), .content = std::make_shared<BarRows>(std::move(rows))});
}

std::size_t mostRowsOf(const Figure& figure, std::size_t usual)
{
    return static_cast<std::size_t>(std::clamp(figure.top.value_or(static_cast<double>(usual)), 1.0, 60.0));
}

std::string columnTitle(const std::string& label, const std::string& unit)
{
    return PlotAxis{.label = label, .unit = unit}.title();
}

KindTraits barRowsTraits(void (&build)(const PlotInput&, Plot&), const std::string& ownKeys, bool needsDetails)
{
    return {.build = build,
            .rows = barRowNumbers,
            .addToScript = addBarRowsToScript,
            .optionalKeys = "top y_label " + ownKeys,
            .needsDetails = needsDetails};
}

} // namespace accelscope::plot
