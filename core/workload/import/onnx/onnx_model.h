#pragma once

#include "core/model/input_file.h"
#include "core/workload/tensor_shape.h"

#include <map>
#include <optional>

// An ONNX file as plain values. Its users need no protobuf.
namespace accelscope::onnx_import {

/// Values are kept and folded only for tensors this small: enough for any arithmetic on shapes.
constexpr std::int64_t maxFoldedValues = 1024;

/// A tensor's shape, and its values if they are known. Doubles hold any real size exactly.
struct Tensor {
    TensorShape shape;
    std::optional<std::vector<double>> values;
    bool isInteger = false;
};

struct Dimension {
    std::int64_t size = -1; ///< negative if it is symbolic or not given
    std::string symbol;
};

struct DeclaredTensor {
    std::string name;
    std::optional<std::vector<Dimension>> shape;
};

struct Graph;

struct Attribute {
    std::string name;
    Tensor tensor; ///< also holds numbers, and lists of them
    std::string text;
    std::vector<Graph> graphs;
};

struct Node {
    std::string name;
    std::string op;
    std::vector<std::string> inputs; ///< an optional one that is left out is empty
    std::vector<std::string> outputs;
    std::vector<Attribute> attributes;
    std::string domain; ///< empty for the standard operators

    [[nodiscard]] const Attribute* find(std::string_view attribute) const;
    /// Its name, or else that of its first output.
    [[nodiscard]] const std::string& label() const;
    /// For messages, as in "node 'conv1' (Conv)".
    [[nodiscard]] std::string description() const;
};

struct Graph {
    std::vector<Node> nodes;
    std::map<std::string, Tensor> initializers;
    std::vector<DeclaredTensor> inputs; ///< without those that are initializers
    std::vector<DeclaredTensor> outputs;
    std::vector<DeclaredTensor> hints; ///< stored shapes of other tensors
};

/// The main graph, with calls of the file's own functions expanded. Throws InputError if the file is not ONNX.
[[nodiscard]] Graph parseGraph(const InputFile& file);

/// The file without the values that parseGraph ignores, and without its documentation.
[[nodiscard]] std::string withoutWeights(const InputFile& file);

} // namespace accelscope::onnx_import
