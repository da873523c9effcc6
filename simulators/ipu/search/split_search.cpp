#include "simulators/ipu/search/split_search.h"

#include <algorithm>
#include <limits>

namespace accelscope::ipu {
namespace {

constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

struct Score {
    std::int64_t value = never; ///< `never` if the range may not be this stage
    std::int64_t floor = never; ///< no longer range with the same end has a lower value
};

/// Dynamic programming for the split whose largest score is least.
template <typename Scorer>
std::optional<Split> leastBottleneck(const StageModel& model, const Scorer& scoreOf)
{
    const std::size_t blocks = model.blockCount();
    const auto stages = static_cast<std::size_t>(model.design().stages);
    std::vector<std::int64_t> before(blocks + 1, never); // the least bottleneck of earlier stages that end here
    std::vector<std::size_t> begins(stages * (blocks + 1));
    before[0] = 0;
    for (std::size_t stage = 0; stage < stages; ++stage) {
        std::vector<std::int64_t> best(blocks + 1, never);
        for (std::size_t end = stage + 1 == stages ? blocks : stage + 1; end + stages <= blocks + stage + 1; ++end) {
            for (BlockRange range{.begin = end, .end = end}; range.begin > stage;) {
                model.prepend(range);
                const Score score = scoreOf(range, stage);
                if (score.floor >= best[end]) {
                    break;
                }
                if (const std::int64_t worst = std::max(score.value, before[range.begin]); worst < best[end]) {
                    best[end] = worst;
                    begins[stage * (blocks + 1) + end] = range.begin;
                }
            }
        }
        before = std::move(best);
    }
    if (before[blocks] == never) {
        return std::nullopt;
    }
    Split split(stages + 1, blocks);
    for (std::size_t stage = stages; stage-- > 0;) {
        split[stage] = begins[stage * (blocks + 1) + split[stage + 1]];
    }
    return split;
}

std::int64_t timeInSlot(const Design& design, const PassTimes& times, std::size_t stage, std::size_t slot)
{
    return forwardSlot(design, stage) == slot ? times.forwardNs : times.backwardNs;
}

std::int64_t slotNs(const StageModel& model, const Split& split, std::size_t slot)
{
    const std::vector<PassTimes> times = model.times(split);
    std::int64_t longest = 0;
    for (std::size_t stage = 0; stage < times.size(); ++stage) {
        longest = std::max(longest, timeInSlot(model.design(), times[stage], stage, slot));
    }
    return longest;
}

/// The split that fits with the shortest `slot`, among those whose slots are shorter than `limitsNs`.
std::optional<Split> shortestSlot(const StageModel& model, std::size_t slot, std::array<std::int64_t, 2> limitsNs)
{
    const Design& design = model.design();
    const auto timeIfAllowed = [&](const PassTimes& times, std::int64_t bytes, std::size_t stage) {
        const bool isAllowed = bytes <= model.capacityBytes() && timeInSlot(design, times, stage, 0) < limitsNs[0] &&
                               timeInSlot(design, times, stage, 1) < limitsNs[1];
        return isAllowed ? timeInSlot(design, times, stage, slot) : never;
    };
    return leastBottleneck(model, [&](const BlockRange& range, std::size_t stage) {
        const StageMemory memory = model.memory(range, stage);
        return Score{timeIfAllowed(model.times(range, stage), memory.total(), stage),
                     timeIfAllowed(range.onChip, memory.total() - memory.stashedInputs, stage)};
    });
}

} // namespace

std::optional<Split> bestSplit(const StageModel& model)
{
    if (model.design().schedule == Schedule::Sharded) {
        const Split split = leanestSplit(model);
        return model.peakBytes(split) <= model.capacityBytes() ? std::optional(split) : std::nullopt;
    }
    std::optional<Split> best = shortestSlot(model, 0, {never, never});
    if (!best || !model.design().isTraining) {
        return best;
    }
    // A cycle is the sum of two bottlenecks. Walk their Pareto front from the end with the shortest second slot,
    // until even the shortest first slot could not make up for the second.
    const std::int64_t shortestFirstNs = slotNs(model, *best, 0);
    std::int64_t bestNs = shortestFirstNs + slotNs(model, *best, 1);
    for (std::int64_t firstLimitNs = bestNs; firstLimitNs > shortestFirstNs;) {
        const std::optional<Split> split = shortestSlot(model, 1, {firstLimitNs, bestNs - shortestFirstNs});
        if (!split) {
            break;
        }
        const std::int64_t secondNs = slotNs(model, *split, 1);
        if (const std::int64_t bothNs = slotNs(model, *split, 0) + secondNs; bothNs < bestNs) {
            bestNs = bothNs;
            best = split;
        }
        firstLimitNs = bestNs - secondNs;
    }
    return best;
}

Split leanestSplit(const StageModel& model)
{
    const auto scoreOf = [&](const BlockRange& range, std::size_t stage) {
        const StageMemory memory = model.memory(range, stage);
        return Score{memory.total(), memory.total() - memory.stashedInputs};
    };
    return leastBottleneck(model, scoreOf).value();
}

} // namespace accelscope::ipu
