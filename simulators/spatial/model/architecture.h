#pragma once

#include "simulators/shared/dram/streams.h"
#include "simulators/spatial/model/problem.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

namespace accelscope::spatial {

constexpr std::int64_t unlimitedWords = std::numeric_limits<std::int64_t>::max();
constexpr std::size_t maxLevels = 32;
constexpr std::int64_t maxInstances = std::int64_t{1} << 24;

/// How a part is built. The technology model costs whatever its file or the user leaves open.
struct Construction {
    enum class Kind { Registers, Sram, Dram, IntegerMac, FloatMac };

    Kind kind = Kind::Registers;
    double nodeNm = 0;     ///< 0 for that of the run
    std::string nodeFault; ///< says where its file gives a node that is out of range
    std::int64_t banks = 1;
    std::int64_t accumulatorBits = 0; ///< 0 for the product's own width
    bool countsAddresses = false;     ///< it has an adder for the addresses of reads, and one for those of writes
    bool holdsSums = false;           ///< its words are as wide as a whole partial sum
    double dramPjPerBit = 0;          ///< of the type that its file gives, if any
    std::string_view dramKind;        ///< the value of `dram_kind` that stands for that type
    double energyScale = 1;
    double areaScale = 1;
};

/// The MAC units or one storage level, over the whole chip. Costs are those of one instance.
struct Units {
    std::string name;
    std::int64_t instances = 1;
    std::int64_t meshX = 1; ///< instances to a row
    std::int64_t wordBits = 8;
    double energyPj = 0;            ///< of one MAC, or of reading a block
    bool isEnergyEstimated = false; ///< by the technology model
    double areaUm2 = 0;
    bool isAreaGiven = false;
    double wiringUm2 = 0; ///< that control and wires add to it
    double leakPj = 0;    ///< in each cycle, whether it is in use or not
    double clockPj = 0;   ///< likewise
    Construction construction;
    // For a preset: the parameters that set it, the group that its fan-out makes, and that group's parameters.
    std::string parameters;
    std::string group;
    std::string groupParameters;

    [[nodiscard]] std::int64_t meshY() const { return instances / meshX; }
    /// The leakage and clock of all instances in one cycle.
    [[nodiscard]] double standbyPj() const { return static_cast<double>(instances) * (leakPj + clockPj); }
};

/// The energies of a level's three kinds of access.
struct AccessPrices {
    double readPj = 0;
    double fillPj = 0;
    double updatePj = 0;
};

/// What a Sparseloop file and its ERT say of a level. Sizes are those of one instance.
struct SparseParts {
    std::int64_t metadataWidth = 0; ///< the bits of one access; 0 if it is not given
    std::int64_t metadataBits = 0;  ///< that its storage for metadata holds; 0 for no limit
    std::optional<std::int64_t> metadataEntryBits;
    std::optional<AccessPrices> metadata; ///< without them, a bit of metadata costs what one of data does
    AccessPrices gatedMetadata;
    AccessPrices gated;
    AccessPrices skipped;
    double compressionPj = 0; ///< for a value
    double decompressionPj = 0;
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
    std::int64_t clusterSize = 1; ///< instances that share a row, and pay once for an access to it
    double fillPj = 0;            ///< of a block
    double updatePj = 0;
    bool isGivenEnergyScaled = false;
    AccessPrices wires;     ///< of carrying a block to or from the level
    double gatedLeakPj = 0; ///< in each cycle, of an instance that is in use: the `leak` of an ERT
    /// The bits that a value of each tensor takes here. If they are all 0, a value takes one word.
    std::array<std::int64_t, tensorCount> valueBits{};
    SparseParts sparse;

    void setAccessPj(double pj) { energyPj = fillPj = updatePj = pj; }
    [[nodiscard]] AccessPrices ownPrices() const { return {energyPj, fillPj, updatePj}; }
    /// For a block, with its wires.
    [[nodiscard]] AccessPrices prices() const
    {
        return {energyPj + wires.readPj, fillPj + wires.fillPj, updatePj + wires.updatePj};
    }
    /// No schedule pays less than this for a value of the tensor.
    [[nodiscard]] AccessPrices leastPrices(Tensor tensor) const;
    [[nodiscard]] std::int64_t clusters() const { return std::max<std::int64_t>(1, instances / clusterSize); }

    [[nodiscard]] bool packsValues() const { return valueBits[Weights] != 0; }
    [[nodiscard]] double wordsInValue(Tensor tensor) const
    {
        return packsValues() ? static_cast<double>(valueBits[tensor]) / static_cast<double>(wordBits) : 1;
    }
    [[nodiscard]] std::int64_t wordsOf(Tensor tensor, std::int64_t values) const
    {
        return packsValues() ? (values * valueBits[tensor] + wordBits - 1) / wordBits : values;
    }
    /// The words that the tiles of these tensors take here.
    [[nodiscard]] std::int64_t keptWords(const Problem& problem, Mask kept, const Extents& tile) const
    {
        return packsValues() ? packedWords(problem, kept, tile) : problem.keptWords(kept, tile);
    }
    [[nodiscard]] std::int64_t packedWords(const Problem& problem, Mask kept, const Extents& tile) const;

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
    [[nodiscard]] bool isDram() const { return construction.kind == Construction::Kind::Dram; }
};

/// How many children one instance of a level is wired to.
struct FanOut {
    std::int64_t x = 1;
    std::int64_t y = 1;

    [[nodiscard]] std::int64_t total() const { return x * y; }
};

/// A device in the place of the outermost level, and how tensors lie in it.
struct DramDevice {
    dram::Device device;
    bool isChannelsLast = true;
    bool packsWeights = true; ///< in the order in which they are fetched
};

struct Architecture {
    Units arithmetic;
    std::vector<Level> levels;      ///< innermost first
    std::optional<DramDevice> dram; ///< then the outermost level's shared bandwidth is its peak rate
    double gatedMacPj = 0;
    double skippedMacPj = 0;

    /// The next level down, or the MAC units.
    [[nodiscard]] const Units& childOf(std::size_t level) const { return level == 0 ? arithmetic : levels[level - 1]; }
    [[nodiscard]] Units& childOf(std::size_t level) { return level == 0 ? arithmetic : levels[level - 1]; }
    [[nodiscard]] FanOut fanOut(std::size_t level) const;
    [[nodiscard]] std::size_t top() const { return levels.size() - 1; }
    /// The leakage and clock of the whole chip in one cycle, whatever runs on it.
    [[nodiscard]] double standbyPj() const;
};

/// Says what is wrong with the numbers of levels and instances. The model needs an architecture with no such fault.
[[nodiscard]] std::string findStructuralFault(const Architecture& architecture);

/// The levels from the outermost, and then the MAC units.
[[nodiscard]] std::vector<std::string> partNames(const Architecture& architecture);

/// Returns the largest divisor that is not above the square root.
[[nodiscard]] std::int64_t shorterSide(std::int64_t area);

/// The architecture with `factor` times the processing elements. Levels of one instance get that many times their
/// capacity and bandwidth, and a given energy or area grows with them. A two-dimensional mesh grows along both sides.
[[nodiscard]] Architecture scaled(Architecture architecture, std::int64_t factor);

} // namespace accelscope::spatial
