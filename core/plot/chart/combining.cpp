#include "core/plot/chart/combining.h"

#include "core/base/statistics.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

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

Cell combined(std::span<Cell> cells, Aggregate aggregate, Interval interval)
{
    const auto byValue = [](const Cell& a, const Cell& b) { return a.point.y < b.point.y; };
    if (cells.size() == 1 || aggregate == Aggregate::Min) {
        return std::move(*std::ranges::min_element(cells, byValue));
    }
    if (aggregate == Aggregate::Max) {
        return std::move(*std::ranges::max_element(cells, byValue));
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
        average(std::move(values), aggregate == Aggregate::Geomean, interval == Interval::Confidence, result.point);
    }
    for (const Cell& cell :
         interval == Interval::Extremes || interval == Interval::Ranges ? cells : std::span<Cell>()) {
        result.point.low = std::fmin(result.point.low, interval == Interval::Ranges ? cell.point.low : cell.point.y);
        result.point.high = std::fmax(result.point.high, interval == Interval::Ranges ? cell.point.high : cell.point.y);
    }
    return result;
}

void appendResampled(const std::map<std::size_t, std::vector<Cell>>& byRun, KeyList& places, std::vector<Cell>& out)
{
    constexpr std::size_t mostPlaces = 120;
    Value start;
    Key grid;
    for (const auto& stairs : byRun) {
        start = std::max(start, stairs.second.front().x);
        for (const Cell& cell : stairs.second) {
            grid.push_back(cell.x);
        }
    }
    std::erase_if(grid, [&](const Value& x) { return x < start; });
    std::ranges::sort(grid, std::less());
    grid.erase(std::unique(grid.begin(), grid.end()), grid.end());
    const std::size_t stride = grid.size() / mostPlaces + 1;
    for (std::size_t at = (grid.size() - 1) % stride; at < grid.size(); at += stride) {
        for (const auto& stairs : byRun) {
            const auto after = std::ranges::upper_bound(stairs.second, grid[at], std::less(), &Cell::x);
            out.push_back(*(after - 1));
            out.back().x = grid[at];
            out.back().place = places.indexOf({grid[at]});
        }
    }
}

} // namespace

bool samePosition(const Cell& a, const Cell& b)
{
    return position(a) == position(b);
}

void sortByPosition(std::vector<Cell>& cells)
{
    const auto before = [](const Cell& a, const Cell& b) {
        return std::pair(position(a), a.group) < std::pair(position(b), b.group);
    };
    if (!std::is_sorted(cells.begin(), cells.end(), before)) {
        std::ranges::stable_sort(cells, before);
    }
}

void combineCells(std::vector<Cell>& cells, Aggregate aggregate, Interval interval,
                  const std::function<bool(const Cell&, const Cell&)>& together)
{
    std::size_t kept = 0;
    for (std::size_t first = 0, end = 1; first < cells.size(); first = end++) {
        while (end < cells.size() && together(cells[first], cells[end])) {
            ++end;
        }
        Cell one = combined(std::span(cells).subspan(first, end - first), aggregate, interval);
        if (std::isfinite(one.point.y)) {
            cells[kept++] = std::move(one);
        }
    }
    cells.resize(kept);
}

void alignStaircases(Cells& cells)
{
    std::ranges::stable_sort(cells.all, [](const Cell& a, const Cell& b) { return a.x < b.x; });
    std::map<std::tuple<std::size_t, std::size_t, std::size_t>, std::map<std::size_t, std::vector<Cell>>> lines;
    for (Cell& cell : std::exchange(cells.all, {})) {
        lines[{cell.panel, cell.value, cell.series}][cell.point.run].push_back(std::move(cell));
    }
    for (const auto& line : lines) {
        appendResampled(line.second, cells.places, cells.all);
    }
}

} // namespace accelscope::plot
