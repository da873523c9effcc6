#include "core/base/statistics.h"
#include "core/plot/chart/cells.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace accelscope::plot {
namespace {

void average(std::vector<double> values, bool isGeometric, bool withInterval, PlotPoint& point)
{
    if (isGeometric) {
        std::ranges::transform(values, values.begin(), [](double value) { return std::log(value); });
    }
    const auto back = [&](double value) { return isGeometric ? std::exp(value) : value; };
    const double middle = mean(values);
    const double half = withInterval ? confidenceHalfWidth(values) : noNumber;
    point.y = back(middle);
    point.low = back(middle - half);
    point.high = back(middle + half);
}

Cell combined(std::span<Cell> cells, Aggregate aggregate, bool withInterval)
{
    const auto byValue = [](const Cell& a, const Cell& b) { return a.point.y < b.point.y; };
    if (cells.size() == 1 || aggregate == Aggregate::Min) {
        return std::move(*std::min_element(cells.begin(), cells.end(), byValue));
    }
    if (aggregate == Aggregate::Max) {
        return std::move(*std::max_element(cells.begin(), cells.end(), byValue));
    }
    Cell result = cells.front();
    result.point = {.run = result.point.run};
    std::vector<double> values;
    double x = 0;
    for (const Cell& cell : cells) {
        values.push_back(cell.point.y);
        result.point.y += cell.point.y;
        result.point.isHollow = result.point.isHollow || cell.point.isHollow;
        x += cell.x.isNumber() ? cell.x.number() : noNumber;
    }
    if (!std::isnan(x) && cells.front().x != cells.back().x) {
        result.x = x / static_cast<double>(cells.size());
    }
    if (aggregate == Aggregate::Median) {
        result.point.y = median(std::move(values));
    } else if (aggregate != Aggregate::Sum) {
        average(std::move(values), aggregate == Aggregate::Geomean, withInterval, result.point);
    }
    return result;
}

} // namespace

void combineCells(std::vector<Cell>& cells, Aggregate aggregate, bool withInterval,
                  const std::function<bool(const Cell&, const Cell&)>& together)
{
    std::size_t kept = 0;
    for (std::size_t first = 0, end = 1; first < cells.size(); first = end++) {
        while (end < cells.size() && together(cells[first], cells[end])) {
            ++end;
        }
        Cell one = combined(std::span(cells).subspan(first, end - first), aggregate, withInterval);
        if (std::isfinite(one.point.y)) {
            cells[kept++] = std::move(one);
        }
    }
    cells.resize(kept);
}

} // namespace accelscope::plot
