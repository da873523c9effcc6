#include "simulators/spatial/model/architecture.h"

#include "core/base/checked.h"
#include "core/base/portable_math.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::spatial {
namespace {

std::string findMeshFault(const Units& units)
{
    if (units.instances > maxInstances) {
        return fmt::format("{} has {} instances, and the limit is {}", units.name, units.instances, maxInstances);
    }
    if (units.instances % units.meshX != 0) {
        return fmt::format("{} has {} instances, which do not make whole rows of meshX = {}", units.name,
                           units.instances, units.meshX);
    }
    return {};
}

/// Returns the largest divisor that is not above the square root.
std::int64_t shorterSide(std::int64_t area)
{
    auto side = static_cast<std::int64_t>(std::sqrt(static_cast<double>(area)));
    while (area % side != 0) {
        --side;
    }
    return side;
}

} // namespace

std::int64_t Level::capacity() const
{
    if (entries == unlimitedWords || multipleBuffering == 1) {
        return entries;
    }
    return static_cast<std::int64_t>(static_cast<double>(entries) / multipleBuffering);
}

FanOut Architecture::fanOut(std::size_t level) const
{
    const Units& child = childOf(level);
    return {.x = child.meshX / levels[level].meshX, .y = child.meshY() / levels[level].meshY()};
}

std::string findStructuralFault(const Architecture& architecture)
{
    if (architecture.levels.empty() || architecture.levels.size() > maxLevels) {
        return fmt::format("there are {} storage levels; give from 1 to {}", architecture.levels.size(), maxLevels);
    }
    std::string fault = findMeshFault(architecture.arithmetic);
    for (std::size_t index = 0; index < architecture.levels.size() && fault.empty(); ++index) {
        const Level& level = architecture.levels[index];
        const Units& child = architecture.childOf(index);
        fault = findMeshFault(level);
        if (fault.empty() && (child.meshX % level.meshX != 0 || child.meshY() % level.meshY() != 0)) {
            fault = fmt::format("the {} x {} instances of {} do not divide evenly among the {} x {} of {} above them. "
                                "Check instances, meshX and the order of the levels",
                                child.meshX, child.meshY(), child.name, level.meshX, level.meshY(), level.name);
        }
    }
    return fault;
}

Architecture scaled(Architecture architecture, std::int64_t factor)
{
    if (factor == 1) {
        return architecture;
    }
    const std::int64_t rows = architecture.arithmetic.meshY() > 1 ? shorterSide(factor) : 1;
    const auto replicate = [&](Units& units) {
        units.instances = checkedMultiply(units.instances, factor);
        units.meshX *= factor / rows;
    };
    replicate(architecture.arithmetic);
    const auto ratio = static_cast<double>(factor);
    for (Level& level : architecture.levels) {
        if (level.instances > 1) {
            replicate(level);
            continue;
        }
        level.readBandwidth *= ratio;
        level.writeBandwidth *= ratio;
        level.sharedBandwidth *= ratio;
        if (level.entries != unlimitedWords) {
            level.entries = checkedMultiply(level.entries, factor);
            level.energyPj *= energyGrowth(ratio);
            level.isEnergyEstimated = true;
        }
    }
    return architecture;
}

double energyGrowth(double ratio)
{
    // Six decimals, so that whole cubes give whole roots.
    return std::round(portable::pow(ratio, 1.0 / 3) * 1e6) / 1e6;
}

} // namespace accelscope::spatial
