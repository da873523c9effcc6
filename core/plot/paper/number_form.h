#pragma once

#include "core/compare/comparison.h"

namespace accelscope::plot {

/// How a table's column or a named value is written.
struct NumberForm {
    std::string label;
    std::string unit;
    double factor = 1; ///< from the declared unit
    int digits = 0;    ///< significant ones; 0 writes whole numbers in full
    Better better = Better::Neither;

    /// Takes a number in the declared unit. Zeros at the end are kept, since they are significant.
    [[nodiscard]] std::string operator()(double number) const;
};

/// Gives the form of one of the figure's `y`, by its `units` and `digits`, or else as suits these numbers. Throws
/// InputError for a unit of another quantity, or digits outside 1 to 15.
[[nodiscard]] NumberForm numberForm(const Comparison& comparison, const Figure& figure, std::size_t column,
                                    const std::vector<double>& numbers);

} // namespace accelscope::plot
