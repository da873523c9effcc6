#include "simulators/ipu/search/split_search.h"

#include <algorithm>

namespace accelscope::ipu {
namespace {

constexpr std::int64_t never = noLimit;

/// Every stage must stay below these.
struct Limits {
    std::array<std::int64_t, 2> slotNs{noLimit, noLimit};
    std::int64_t bytes = noLimit;
};

enum class Goal { ShortestSecondSlot, LeastMemory };

/// Dynamic programming for the split, within limits, whose worst stage is best. The tighter the limits, the fewer
/// places each cut can take, and the faster it is.
class BottleneckSearch {
public:
    BottleneckSearch(const StageModel& model, const Limits& limits, Goal goal)
        : m_model(model), m_limits(limits), m_goal(goal), m_stages(model.design().stages), m_blocks(model.blockCount())
    {
    }

    /// A quick test that ignores links and stashed inputs. If it fails, so does run().
    [[nodiscard]] bool mayExist() const { return earliestBegins()[0] == 0; }

    std::optional<Split> run()
    {
        const Split earliest = earliestBegins();
        if (earliest[0] > 0) {
            return std::nullopt;
        }
        m_cuts = {{Cut{.block = 0, .bottleneck = 0}}};
        for (std::size_t stage = 0; stage < m_stages; ++stage) {
            m_cuts.push_back(endsOf(stage, earliest[stage + 1]));
            if (m_cuts.back().empty()) {
                return std::nullopt;
            }
        }
        Split split(m_stages + 1);
        std::size_t index = 0;
        for (std::size_t stage = m_stages; stage > 0; --stage) {
            split[stage] = m_cuts[stage][index].block;
            index = m_cuts[stage][index].previous;
        }
        return split;
    }

private:
    /// A place where a stage may begin, with the best way to get there.
    struct Cut {
        std::size_t block = 0;
        std::int64_t bottleneck = never;
        std::size_t previous = 0; ///< among the cuts of the stage before
    };

    [[nodiscard]] std::int64_t cost(const PassTimes& times, std::int64_t bytes) const
    {
        const std::array<std::int64_t, 2> slots = slotsFor(m_model.design(), times);
        if (bytes >= m_limits.bytes || slots[0] >= m_limits.slotNs[0] || slots[1] >= m_limits.slotNs[1]) {
            return never;
        }
        return m_goal == Goal::LeastMemory ? bytes : slots[1];
    }

    /// No range that holds this one costs less: it leaves out all that depends on where the cuts lie.
    [[nodiscard]] std::int64_t leastCost(const BlockRange& range, const StageMemory& memory) const
    {
        return cost(range.onChip, memory.total() - memory.stashedInputs);
    }

    /// Fills the stages greedily from the last. If a stage began sooner, the rest could not hold what follows.
    [[nodiscard]] Split earliestBegins() const
    {
        Split earliest(m_stages + 1, m_blocks);
        for (std::size_t stage = m_stages; stage-- > 0;) {
            earliest[stage] = earliest[stage + 1];
            for (BlockRange range{.begin = earliest[stage], .end = earliest[stage]}; range.begin > 0;) {
                m_model.prepend(range);
                if (leastCost(range, m_model.memory(range, stage)) == never) {
                    break;
                }
                earliest[stage] = range.begin;
            }
        }
        return earliest;
    }

    [[nodiscard]] std::vector<Cut> endsOf(std::size_t stage, std::size_t earliest) const
    {
        const std::vector<Cut>& begins = m_cuts[stage];
        std::vector<Cut> ends;
        std::size_t usable = 0; // the begins that lie before the end
        for (std::size_t end = std::max(earliest, begins[0].block + 1); end + m_stages <= m_blocks + stage + 1; ++end) {
            while (usable < begins.size() && begins[usable].block < end) {
                ++usable;
            }
            const std::optional<Cut> cut = bestWayTo(end, stage, usable);
            if (!cut && usable == begins.size()) {
                break;
            }
            if (cut && cut->bottleneck != never) {
                ends.push_back(*cut);
            }
        }
        return ends;
    }

    /// Empty if even the nearest begin is too far, as it then is for any later end.
    [[nodiscard]] std::optional<Cut> bestWayTo(std::size_t end, std::size_t stage, std::size_t usable) const
    {
        const std::vector<Cut>& begins = m_cuts[stage];
        Cut best{.block = end};
        BlockRange range{.begin = end, .end = end};
        for (std::size_t index = usable; index-- > 0;) {
            while (range.begin > begins[index].block) {
                m_model.prepend(range);
            }
            const StageMemory memory = m_model.memory(range, stage);
            if (leastCost(range, memory) >= best.bottleneck) {
                return index + 1 == usable ? std::nullopt : std::optional(best);
            }
            if (begins[index].bottleneck >= best.bottleneck) {
                continue;
            }
            const std::int64_t own = cost(m_model.times(range, stage), memory.total());
            if (const std::int64_t worst = std::max(own, begins[index].bottleneck); worst < best.bottleneck) {
                best = {end, worst, index};
            }
        }
        return best;
    }

    const StageModel& m_model;
    Limits m_limits;
    Goal m_goal;
    std::size_t m_stages;
    std::size_t m_blocks;
    std::vector<std::vector<Cut>> m_cuts; ///< for each stage, in order
};

Limits fitting(const StageModel& model, std::array<std::int64_t, 2> slotNs)
{
    return {slotNs, std::min(model.capacityBytes(), noLimit - 1) + 1};
}

/// A cycle is the sum of two bottlenecks, so this is branch and bound on the length of the first slot. A split whose
/// first slot lies in [from, to) can beat the best only if its second is shorter than the best cycle less `from`.
std::optional<Split> shortestCycle(const StageModel& model, std::int64_t cycleLimitNs)
{
    std::optional<Split> best;
    std::vector<std::array<std::int64_t, 2>> intervals{{0, cycleLimitNs}};
    const auto bisect = [&](std::int64_t from, std::int64_t to) {
        const std::int64_t middle = from + std::max<std::int64_t>(0, to - from) / 2;
        if (middle < to) {
            intervals.push_back({middle, to});
        }
        if (from < middle) {
            intervals.push_back({from, middle});
        }
    };
    while (!intervals.empty()) {
        const std::int64_t from = intervals.back()[0];
        const std::int64_t to = std::min(intervals.back()[1], cycleLimitNs);
        intervals.pop_back();
        BottleneckSearch search(model, fitting(model, {to, cycleLimitNs - from}), Goal::ShortestSecondSlot);
        if (to - from > cycleLimitNs / 32 + 1) { // too loose to search quickly
            if (search.mayExist()) {
                bisect(from, to);
            }
        } else if (const std::optional<Split> split = search.run()) {
            const std::array<std::int64_t, 2> slots = slotLengths(model.design(), model.times(*split));
            if (slots[0] + slots[1] < cycleLimitNs) {
                cycleLimitNs = slots[0] + slots[1];
                best = split;
            }
            bisect(from, cycleLimitNs - slots[1]); // none here has a shorter second slot than that one
        }
    }
    return best;
}

/// Tight limits are cheap to try, so this starts just above `least`, and loosens the limit until `search` succeeds.
template <typename Search>
std::optional<Split> searchUpwards(std::int64_t least, std::int64_t most, const Search& search)
{
    for (std::int64_t slack = least / 32 + 1; slack / 256 <= least && slack < (most - least) / 2; slack *= 2) {
        if (std::optional<Split> split = search(least + slack)) {
            return split;
        }
    }
    return search(most);
}

std::optional<Split> leanestBelow(const StageModel& model, std::int64_t limitBytes)
{
    const StageMemory all = model.memory(model.range(0, model.blockCount()), 0);
    const std::int64_t evenBytes = all.reserved + (all.weights + all.gradients + all.optimizer) / model.design().stages;
    return searchUpwards(evenBytes, limitBytes, [&](std::int64_t bytes) {
        return BottleneckSearch(model, {.bytes = bytes}, Goal::LeastMemory).run();
    });
}

} // namespace

std::optional<Split> bestSplit(const StageModel& model, std::int64_t cycleLimitNs)
{
    if (model.design().schedule == Schedule::Sharded) {
        return leanestBelow(model, fitting(model, {}).bytes);
    }
    const PassTimes all = model.range(0, model.blockCount()).onChip;
    const std::optional<Split> fastest =
        searchUpwards((all.forwardNs + all.backwardNs) / model.design().stages, cycleLimitNs,
                      [&](std::int64_t limitNs) { return shortestCycle(model, limitNs); });
    if (!fastest) {
        return std::nullopt;
    }
    const std::array<std::int64_t, 2> slots = slotLengths(model.design(), model.times(*fastest));
    return BottleneckSearch(model, fitting(model, {slots[0] + 1, slots[1] + 1}), Goal::LeastMemory).run();
}

Split leanestSplit(const StageModel& model)
{
    return leanestBelow(model, noLimit).value();
}

} // namespace accelscope::ipu
