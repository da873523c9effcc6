#pragma once

#include "core/workload/import/onnx/onnx_model.h"
#include "core/workload/layer.h"

#include <functional>
#include <memory>

namespace accelscope::onnx_import {

class Expansion;
struct Facts;

/// Shared, since loops copy their sequences in each pass.
using Sequence = std::vector<std::shared_ptr<const Facts>>;

/// All that is known of a tensor, or of a sequence of them, at some point of the graph.
struct Facts {
    Tensor tensor;
    OperandSource source = OperandSource::Constant;
    int producer = -1;
    std::string origin;  ///< of a constant: the stored tensor that it is a form of; empty if it comes from shapes
    std::string failure; ///< why its shape is not known; empty if it is
    std::shared_ptr<const Sequence> items; ///< null unless it is a sequence

    [[nodiscard]] Operand operand() const { return {tensor.shape, source, producer}; }
};

/// A node with its inputs, for an operator's rule. The accessors throw InputError for what is missing.
class NodeView {
public:
    NodeView(const Node& node, std::vector<const Facts*> inputs) : m_node(node), m_inputs(std::move(inputs)) {}

    [[nodiscard]] const Node& node() const { return m_node; }
    [[nodiscard]] std::size_t inputCount() const { return m_inputs.size(); }
    [[nodiscard]] bool has(std::size_t input) const { return input < m_inputs.size() && m_inputs[input] != nullptr; }
    [[nodiscard]] const Facts& facts(std::size_t input) const;
    [[nodiscard]] const Tensor& tensor(std::size_t input) const { return facts(input).tensor; }
    [[nodiscard]] const TensorShape& shape(std::size_t input) const { return tensor(input).shape; }
    [[nodiscard]] const std::vector<double>& values(std::size_t input) const;
    [[nodiscard]] std::vector<std::int64_t> integers(std::size_t input) const;
    [[nodiscard]] double scalar(std::size_t input) const;

    [[nodiscard]] std::int64_t integer(std::string_view attribute, std::int64_t byDefault) const;
    [[nodiscard]] std::string text(std::string_view attribute) const;
    [[nodiscard]] std::vector<std::int64_t> list(std::string_view attribute, std::vector<std::int64_t> byDefault) const;
    /// A list that older versions of the operator take as an attribute, and newer ones as an input. Empty if neither.
    [[nodiscard]] std::vector<std::int64_t> listOrInput(std::string_view attribute, std::size_t input) const;

private:
    const Node& m_node;
    std::vector<const Facts*> m_inputs;
};

struct Outcome {
    std::vector<Tensor> outputs;
    std::optional<Layer> layer;          ///< from the operators that have a geometry
    std::vector<std::size_t> multiplied; ///< a compute layer's operands, among the node's inputs
};

struct Operator {
    /// A name serves in every domain. "DOMAIN:NAME" serves in that one alone, and ":NAME" in the standard one.
    /// "NAME/1" serves a node with one input.
    std::vector<std::string_view> names;
    LayerKind kind = LayerKind::Unknown;
    /// Throws InputError if the outputs' shapes cannot be told.
    std::function<Outcome(const NodeView&)> rule;
    std::vector<std::size_t> dataInputs; ///< those that are not settings such as axes or scales; empty for all
    /// In place of a rule, for an operator that stands for any number of layers. Gives the node's outputs.
    std::function<std::vector<Facts>(const NodeView&, Expansion&)> expand;
};

[[nodiscard]] std::vector<Operator> computeOperators();
[[nodiscard]] std::vector<Operator> layoutOperators();
[[nodiscard]] std::vector<Operator> einsumOperators();
[[nodiscard]] std::vector<Operator> indexOperators();
[[nodiscard]] std::vector<Operator> valueOperators();
[[nodiscard]] std::vector<Operator> fusedOperators();
[[nodiscard]] std::vector<Operator> controlOperators();
[[nodiscard]] std::vector<Operator> sequenceOperators();

/// Null for an operator that we do not know.
[[nodiscard]] const Operator* findOperator(const Node& node);

[[nodiscard]] bool isCompute(const Operator* known);

/// The outcome of a rule with one output, with whatever is known of its values, or with none.
[[nodiscard]] Outcome ofTensor(Tensor tensor);
[[nodiscard]] Outcome ofShape(TensorShape shape);

/// Throws InputError unless a node has as many of something, such as "axes", as it needs.
void requireCount(std::size_t found, std::size_t needed, std::string_view what);

/// Rounds towards zero, and saturates well inside 64 bits.
[[nodiscard]] std::int64_t toInteger(double value);

/// Visits the positions of a tensor in the order of its values.
void forEachPosition(const TensorShape& shape, const std::function<void(const TensorShape& position)>& visit);

/// A tensor whose value at each position is computed, if `isKnown` and it is small enough to fold.
[[nodiscard]] Tensor tabulate(TensorShape shape, bool isKnown, bool isInteger,
                              const std::function<double(const TensorShape& position)>& valueAt);

/// Broadcasts the tensor to the position's rank.
[[nodiscard]] double valueAt(const Tensor& tensor, const TensorShape& position);

} // namespace accelscope::onnx_import
