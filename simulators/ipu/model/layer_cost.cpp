#include "simulators/ipu/model/layer_cost.h"

#include "core/base/checked.h"
#include "core/base/portable_math.h"

#include <algorithm>
#include <cmath>

namespace accelscope::ipu {
namespace {

// Estimates of a tile's units.
constexpr std::int64_t matrixUnitChannels = 16; ///< input and output channels are padded to a multiple of this
constexpr std::int64_t vectorBits = 64;

bool isWide(const Layer& layer)
{
    return std::max(layer.activationBits, layer.weightBits) > 16;
}

std::int64_t vectorLanes(const Layer& layer)
{
    return vectorBits / (isWide(layer) ? 32 : 16);
}

/// A product runs on the matrix units, or on the vector units where padding would waste more, as in depthwise layers.
std::int64_t productCycles(const Layer& layer, const MatrixProduct& product, const TileArray& array)
{
    const auto padded = [](std::int64_t size) { return ceilDiv(size, matrixUnitChannels) * matrixUnitChannels; };
    const std::int64_t rate = isWide(layer) ? ceilDiv(array.macsPerCycle, 4) : array.macsPerCycle;
    const std::int64_t paddedMacs = checkedProduct({product.count, product.m, padded(product.n), padded(product.k)});
    const std::int64_t vectorRate = std::min(vectorLanes(layer), rate);
    return std::min(ceilDiv(paddedMacs, array.tiles * rate), ceilDiv(product.macs(), array.tiles * vectorRate));
}

/// The least area of three faces of a box of that volume, within the given sides.
double leastFaces(std::array<double, 3> sides, double volume)
{
    std::sort(sides.begin(), sides.end());
    const double first = std::min(sides[0], portable::pow(volume, 1.0 / 3));
    const double second = std::min(sides[1], std::sqrt(volume / first));
    const double third = volume / (first * second);
    return first * second + first * third + second * third;
}

/// A tile takes a box of the m x n x k products. It receives two faces, the operands, and sends the third. Windows
/// overlap, so a face of a convolution holds fewer bytes than entries; stretching the axes makes area equal bytes.
std::int64_t productExchangeCycles(const Layer& layer, const MatrixProduct& product, const TileArray& array)
{
    const auto count = static_cast<double>(layer.product.count);
    const auto m = static_cast<double>(product.m);
    const auto n = static_cast<double>(product.n);
    const auto k = static_cast<double>(product.k);
    const auto entryBytes = [&](std::int64_t elements, double entries) {
        const bool slides = layer.kind == LayerKind::Conv || layer.kind == LayerKind::ConvTranspose;
        return (slides ? std::min(1.0, static_cast<double>(elements) / entries) : 1.0) * layer.activationBits / 8;
    };
    const double input = entryBytes(layer.inputElements(), count * m * k);
    const double output = entryBytes(layer.outputElements(), count * m * n);
    const double second = computedBits(layer.weights > 0 ? layer.weightBits : layer.activationBits) / 8.0;
    const std::array sides{m * std::sqrt(input * output / second), n * std::sqrt(output * second / input),
                           k * std::sqrt(input * second / output)};
    const double whole = sides[0] * sides[1] * sides[2];
    const double productsPerTile = static_cast<double>(product.count) / static_cast<double>(array.tiles);
    const double bytes = leastFaces(sides, whole * std::min(1.0, productsPerTile)) * std::max(1.0, productsPerTile);
    const double cycles = std::ceil(bytes / static_cast<double>(array.exchangeBytesPerCycle));
    if (!(cycles < 1e18)) {
        throwOverflow();
    }
    return static_cast<std::int64_t>(cycles);
}

PhaseCycles times(const PhaseCycles& cycles, std::int64_t factor)
{
    return {checkedMultiply(cycles.compute, factor), checkedMultiply(cycles.exchange, factor),
            checkedMultiply(cycles.sync, factor)};
}

PhaseCycles computeLayerCycles(const Layer& layer, const TileArray& array)
{
    // A recurrent layer's time steps follow one another.
    const std::int64_t steps = layer.isRecurrent() ? layer.recurrence.steps : 1;
    MatrixProduct product = layer.product;
    product.count = ceilDiv(product.count, steps);
    if (product.macs() == 0) {
        return {};
    }
    // One exchange brings the operands, and one gathers the partial sums.
    return times(
        {productCycles(layer, product, array), productExchangeCycles(layer, product, array), 2 * array.syncCycles},
        steps);
}

/// Vector operations on each value. These are estimates.
std::int64_t operationsPerValue(const Layer& layer)
{
    switch (layer.kind) {
    case LayerKind::Norm:
        return 4;
    case LayerKind::Softmax:
        return 5;
    case LayerKind::Activation:
        return layer.op == "Relu" || layer.op == "Clip" ? 1 : 4;
    case LayerKind::Move:
        return 0;
    default:
        return 1;
    }
}

PhaseCycles valueLayerCycles(const Layer& layer, const TileArray& array)
{
    const bool shrinks = layer.kind == LayerKind::Pool || layer.kind == LayerKind::Reduce;
    const std::int64_t values = shrinks ? layer.inputElements() : layer.outputElements();
    PhaseCycles cycles{
        .compute = ceilDiv(checkedMultiply(values, operationsPerValue(layer)), array.tiles * vectorLanes(layer))};
    // A function of single values runs where they lie. Any other layer rearranges them once.
    if (layer.kind != LayerKind::Activation) {
        cycles.exchange = ceilDiv(bytesOf(values, layer.activationBits), array.tiles * array.exchangeBytesPerCycle);
        cycles.sync = array.syncCycles;
    }
    return cycles;
}

} // namespace

PhaseCycles& PhaseCycles::operator+=(const PhaseCycles& other)
{
    compute = checkedAdd(compute, other.compute);
    exchange = checkedAdd(exchange, other.exchange);
    sync = checkedAdd(sync, other.sync);
    return *this;
}

std::int64_t PhaseCycles::total() const
{
    return checkedAdd(checkedAdd(compute, exchange), sync);
}

LayerCycles layerCycles(const Layer& layer, const TileArray& array)
{
    if (layer.kind == LayerKind::View || layer.kind == LayerKind::Unknown) {
        return {};
    }
    const PhaseCycles forward = layer.isCompute() ? computeLayerCycles(layer, array) : valueLayerCycles(layer, array);
    // A product has a gradient for each operand. A normalisation's gradient needs a reduction and a pass of its own.
    const bool doubles = layer.isCompute() || layer.kind == LayerKind::Norm;
    return {forward, times(forward, doubles ? 2 : 1)};
}

int computedBits(int bits)
{
    return bits <= 16 ? 16 : std::max(bits, 32);
}

std::int64_t bytesOf(std::int64_t elements, int bits)
{
    return ceilDiv(checkedMultiply(elements, bits), 8);
}

} // namespace accelscope::ipu
