#pragma once

#include "core/plot/selection.h"

#include <set>

namespace accelscope::plot {

/// One plotted number, in its field's declared unit.
struct Cell {
    std::size_t panel = 0;  ///< index into Cells::panels
    std::size_t value = 0;  ///< index into Roles::values
    std::size_t series = 0; ///< index into Cells::series
    std::size_t place = 0;  ///< index into Cells::places; for points that stand for themselves, any distinct number
    std::size_t group = 0;  ///< equal for runs that differ only in their seed
    Value x;                ///< the first x field
    PlotPoint point;        ///< without its x
    std::string label;
};

/// The words in a column that identifies a table's rows, such as its layers.
struct KeyColumn {
    std::string name;
    std::set<Value> all;
    std::set<Value> kept; ///< by the filter
};

struct Cells {
    KeyList panels;
    KeyList series;
    KeyList places;        ///< the values of the x fields, or of `along`
    std::vector<Cell> all; ///< sorted by panel, value, series and place

    std::vector<std::size_t> runs;     ///< those of which the filter left anything
    std::vector<std::size_t> drawn;    ///< those that gave a cell, sorted
    std::vector<KeyColumn> keyColumns; ///< of the table, if the figure has a filter
    std::string baselineLabel;
    bool mixesRuns = false; ///< runs with different numbers fell on one point
};

/// Rows combine in three steps: within a run, then over seeds, which gives the confidence interval, then over the other
/// runs that fall on the same point. Normalising comes after the first.
[[nodiscard]] Cells gatherCells(const Comparison& comparison, const Figure& figure, const Roles& roles,
                                const std::vector<std::size_t>& runs, ResultSource& source);

} // namespace accelscope::plot
