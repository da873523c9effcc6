#pragma once

#include "core/workload/layer.h"

// Unnamed layers with their output shapes and counts. Each function throws InputError for sizes that do not agree.
namespace accelscope {

/// Each list has one value for all spatial axes, or one for each.
struct Window {
    TensorShape kernel{1};
    TensorShape stride{1};
    TensorShape padding{0};
    TensorShape dilation{1};
    TensorShape paddingAfter{};   ///< as `padding` if empty
    TensorShape outputPadding{0}; ///< for transposed convolutions
    bool padsToSame = false;      ///< pads so that the output is the input over the stride, rounded up
    bool roundsUp = false;        ///< a pooling layer's ceil_mode
};

/// The input is batch, channels, and one to three spatial axes.
[[nodiscard]] Layer convLayer(const Operand& input, std::int64_t filters, const Window& window,
                              std::int64_t groups = 1);
[[nodiscard]] Layer convTransposeLayer(const Operand& input, std::int64_t filters, const Window& window,
                                       std::int64_t groups = 1);
[[nodiscard]] Layer poolLayer(const Operand& input, std::string op, const Window& window);

/// NumPy's matmul. If only `a` is constant the operands change places, so that weights always come second.
[[nodiscard]] Layer matMulLayer(const Operand& a, const Operand& b);

/// Leaves the output's shape to the caller, since frameworks order its axes differently. Sets `sizes.gates`.
[[nodiscard]] Layer recurrentLayer(const Operand& input, LayerKind kind, Recurrence sizes);

} // namespace accelscope
