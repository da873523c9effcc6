#include "simulators/shared/array/array_job.h"

#include "core/base/error.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace accelscope::systolic {
namespace {

constexpr std::int64_t maxDilatedTaps = 1'000'000;

/// Without dilation: the covered positions before `end`, counted from the start of the padding.
std::int64_t coveredBefore(const WindowAxis& axis, std::int64_t end)
{
    if (axis.stride <= axis.kernel) {
        return std::min(end, checkedAdd(checkedMultiply(axis.output - 1, axis.stride), axis.kernel));
    }
    const std::int64_t whole = std::min(end / axis.stride, axis.output);
    return whole * axis.kernel + (whole < axis.output ? std::min(end % axis.stride, axis.kernel) : 0);
}

/// Each tap visits a position a stride. Taps a `period` apart visit the same ones, `lead` windows sooner, so a tap
/// adds only the positions that the one a period before it does not reach.
std::int64_t coveredWithDilation(const WindowAxis& axis)
{
    if (axis.kernel > maxDilatedTaps) {
        throw InputError("a dilated kernel may have at most 1,000,000 taps along an axis");
    }
    const std::int64_t common = std::gcd(axis.stride, axis.dilation);
    const std::int64_t period = axis.stride / common;
    const std::int64_t lead = axis.dilation / common;
    std::int64_t covered = 0;
    for (std::int64_t tap = 0; tap < axis.kernel; ++tap) {
        const std::int64_t start = tap * axis.dilation - axis.padBefore;
        const std::int64_t firstInside = ceilDiv(std::max<std::int64_t>(-start, 0), axis.stride);
        const std::int64_t first = std::max(firstInside, tap < period ? 0 : axis.output - lead);
        const std::int64_t end =
            std::min(axis.output, ceilDiv(std::max<std::int64_t>(axis.input - start, 0), axis.stride));
        covered += std::max<std::int64_t>(end - first, 0);
    }
    return covered;
}

} // namespace

std::int64_t coveredPositions(const WindowAxis& axis)
{
    if (axis.dilation > 1) {
        return coveredWithDilation(axis);
    }
    return coveredBefore(axis, axis.padBefore + axis.input) - coveredBefore(axis, axis.padBefore);
}

ArrayJob pruned(ArrayJob job, StructuredSparsity sparsity)
{
    const std::int64_t depth = job.gemm.k;
    job.gemm.k = depth / sparsity.block * sparsity.kept + std::min(depth % sparsity.block, sparsity.kept);
    job.prunedDepth = depth - job.gemm.k;
    job.indexBits =
        job.prunedDepth > 0 ? static_cast<int>(std::bit_width(static_cast<std::uint64_t>(sparsity.block - 1))) : 0;
    return job;
}

ArrayJob lowerLayer(const Layer& layer, Convention convention)
{
    Convolution conv = layer.conv;
    MatrixProduct product = layer.product;
    if (layer.kind == LayerKind::Conv && convention == Convention::ScaleSim) {
        for (WindowAxis& axis : conv.axes) {
            axis.output = axis.windowCount(true);
        }
        product = loweredProduct(conv, false);
    }
    ArrayJob job{.gemm = {.m = product.m, .n = product.n, .k = product.k},
                 .groups = product.count,
                 .inputWords = checkedMultiply(product.m, product.k),
                 .outputWords = checkedMultiply(product.m, product.n),
                 .inputRowWords = product.k,
                 .outputRowWords = product.n,
                 .inputBits = layer.activationBits,
                 .filterBits = layer.inputs[1].isConstant() ? layer.weightBits : layer.activationBits,
                 .outputBits = layer.activationBits};
    if (layer.kind == LayerKind::Conv) {
        job.inputWords = checkedProduct({conv.batch, conv.channels / conv.groups, coveredPositions(conv.depth()),
                                         coveredPositions(conv.height()), coveredPositions(conv.width())});
        job.inputRowWords = conv.channels / conv.groups;
    } else if (layer.kind == LayerKind::ConvTranspose) {
        job.outputWords = checkedProduct({conv.batch, conv.filters / conv.groups, conv.outputPixels()});
        job.outputRowWords = conv.filters / conv.groups;
    } else if (layer.isRecurrent()) {
        job.groups = layer.recurrence.directions;
        job.steps = layer.recurrence.steps;
        job.inputRowWords = layer.recurrence.inputSize;
        job.outputRowWords = layer.recurrence.hiddenSize;
        job.inputWords = product.m * job.inputRowWords;
        job.outputWords = product.m * job.outputRowWords;
    }
    return job;
}

} // namespace accelscope::systolic
