#pragma once

#include "core/model/result.h"
#include "core/plot/kind_traits.h"

namespace accelscope {

/// A bar that lies in one of a panel's rows, which are the categories of its x axis.
struct RowBar {
    std::size_t row = 0;
    double from = 0;
    double to = 0;
    Style style;
    int lane = 0;     ///< -1 or 1 for the upper or the lower half of the row
    std::string text; ///< written after it
    std::string tip;  ///< exact values with their units
    std::size_t run = noRun;
    std::string layer; ///< a click selects it
};

/// A panel of a waterfall, of limits or of effects.
struct BarRows {
    std::vector<RowBar> bars;
    bool isChained = false; ///< a line leads from the end of each bar to the next row
    double origin = 0;      ///< a second line is drawn there, beside the one at 0
    /// The plot's numbers, a row for each category. Only the first panel has them.
    std::optional<Table> numbers;
};

namespace plot {

/// Adds a panel. Its bars are in the unit of `values`, and are rescaled to one that reads well.
void addBarRows(Plot& plot, std::vector<std::string> names, PlotAxis values, BarRows rows);

/// How many rows to draw: the figure's `top`, or else `usual`.
[[nodiscard]] std::size_t mostRowsOf(const Figure& figure, std::size_t usual);

/// "Difference (ms)".
[[nodiscard]] std::string columnTitle(const std::string& label, const std::string& unit);

[[nodiscard]] KindTraits barRowsTraits(void (&build)(const PlotInput&, Plot&), const std::string& ownKeys,
                                       bool needsDetails);

} // namespace plot
} // namespace accelscope
