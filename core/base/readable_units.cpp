#include "core/base/readable_units.h"

#include "core/base/text.h"

#include <algorithm>
#include <cmath>

namespace accelscope {

ScaledUnit readableUnit(const std::string& unit, double largest)
{
    static const std::vector<std::pair<double, std::vector<std::string>>> ladders{
        {1000, {"ns", "µs", "ms", "s"}},
        {1000, {"pJ", "nJ", "µJ", "mJ", "J"}},
        {1024, {"B", "KiB", "MiB", "GiB", "TiB"}}};
    if (unit == "share") {
        return {"%", 100};
    }
    ScaledUnit scaled{unit == "us" || unit == "uJ" ? "µ" + unit.substr(1) : replacedAll(unit, "mm2", "mm²")};
    for (const auto& [step, names] : ladders) {
        auto rung = std::find(names.begin(), names.end(), scaled.unit);
        if (rung == names.end() || largest == 0) {
            continue;
        }
        for (; rung + 1 != names.end() && std::abs(largest) * scaled.factor >= 2 * step; ++rung) {
            scaled.factor /= step;
        }
        for (; rung != names.begin() && std::abs(largest) * scaled.factor < 0.5; --rung) {
            scaled.factor *= step;
        }
        scaled.unit = *rung;
    }
    return scaled;
}

std::string readableQuantity(double value, const std::string& unit, int digits)
{
    const ScaledUnit scaled = readableUnit(unit, value);
    const bool isAttached = scaled.unit.empty() || scaled.unit == "%" || scaled.unit == "×";
    return readableNumber(value * scaled.factor, digits) + (isAttached ? "" : " ") + scaled.unit;
}

} // namespace accelscope
