#pragma once

#include "core/model/value.h"

#include <functional>

namespace accelscope {

/// A formula or a condition over named fields, as docs/studies.md describes.
class Expression {
public:
    using Fields = std::function<Value(const std::string&)>;

    /// Those from Order on give a flag.
    enum class Operation { Constant, Field, Arithmetic, Function, Order, Among, Not, And, Or };

    struct Node {
        Operation operation = Operation::Constant;
        std::string name; ///< of the field, the function or the operator
        Value constant;
        std::vector<std::size_t> operands;

        [[nodiscard]] bool isCondition() const { return operation >= Operation::Order; }
    };

    /// Text that is one of `knownFields` as a whole is that field, whatever its characters. Throws InputError for bad
    /// syntax or an unknown field.
    Expression(std::string_view text, const std::vector<std::string>& knownFields);

    [[nodiscard]] Value evaluate(const Fields& fields) const { return evaluate(m_nodes.size() - 1, fields); }
    [[nodiscard]] bool holds(const Fields& fields) const;

    /// The fields that it reads.
    [[nodiscard]] std::vector<std::string> fields() const;
    /// Its syntax tree, with the root last.
    [[nodiscard]] const std::vector<Node>& nodes() const { return m_nodes; }
    /// Evaluates one of the nodes.
    [[nodiscard]] Value evaluate(std::size_t index, const Fields& fields) const;

private:
    friend class ExpressionParser;

    [[nodiscard]] Value calculate(const Node& node, const Fields& fields) const;

    std::vector<Node> m_nodes;
};

/// Whether a field's value is what the user means by `wanted`: words match in any letter case, and match the flags and
/// numbers that they spell.
[[nodiscard]] bool matchesValue(const Value& value, const Value& wanted);

} // namespace accelscope
