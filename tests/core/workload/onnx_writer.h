#pragma once

#include "core/model/input_file.h"
#include "core/workload/tensor_shape.h"

// Writes small ONNX files in protobuf's wire format, apart from the classes that the product reads them with.
// Each function gives one field of its parent message, so parts are joined with +.
namespace accelscope::testing::onnx_writer {

using Names = std::vector<std::string>;

[[nodiscard]] std::string integer(const std::string& name, std::int64_t value);
[[nodiscard]] std::string integers(const std::string& name, const TensorShape& values);
[[nodiscard]] std::string text(const std::string& name, const std::string& value);
[[nodiscard]] std::string subgraph(const std::string& name, const std::string& graph);
/// It goes among a node's attributes.
[[nodiscard]] std::string domain(const std::string& name);

/// The node is named after its first output.
[[nodiscard]] std::string node(const std::string& op, const Names& inputs, const Names& outputs,
                               const std::string& attributes = "");
/// Each size is a number or a symbol.
[[nodiscard]] std::string input(const std::string& name, const Names& sizes);
[[nodiscard]] std::string output(const std::string& name);
[[nodiscard]] std::string storedShape(const std::string& name, const Names& sizes);
/// Floats, all present.
[[nodiscard]] std::string weights(const std::string& name, const TensorShape& shape);
[[nodiscard]] std::string indices(const std::string& name, const TensorShape& values);
/// Given as their bits.
[[nodiscard]] std::string halfFloats(const std::string& name, const TensorShape& bits, bool isRaw);
[[nodiscard]] std::string scalar(const std::string& name, std::int64_t value);

/// A function of the model, whose body is one node, or that node several times.
[[nodiscard]] std::string function(const std::string& name, const Names& inputs, const std::string& op,
                                   std::size_t times = 1);
/// A function from `x` and `w` to `y`, whose body is one Conv. Its strides are the attribute `st`, with that default.
[[nodiscard]] std::string stridedFunction(const std::string& name, const std::string& overload, std::int64_t stride);
/// It goes among the attributes of a node that calls a function.
[[nodiscard]] std::string overload(const std::string& name);
[[nodiscard]] InputFile model(const std::string& graph, const std::string& functions = "");

} // namespace accelscope::testing::onnx_writer
