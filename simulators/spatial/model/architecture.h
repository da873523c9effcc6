#pragma once

#include "simulators/spatial/model/problem.h"

#include <limits>
#include <vector>

namespace accelscope::spatial {

constexpr std::int64_t unlimitedWords = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t maxLevels = 32;
constexpr std::int64_t maxInstances = std::int64_t{1} << 24;

/// The MAC units or one storage level, over the whole chip.
struct Units {
    std::string name;
    std::int64_t instances = 1;
    std::int64_t meshX = 1; ///< instances to a row
    std::int64_t wordBits = 8;
    double energyPj = 0; ///< of one MAC, or of one access to a block
    bool isEnergyEstimated = false;

    [[nodiscard]] std::int64_t meshY() const { return instances / meshX; }
};

/// Sizes and bandwidths are those of one instance.
struct Level : Units {
    std::string alias;                     ///< another name by which files may call it
    std::int64_t entries = unlimitedWords; ///< 0 for a level that only fans out
    double multipleBuffering = 1;
    std::int64_t blockSize = 1;
    double readBandwidth = 0; ///< words a cycle; 0 for no limit
    double writeBandwidth = 0;
    double sharedBandwidth = 0;
    std::int64_t clusterSize = 1; ///< instances that share a row in a file; the model costs each alone

    /// The words that tiles may take.
    [[nodiscard]] std::int64_t capacity() const;
    [[nodiscard]] bool hasBandwidthLimit() const
    {
        return readBandwidth > 0 || writeBandwidth > 0 || sharedBandwidth > 0;
    }
    /// The cycles that this traffic takes, before rounding up.
    [[nodiscard]] double transferCycles(double reads, double writes) const
    {
        double cycles = readBandwidth > 0 ? reads / readBandwidth : 0;
        if (writeBandwidth > 0) {
            cycles = std::max(cycles, writes / writeBandwidth);
        }
        return sharedBandwidth > 0 ? std::max(cycles, (reads + writes) / sharedBandwidth) : cycles;
    }
    [[nodiscard]] double wordEnergyPj() const { return energyPj / static_cast<double>(blockSize); }
};

/// How many children one instance of a level is wired to.
struct FanOut {
    std::int64_t x = 1;
    std::int64_t y = 1;

    [[nodiscard]] std::int64_t total() const { return x * y; }
};

struct Architecture {
    Units arithmetic;
    std::vector<Level> levels; ///< innermost first

    /// The next level down, or the MAC units.
    [[nodiscard]] const Units& childOf(std::size_t level) const { return level == 0 ? arithmetic : levels[level - 1]; }
    [[nodiscard]] FanOut fanOut(std::size_t level) const;
    [[nodiscard]] std::size_t top() const { return levels.size() - 1; }
};

/// Says what is wrong with the numbers of levels and instances. The model needs an architecture with no such fault.
[[nodiscard]] std::string findStructuralFault(const Architecture& architecture);

/// The architecture with `factor` times the processing elements. Levels of one instance get that many times their
/// capacity and bandwidth, and the energy of the larger memory. A two-dimensional mesh grows along both sides.
[[nodiscard]] Architecture scaled(Architecture architecture, std::int64_t factor);

/// By our estimate, an access to a memory `ratio` times as large costs the cube root of that more.
[[nodiscard]] double energyGrowth(double ratio);

} // namespace accelscope::spatial
