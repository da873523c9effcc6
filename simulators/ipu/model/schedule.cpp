#include "simulators/ipu/model/schedule.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <algorithm>

namespace accelscope::ipu {
namespace {

/// The slot of a cycle, 0 or 1, in which an IPU runs forward passes. Its backward passes take the other.
std::size_t forwardSlot(const Design& design, std::size_t stage)
{
    return design.isTraining && design.schedule == Schedule::Interleaved ? stage % 2 : 0;
}

class Player {
public:
    Player(const Design& design, const std::vector<PassTimes>& stages, const std::function<void(const Pass&)>& onPass)
        : m_design(design), m_stages(stages), m_onPass(onPass), m_forwards(stages.size()), m_backwards(stages.size())
    {
        m_run.occupiedNs.resize(stages.size());
        m_run.stashDepths.resize(stages.size());
    }

    PipelineRun playSharded()
    {
        for (std::int64_t microBatch = 0; microBatch < m_design.accumulation; ++microBatch) {
            for (std::size_t stage = 0; stage < m_stages.size(); ++stage) {
                runPass(stage, false, m_stages[stage].forwardNs);
                endSlot(m_stages[stage].forwardNs);
            }
            for (std::size_t stage = m_stages.size(); m_design.isTraining && stage-- > 0;) {
                runPass(stage, true, m_stages[stage].backwardNs);
                endSlot(m_stages[stage].backwardNs);
            }
        }
        return m_run;
    }

    PipelineRun playPipelined()
    {
        const std::array<std::int64_t, 2> lengths = slotLengths(m_design, m_stages);
        while ((m_design.isTraining ? m_backwards.front() : m_forwards.back()) < m_design.accumulation) {
            playSlot(0, lengths[0]);
            if (m_design.isTraining) {
                playSlot(1, lengths[1]);
            }
        }
        return m_run;
    }

private:
    [[nodiscard]] bool isReady(std::size_t stage, bool isBackward) const
    {
        if (isBackward) {
            return m_backwards[stage] < (stage + 1 < m_stages.size() ? m_backwards[stage + 1] : m_forwards[stage]);
        }
        return m_forwards[stage] < (stage > 0 ? m_forwards[stage - 1] : m_design.accumulation);
    }

    void playSlot(std::size_t slot, std::int64_t lengthNs)
    {
        // All decide before any runs, since a result arrives only at the slot's end.
        m_ready.clear();
        for (std::size_t stage = 0; stage < m_stages.size(); ++stage) {
            if (isReady(stage, forwardSlot(m_design, stage) != slot)) {
                m_ready.push_back(stage);
            }
        }
        for (const std::size_t stage : m_ready) {
            runPass(stage, forwardSlot(m_design, stage) != slot, lengthNs);
        }
        endSlot(lengthNs);
    }

    void runPass(std::size_t stage, bool isBackward, std::int64_t slotNs)
    {
        const std::int64_t microBatch = (isBackward ? m_backwards : m_forwards)[stage]++;
        ++m_run.passes;
        m_run.occupiedNs[stage] = checkedAdd(m_run.occupiedNs[stage], slotNs);
        if (m_design.isTraining) {
            m_run.stashDepths[stage] = std::max(m_run.stashDepths[stage], m_forwards[stage] - m_backwards[stage]);
        }
        if (microBatch == 0 && !isBackward) {
            m_run.firstResultNs = m_run.totalNs + slotNs;
        }
        if (m_onPass) {
            m_onPass({stage, microBatch, isBackward, m_run.totalNs, slotNs});
        }
    }

    void endSlot(std::int64_t lengthNs)
    {
        ++m_run.slotCount;
        m_run.totalNs = checkedAdd(m_run.totalNs, lengthNs);
    }

    const Design& m_design;
    const std::vector<PassTimes>& m_stages;
    const std::function<void(const Pass&)>& m_onPass;
    std::vector<std::int64_t> m_forwards; ///< passes done, for each IPU
    std::vector<std::int64_t> m_backwards;
    std::vector<std::size_t> m_ready;
    PipelineRun m_run;
};

} // namespace

std::int64_t pipelineDepth(const Design& design)
{
    if (design.schedule == Schedule::Sharded) {
        return 1;
    }
    return design.isTraining && design.schedule == Schedule::Grouped ? 2 * design.stages - 1 : design.stages;
}

std::int64_t stashDepth(const Design& design, std::size_t stage)
{
    if (!design.isTraining) {
        return 0;
    }
    const std::int64_t later = design.stages - 1 - static_cast<std::int64_t>(stage);
    const std::int64_t perStage = design.schedule == Schedule::Grouped ? 2 : 1;
    return design.schedule == Schedule::Sharded ? 1 : std::min(perStage * later + 1, design.accumulation);
}

std::int64_t pipelineNs(const Design& design, std::int64_t cycleNs)
{
    return checkedMultiply(design.accumulation + pipelineDepth(design) - 1, cycleNs);
}

std::array<std::int64_t, 2> slotLengths(const Design& design, const std::vector<PassTimes>& stages)
{
    std::array<std::int64_t, 2> lengths{};
    for (const PassTimes& stage : stages) {
        const std::array<std::int64_t, 2> own = slotsFor(design, stage);
        lengths = {std::max(lengths[0], own[0]), std::max(lengths[1], own[1])};
    }
    return lengths;
}

std::int64_t cycleNs(const Design& design, const std::vector<PassTimes>& stages)
{
    if (design.schedule != Schedule::Sharded) {
        const std::array<std::int64_t, 2> lengths = slotLengths(design, stages);
        return lengths[0] + lengths[1];
    }
    return sumOf<std::int64_t>(stages, [](const PassTimes& stage) { return stage.forwardNs + stage.backwardNs; });
}

double PipelineRun::utilization() const
{
    return static_cast<double>(passes) / static_cast<double>(slotCount * std::ssize(occupiedNs));
}

PipelineRun simulatePipeline(const Design& design, const std::vector<PassTimes>& stages,
                             const std::function<void(const Pass&)>& onPass)
{
    Player player(design, stages, onPass);
    return design.schedule == Schedule::Sharded ? player.playSharded() : player.playPipelined();
}

} // namespace accelscope::ipu
