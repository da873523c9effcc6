#pragma once

#include "core/plot/chart/cells.h"

// How cells that fall on one point become one.
namespace accelscope::plot {

/// What a combined cell's `low` and `high` are.
enum class Interval {
    None,
    Confidence, ///< the 95% interval of the mean
    Extremes,   ///< the least and the greatest value
    Ranges,     ///< they cover the cells' own ranges
};

[[nodiscard]] inline auto position(const Cell& cell)
{
    return std::tuple(cell.panel, cell.value, cell.series, cell.place);
}

[[nodiscard]] bool samePosition(const Cell& a, const Cell& b);
void sortByPosition(std::vector<Cell>& cells);

/// Replaces each stretch of neighbours that `together` joins by one cell.
void combineCells(std::vector<Cell>& cells, Aggregate aggregate, Interval interval,
                  const std::function<bool(const Cell&, const Cell&)>& together);

/// Reads the staircases of several runs at common places, so that they can combine.
void alignStaircases(Cells& cells);

} // namespace accelscope::plot
