#pragma once

#include <cstdint>
#include <vector>

namespace accelscope::batching {

/// Exact percentiles by nearest rank: for each share, in thousandths and rising, the least value that at least that
/// share of `values` do not exceed. The values are not negative, and there is at least one. It sorts only those few
/// that lie near a wanted rank.
[[nodiscard]] std::vector<std::int64_t> percentiles(const std::vector<std::int64_t>& values,
                                                    const std::vector<int>& thousandths);

} // namespace accelscope::batching
