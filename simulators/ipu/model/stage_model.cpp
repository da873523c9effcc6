#include "simulators/ipu/model/stage_model.h"

#include "core/base/checked.h"

#include <algorithm>

namespace accelscope::ipu {
namespace {

/// A transfer goes one way, so it gets half of the rate.
std::int64_t sendNs(std::int64_t bytes, double gbPerS, const Hardware& hardware)
{
    return wholeNs(hardware.hopNs + static_cast<double>(bytes) / (gbPerS / 2 * hardware.linkEfficiency));
}

} // namespace

StageModel::StageModel(const System& system, const Design& design)
    : m_system(system), m_design(design), m_stateSharers(design.placement == Placement::Divided ? design.replicas() : 1)
{
    const Hardware& hardware = system.hardware;
    for (const Block& block : system.network.blocks) {
        const std::int64_t forwardNs = std::max<std::int64_t>(1, wholeNs(system.nsOf(block.forward)));
        const std::int64_t backwardNs = wholeNs(system.nsOf(block.backward)) + (design.recomputes ? forwardNs : 0);
        m_onChip.push_back({forwardNs, design.isTraining ? backwardNs : 0});
        m_linkNs.push_back(sendNs(block.inputBytes, hardware.linkGbPerS, hardware));
        m_gatewayNs.push_back(sendNs(block.inputBytes, hardware.gatewayGbPerS, hardware));
    }
    for (std::int64_t stage = 0; stage < design.stages; ++stage) {
        m_stashDepths.push_back(stashDepth(design, stage));
        m_startsPod.push_back(static_cast<char>(stage % hardware.podIpus == 0));
    }
}

void StageModel::prepend(BlockRange& range) const
{
    const std::vector<Block>& blocks = m_system.network.blocks;
    if (range.begin < range.end && blocks[range.begin].isCheckpoint) {
        range.checkpointBytes += blocks[range.begin].inputBytes;
        range.firstSegmentBytes = 0;
    }
    const Block& block = blocks[--range.begin];
    range.onChip.forwardNs += m_onChip[range.begin].forwardNs;
    range.onChip.backwardNs += m_onChip[range.begin].backwardNs;
    range.parameters += block.parameters;
    range.weightBytes += block.weightBytes;
    range.savedBytes += block.savedBytes;
    range.workingBytes = std::max(range.workingBytes, block.workingBytes);
    range.cacheBytes += block.cacheBytes;
    range.firstSegmentBytes += block.savedBytes;
    range.largestSegmentBytes = std::max(range.largestSegmentBytes, range.firstSegmentBytes);
}

BlockRange StageModel::range(std::size_t begin, std::size_t end) const
{
    BlockRange range{.begin = end, .end = end};
    while (range.begin > begin) {
        prepend(range);
    }
    return range;
}

std::int64_t StageModel::cutNs(std::size_t block, std::size_t stage) const
{
    return (m_startsPod[stage] != 0 ? m_gatewayNs : m_linkNs)[block];
}

PassTimes StageModel::linkTimes(const BlockRange& range, std::size_t stage) const
{
    return {stage + 1 < m_startsPod.size() ? cutNs(range.end, stage + 1) : 0,
            stage > 0 && m_design.isTraining ? cutNs(range.begin, stage) : 0};
}

PassTimes StageModel::times(const BlockRange& range, std::size_t stage) const
{
    const PassTimes links = linkTimes(range, stage);
    return {range.onChip.forwardNs + links.forwardNs, range.onChip.backwardNs + links.backwardNs};
}

StageMemory StageModel::memory(const BlockRange& range, std::size_t stage) const
{
    StageMemory memory{
        .reserved = m_system.hardware.reservedBytes, .weights = range.weightBytes, .live = range.workingBytes};
    if (!m_design.isTraining) {
        // Each micro-batch in flight has its own keys and values.
        memory.stashedOther = range.cacheBytes * std::min(pipelineDepth(m_design), m_design.accumulation);
        return memory;
    }
    memory.gradients = range.weightBytes;
    if (m_design.placement != Placement::Streamed) {
        const std::int64_t state = range.parameters * m_design.optimizerBytes;
        memory.optimizer = m_stateSharers > 1 ? ceilDiv(state, m_stateSharers) : state;
    }
    memory.stashedInputs = m_stashDepths[stage] * m_system.network.blocks[range.begin].inputBytes;
    if (m_design.recomputes) {
        memory.live += std::min(range.savedBytes, range.checkpointBytes + range.largestSegmentBytes);
    } else {
        memory.stashedOther = m_stashDepths[stage] * range.savedBytes;
    }
    return memory;
}

std::vector<PassTimes> StageModel::times(const Split& split) const
{
    std::vector<PassTimes> all;
    for (std::size_t stage = 0; stage + 1 < split.size(); ++stage) {
        all.push_back(times(range(split[stage], split[stage + 1]), stage));
    }
    return all;
}

std::vector<StageMemory> StageModel::memory(const Split& split) const
{
    std::vector<StageMemory> all;
    for (std::size_t stage = 0; stage + 1 < split.size(); ++stage) {
        all.push_back(memory(range(split[stage], split[stage + 1]), stage));
    }
    return all;
}

std::int64_t StageModel::peakBytes(const Split& split) const
{
    return std::ranges::max(memory(split), {}, &StageMemory::total).total();
}

} // namespace accelscope::ipu
