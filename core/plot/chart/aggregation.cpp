#include "core/plot/chart/cells.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace accelscope::plot {
namespace {

/// Student's t for a two-sided 95% interval. Past the table, the first terms of its expansion in 1 / freedom.
double studentT(std::size_t freedom)
{
    constexpr std::array<double, 9> exact{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    const double inverse = 1 / static_cast<double>(freedom);
    return freedom <= exact.size() ? exact[freedom - 1] : 1.96 + 2.3723 * inverse + 3.1 * inverse * inverse;
}

void average(std::span<const Cell> cells, bool isGeometric, bool withInterval, PlotPoint& point)
{
    const auto into = [&](const Cell& cell) { return isGeometric ? std::log(cell.point.y) : cell.point.y; };
    const auto back = [&](double value) { return isGeometric ? std::exp(value) : value; };
    const auto count = static_cast<double>(cells.size());
    double mean = 0;
    for (const Cell& cell : cells) {
        mean += into(cell);
    }
    mean /= count;
    point.y = back(mean);
    if (withInterval) {
        double squares = 0;
        for (const Cell& cell : cells) {
            squares += (into(cell) - mean) * (into(cell) - mean);
        }
        const double half = studentT(cells.size() - 1) * std::sqrt(squares / (count - 1) / count);
        point.low = back(mean - half);
        point.high = back(mean + half);
    }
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
    double x = 0;
    for (const Cell& cell : cells) {
        result.point.y += cell.point.y;
        result.point.isHollow = result.point.isHollow || cell.point.isHollow;
        x += cell.x.isNumber() ? cell.x.number() : noNumber;
    }
    if (!std::isnan(x) && cells.front().x != cells.back().x) {
        result.x = x / static_cast<double>(cells.size());
    }
    if (aggregate == Aggregate::Median) {
        std::stable_sort(cells.begin(), cells.end(), byValue);
        result.point.y = (cells[cells.size() / 2].point.y + cells[(cells.size() - 1) / 2].point.y) / 2;
    } else if (aggregate != Aggregate::Sum) {
        average(cells, aggregate == Aggregate::Geomean, withInterval, result.point);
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
