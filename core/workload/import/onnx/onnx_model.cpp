#include "core/workload/import/onnx/onnx_model.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/import/onnx/onnx_proto.h"
#include "core/workload/size_limits.h"
#include "core/workload/workload.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace accelscope::onnx_import {
namespace {

using onnx::TensorProto;

constexpr int maxCallDepth = 32;
constexpr std::size_t maxExpandedBytes = std::size_t{512} << 20;

template <typename Proto>
std::string overloadOf(const Proto& proto, [[maybe_unused]] int field)
{
    if constexpr (requires { proto.overload(); }) {
        return proto.overload();
    } else {
        const std::vector<std::string> values = unknownField(proto, field);
        return values.empty() ? "" : values.back();
    }
}

template <typename Proto>
std::vector<onnx::AttributeProto> defaultAttributesOf(const Proto& function)
{
    if constexpr (requires { function.attribute_proto(); }) {
        return {function.attribute_proto().begin(), function.attribute_proto().end()};
    } else {
        std::vector<onnx::AttributeProto> attributes;
        for (const std::string& bytes : unknownField(function, functionDefaultsField)) {
            if (!attributes.emplace_back().ParseFromString(bytes)) {
                throw InputError(
                    fmt::format("a default attribute of the function {} is damaged", inQuotes(function.name())));
            }
        }
        return attributes;
    }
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

using FunctionKey = std::array<std::string, 3>; ///< domain, name and overload

struct Function {
    const onnx::FunctionProto* proto = nullptr;
    std::vector<onnx::AttributeProto> defaults;
};

class Converter {
public:
    explicit Converter(const onnx::ModelProto& model)
    {
        for (const onnx::FunctionProto& function : model.functions()) {
            const FunctionKey key{function.domain(), function.name(), overloadOf(function, functionOverloadField)};
            m_functions[key] = {&function, defaultAttributesOf(function)};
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
        const auto addAttributes = [&](const auto& attributes, const CallScope& within) {
            for (const onnx::AttributeProto& attribute : attributes) {
                const std::size_t before = m_bytes;
                addAttribute(attribute, within, node);
                attributeBytes.resize(node.attributes.size(), m_bytes - before);
            }
        };
        addAttributes(proto.attribute(), scope);
        const auto function = m_functions.find({proto.domain(), proto.op_type(), overloadOf(proto, nodeOverloadField)});
        if (function == m_functions.end()) {
            graph.nodes.push_back(std::move(node));
            return;
        }
        // The defaults come last, so the call's own attributes win.
        addAttributes(function->second.defaults, {.depth = scope.depth + 1});
        CallScope inner{.prefix = node.op + "_" + std::to_string(m_nodeCount) + "/", .depth = scope.depth + 1};
        for (std::size_t index = 0; index < node.attributes.size(); ++index) {
            inner.attributes.try_emplace(node.attributes[index].name, &node.attributes[index], attributeBytes[index]);
        }
        expandCall(*function->second.proto, node, inner, graph);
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

    std::map<FunctionKey, Function> m_functions;
    std::size_t m_nodeCount = 0;
    std::size_t m_bytes = 0;
};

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

} // namespace accelscope::onnx_import
