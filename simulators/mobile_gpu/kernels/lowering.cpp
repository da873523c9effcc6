#include "simulators/mobile_gpu/kernels/lowering.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace accelscope::mobile_gpu {
namespace {

/// Applications hand over, and get back, 32-bit values.
constexpr std::int64_t bytesPerHostValue = 4;
/// Estimated: 64 work items, each making a slice of four values.
constexpr std::int64_t valuesPerWorkGroup = 256;

TensorShape withoutOnes(TensorShape shape)
{
    std::erase(shape, 1);
    return shape;
}

bool isOneOf(const std::string& op, std::initializer_list<std::string_view> ops)
{
    return contains(ops, op);
}

/// Goes through the layers in order, and gives each its kernels or fuses it into an earlier one.
class Lowering {
public:
    Lowering(const Workload& workload, const Target& target, const KernelTimeModel& model, const GpuSpeed& speed)
        : m_workload(workload), m_target(target), m_model(model), m_speed(speed), m_consumers(workload.consumers())
    {
    }

    KernelList run()
    {
        for (std::size_t index = 0; index < m_workload.layers.size(); ++index) {
            const Layer& layer = m_workload.layers[index];
            const Writer source = latestSource(layer);
            const bool isReadOnce = m_consumers[index].size() == 1 && !layer.isOutput;
            if (needsNoKernel(index) || canFuse(layer, source)) {
                m_writers.push_back({source.kernel, source.head, source.isOpen && isReadOnce});
                continue;
            }
            const std::size_t first = m_kernels.size();
            const std::pair before(m_readBytes, m_writtenBytes);
            split(layer);
            m_kernels.at(first).readBytes = m_readBytes - before.first;
            m_kernels.at(first).writtenBytes = m_writtenBytes - before.second;
            m_kernels.back().endsLayer = true;
            m_writers.push_back({static_cast<int>(m_kernels.size()) - 1, &layer, isReadOnce});
        }
        return {.kernels = std::move(m_kernels),
                .kernelReadBytes = m_readBytes,
                .kernelWrittenBytes = m_writtenBytes,
                .warnings = m_workload.warnings};
    }

private:
    /// The kernel that writes a layer's output.
    struct Writer {
        int kernel = -1;
        const Layer* head = nullptr; ///< the layer that the kernel was made for
        bool isOpen = false;         ///< one layer alone reads the output, so it need never reach memory
    };

    /// Only the last of a layer's producers to run has all the other operands ready.
    [[nodiscard]] Writer latestSource(const Layer& layer) const
    {
        Writer latest;
        for (const Operand& operand : layer.inputs) {
            if (operand.source != OperandSource::Layer || operand.producer < 0) {
                continue;
            }
            const Writer& writer = m_writers[static_cast<std::size_t>(operand.producer)];
            if (writer.kernel > latest.kernel) {
                latest = writer;
                latest.isOpen = writer.isOpen && operand.elements() == layer.outputElements();
            }
        }
        return latest;
    }

    /// Axes of size 1 do not change a tensor's layout, and padding becomes part of the convolution that follows.
    [[nodiscard]] bool needsNoKernel(std::size_t index) const
    {
        const Layer& layer = m_workload.layers[index];
        if (layer.kind == LayerKind::View) {
            return layer.inputs.empty() || withoutOnes(layer.inputs.front().shape) == withoutOnes(layer.output);
        }
        const std::vector<int>& readers = m_consumers[index];
        return layer.op == "Pad" && readers.size() == 1 &&
               m_workload.layers[static_cast<std::size_t>(readers.front())].kind == LayerKind::Conv;
    }

    /// TensorFlow Lite links any work on single values to the kernel before it. ARM Compute Library folds only batch
    /// normalisation and activations, into convolutions, products and sums.
    [[nodiscard]] bool canFuse(const Layer& layer, const Writer& source) const
    {
        if (!source.isOpen) {
            return false;
        }
        const bool isBatchNorm = layer.op == "BatchNormalization";
        if (m_target.engine == Engine::TfLite) {
            return isBatchNorm || layer.kind == LayerKind::Activation || layer.kind == LayerKind::Elementwise;
        }
        if (isBatchNorm) {
            return source.head->kind == LayerKind::Conv;
        }
        return layer.kind == LayerKind::Activation &&
               (source.head->isCompute() || isOneOf(source.head->op, {"Add", "Sub", "Mul", "BatchNormalization"}));
    }

    void split(const Layer& layer)
    {
        const KernelWork work = workOf(layer, m_target.family);
        const double ns = timeNs(work);
        const std::int64_t values = layer.outputElements();
        const auto launches = static_cast<double>(layer.isRecurrent() ? layer.product.count : 1);
        m_readBytes += launches * (work.inputBytes + work.weightBytes);
        m_writtenBytes += launches * work.outputBytes;
        if (layer.isRecurrent()) {
            splitRecurrent(layer, work);
        } else if (work.kernelClass == KernelClass::Winograd || isAclWinograd(layer)) {
            // The measurements give only the sum of the three; the shares are estimated.
            add(layer.name + " (input transform)", 0.2 * ns, layer.inputElements());
            add(layer.name + " (Winograd)", 0.6 * ns, values);
            add(layer.name + " (output transform)", 0.2 * ns, values);
        } else if (m_target.engine == Engine::Acl) {
            splitForAcl(layer, work);
        } else {
            add(layer.name, ns, values);
        }
    }

    /// The engines unroll time. TensorFlow Lite has one kernel for all of a cell's gates.
    void splitRecurrent(const Layer& layer, const KernelWork& product)
    {
        const Recurrence& sizes = layer.recurrence;
        const std::int64_t gateKernels = m_target.engine == Engine::TfLite ? 1 : sizes.gates;
        const std::int64_t sums = layer.product.m * layer.product.n;
        const std::int64_t states = sizes.batch * sizes.hiddenSize;
        const double gateNs = streamingNs(layer, sums / gateKernels, states);
        const double productNs = timeNs(product);
        for (std::int64_t step = 1; step <= layer.product.count; ++step) {
            add(fmt::format("{} (step {})", layer.name, step), productNs, sums);
            for (std::int64_t gate = 0; gate < gateKernels; ++gate) {
                add(fmt::format("{} (step {}, gates)", layer.name, step), gateNs, states);
            }
            m_kernels.back().endsLayer = true;
        }
    }

    /// Estimated: all but the narrowest 3 x 3 convolutions of stride 1.
    [[nodiscard]] bool isAclWinograd(const Layer& layer) const
    {
        const Convolution& conv = layer.conv;
        return m_target.engine == Engine::Acl && layer.kind == LayerKind::Conv && conv.groups == 1 &&
               conv.channels >= 16 && conv.height().kernel == 3 && conv.width().kernel == 3 &&
               conv.height().stride == 1 && conv.width().stride == 1;
    }

    void splitForAcl(const Layer& layer, const KernelWork& work)
    {
        const double ns = timeNs(work);
        const std::int64_t values = layer.outputElements();
        const bool isGemmConv = layer.kind == LayerKind::Conv && !layer.conv.isDepthwise();
        if (isGemmConv && (layer.conv.kernelSize() > 1 || layer.conv.width().stride > 1)) {
            const std::int64_t patchValues = checkedProduct({layer.product.count, layer.product.m, layer.product.k});
            add(layer.name + " (im2col)", streamingNs(layer, layer.inputElements(), patchValues), patchValues);
            add(layer.name + " (GEMM)", ns, values);
        } else if (layer.op == "Concat" && layer.inputs.size() > 1) {
            for (const Operand& part : layer.inputs) {
                add(layer.name + " (part)", streamingNs(layer, part.elements(), part.elements()), part.elements());
            }
        } else if (layer.kind == LayerKind::Softmax) {
            add(layer.name + " (exponentials)", ns / 2, values);
            add(layer.name + " (division)", ns / 2, values);
        } else {
            add(layer.name, ns, values);
        }
    }

    [[nodiscard]] double timeNs(const KernelWork& work) const { return m_model.timeNs(work, m_speed); }

    [[nodiscard]] double streamingNs(const Layer& layer, std::int64_t read, std::int64_t written) const
    {
        return timeNs(streamingWork(static_cast<double>(read), static_cast<double>(written), layer.activationBits));
    }

    void add(std::string name, double ns, std::int64_t values)
    {
        m_totalNs += ns;
        if (m_kernels.size() >= maxKernels || m_totalNs > maxTimeNs) {
            throw InputError::inParameter(
                "workload", fmt::format("{} passes the limit of {} kernels or {} s of kernel time. Use a smaller batch "
                                        "or a shorter sequence",
                                        inQuotes(m_workload.name), readableNumber(maxKernels, 9),
                                        readableNumber(maxTimeNs / 1e9, 9)));
        }
        m_kernels.push_back(
            {std::move(name), std::llround(ns), false, std::max<std::int64_t>(ceilDiv(values, valuesPerWorkGroup), 1)});
    }

    const Workload& m_workload;
    Target m_target;
    const KernelTimeModel& m_model;
    GpuSpeed m_speed;
    std::vector<std::vector<int>> m_consumers;
    std::vector<Writer> m_writers; ///< by layer
    std::vector<Kernel> m_kernels;
    double m_readBytes = 0;
    double m_writtenBytes = 0;
    double m_totalNs = 0;
};

/// A list of layers without connections is taken for a chain. Inputs of one shape are taken for one tensor.
void countCopiedBytes(const Workload& workload, KernelList& list)
{
    const std::vector<std::vector<int>> consumers = workload.consumers();
    const bool isConnected = std::ranges::any_of(consumers, [](const auto& readers) { return !readers.empty(); });
    std::set<TensorShape> inputs;
    for (std::size_t index = 0; index < workload.layers.size(); ++index) {
        const Layer& layer = workload.layers[index];
        for (const Operand& operand : layer.inputs) {
            if (operand.source == OperandSource::Input && (isConnected || index == 0) &&
                inputs.insert(operand.shape).second) {
                list.inputBytes = checkedAdd(list.inputBytes, checkedMultiply(operand.elements(), bytesPerHostValue));
            }
        }
        if (isConnected ? consumers[index].empty() : index + 1 == workload.layers.size()) {
            list.outputBytes = checkedAdd(list.outputBytes, checkedMultiply(layer.outputElements(), bytesPerHostValue));
        }
    }
}

bool hasMeasuredPrecision(const Layer& layer)
{
    return layer.activationBits == measuredBits && (layer.weights == 0 || layer.weightBits == measuredBits);
}

bool isLikeTheMeasuredNetworks(const Workload& workload)
{
    return workload.batch == 1 && std::ranges::none_of(workload.layers, [](const Layer& layer) {
               return layer.isRecurrent() || (layer.kind == LayerKind::MatMul && layer.product.m > 1) ||
                      (layer.kind == LayerKind::MatMul && layer.weights == 0);
           });
}

} // namespace

KernelList predictKernels(const Workload& workload, const Target& target, const KernelTimeModel& model,
                          const GpuSpeed& speed)
{
    KernelList list = Lowering(workload, target, model, speed).run();
    if (list.kernels.empty()) {
        throw InputError::inParameter("workload", inQuotes(workload.name) + " has no layer that launches a kernel");
    }
    countCopiedBytes(workload, list);
    if (!isLikeTheMeasuredNetworks(workload)) {
        list.warnings.emplace_back("Kernel times were fitted to CNNs at batch 1, so those of this workload are "
                                   "extrapolated. Give a profile to use measured times.");
    }
    if (!std::ranges::all_of(workload.layers, hasMeasuredPrecision)) {
        list.warnings.emplace_back(
            "Kernel times were fitted at 16 bits only, so these are extrapolated: narrower values speed up only the "
            "reading of weights, and wider ones slow arithmetic and memory in proportion. Set weight_bits=16 "
            "activation_bits=16, or give a profile to use measured times.");
    }
    return list;
}

} // namespace accelscope::mobile_gpu
