#include "core/workload/import/onnx/onnx_model.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/size_limits.h"
#include "core/workload/workload.h"

#include <onnx/onnx_pb.h>
#if GOOGLE_PROTOBUF_VERSION < 4022000
#include <google/protobuf/stubs/logging.h>
#endif

#include <algorithm>
#include <bit>

namespace accelscope::onnx_import {
namespace {

using onnx::TensorProto;

constexpr std::int64_t maxKeptFloats = 64;
constexpr int maxCallDepth = 32;
constexpr std::size_t maxExpandedBytes = std::size_t{512} << 20;

onnx::ModelProto parseModel(const InputFile& file)
{
    if (file.content.starts_with("version https://git-lfs")) {
        throw InputError::inFile(file.name, 0, "this is a Git LFS pointer, not the model. Run git lfs pull");
    }
#if GOOGLE_PROTOBUF_VERSION < 4022000 // later ones have no silencer
    const google::protobuf::LogSilencer silencer;
#endif
    onnx::ModelProto model;
    if (!model.ParseFromString(file.content) || !model.has_graph()) {
        throw InputError::inFile(file.name, 0, "this is not an ONNX model, or it is cut short or damaged");
    }
    return model;
}

bool isIndexType(int type)
{
    return type == TensorProto::INT64 || type == TensorProto::INT32 || type == TensorProto::BOOL;
}

/// Weights are of no use for shapes. Small floats may be scales, and integers may be sizes or indices.
bool keepsValues(const TensorProto& tensor)
{
    const int type = tensor.data_type();
    double count = 1;
    for (const std::int64_t size : tensor.dims()) {
        count *= static_cast<double>(size);
    }
    return isIndexType(type) ? count <= maxFoldedValues
                             : (type == TensorProto::FLOAT || type == TensorProto::DOUBLE) && count <= maxKeptFloats;
}

std::vector<double> rawValues(const TensorProto& tensor)
{
    const int type = tensor.data_type();
    const bool isWide = type == TensorProto::INT64 || type == TensorProto::DOUBLE;
    const std::size_t width = type == TensorProto::BOOL ? 1 : (isWide ? 8 : 4);
    const std::string& bytes = tensor.raw_data();
    std::vector<double> values;
    for (std::size_t start = 0; start + width <= bytes.size() && std::ssize(values) <= maxFoldedValues;
         start += width) {
        std::uint64_t bits = 0;
        for (std::size_t byte = 0; byte < width; ++byte) {
            bits |= std::uint64_t{static_cast<unsigned char>(bytes[start + byte])} << (8 * byte);
        }
        if (isIndexType(type)) {
            values.push_back(isWide ? static_cast<double>(static_cast<std::int64_t>(bits))
                                    : static_cast<std::int32_t>(bits));
        } else {
            values.push_back(isWide ? std::bit_cast<double>(bits)
                                    : std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
        }
    }
    return values;
}

template <typename Numbers>
void appendNumbers(std::vector<double>& values, const Numbers& numbers)
{
    for (const auto number : numbers) {
        values.push_back(static_cast<double>(number));
    }
}

Tensor shapeOnly(const google::protobuf::RepeatedField<std::int64_t>& dims)
{
    if (std::any_of(dims.begin(), dims.end(), [](std::int64_t size) { return size < 0; })) {
        throw InputError("a stored tensor has a negative size");
    }
    checkAxisCount(static_cast<std::size_t>(dims.size()));
    return {.shape = {dims.begin(), dims.end()}};
}

Tensor convertTensor(const TensorProto& proto)
{
    Tensor tensor = shapeOnly(proto.dims());
    tensor.isInteger = isIndexType(proto.data_type());
    if (keepsValues(proto)) {
        std::vector<double> values = rawValues(proto);
        appendNumbers(values, proto.int64_data());
        appendNumbers(values, proto.int32_data());
        appendNumbers(values, proto.float_data());
        appendNumbers(values, proto.double_data());
        if (std::ssize(values) == elementCount(tensor.shape)) {
            tensor.values = std::move(values);
        }
    }
    return tensor;
}

Tensor numbersOf(const onnx::AttributeProto& proto)
{
    if (proto.has_t()) {
        return convertTensor(proto.t());
    }
    if (proto.has_sparse_tensor()) {
        return shapeOnly(proto.sparse_tensor().dims());
    }
    // Some writers leave out a field that is zero, and only its type tells that it is there.
    if (proto.has_i() || proto.type() == onnx::AttributeProto::INT) {
        return {.values = std::vector{static_cast<double>(proto.i())}, .isInteger = true};
    }
    if (proto.has_f() || proto.type() == onnx::AttributeProto::FLOAT) {
        return {.values = std::vector<double>{proto.f()}};
    }
    std::vector<double> values;
    appendNumbers(values, proto.ints());
    appendNumbers(values, proto.floats());
    return {.shape = {std::ssize(values)}, .values = values, .isInteger = proto.floats().empty()};
}

/// How the names inside one call of a function map to those of the whole graph.
struct CallScope {
    std::string prefix;
    std::map<std::string, std::string> arguments;
    /// The call's attributes by name, each with the bytes that a copy of it takes.
    std::map<std::string, std::pair<const Attribute*, std::size_t>> attributes;
    int depth = 0;

    [[nodiscard]] std::string rename(const std::string& name) const
    {
        const auto found = arguments.find(name);
        return found != arguments.end() ? found->second : (name.empty() ? name : prefix + name);
    }
};

DeclaredTensor convertDeclared(const onnx::ValueInfoProto& proto, std::string name)
{
    DeclaredTensor declared{.name = std::move(name)};
    if (proto.type().tensor_type().has_shape()) {
        checkAxisCount(static_cast<std::size_t>(proto.type().tensor_type().shape().dim_size()));
        declared.shape.emplace();
        for (const auto& dim : proto.type().tensor_type().shape().dim()) {
            declared.shape->push_back({.size = dim.has_dim_value() ? dim.dim_value() : -1, .symbol = dim.dim_param()});
        }
    }
    return declared;
}

class Converter {
public:
    explicit Converter(const onnx::ModelProto& model)
    {
        for (const onnx::FunctionProto& function : model.functions()) {
            m_functions[{function.domain(), function.name()}] = &function;
        }
    }

    Graph convertGraph(const onnx::GraphProto& proto, const CallScope& scope)
    {
        Graph graph;
        for (const TensorProto& tensor : proto.initializer()) {
            graph.initializers[rename(tensor.name(), scope)] = charged(convertTensor(tensor));
        }
        for (const onnx::SparseTensorProto& tensor : proto.sparse_initializer()) {
            graph.initializers[rename(tensor.values().name(), scope)] = charged(shapeOnly(tensor.dims()));
        }
        for (const onnx::ValueInfoProto& input : proto.input()) {
            if (!graph.initializers.contains(rename(input.name(), scope))) {
                graph.inputs.push_back(declare(input, scope));
            }
        }
        for (const onnx::ValueInfoProto& output : proto.output()) {
            graph.outputs.push_back(declare(output, scope));
        }
        for (const onnx::ValueInfoProto& hint : proto.value_info()) {
            graph.hints.push_back(declare(hint, scope));
        }
        for (const onnx::NodeProto& node : proto.node()) {
            addNode(node, scope, graph);
        }
        return graph;
    }

private:
    /// Each call copies its function, so a small file can stand for a vast graph. Every copy is counted here.
    void charge(std::size_t bytes)
    {
        m_bytes += bytes;
        if (m_bytes > maxExpandedBytes) {
            throw InputError("a graph may take at most " + std::to_string(maxExpandedBytes >> 20) +
                             " MiB without its weights, with the calls of its functions written out");
        }
    }

    Tensor charged(Tensor tensor)
    {
        charge(sizeof(Tensor) + sizeof(double) * (tensor.shape.size() + (tensor.values ? tensor.values->size() : 0)));
        return tensor;
    }

    std::string rename(const std::string& name, const CallScope& scope)
    {
        std::string renamed = scope.rename(name);
        charge(sizeof(std::string) + renamed.size());
        return renamed;
    }

    DeclaredTensor declare(const onnx::ValueInfoProto& proto, const CallScope& scope)
    {
        charge(proto.ByteSizeLong() +
               sizeof(Dimension) * static_cast<std::size_t>(proto.type().tensor_type().shape().dim_size()));
        return convertDeclared(proto, rename(proto.name(), scope));
    }

    void addNode(const onnx::NodeProto& proto, const CallScope& scope, Graph& graph)
    {
        if (++m_nodeCount > maxWorkloadLayers || scope.depth > maxCallDepth) {
            throw InputError("a graph may have at most " + std::to_string(maxWorkloadLayers) + " nodes, and calls " +
                             std::to_string(maxCallDepth) + " deep");
        }
        Node node{.name = proto.name().empty() ? "" : scope.prefix + proto.name(),
                  .op = proto.op_type(),
                  .domain = proto.domain() == "ai.onnx" ? "" : proto.domain()};
        charge(sizeof(Node) + node.name.size() + node.op.size() + proto.domain().size());
        for (const std::string& input : proto.input()) {
            node.inputs.push_back(rename(input, scope));
        }
        for (const std::string& output : proto.output()) {
            node.outputs.push_back(rename(output, scope));
        }
        std::vector<std::size_t> attributeBytes;
        for (const onnx::AttributeProto& attribute : proto.attribute()) {
            const std::size_t before = m_bytes;
            addAttribute(attribute, scope, node);
            attributeBytes.resize(node.attributes.size(), m_bytes - before);
        }
        const auto function = m_functions.find({proto.domain(), proto.op_type()});
        if (function == m_functions.end()) {
            graph.nodes.push_back(std::move(node));
            return;
        }
        CallScope inner{.prefix = node.op + "_" + std::to_string(m_nodeCount) + "/", .depth = scope.depth + 1};
        for (std::size_t index = 0; index < node.attributes.size(); ++index) {
            inner.attributes.try_emplace(node.attributes[index].name, &node.attributes[index], attributeBytes[index]);
        }
        expandCall(*function->second, node, inner, graph);
    }

    void addAttribute(const onnx::AttributeProto& proto, const CallScope& scope, Node& node)
    {
        charge(sizeof(Attribute) + proto.name().size() + proto.s().size());
        if (proto.ref_attr_name().empty()) {
            node.attributes.push_back({.name = proto.name(), .tensor = charged(numbersOf(proto)), .text = proto.s()});
            if (proto.has_g()) {
                node.attributes.back().graphs.push_back(convertGraph(proto.g(), scope));
            }
        } else if (const auto passed = scope.attributes.find(proto.ref_attr_name()); passed != scope.attributes.end()) {
            charge(passed->second.second);
            node.attributes.push_back(*passed->second.first);
            node.attributes.back().name = proto.name();
        }
    }

    void expandCall(const onnx::FunctionProto& function, const Node& call, CallScope& inner, Graph& graph)
    {
        std::size_t index = 0;
        for (const std::string& input : function.input()) {
            inner.arguments[rename(input, {})] = index < call.inputs.size() ? call.inputs[index++] : "";
        }
        index = 0;
        for (const std::string& output : function.output()) {
            if (index < call.outputs.size() && !call.outputs[index].empty()) {
                inner.arguments[rename(output, {})] = call.outputs[index];
            }
            ++index;
        }
        for (const onnx::NodeProto& node : function.node()) {
            addNode(node, inner, graph);
        }
    }

    std::map<std::pair<std::string, std::string>, const onnx::FunctionProto*> m_functions;
    std::size_t m_nodeCount = 0;
    std::size_t m_bytes = 0;
};

void stripTensor(TensorProto& tensor)
{
    if (keepsValues(tensor)) {
        return;
    }
    TensorProto bare;
    bare.set_name(tensor.name());
    bare.set_data_type(tensor.data_type());
    *bare.mutable_dims() = tensor.dims();
    tensor.Swap(&bare);
}

void stripGraph(onnx::GraphProto& graph);

void stripNode(onnx::NodeProto& node)
{
    node.clear_doc_string();
    for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
        if (attribute.has_t()) {
            stripTensor(*attribute.mutable_t());
        }
        if (attribute.has_g()) {
            stripGraph(*attribute.mutable_g());
        }
    }
}

void stripGraph(onnx::GraphProto& graph)
{
    graph.clear_doc_string();
    for (TensorProto& tensor : *graph.mutable_initializer()) {
        stripTensor(tensor);
    }
    for (onnx::SparseTensorProto& tensor : *graph.mutable_sparse_initializer()) {
        stripTensor(*tensor.mutable_values());
        tensor.clear_indices();
    }
    for (onnx::NodeProto& node : *graph.mutable_node()) {
        stripNode(node);
    }
}

} // namespace

const Attribute* Node::find(std::string_view attribute) const
{
    const auto found = std::ranges::find(attributes, attribute, &Attribute::name);
    return found == attributes.end() ? nullptr : &*found;
}

const std::string& Node::label() const
{
    const auto output = std::ranges::find_if(outputs, [](const std::string& one) { return !one.empty(); });
    return name.empty() && output != outputs.end() ? *output : name;
}

std::string Node::description() const
{
    return "node " + inQuotes(label()) + " (" + op.substr(0, 60) + ")";
}

Graph parseGraph(const InputFile& file)
{
    const onnx::ModelProto model = parseModel(file);
    try {
        return Converter(model).convertGraph(model.graph(), {});
    } catch (const InputError& error) {
        throw InputError::inFile(file.name, 0, error.what());
    }
}

std::string withoutWeights(const InputFile& file)
{
    onnx::ModelProto model = parseModel(file);
    model.DiscardUnknownFields();
    model.clear_doc_string();
    model.clear_metadata_props();
    model.clear_training_info();
    stripGraph(*model.mutable_graph());
    for (onnx::FunctionProto& function : *model.mutable_functions()) {
        for (onnx::NodeProto& node : *function.mutable_node()) {
            stripNode(node);
        }
    }
    return model.SerializeAsString();
}

} // namespace accelscope::onnx_import
