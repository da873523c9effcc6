#include "core/base/text.h"
#include "core/plot/chart/chart_draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace accelscope::plot {
namespace {

std::vector<double> categoryTotals(const Plot& plot)
{
    std::vector<double> totals(plot.panels.front().x.categories.size());
    for (const Panel& panel : plot.panels) {
        for (const Series& series : panel.as<Chart>().series) {
            for (const PlotPoint& point : series.points) {
                const bool counts = series.shape == Shape::Bars && panel.y.label == plot.panels.front().y.label;
                totals[static_cast<std::size_t>(point.x)] += counts ? point.y : 0;
            }
        }
    }
    return totals;
}

/// The categories to show, by their present index.
std::vector<std::size_t> chosenOrder(Plot& plot, const std::string& noun)
{
    const Figure& figure = plot.figure;
    const std::vector<std::string>& names = plot.panels.front().x.categories;
    const std::vector<double> totals = categoryTotals(plot);
    std::vector<std::size_t> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    const auto sortBy = [&](const auto& rank) { std::ranges::stable_sort(order, {}, rank); };
    if (figure.top && *figure.top >= 1 && *figure.top < static_cast<double>(order.size())) {
        const auto [least, greatest] = std::ranges::minmax(totals);
        const bool areEqual = greatest - least <= 1e-9 * std::abs(greatest); // as shares of a whole are
        sortBy([&](std::size_t index) { return areEqual ? 0 : -totals[index]; });
        order.resize(static_cast<std::size_t>(*figure.top));
        std::ranges::sort(order);
        plot.notes.push_back(
            fmt::format("Shows the {} {} of {} {}.", areEqual ? "first" : "largest", order.size(), names.size(), noun));
    }
    const std::string rule = figure.order.size() == 1 ? figure.order[0] : "";
    if (rule == "ascending" || rule == "descending") {
        sortBy([&](std::size_t index) { return rule == "ascending" ? totals[index] : -totals[index]; });
    } else if (rule == "name") {
        sortBy([&](std::size_t index) { return lowerCase(names[index]); });
    } else {
        // A choice's name differs from its label mostly in case and hyphens.
        const auto plain = [](const std::string& word) {
            return replacedAll(replacedAll(lowerCase(word), "-", ""), " ", "");
        };
        sortBy([&](std::size_t index) {
            return std::ranges::find_if(figure.order,
                                        [&](const std::string& word) { return plain(word) == plain(names[index]); });
        });
    }
    return order;
}

void addSummary(Panel& panel)
{
    Chart& chart = panel.as<Chart>();
    const auto place = static_cast<double>(panel.x.categories.size());
    panel.x.categories.emplace_back("Geomean");
    std::map<int, std::pair<double, double>> sums; // of logarithms and of points, by slot
    for (const Series& series : chart.series) {
        for (const PlotPoint& point : series.shape == Shape::Bars ? series.points : std::vector<PlotPoint>()) {
            sums[series.slot].first += std::log(point.y);
            sums[series.slot].second += 1;
        }
    }
    if (chart.series.front().label.empty() && chart.series.size() > 1) {
        chart.series.insert(chart.series.begin(), {.style = {.hue = -1, .variant = 1}, .shape = Shape::Bars});
    }
    for (Series& series : chart.series) {
        const auto sum = sums.find(series.slot);
        if (series.shape == Shape::Bars && sum != sums.end()) {
            if (const double mean = std::exp(sum->second.first / sum->second.second); std::isfinite(mean)) {
                series.points.push_back({.x = place, .y = mean});
            }
            sums.erase(sum);
        }
    }
}

void reorder(Panel& panel, const std::vector<std::size_t>& order)
{
    std::vector<double> placeOf(panel.x.categories.size(), -1);
    std::vector<std::string> names;
    for (const std::size_t index : order) {
        placeOf[index] = static_cast<double>(names.size());
        names.push_back(panel.x.categories[index]);
    }
    panel.x.categories = std::move(names);
    for (Series& series : panel.as<Chart>().series) {
        series.pointLabels.clear();
        for (PlotPoint& point : series.points) {
            point.x = placeOf[static_cast<std::size_t>(point.x)];
        }
        std::erase_if(series.points, [](const PlotPoint& point) { return point.x < 0; });
        std::ranges::sort(series.points, {}, &PlotPoint::x);
    }
}

/// A series with 0 slots has a category to itself.
void placeBars(Panel& panel, bool isStacked)
{
    std::vector<Series*> bars;
    for (Series& series : panel.as<Chart>().series) {
        if (series.shape == Shape::Bars && std::exchange(series.slotCount, 1) != 0) {
            bars.push_back(&series);
        }
    }
    std::map<std::pair<double, bool>, double> tops;
    for (std::size_t index = 0; index < bars.size(); ++index) {
        if (!isStacked) {
            bars[index]->slot = static_cast<int>(index);
            bars[index]->slotCount = static_cast<int>(bars.size());
            continue;
        }
        for (PlotPoint& point : bars[index]->points) {
            double& top = tops[{point.x, point.y < 0}];
            point.base = std::exchange(top, top + point.y);
            point.low = point.high = noNumber;
        }
    }
}

/// An overlay that belongs to one series of a group lies on that series' bars.
void placeOverlays(Panel& panel)
{
    for (Series& series : panel.as<Chart>().series) {
        for (PlotPoint& point : series.points) {
            point.x += series.shape == Shape::Bars ? 0 : barGroupWidth * ((series.slot + 0.5) / series.slotCount - 0.5);
        }
    }
}

} // namespace

void arrangeBars(Plot& plot, const std::string& categoriesNoun)
{
    const std::vector<std::size_t> order = chosenOrder(plot, categoriesNoun);
    const bool isStacked = plot.figure.kind == FigureKind::Stacked;
    for (Panel& panel : plot.panels) {
        placeBars(panel, isStacked);
        // The summary covers the categories that `top` leaves out, too.
        std::vector<std::size_t> shown = order;
        if (plot.figure.summary && !isStacked && order.size() > 1 && !panel.as<Chart>().series.empty()) {
            shown.push_back(panel.x.categories.size());
            addSummary(panel);
            panel.as<Chart>().guides.push_back({.isVertical = true, .value = static_cast<double>(order.size()) - 0.5});
        }
        reorder(panel, shown);
        placeOverlays(panel);
    }
}

} // namespace accelscope::plot
