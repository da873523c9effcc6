#pragma once

#include "core/base/error.h"
#include "core/base/units.h"

#include <cstdint>

namespace accelscope {

/// Rounds a time of at least 0 to the nearest nanosecond. The limit leaves room to add two such times.
[[nodiscard]] inline std::int64_t roundedNs(double ns)
{
    if (!(ns < 4e18)) {
        throw InputError("the simulated time passes the limit of 126 years. Give a higher load or fewer requests");
    }
    const auto whole = static_cast<std::int64_t>(ns);
    return whole + (ns - static_cast<double>(whole) >= 0.5 ? 1 : 0);
}

} // namespace accelscope
