#pragma once

#include "core/workload/tensor_shape.h"

#include <array>
#include <string_view>

namespace accelscope {

enum class LayerKind {
    // The compute layers, which have MACs.
    Conv,
    ConvTranspose,
    MatMul, ///< dense layers, and products of two activations
    Lstm,
    Gru,
    Rnn, ///< a plain recurrent layer, without gates
    // Work on each value.
    Pool,        ///< MaxPool, AveragePool, GlobalAveragePool, ...
    Norm,        ///< BatchNormalization, LayerNormalization, RMSNormalization, LRN, ...
    Softmax,     ///< Softmax, LogSoftmax
    Activation,  ///< a function of one value: Relu, Clip, Sigmoid, Gelu, Erf, Sqrt, QuantizeLinear, ...
    Elementwise, ///< of several tensors, which broadcast: Add, Mul, Div, Pow, Where, ...
    Reduce,      ///< ReduceMean, ReduceSum, ArgMax, ...
    // No arithmetic.
    Move,    ///< copies values: Transpose, Concat, Slice, Split, Pad, Gather, Resize, ...
    View,    ///< only renames them: Reshape, Flatten, Squeeze, Identity, ...
    Unknown, ///< an operator that we cannot cost; the workload has a warning for it
};

enum class OperandSource {
    Layer,    ///< an earlier layer's output
    Input,    ///< an input of the network, or of a layer in a list that has no connections
    Constant, ///< weights and other trained or fixed values
    Cache,    ///< a key-value cache, which lives in main memory; `producer` makes its new entries
};

struct Operand {
    TensorShape shape;
    OperandSource source = OperandSource::Input;
    int producer = -1; ///< an index into Workload::layers, lower than the consumer's; -1 for none

    [[nodiscard]] bool isConstant() const { return source == OperandSource::Constant; }
    [[nodiscard]] std::int64_t elements() const { return elementCount(shape); }
};

/// How a window slides along one axis. The defaults describe an axis that the layer does not have.
struct WindowAxis {
    std::int64_t input = 1; ///< without padding
    std::int64_t kernel = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t padBefore = 0;
    std::int64_t padAfter = 0;
    std::int64_t output = 1;

    /// From the kernel's first tap to its last.
    [[nodiscard]] std::int64_t span() const;
    /// How many windows fit the padded input. Rounding up adds one that hangs over the end, if any input is left.
    /// Throws InputError if none fits.
    [[nodiscard]] std::int64_t windowCount(bool roundUp = false) const;

    friend auto operator<=>(const WindowAxis&, const WindowAxis&) = default;
};

/// Of a convolution, a transposed convolution or a pooling layer.
struct Convolution {
    std::int64_t batch = 1;
    std::int64_t channels = 1; ///< of the input, in all groups
    std::int64_t filters = 1;  ///< the output's channels, in all groups
    std::int64_t groups = 1;
    std::array<WindowAxis, 3> axes{}; ///< depth, height, width; a 1-D layer has only the last

    [[nodiscard]] const WindowAxis& depth() const { return axes[0]; }
    [[nodiscard]] const WindowAxis& height() const { return axes[1]; }
    [[nodiscard]] const WindowAxis& width() const { return axes[2]; }
    [[nodiscard]] std::int64_t kernelSize() const;
    /// Of one channel of one sample.
    [[nodiscard]] std::int64_t inputPixels() const;
    [[nodiscard]] std::int64_t outputPixels() const;
    [[nodiscard]] bool isDepthwise() const { return groups > 1 && groups == channels; }

    friend auto operator<=>(const Convolution&, const Convolution&) = default;
};

/// Of a recurrent layer.
struct Recurrence {
    std::int64_t steps = 1;
    std::int64_t batch = 1;
    std::int64_t directions = 1;
    std::int64_t gates = 4;
    std::int64_t inputSize = 1;
    std::int64_t hiddenSize = 1;

    friend auto operator<=>(const Recurrence&, const Recurrence&) = default;
};

/// `count` products of an m x k input with a k x n second operand, which is usually the weights.
///
///                   count               m                      n                         k
///   Conv            groups              batch x output pixels  filters a group           channels a group x kernel
///   ConvTranspose   groups              batch x input pixels   filters a group x kernel  channels a group
///   MatMul          pairs of matrices   all rows that share a second operand
///   Lstm, Gru, Rnn  directions x steps  batch                  gates x hidden            input + hidden
struct MatrixProduct {
    std::int64_t count = 0;
    std::int64_t m = 0;
    std::int64_t n = 0;
    std::int64_t k = 0;

    /// Throws InputError past 2^63.
    [[nodiscard]] std::int64_t macs() const;

    friend auto operator<=>(const MatrixProduct&, const MatrixProduct&) = default;
};

/// Of each block of consecutive weights along a product's k, at most `kept` are not zero.
struct StructuredSparsity {
    std::int64_t kept = 1;
    std::int64_t block = 1;
};

/// Shapes and counts include the batch.
struct Layer {
    std::string name; ///< unique in its workload
    LayerKind kind = LayerKind::Unknown;
    std::string
        op; ///< ONNX's name for the operator, also in networks that come from elsewhere; "Silu" is x * sigmoid(x)
    /// In a compute layer, the input and then the weights or second operand; biases are left out. A recurrent layer has
    /// its recurrent weights third. In other layers, each tensor that is read as data.
    std::vector<Operand> inputs;
    TensorShape output;    ///< the first, if there are several; of a Split, all its parts together
    bool isOutput = false; ///< the result is the network's, or goes to a cache, so it must reach main memory

    Convolution conv;      ///< for Conv, ConvTranspose and Pool
    Recurrence recurrence; ///< for Lstm, Gru and Rnn
    MatrixProduct product; ///< for every compute layer

    std::int64_t weights = 0;         ///< values in the constant operands that a compute layer multiplies
    bool sharesWeights = false;       ///< an earlier layer has the same ones, so totals leave them out
    std::int64_t otherParameters = 0; ///< biases, scales and embedding tables
    int weightBits = 0;               ///< loadWorkload fills in both, unless the layer has its own
    int activationBits = 0;
    StructuredSparsity sparsity; ///< as a topology gives it

    [[nodiscard]] bool isCompute() const { return kind <= LayerKind::Rnn; }
    [[nodiscard]] bool isRecurrent() const { return kind >= LayerKind::Lstm && kind <= LayerKind::Rnn; }
    [[nodiscard]] std::int64_t macs() const { return product.macs(); }
    [[nodiscard]] std::int64_t outputElements() const { return elementCount(output); }
    /// Of the operands that are not constant.
    [[nodiscard]] std::int64_t inputElements() const;
};

/// "conv", "conv_transpose", "matmul", "lstm", ...
[[nodiscard]] std::string_view kindName(LayerKind kind);

/// Finer than the kind, for tables: convolutions are also "depthwise", "grouped" or "pointwise", and a product with
/// weights is "dense".
[[nodiscard]] std::string_view layerClass(const Layer& layer);

/// The product that a convolution lowers to.
[[nodiscard]] MatrixProduct loweredProduct(const Convolution& conv, bool isTransposed);

} // namespace accelscope
