#pragma once

#include <optional>
#include <string>

namespace accelscope {

struct ScaledUnit {
    std::string unit;
    double factor = 1; ///< from the declared unit to this one
};

/// The unit in which numbers up to `largest` read best: 2.5e9 pJ becomes 2.5 mJ, and a share becomes per cent. A unit
/// that it does not know stays as it is.
[[nodiscard]] ScaledUnit readableUnit(const std::string& unit, double largest);

/// If a label names a unit for a quantity that is declared in `unit`, gives the factor into it: 0.001 for "Time [s]"
/// and "ms". Brackets that hold anything else count as naming the declared unit.
[[nodiscard]] std::optional<double> factorForLabel(const std::string& label, const std::string& unit);

/// A number with its unit, as in "2.5 mJ" or "43.1%".
[[nodiscard]] std::string readableQuantity(double value, const std::string& unit, int digits = 4);

} // namespace accelscope
