#pragma once

#include "core/io/table_reader.h"

namespace accelscope {

/// Gives the nanoseconds in a unit of a column of times, whose least number is `earliest`. The unit is `given`, unless
/// that is empty, or else the one that ends the column's name. Any other is a guess, and adds a warning.
[[nodiscard]] double nsPerUnitOf(const TextTable& table, std::size_t column, double earliest, std::string_view given,
                                 std::vector<std::string>& warnings);

} // namespace accelscope
