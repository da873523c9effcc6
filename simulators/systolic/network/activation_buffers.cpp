#include "simulators/systolic/network/activation_buffers.h"

#include "core/base/checked.h"

#include <algorithm>
#include <limits>

namespace accelscope::systolic {
namespace {

constexpr std::int64_t neverEnough = std::numeric_limits<std::int64_t>::max();

/// The operand that was made last, if any layer made one.
const Operand* latestOperand(const Layer& layer)
{
    const Operand* latest = nullptr;
    for (const Operand& operand : layer.inputs) {
        if (operand.source == OperandSource::Layer && (latest == nullptr || operand.producer > latest->producer)) {
            latest = &operand;
        }
    }
    return latest;
}

} // namespace

ActivationBuffers::ActivationBuffers(const Workload& workload)
{
    assignBuffers(workload);
    findRooms(workload);
}

void ActivationBuffers::assignBuffers(const Workload& workload)
{
    const std::vector<std::vector<int>> consumers = workload.consumers();
    for (std::size_t index = 0; index < workload.layers.size(); ++index) {
        const Layer& layer = workload.layers[index];
        const bool isUnknown = layer.kind == LayerKind::Unknown;
        for (const Operand& operand : layer.inputs) {
            if (operand.source == OperandSource::Layer) {
                m_buffers[bufferOf(operand)].lastLayer = index;
                m_buffers[bufferOf(operand)].endsInDram |= isUnknown;
            }
        }
        const Operand* source = latestOperand(layer);
        const bool isView = layer.kind == LayerKind::View;
        const bool worksInPlace =
            source != nullptr && !layer.isCompute() && !isUnknown && m_buffers[bufferOf(*source)].hasOneReader &&
            !m_buffers[bufferOf(*source)].startsInDram && layer.outputElements() <= source->elements();
        if (worksInPlace || (isView && source != nullptr)) {
            m_bufferOfLayer.push_back(bufferOf(*source));
        } else {
            m_bufferOfLayer.push_back(m_buffers.size());
            m_buffers.push_back({.firstLayer = index,
                                 .lastLayer = index,
                                 .bits = checkedMultiply(layer.outputElements(), layer.activationBits),
                                 .startsInDram = isView || isUnknown});
        }
        Buffer& own = m_buffers[m_bufferOfLayer.back()];
        own.endsInDram = own.endsInDram || layer.isOutput;
        own.hasOneReader = own.hasOneReader && consumers[index].size() == 1 && !layer.isOutput;
    }
}

void ActivationBuffers::findRooms(const Workload& workload)
{
    const std::size_t count = workload.layers.size();
    std::vector<std::vector<Buffer*>> endingAt(count);
    for (Buffer& buffer : m_buffers) {
        endingAt[buffer.lastLayer].push_back(&buffer);
    }
    // The layers so far whose need no later one reaches, with that need: the peak since any layer is the first after
    // it.
    std::vector<std::pair<std::size_t, std::int64_t>> peaks;
    std::int64_t liveBits = 0;
    for (std::size_t index = 0; index < count; ++index) {
        const Layer& layer = workload.layers[index];
        const Buffer& own = m_buffers[m_bufferOfLayer[index]];
        liveBits = checkedAdd(liveBits, own.firstLayer == index ? own.bits : 0);
        std::int64_t need = liveBits;
        for (const Operand& operand : layer.inputs) {
            if (operand.source == OperandSource::Input) {
                need = checkedAdd(need, checkedMultiply(operand.elements(), layer.activationBits));
            }
        }
        while (!peaks.empty() && peaks.back().second <= need) {
            peaks.pop_back();
        }
        peaks.emplace_back(index, need);
        for (Buffer* buffer : endingAt[index]) {
            buffer->roomBits = std::ranges::lower_bound(peaks, std::pair(buffer->firstLayer, std::int64_t{0}))->second;
            liveBits -= buffer->bits;
        }
    }
}

bool ActivationBuffers::isFusedTo(std::size_t layer, const Operand& operand) const
{
    return operand.source == OperandSource::Layer && bufferOf(operand) == m_bufferOfLayer[layer];
}

std::int64_t ActivationBuffers::roomToRead(const Operand& operand) const
{
    const bool isInDram = operand.source != OperandSource::Layer || m_buffers[bufferOf(operand)].startsInDram;
    return isInDram ? neverEnough : m_buffers[bufferOf(operand)].roomBits;
}

std::int64_t ActivationBuffers::roomToWrite(std::size_t layer) const
{
    const Buffer& buffer = m_buffers[m_bufferOfLayer[layer]];
    return buffer.endsInDram ? neverEnough : buffer.roomBits;
}

} // namespace accelscope::systolic
