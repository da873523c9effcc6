#pragma once

#include "core/workload/workload.h"

namespace accelscope::edge {

/// A network's work by operator class, for one pass. Reshapes move no values, so they count only as operators.
struct OperatorCounts {
    std::int64_t convMacs = 0;
    std::int64_t pointwiseMacs = 0;
    std::int64_t depthwiseMacs = 0;
    std::int64_t denseMacs = 0;
    std::int64_t attentionMacs = 0; ///< products of two activations
    std::int64_t elementwiseValues = 0;
    std::int64_t transcendentalValues = 0;
    std::int64_t normValues = 0;
    std::int64_t reduceValues = 0; ///< read; the other classes count the values written
    std::int64_t layoutValues = 0;
    std::int64_t computeOutputs = 0; ///< values written by the operators that have MACs
    std::int64_t operators = 0;
    std::int64_t parameters = 0;

    [[nodiscard]] std::int64_t macs() const;

    friend bool operator==(const OperatorCounts&, const OperatorCounts&) = default;
};

struct CountColumn {
    std::string_view name; ///< in CSV files and in the table `models`
    std::string_view label;
    std::string_view help;
    std::int64_t OperatorCounts::* member;
};

inline constexpr std::array<CountColumn, 13> countColumns{{
    {"macs_conv", "Convolution", "MACs of ordinary and grouped convolutions.", &OperatorCounts::convMacs},
    {"macs_pwconv", "Pointwise", "MACs of 1 x 1 convolutions.", &OperatorCounts::pointwiseMacs},
    {"macs_dwconv", "Depthwise", "MACs of depthwise convolutions.", &OperatorCounts::depthwiseMacs},
    {"macs_linear", "Dense", "MACs of dense and recurrent layers.", &OperatorCounts::denseMacs},
    {"macs_matmul", "Attention", "MACs of products of two activations.", &OperatorCounts::attentionMacs},
    {"elems_elementwise", "Element-wise", "Values made by sums, products, ReLU and the like.",
     &OperatorCounts::elementwiseValues},
    {"elems_transcendental", "Transcendental", "Values made by softmax, sigmoid, erf and the like.",
     &OperatorCounts::transcendentalValues},
    {"elems_norm", "Normalisation", "Values normalised.", &OperatorCounts::normValues},
    {"elems_reduce", "Reduction", "Values read by pooling and reductions.", &OperatorCounts::reduceValues},
    {"elems_layout", "Layout", "Values transposed, sliced, joined or padded.", &OperatorCounts::layoutValues},
    {"out_mac_ops", "Compute outputs", "Values made by operators that have MACs.", &OperatorCounts::computeOutputs},
    {"nodes", "Operators", "Operators that an engine dispatches, before it fuses any.", &OperatorCounts::operators},
    {"params", "Parameters", "Trained values.", &OperatorCounts::parameters},
}};

/// Counts as the built-in models were counted, whatever the exporter: GELU, SiLU and hard swish in the parts that
/// ONNX's opset 17 spells them with, and without quantisation steps or a batch norm that folds into a convolution.
[[nodiscard]] OperatorCounts countOperators(const Workload& workload);
/// Gives each layer's part of those counts.
[[nodiscard]] std::vector<OperatorCounts> countOperatorsByLayer(const Workload& workload);

/// "cnn" without attention, "hybrid" with attention and more convolutions than a patch embedding, "transformer" with
/// attention alone, and "other" with neither.
[[nodiscard]] std::string_view architectureKind(const Workload& workload);

} // namespace accelscope::edge
