#include "simulators/shared/array/network/network_plan.h"

#include "core/base/checked.h"
#include "simulators/shared/machine/footprint.h"
#include "simulators/shared/machine/vector_unit.h"

#include <algorithm>
#include <limits>
#include <map>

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

/// Which activations can stay on chip between layers.
///
/// A layer's output is a buffer. A view renames its input's buffer, and a vector layer that alone reads a buffer is
/// fused to its producer and works in place. A buffer stays on chip if, throughout its life, all live activations fit
/// together. That rule is cautious, but more room never moves a buffer off the chip, as a greedy choice could.
class ActivationBuffers {
public:
    explicit ActivationBuffers(const Workload& workload)
    {
        assignBuffers(workload);
        findRooms(workload);
    }

    /// Whether the layer works on this operand as it leaves its producer.
    [[nodiscard]] bool isFusedTo(std::size_t layer, const Operand& operand) const
    {
        return operand.source == OperandSource::Layer && bufferOf(operand) == m_bufferOfLayer[layer];
    }

    /// The room for activations, in bits, from which on the operand need not be read from DRAM.
    [[nodiscard]] std::int64_t roomToRead(const Operand& operand) const
    {
        const bool isInDram = operand.source != OperandSource::Layer || m_buffers[bufferOf(operand)].startsInDram;
        return isInDram ? neverEnough : m_buffers[bufferOf(operand)].roomBits;
    }

    /// The same for writing the layer's result.
    [[nodiscard]] std::int64_t roomToWrite(std::size_t layer) const
    {
        const Buffer& buffer = m_buffers[m_bufferOfLayer[layer]];
        return buffer.endsInDram ? neverEnough : buffer.roomBits;
    }

private:
    struct Buffer {
        std::size_t firstLayer = 0;
        std::size_t lastLayer = 0;
        std::int64_t bits = 0;
        bool startsInDram = false; ///< a view of an input, or the result of an unknown operator
        bool endsInDram = false;   ///< an output, or an operand of an unknown operator
        bool hasOneReader = true;
        std::int64_t roomBits = 0;
    };

    void assignBuffers(const Workload& workload)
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

    void findRooms(const Workload& workload)
    {
        const std::size_t count = workload.layers.size();
        std::vector<std::vector<Buffer*>> endingAt(count);
        for (Buffer& buffer : m_buffers) {
            endingAt[buffer.lastLayer].push_back(&buffer);
        }
        // Each entry is a layer that needs more than all later ones so far, with its need. So the peak since any layer
        // is the first entry from that layer on.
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
                buffer->roomBits =
                    std::ranges::lower_bound(peaks, std::pair(buffer->firstLayer, std::int64_t{0}))->second;
                liveBits -= buffer->bits;
            }
        }
    }

    [[nodiscard]] std::size_t bufferOf(const Operand& operand) const
    {
        return m_bufferOfLayer[static_cast<std::size_t>(operand.producer)];
    }

    std::vector<Buffer> m_buffers;
    std::vector<std::size_t> m_bufferOfLayer;
};

void addTransfers(VectorStep& step, const Layer& layer, std::size_t index, const ActivationBuffers& buffers)
{
    for (const Operand& operand : layer.inputs) {
        const std::int64_t bits =
            checkedMultiply(valuesRead(layer, operand), operand.isConstant() ? layer.weightBits : layer.activationBits);
        if (buffers.isFusedTo(index, operand)) {
            step.fusedBits = checkedAdd(step.fusedBits, bits);
        } else {
            step.transfers.push_back({bits, buffers.roomToRead(operand)});
        }
    }
    if (step.transfers.size() == layer.inputs.size()) {
        step.transfers.push_back(
            {checkedMultiply(layer.outputElements(), layer.activationBits), buffers.roomToWrite(index), true});
    }
}

template <typename Key>
std::size_t indexIn(std::vector<Key>& list, std::map<Key, std::size_t>& indices, const Key& key)
{
    const auto [found, isNew] = indices.emplace(key, list.size());
    if (isNew) {
        list.push_back(key);
    }
    return found->second;
}

} // namespace

NetworkPlan planNetwork(const Workload& workload, Convention convention, std::optional<StructuredSparsity> sparsity)
{
    const ActivationBuffers buffers(workload);
    NetworkPlan plan{.footprintBytes = footprintBytes(workload)};
    std::map<ArrayJob, std::size_t> jobs;
    std::map<std::string, std::size_t> operators;
    for (std::size_t index = 0; index < workload.layers.size(); ++index) {
        const Layer& layer = workload.layers[index];
        plan.hasConnections =
            plan.hasConnections || std::ranges::any_of(layer.inputs, [](const Operand& x) { return x.producer >= 0; });
        if (layer.isCompute()) {
            const ArrayJob job =
                pruned(lowerLayer(layer, convention),
                       layer.inputs[1].isConstant() ? sparsity.value_or(layer.sparsity) : StructuredSparsity());
            plan.arraySteps.push_back({.layer = index,
                                       .job = indexIn(plan.jobs, jobs, job),
                                       .inputRoomBits = buffers.roomToRead(layer.inputs[0]),
                                       .filterRoomBits = buffers.roomToRead(layer.inputs[1]),
                                       .outputRoomBits = buffers.roomToWrite(index)});
        }
        const std::int64_t operations = convention == Convention::Physical ? vectorOperations(layer) : 0;
        if (operations > 0) {
            plan.vectorSteps.push_back({.op = indexIn(plan.vectorOperators, operators, layer.op),
                                        .owner = std::max<std::size_t>(plan.arraySteps.size(), 1) - 1,
                                        .operations = operations});
            if (!layer.isCompute()) {
                addTransfers(plan.vectorSteps.back(), layer, index, buffers);
            }
        }
    }
    return plan;
}

} // namespace accelscope::systolic
