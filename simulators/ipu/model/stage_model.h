#pragma once

#include "simulators/ipu/model/network_profile.h"
#include "simulators/ipu/model/schedule.h"

namespace accelscope::ipu {

/// What a design is costed against.
struct System {
    const NetworkProfile& network;
    Hardware hardware;
    FittedCosts costs;

    /// Turns ideal cycles into real time. No efficiency makes compute faster than the peak.
    [[nodiscard]] double nsOf(const PhaseCycles& cycles) const
    {
        return std::max(static_cast<double>(cycles.total()) * 1e3 / (hardware.clockMhz * costs.efficiency),
                        static_cast<double>(cycles.compute) * 1e3 / hardware.clockMhz);
    }
};

/// Sums over the blocks from `begin` up to `end`.
struct BlockRange {
    std::size_t begin = 0;
    std::size_t end = 0;
    PassTimes onChip;
    std::int64_t parameters = 0;
    std::int64_t weightBytes = 0;
    std::int64_t savedBytes = 0;
    std::int64_t workingBytes = 0;
    std::int64_t cacheBytes = 0;
    std::int64_t checkpointBytes = 0;
    std::int64_t firstSegmentBytes = 0;
    std::int64_t largestSegmentBytes = 0;
};

/// One IPU holds these bytes.
struct StageMemory {
    std::int64_t reserved = 0;
    std::int64_t weights = 0;
    std::int64_t gradients = 0;
    std::int64_t optimizer = 0;
    std::int64_t stashedInputs = 0; ///< the one part that may shrink as a stage grows
    std::int64_t stashedOther = 0;
    std::int64_t live = 0;

    [[nodiscard]] std::int64_t total() const
    {
        return reserved + weights + gradients + optimizer + stashedInputs + stashedOther + live;
    }
};

/// The time and memory of any run of blocks as any stage of one design. Both arguments must outlive it.
class StageModel {
public:
    StageModel(const System& system, const Design& design);

    [[nodiscard]] const Design& design() const { return m_design; }
    [[nodiscard]] std::size_t blockCount() const { return m_onChip.size(); }
    [[nodiscard]] std::int64_t capacityBytes() const { return m_system.hardware.memoryBytes; }

    /// Adds the block before the range's first.
    void prepend(BlockRange& range) const;
    [[nodiscard]] BlockRange range(std::size_t begin, std::size_t end) const;

    /// A stage sends activations to the next stage, and gradients to the one before.
    [[nodiscard]] PassTimes linkTimes(const BlockRange& range, std::size_t stage) const;
    [[nodiscard]] PassTimes times(const BlockRange& range, std::size_t stage) const;
    [[nodiscard]] StageMemory memory(const BlockRange& range, std::size_t stage) const;

    [[nodiscard]] std::vector<PassTimes> times(const Split& split) const;
    [[nodiscard]] std::vector<StageMemory> memory(const Split& split) const;
    /// Returns what the fullest IPU holds.
    [[nodiscard]] std::int64_t peakBytes(const Split& split) const;

private:
    /// Returns the time to cross the cut before that block, which is the first of that stage.
    [[nodiscard]] std::int64_t cutNs(std::size_t block, std::size_t stage) const;

    const System& m_system;
    const Design& m_design;
    std::int64_t m_stateSharers; ///< the replicas among which the optimiser's state is divided
    std::vector<PassTimes> m_onChip;
    std::vector<std::int64_t> m_linkNs;
    std::vector<std::int64_t> m_gatewayNs;
    std::vector<std::int64_t> m_stashDepths;
    std::vector<char> m_startsPod; ///< for each stage
};

} // namespace accelscope::ipu
