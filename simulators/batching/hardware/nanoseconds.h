#pragma once

#include "core/base/error.h"

#include <cstdint>

namespace accelscope::batching {

constexpr double nsPerMs = 1e6;
constexpr double nsPerSecond = 1e9;

/// The nearest whole time, for ns >= 0. The limit leaves room to add two such times.
[[nodiscard]] inline std::int64_t roundedNs(double ns)
{
    if (!(ns < 4e18)) {
        throw InputError("the simulated time passes the limit of 126 years. Give a higher load or fewer requests");
    }
    const auto whole = static_cast<std::int64_t>(ns);
    return whole + (ns - static_cast<double>(whole) >= 0.5 ? 1 : 0);
}

} // namespace accelscope::batching
