#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace accelscope::spatial {

/// The loops of a convolution: an R x S filter, a P x Q output, C input and K output channels in each of G groups,
/// and a batch of N. A matrix product has R = S = Q = 1.
enum Dimension : std::uint8_t { R, S, P, Q, C, K, N, G };
constexpr std::size_t dimensionCount = 8;
constexpr std::array<Dimension, dimensionCount> allDimensions{R, S, P, Q, C, K, N, G};

enum Tensor : std::uint8_t { Weights, Inputs, Outputs };
constexpr std::size_t tensorCount = 3;
constexpr std::array<Tensor, tensorCount> allTensors{Weights, Inputs, Outputs};
constexpr std::array<const char*, tensorCount> tensorNames{"Weights", "Inputs", "Outputs"};

/// A set of dimensions or of tensors, with a bit for each.
using Mask = unsigned;
constexpr Mask everyDimension = 0xff;
constexpr Mask everyTensor = 7;

[[nodiscard]] constexpr Mask bit(unsigned index)
{
    return 1U << index;
}

[[nodiscard]] constexpr bool contains(Mask mask, unsigned index)
{
    return (mask >> index & 1U) != 0;
}

/// Iterates over the tensors or dimensions in a mask, in ascending order.
template <typename Member>
struct MaskRange {
    Mask rest = 0;

    [[nodiscard]] constexpr MaskRange begin() const { return *this; }
    [[nodiscard]] constexpr Mask end() const { return 0; }
    constexpr Member operator*() const { return static_cast<Member>(std::countr_zero(rest)); }
    constexpr void operator++() { rest &= rest - 1; }
    constexpr bool operator==(Mask other) const { return rest == other; }
};

[[nodiscard]] constexpr MaskRange<Tensor> tensorsIn(Mask mask)
{
    return {mask & everyTensor};
}

[[nodiscard]] constexpr MaskRange<Dimension> dimensionsIn(Mask mask)
{
    return {mask & everyDimension};
}

/// The dimensions along which a tensor does not change, so that their loops reuse it.
constexpr std::array<Mask, tensorCount> unusedDimensions{bit(P) | bit(Q) | bit(N), bit(K), bit(R) | bit(S) | bit(C)};

[[nodiscard]] constexpr bool uses(Tensor tensor, Dimension dimension)
{
    return !contains(unusedDimensions[tensor], dimension);
}

/// Returns the dimensions that index at least one of the tensors.
[[nodiscard]] constexpr Mask dimensionsOf(Mask tensors)
{
    Mask used = 0;
    for (const Tensor tensor : allTensors) {
        used |= contains(tensors, tensor) ? ~unusedDimensions[tensor] : 0;
    }
    return used;
}

/// R and P both move along the input's width, and S and Q along its height.
[[nodiscard]] constexpr bool isWindowDimension(Dimension dimension)
{
    return dimension <= Q;
}

/// 0 for the width and 1 for the height. For window dimensions.
[[nodiscard]] constexpr std::size_t windowAxis(Dimension dimension)
{
    return dimension & 1U;
}

/// The other dimension of the same axis. For window dimensions.
[[nodiscard]] constexpr Dimension windowPartner(Dimension dimension)
{
    return static_cast<Dimension>(dimension ^ 2U);
}

/// The tensor's axis along which a dimension moves. The input's width goes under R and its height under S.
[[nodiscard]] constexpr Dimension axisOf(Tensor tensor, Dimension dimension)
{
    return tensor == Inputs && (dimension == P || dimension == Q) ? windowPartner(dimension) : dimension;
}

/// A size or a trip count for each dimension.
using Extents = std::array<std::int64_t, dimensionCount>;
constexpr Extents unitExtents{1, 1, 1, 1, 1, 1, 1, 1};

[[nodiscard]] constexpr std::int64_t volume(const Extents& e)
{
    return e[R] * e[S] * e[P] * e[Q] * e[C] * e[K] * e[N] * e[G];
}

/// The product over the dimensions that the tensor does not use.
[[nodiscard]] constexpr std::int64_t unusedVolume(Tensor tensor, const Extents& e)
{
    if (tensor == Inputs) {
        return e[K];
    }
    return tensor == Weights ? e[P] * e[Q] * e[N] : e[R] * e[S] * e[C];
}

/// Whether both dimensions of the input's width, or both of its height, are above 1, so that windows can overlap.
[[nodiscard]] constexpr bool hasWindows(const Extents& e)
{
    return (e[R] > 1 && e[P] > 1) || (e[S] > 1 && e[Q] > 1);
}

/// Returns the dimensions whose factor is above 1.
[[nodiscard]] constexpr Mask loopsOf(const Extents& factors)
{
    Mask loops = 0;
    for (const Dimension dimension : allDimensions) {
        loops |= factors[dimension] > 1 ? bit(dimension) : 0;
    }
    return loops;
}

constexpr void multiplyBy(Extents& extents, const Extents& factors)
{
    for (const Dimension dimension : allDimensions) {
        extents[dimension] *= factors[dimension];
    }
}

/// One layer, without padding.
struct Problem {
    Extents sizes = unitExtents;
    /// How far one step of each dimension moves in the input: the dilation for R and S, and the stride for P and Q.
    Extents pitch = unitExtents;

    bool hasWeights = true; ///< pooling has none, and its "MACs" are comparisons or additions

    [[nodiscard]] std::int64_t macs() const { return volume(sizes); }
    [[nodiscard]] Mask tensors() const { return hasWeights ? everyTensor : everyTensor & ~bit(Weights); }

    /// The width or height of the input under a tile.
    [[nodiscard]] std::int64_t inputSide(std::size_t axis, const Extents& tile) const
    {
        return (tile[R + axis] - 1) * pitch[R + axis] + (tile[P + axis] - 1) * pitch[P + axis] + 1;
    }

    /// The words in the bounding box of what a tile touches.
    [[nodiscard]] std::int64_t tileWords(Tensor tensor, const Extents& tile) const
    {
        if (tensor == Inputs) {
            return inputSide(0, tile) * inputSide(1, tile) * tile[C] * tile[N] * tile[G];
        }
        if (tensor == Weights) {
            return hasWeights ? tile[K] * tile[G] * tile[R] * tile[S] * tile[C] : 0;
        }
        return tile[K] * tile[G] * tile[P] * tile[Q] * tile[N];
    }

    [[nodiscard]] std::int64_t keptWords(Mask kept, const Extents& tile) const
    {
        return (contains(kept, Weights) ? tileWords(Weights, tile) : 0) +
               (contains(kept, Inputs) ? tileWords(Inputs, tile) : 0) +
               (contains(kept, Outputs) ? tileWords(Outputs, tile) : 0);
    }

    friend auto operator<=>(const Problem&, const Problem&) = default;
};

/// A dimension of a problem file that has no loop of its own, and multiplies another that indexes the same tensors.
struct MergedDimension {
    std::string name;
    Dimension into = C;
};

/// What a problem file calls the dimensions and tensors. Its mappings and constraints use the same names.
struct ProblemNames {
    std::array<std::string, dimensionCount> dimensions{"R", "S", "P", "Q", "C", "K", "N", "G"};
    std::array<std::string, tensorCount> tensors{"Weights", "Inputs", "Outputs"};
    std::array<Dimension, dimensionCount> order = allDimensions; ///< as declared: it completes a partial permutation
    std::vector<MergedDimension> merged;
};

constexpr std::int64_t maxDimensionSize = std::int64_t{1} << 31;

/// Throws InputError, naming `layer`, unless every count of every schedule fits in 64 bits. The model relies on it.
void checkLimits(const Problem& problem, const std::string& layer);

} // namespace accelscope::spatial
