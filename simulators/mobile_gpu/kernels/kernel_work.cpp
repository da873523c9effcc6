#include "core/base/checked.h"
#include "simulators/mobile_gpu/kernels/kernel_time_model.h"
#include "simulators/mobile_gpu/kernels/lowering.h"

#include <algorithm>
#include <bit>

namespace accelscope::mobile_gpu {
namespace {

/// The engines keep channels in slices of four.
double inWholeSlices(std::int64_t channels)
{
    return 4 * static_cast<double>(ceilDiv(channels, 4));
}

/// No kernel of fewer than 16 bits was measured, so narrower values are taken to be unpacked to 16.
double valueBytes(int bits)
{
    return static_cast<double>(std::bit_ceil(static_cast<unsigned>(std::max(bits, measuredBits)))) / 8;
}

double bytesOf(std::int64_t values, int bits)
{
    return static_cast<double>(values) * valueBytes(bits);
}

/// TensorFlow Lite's thresholds (delegates/gpu/common/selectors/operation_selector.cc), with those of Adreno 6xx.
bool prefersWinograd(const Convolution& conv, GpuFamily family)
{
    const auto isPlain3 = [](const WindowAxis& axis) {
        return axis.kernel == 3 && axis.stride == 1 && axis.dilation == 1;
    };
    const bool isAdreno = family == GpuFamily::Adreno;
    const std::int64_t slices = ceilDiv(std::min(conv.channels, conv.filters), 4);
    const std::int64_t tiles = ceilDiv(conv.height().output, 4) * ceilDiv(conv.width().output, 4);
    return isPlain3(conv.height()) && isPlain3(conv.width()) && conv.depth().kernel == 1 &&
           slices >= (isAdreno ? 32 : 16) && tiles >= (isAdreno ? 128 : 32);
}

KernelClass classOfProduct(const Layer& layer, GpuFamily family)
{
    const bool isConvolution = layer.kind == LayerKind::Conv || layer.kind == LayerKind::ConvTranspose;
    if (isConvolution && layer.conv.groups > 1) {
        return layer.conv.isDepthwise() ? KernelClass::Depthwise : KernelClass::Grouped;
    }
    if (layer.product.m == 1) {
        return KernelClass::Dense;
    }
    if (!isConvolution || layer.conv.kernelSize() == 1) {
        return KernelClass::Pointwise;
    }
    return layer.kind == LayerKind::Conv && prefersWinograd(layer.conv, family) ? KernelClass::Winograd
                                                                                : KernelClass::Conv;
}

KernelWork productWork(const Layer& layer, GpuFamily family, KernelWork work)
{
    const MatrixProduct& product = layer.product;
    const auto count = static_cast<double>(layer.isRecurrent() ? 1 : product.count);
    const auto rows = static_cast<double>(product.m);
    work.kernelClass = classOfProduct(layer, family);
    if (work.kernelClass == KernelClass::Depthwise) {
        work.steps = static_cast<double>(product.k);
        work.macs = rows * work.steps * inWholeSlices(product.count * product.n);
    } else {
        const std::int64_t taps = layer.kind == LayerKind::Conv ? layer.conv.kernelSize() : 1;
        work.steps = static_cast<double>(taps) * inWholeSlices(product.k / taps);
        // A dense layer uses each weight once, so its bytes already count its arithmetic.
        work.macs = work.kernelClass == KernelClass::Dense ? 0 : count * rows * work.steps * inWholeSlices(product.n);
    }
    // Estimated: the rate of arithmetic falls in proportion to the width of the wider operand.
    work.macs *=
        valueBytes(std::max(layer.activationBits, layer.weights > 0 ? layer.weightBits : 0)) / valueBytes(measuredBits);
    // Narrow weights stay packed in memory. A second operand that is an activation is read as weights are.
    const double weightBytes = layer.weights > 0 ? layer.weightBits / 8.0 : valueBytes(layer.activationBits);
    work.weightBytes = count * (static_cast<double>(product.k * product.n) * weightBytes);
    if (layer.kind == LayerKind::MatMul || layer.isRecurrent()) {
        work.inputBytes = count * bytesOf(product.m * product.k, layer.activationBits);
        work.outputBytes = count * bytesOf(product.m * product.n, layer.activationBits);
    }
    return work;
}

} // namespace

KernelWork workOf(const Layer& layer, GpuFamily family)
{
    KernelWork work{.inputBytes = bytesOf(layer.inputElements(), layer.activationBits),
                    .outputBytes = bytesOf(layer.outputElements(), layer.activationBits)};
    if (layer.isCompute()) {
        return productWork(layer, family, work);
    }
    const bool isGlobalPool =
        layer.kind == LayerKind::Pool && (layer.op.starts_with("Global") || layer.conv.outputPixels() == 1);
    if (layer.kind == LayerKind::Reduce || isGlobalPool) {
        work.kernelClass = KernelClass::Reduce;
        work.steps = work.inputBytes / std::max(work.outputBytes, 1.0);
    } else if (layer.kind == LayerKind::Pool) {
        work.kernelClass = KernelClass::Pool;
        work.macs = static_cast<double>(layer.outputElements()) * static_cast<double>(layer.conv.kernelSize());
    } else if (layer.op == "Concat") {
        work = {.kernelClass = KernelClass::Concat, .outputBytes = work.outputBytes};
    } else {
        // A slice or a look-up reads only what it writes, and a normalisation reads its input twice.
        const auto written = static_cast<double>(layer.outputElements());
        const double read = layer.kind == LayerKind::Move ? written : static_cast<double>(layer.inputElements());
        const bool readsTwice = layer.kind == LayerKind::Softmax || layer.kind == LayerKind::Norm;
        work = streamingWork(readsTwice ? 2 * read : read, written, layer.activationBits);
    }
    return work;
}

KernelWork streamingWork(double valuesRead, double valuesWritten, int bits)
{
    return {.kernelClass = KernelClass::Pool,
            .macs = valuesWritten * valueBytes(bits) / valueBytes(measuredBits),
            .inputBytes = valuesRead * valueBytes(bits),
            .outputBytes = valuesWritten * valueBytes(bits)};
}

double KernelTimeModel::timeNs(const KernelWork& work, const GpuSpeed& speed) const
{
    const std::optional<Terms>& costs = costsNs[static_cast<std::size_t>(work.kernelClass)];
    if (!costs && work.kernelClass == KernelClass::Winograd) {
        // Estimated: Winograd does a quarter of the multiplications, and its transforms take back part of that.
        constexpr double shareOfDirect = 0.6;
        KernelWork direct = work;
        direct.kernelClass = KernelClass::Conv;
        return shareOfDirect * timeNs(direct, speed);
    }
    // More arithmetic units shorten neither a launch nor one work item's loop.
    const Terms speedOfTerm{1, speed.compute, 1, speed.memory, speed.memory, speed.memory};
    const Terms counts = work.terms();
    double ns = 0;
    for (std::size_t term = 0; term < counts.size(); ++term) {
        ns += counts[term] * costs.value()[term] / speedOfTerm[term];
    }
    return std::max(ns, work.weightBytes / speed.bandwidthGbs);
}

} // namespace accelscope::mobile_gpu
