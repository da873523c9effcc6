#include "simulators/spatial/model/architecture.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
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

/// By our estimate, an access to a memory `ratio` times as large costs the cube root of that more.
double energyGrowth(double ratio)
{
    // Six decimals, so that whole cubes give whole roots.
    return std::round(portable::pow(ratio, 1.0 / 3) * 1e6) / 1e6;
}

} // namespace

AccessPrices Level::leastPrices(Tensor tensor) const
{
    const double share = wordsInValue(tensor) / static_cast<double>(blockSize) *
                         (static_cast<double>(clusters()) / static_cast<double>(instances));
    const AccessPrices block = prices();
    return {block.readPj * share, block.fillPj * share, block.updatePj * share};
}

std::int64_t Level::packedWords(const Problem& problem, Mask kept, const Extents& tile) const
{
    std::int64_t words = 0;
    for (const Tensor tensor : tensorsIn(kept)) {
        words += wordsOf(tensor, problem.tileWords(tensor, tile));
    }
    return words;
}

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

double Architecture::standbyPj() const
{
    return arithmetic.standbyPj() + sumOf<double>(levels, &Units::standbyPj);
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

std::vector<std::string> partNames(const Architecture& architecture)
{
    std::vector<std::string> names{architecture.arithmetic.name};
    for (const Level& level : architecture.levels) {
        names.insert(names.begin(), level.entries == 0 && !level.alias.empty() ? level.alias : level.name);
    }
    return names;
}

std::int64_t shorterSide(std::int64_t area)
{
    auto side = static_cast<std::int64_t>(std::sqrt(static_cast<double>(area)));
    while (area % side != 0) {
        --side;
    }
    return side;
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
            for (double* pj : {&level.energyPj, &level.fillPj, &level.updatePj}) {
                *pj *= energyGrowth(ratio);
            }
            level.sparse.metadataBits = checkedMultiply(level.sparse.metadataBits, factor);
            level.gatedLeakPj *= ratio;
            level.areaUm2 *= ratio;
            level.construction.banks *= level.construction.banks > 1 ? factor : 1;
            level.isGivenEnergyScaled = !level.isEnergyEstimated;
        }
    }
    return architecture;
}

} // namespace accelscope::spatial
