// Operators that work on each value, or reduce axes.

#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_operator.h"

#include <algorithm>
#include <cmath>

namespace accelscope::onnx_import {
namespace {

using Unary = double (*)(double);
using Binary = double (*)(double, double);

double truth(bool holds)
{
    return holds ? 1 : 0;
}

Outcome sameShape(const NodeView& view)
{
    return {.outputs = {{.shape = view.shape(0)}}};
}

Operator unary(std::string_view name, Unary function)
{
    return {{name}, LayerKind::Activation, [function](const NodeView& view) -> Outcome {
                const Tensor& x = view.tensor(0);
                return {.outputs = {tabulate(x.shape, x.values.has_value(), x.isInteger,
                                             [&](const TensorShape& at) { return function(valueAt(x, at)); })}};
            }};
}

/// Applies `combine` to the inputs' values at each position of their broadcast shape.
Outcome broadcast(const NodeView& view, bool isInteger, const std::function<double(const TensorShape&)>& combine)
{
    TensorShape shape;
    bool isKnown = static_cast<bool>(combine);
    // Before version 7, the second operand could be aligned at any axis of the first.
    const std::size_t count = view.integer("broadcast", 0) != 0 ? 1 : view.inputCount();
    for (std::size_t input = 0; input < count; ++input) {
        shape = broadcastShapes(shape, view.shape(input));
        isKnown = isKnown && view.tensor(input).values && count == view.inputCount();
    }
    return {.outputs = {tabulate(shape, isKnown, isInteger, combine)}};
}

Operator binary(std::vector<std::string_view> names, Binary function)
{
    return {std::move(names), LayerKind::Elementwise, [function](const NodeView& view) {
                const bool isInteger = view.tensor(0).isInteger;
                return broadcast(view, isInteger, [&](const TensorShape& at) {
                    double value = valueAt(view.tensor(0), at);
                    for (std::size_t input = 1; input < view.inputCount(); ++input) {
                        value = function(value, valueAt(view.tensor(input), at));
                    }
                    return isInteger ? std::trunc(value) : value;
                });
            }};
}

/// The result has the divisor's sign, or with `fmod` the dividend's.
Outcome remainderOf(const NodeView& view)
{
    const bool truncates = view.integer("fmod", 0) != 0;
    return broadcast(view, view.tensor(0).isInteger, [&](const TensorShape& at) {
        const double a = valueAt(view.tensor(0), at);
        const double b = valueAt(view.tensor(1), at);
        return a - b * (truncates ? std::trunc(a / b) : std::floor(a / b));
    });
}

Outcome where(const NodeView& view)
{
    return broadcast(view, view.tensor(1).isInteger, [&](const TensorShape& at) {
        return valueAt(view.tensor(valueAt(view.tensor(0), at) != 0 ? 1 : 2), at);
    });
}

/// Folds only the exponents that need no rounding library function.
Outcome power(const NodeView& view)
{
    const auto& exponents = view.tensor(1).values;
    if (!exponents || exponents->size() != 1 || (exponents->front() != 0.5 && exponents->front() != 2)) {
        return broadcast(view, view.tensor(0).isInteger, {});
    }
    return broadcast(view, view.tensor(0).isInteger, [&](const TensorShape& at) {
        const double base = valueAt(view.tensor(0), at);
        return exponents->front() == 2 ? base * base : std::sqrt(base);
    });
}

Outcome cast(const NodeView& view)
{
    // TensorProto's numbers for the types: 2 to 7, 12 and 13 are integers, and 9 is Boolean.
    const std::int64_t type = view.integer("to", 1);
    const bool isInteger =
        view.has(1) ? view.tensor(1).isInteger : (type >= 2 && type <= 9) || type == 12 || type == 13;
    const Tensor& x = view.tensor(0);
    return {.outputs = {tabulate(x.shape, x.values.has_value(), isInteger, [&](const TensorShape& at) {
                const double value = valueAt(x, at);
                return type == 9 ? truth(value != 0) : (isInteger ? std::trunc(value) : value);
            })}};
}

Outcome clip(const NodeView& view)
{
    const Tensor& x = view.tensor(0);
    const bool isKnown = x.values && view.node().attributes.empty() && (!view.has(1) || view.tensor(1).values) &&
                         (!view.has(2) || view.tensor(2).values);
    return {.outputs = {tabulate(x.shape, isKnown, x.isInteger, [&](const TensorShape& at) {
                const double raised = view.has(1) ? std::max(valueAt(x, at), view.scalar(1)) : valueAt(x, at);
                return view.has(2) ? std::min(raised, view.scalar(2)) : raised;
            })}};
}

TensorShape reducedShape(const NodeView& view, const std::vector<std::int64_t>& axes)
{
    TensorShape shape = view.shape(0);
    const std::int64_t mark = view.integer("keepdims", 1) != 0 ? 1 : -1;
    if (axes.empty() && view.integer("noop_with_empty_axes", 0) == 0) {
        std::ranges::fill(shape, mark);
    }
    for (const std::int64_t axis : axes) {
        shape[axisIndex(axis, shape.size())] = mark;
    }
    std::erase(shape, -1);
    return shape;
}

/// Folds a reduction to one value, if it has a `function`.
Operator reduction(std::vector<std::string_view> names, Binary function = nullptr)
{
    const auto rule = [function](const NodeView& view) -> Outcome {
        const Tensor& x = view.tensor(0);
        const TensorShape shape = reducedShape(view, view.listOrInput("axes", 1));
        const bool isKnown = function != nullptr && x.values && !x.values->empty() && elementCount(shape) == 1;
        return {.outputs = {tabulate(shape, isKnown, x.isInteger, [&](const TensorShape&) {
                    double value = x.values->front();
                    std::for_each(x.values->begin() + 1, x.values->end(),
                                  [&](double next) { value = function(value, next); });
                    return value;
                })}};
    };
    return {std::move(names), LayerKind::Reduce, rule, {0}};
}

Outcome argument(const NodeView& view)
{
    return {.outputs = {{.shape = reducedShape(view, {view.integer("axis", 0)})}}};
}

Outcome topK(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    shape[axisIndex(view.integer("axis", -1), shape.size())] =
        view.has(1) ? toInteger(view.scalar(1)) : view.integer("k", 1);
    return {.outputs = std::vector(2, tabulate(shape, false, false, {}))};
}

Outcome quantizedBinary(const NodeView& view)
{
    return {.outputs = {{.shape = broadcastShapes(view.shape(0), view.shape(3))}}};
}

Outcome quantizedWhere(const NodeView& view)
{
    return ofShape(broadcastShapes(view.shape(0), broadcastShapes(view.shape(1), view.shape(4))));
}

/// The values, then their scale and zero point.
Outcome dynamicQuantize(const NodeView& view)
{
    return {.outputs = {{.shape = view.shape(0)}, {}, {}}};
}

/// The fourth output is the residual sum; the two between are statistics for training.
Outcome skipNorm(const NodeView& view)
{
    return {.outputs = {{.shape = view.shape(0)}, {}, {}, {.shape = view.shape(0)}}};
}

} // namespace

std::vector<Operator> valueOperators()
{
    using enum LayerKind;
    const Binary add = [](double a, double b) { return a + b; };
    const Binary multiply = [](double a, double b) { return a * b; };
    const Binary smaller = [](double a, double b) { return std::min(a, b); };
    const Binary larger = [](double a, double b) { return std::max(a, b); };
    return {
        {{"Relu",
          "LeakyRelu",
          "ThresholdedRelu",
          "Elu",
          "Selu",
          "Celu",
          "Gelu",
          "FastGelu",
          "QuickGelu",
          "BiasGelu",
          "Sigmoid",
          "HardSigmoid",
          "HardSwish",
          "Swish",
          "Mish",
          "Softplus",
          "Softsign",
          "Shrink",
          "Tanh",
          "Erf",
          "Exp",
          "Log",
          "Sin",
          "Cos",
          "Tan",
          "Asin",
          "Acos",
          "Atan",
          "Sinh",
          "Cosh",
          "Asinh",
          "Acosh",
          "Atanh",
          "Sign",
          "IsNaN",
          "IsInf",
          "BitwiseNot",
          "RotaryEmbedding",
          "QuantizeLinear",
          "DequantizeLinear",
          "QLinearSigmoid",
          "QLinearLeakyRelu",
          "CumSum",
          "CumProd",
          "Bernoulli",
          "RandomNormalLike",
          "RandomUniformLike"},
         Activation,
         sameShape,
         {0}},
        {{"Quant", "IntQuant", "FloatQuant", "BipolarQuant", "Trunc", "MultiThreshold"},
         Activation,
         sameShape,
         {0}}, // QONNX
        {{"PRelu"}, Activation, sameShape},
        {{"DynamicQuantizeLinear"}, Activation, dynamicQuantize},
        {{"Clip"}, Activation, clip, {0}},
        {{"Cast", "CastLike"}, View, cast, {0}},
        unary("Abs", [](double x) { return std::abs(x); }),
        unary("Neg", [](double x) { return -x; }),
        unary("Floor", [](double x) { return std::floor(x); }),
        unary("Ceil", [](double x) { return std::ceil(x); }),
        unary("Round", [](double x) { return std::nearbyint(x); }),
        unary("Sqrt", [](double x) { return std::sqrt(x); }),
        unary("Reciprocal", [](double x) { return 1 / x; }),
        unary("Not", [](double x) { return truth(x == 0); }),
        binary({"Add", "Sum"}, add),
        binary({"Mul"}, multiply),
        binary({"Min", "And"}, smaller),
        binary({"Max", "Or"}, larger),
        binary({"Sub"}, [](double a, double b) { return a - b; }),
        binary({"Div"}, [](double a, double b) { return a / b; }),
        {{"Mod"}, Elementwise, remainderOf},
        binary({"Equal"}, [](double a, double b) { return truth(a == b); }),
        binary({"Xor"}, [](double a, double b) { return truth(a != b); }),
        binary({"Less"}, [](double a, double b) { return truth(a < b); }),
        binary({"LessOrEqual"}, [](double a, double b) { return truth(a <= b); }),
        binary({"Greater"}, [](double a, double b) { return truth(a > b); }),
        binary({"GreaterOrEqual"}, [](double a, double b) { return truth(a >= b); }),
        {{"Mean", "BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor"},
         Elementwise,
         [](const NodeView& view) { return broadcast(view, false, {}); }},
        {{"Pow"}, Elementwise, power},
        {{"Where"}, Elementwise, where},
        {{"QLinearAdd", "QLinearMul"}, Elementwise, quantizedBinary, {0, 3}},
        {{"QLinearWhere"}, Elementwise, quantizedWhere, {0, 1, 4}},
        {{"BatchNormalization", "InstanceNormalization", "LayerNormalization", "GroupNormalization", "RMSNormalization",
          "SimplifiedLayerNormalization", "LpNormalization", "MeanVarianceNormalization", "LRN"},
         Norm,
         sameShape,
         {0, 1, 2}},
        {{"SkipLayerNormalization", "SkipSimplifiedLayerNormalization"}, Norm, skipNorm},
        {{"Softmax", "LogSoftmax", "Hardmax", "QLinearSoftmax"}, Softmax, sameShape, {0}},
        reduction({"ReduceSum"}, add),
        reduction({"ReduceProd"}, multiply),
        reduction({"ReduceMin"}, smaller),
        reduction({"ReduceMax"}, larger),
        reduction({"ReduceMean", "ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceSumSquare"}),
        {{"ArgMax", "ArgMin"}, Reduce, argument},
        {{"TopK"}, Reduce, topK, {0}},
    };
}

} // namespace accelscope::onnx_import
