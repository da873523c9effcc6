#pragma once

#include <string>

namespace accelscope {

struct ScaledUnit {
    std::string unit;
    double factor = 1; ///< from the declared unit to this one
};

/// The unit in which numbers up to `largest` read best: 2.5e9 pJ becomes 2.5 mJ, and a share becomes per cent. A unit
/// that it does not know stays as it is.
[[nodiscard]] ScaledUnit readableUnit(const std::string& unit, double largest);

/// A number with its unit, as in "2.5 mJ" or "43.1%".
[[nodiscard]] std::string readableQuantity(double value, const std::string& unit, int digits = 4);

} // namespace accelscope
