#pragma once

#include "core/model/result.h"

namespace accelscope::testing {

[[nodiscard]] double metric(const Result& result, std::string_view name);

/// Blank cells count as 0.
[[nodiscard]] double columnSum(const Result& result, std::string_view table, std::string_view column);

/// A cell of the table `blocks`. Throws std::logic_error if there is no such block.
[[nodiscard]] Value ofBlock(const Result& result, std::string_view block, std::string_view column);

/// From the table `flows`; 0 if it has no such row.
[[nodiscard]] double flowBytes(const Result& result, std::string_view from, std::string_view to);

} // namespace accelscope::testing
