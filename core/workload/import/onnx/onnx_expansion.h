#pragma once

#include "core/workload/import/onnx/onnx_operator.h"

namespace accelscope::onnx_import {

/// One of the plain nodes that another node stands for.
struct Part {
    std::string name; ///< follows that of the whole node
    std::string op;
    std::vector<Facts> inputs;
    std::vector<Attribute> attributes;
    /// If it is given, the operator's rule is not asked, and all inputs are read as data.
    std::optional<TensorShape> output;
};

/// What Operator::expand may do for its node.
class Expansion {
public:
    virtual ~Expansion() = default;

    /// Costs the part, or folds it if it is constant, and returns its output. That has the failure of any input.
    virtual Facts add(const Part& part) = 0;
    /// The key-value cache of that shape, to which `entries` are added.
    virtual Facts cache(const Facts& entries, TensorShape shape) = 0;
    /// Costs one pass through a graph of the node's, and returns its outputs.
    virtual std::vector<Facts> run(const Graph& body, const std::vector<Facts>& inputs) = 0;
    /// `predicate` follows the node's description. A warning is given once, however often the node runs.
    virtual void warn(std::string_view predicate) = 0;

    Facts transposed(const std::string& name, const Facts& x, const std::vector<std::int64_t>& order);
    /// `size` places of an axis, from `start` on.
    Facts sliced(const std::string& name, const Facts& x, std::int64_t axis, std::int64_t start, std::int64_t size);
    /// One place of an axis, without that axis.
    Facts picked(const std::string& name, const Facts& x, std::int64_t axis, std::int64_t index);
    Facts joined(std::vector<Facts> parts, std::int64_t axis);
    /// Joins them along a new axis.
    Facts stacked(std::vector<Facts> parts, std::int64_t axis);
};

/// A known scalar, such as a count or a truth.
[[nodiscard]] Facts integerFacts(std::int64_t value);

/// The same values under another shape, of which one size may be -1. It takes no layer.
[[nodiscard]] Facts reshaped(Facts x, TensorShape shape);

} // namespace accelscope::onnx_import
