#include "core/workload/import/onnx/onnx_import.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/import/onnx/onnx_expansion.h"
#include "core/workload/import/onnx/onnx_inputs.h"
#include "core/workload/import/onnx/onnx_recorder.h"
#include "core/workload/size_limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

using namespace onnx_import;

constexpr std::size_t maxWrittenOutBytes = std::size_t{256} << 20;

/// Stops the import from inside an expansion, where an InputError would only leave that node unresolved.
struct GraphError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::size_t bytesOf(const Tensor& tensor)
{
    return sizeof(Facts) + sizeof(double) * (tensor.shape.size() + (tensor.values ? tensor.values->size() : 0));
}

/// Roughly what a visit to the node copies or keeps.
std::size_t bytesOf(const NodeView& view)
{
    const Node& node = view.node();
    std::size_t bytes = sizeof(Layer) + node.name.size() + node.op.size() + node.domain.size();
    for (std::size_t input = 0; input < view.inputCount(); ++input) {
        bytes += node.inputs[input].size() + (view.has(input) ? bytesOf(view.tensor(input)) : sizeof(Facts));
    }
    for (const std::string& name : node.outputs) {
        bytes += sizeof(Facts) + name.size();
    }
    for (const Attribute& attribute : node.attributes) {
        bytes += bytesOf(attribute.tensor) + attribute.text.size();
    }
    return bytes;
}

/// Follows the nodes in their order, and keeps what is known of each tensor.
class GraphWalker {
public:
    GraphWalker(const BoundInputs& inputs, Workload& workload)
        : m_inputs(inputs), m_workload(workload), m_recorder(workload)
    {
        for (const auto& [name, shape] : inputs.shapes) {
            m_tensors[name] = {.tensor = {.shape = shape}, .source = OperandSource::Input};
        }
    }

    void walk(const Graph& graph)
    {
        for (const auto& [name, tensor] : graph.initializers) {
            charge(name.size() + bytesOf(tensor));
            m_tensors[name] = {.tensor = tensor, .origin = digestOf(name)};
        }
        for (const std::vector<DeclaredTensor>* list : {&graph.hints, &graph.outputs}) {
            for (const DeclaredTensor& hint : *list) {
                charge(hint.name.size() + sizeof(Dimension));
                m_hints.emplace(hint.name, &hint);
            }
        }
        for (const Node& node : graph.nodes) {
            visit(node);
        }
    }

    void finish(const Graph& graph)
    {
        for (const DeclaredTensor& output : graph.outputs) {
            if (const auto found = m_tensors.find(output.name); found != m_tensors.end()) {
                m_recorder.markOutput(found->second);
            }
        }
        m_recorder.finish();
        for (const auto& [cause, count] : m_unresolved) {
            m_workload.warnings.push_back(
                fmt::format("{}. It is left out with what follows it: {} node(s), none a compute layer", cause, count));
        }
    }

private:
    class NodeExpansion final : public Expansion {
    public:
        NodeExpansion(GraphWalker& walker, const Node& node) : m_walker(walker), m_node(node) { ++m_walker.m_depth; }
        ~NodeExpansion() override { --m_walker.m_depth; }
        NodeExpansion(const NodeExpansion&) = delete;
        NodeExpansion& operator=(const NodeExpansion&) = delete;

        Facts add(const Part& part) override
        {
            std::vector<const Facts*> inputs;
            for (const Facts& input : part.inputs) {
                if (!input.failure.empty()) {
                    return input;
                }
                inputs.push_back(&input);
            }
            const std::string name = m_node.label() + "." + part.name;
            const Node node{name, part.op, std::vector<std::string>(inputs.size()), {name}, part.attributes};
            const NodeView view(node, std::move(inputs));
            m_walker.charge(bytesOf(view));
            const Operator& known = *findOperator(node);
            const Operator ofKind{.kind = known.kind};
            Outcome outcome = part.output ? Outcome{.outputs = {{.shape = *part.output}}} : checked(known.rule(view));
            return asWholeGraph([&] {
                       return m_walker.m_recorder.record(view, part.output ? &ofKind : &known, std::move(outcome));
                   })
                .front();
        }

        Facts cache(const Facts& entries, TensorShape shape) override
        {
            m_walker.m_recorder.markOutput(entries);
            return {
                .tensor = {.shape = std::move(shape)}, .source = OperandSource::Cache, .producer = entries.producer};
        }

        std::vector<Facts> run(const Graph& body, const std::vector<Facts>& inputs) override
        {
            return asWholeGraph([&] {
                m_walker.charge(sizeof(Graph));
                for (std::size_t index = 0; index < inputs.size(); ++index) {
                    m_walker.charge(body.inputs[index].name.size() + bytesOf(inputs[index].tensor));
                    m_walker.m_tensors[body.inputs[index].name] = inputs[index];
                }
                m_walker.walk(body);
                std::vector<Facts> outputs;
                for (const DeclaredTensor& output : body.outputs) {
                    outputs.push_back(m_walker.lookUp(output.name, m_node));
                    m_walker.charge(bytesOf(outputs.back().tensor) + outputs.back().failure.size());
                }
                return outputs;
            });
        }

        void warn(std::string_view predicate) override
        {
            if (m_walker.m_warned.insert(&m_node).second) {
                m_walker.m_workload.warnings.push_back(fmt::format("{} {}", m_node.description(), predicate));
            }
        }

    private:
        static std::vector<Facts> asWholeGraph(const std::function<std::vector<Facts>()>& work)
        {
            try {
                return work();
            } catch (const InputError& error) {
                throw GraphError(error.what());
            }
        }

        GraphWalker& m_walker;
        const Node& m_node;
    };

    /// A short file can stand for a vast graph, so all that its expansions do is counted.
    void charge(std::size_t bytes)
    {
        m_writtenOutBytes += m_depth > 0 ? bytes : 0;
        if (m_writtenOutBytes > maxWrittenOutBytes) {
            throw GraphError(
                fmt::format("its loops and sequences are too long: written out, they may take at most {} MiB",
                            maxWrittenOutBytes >> 20));
        }
    }

    static Outcome checked(Outcome outcome)
    {
        for (const Tensor& output : outcome.outputs) {
            checkAxisCount(output.shape.size());
        }
        return outcome;
    }

    const Facts& lookUp(const std::string& name, const Node& reader) const
    {
        const auto found = m_tensors.find(name);
        if (found == m_tensors.end()) {
            throw InputError(
                fmt::format("{} reads {}, which no earlier node makes", reader.description(), inQuotes(name)));
        }
        return found->second;
    }

    void visit(const Node& node)
    {
        if (node.domain == "com.microsoft.nchwc") {
            throw InputError("ONNX Runtime has padded this graph's channels for one processor. Give the original, or "
                             "one saved at ORT_ENABLE_EXTENDED or below");
        }
        std::vector<const Facts*> inputs;
        std::string failure;
        for (const std::string& name : node.inputs) {
            inputs.push_back(name.empty() ? nullptr : &lookUp(name, node));
            if (failure.empty() && inputs.back() != nullptr) {
                failure = inputs.back()->failure;
            }
        }
        const NodeView view(node, inputs);
        charge(bytesOf(view));
        const Operator* known = findOperator(node);
        std::optional<std::vector<Facts>> outputs = failure.empty() ? resolve(view, known, failure) : std::nullopt;
        if (!outputs && isCompute(known)) {
            throw InputError(failure.starts_with(node.description())
                                 ? failure
                                 : fmt::format("{}. The compute {} depends on it", failure, node.description()));
        }
        if (!outputs) {
            ++m_unresolved[failure];
            outputs.emplace(node.outputs.size(), Facts{.failure = failure});
            if (known == nullptr || known->kind == LayerKind::Unknown) {
                m_recorder.noteUncosted(node);
            }
        }
        for (std::size_t index = 0; index < node.outputs.size(); ++index) {
            m_tensors[node.outputs[index]] = index < outputs->size()
                                                 ? std::move((*outputs)[index])
                                                 : Facts{.failure = fmt::format("output {} of {} cannot be resolved",
                                                                                index + 1, node.description())};
        }
    }

    /// Costs the node and gives its first outputs, or else says why not.
    std::optional<std::vector<Facts>> resolve(const NodeView& view, const Operator* known, std::string& failure)
    {
        if (view.node().op == "Identity" && view.has(0) && view.facts(0).items) {
            return std::vector{view.facts(0)};
        }
        const bool expands = known != nullptr && known->expand;
        std::string reason = "there is no rule for this operator, and the file stores no shape for its output";
        std::optional<Outcome> outcome;
        try {
            if (expands) {
                return expand(view, *known);
            }
            outcome = known != nullptr ? std::optional(checked(known->rule(view))) : std::nullopt;
        } catch (const InputError& error) {
            reason = error.what();
        }
        if (!outcome && !isCompute(known)) {
            outcome = storedShapes(view.node());
        }
        if (!outcome) {
            failure = fmt::format("{} cannot be resolved: {}", view.node().description(), reason);
            return std::nullopt;
        }
        return m_recorder.record(view, expands ? nullptr : known, std::move(*outcome));
    }

    std::vector<Facts> expand(const NodeView& view, const Operator& known)
    {
        const Node& node = view.node();
        NodeExpansion expansion(*this, node);
        std::vector<Facts> outputs = known.expand(view, expansion);
        for (std::size_t index = 0; index < std::min(outputs.size(), node.outputs.size()); ++index) {
            Facts& output = outputs[index];
            charge(output.items ? output.items->size() * sizeof(Sequence::value_type) : 0);
            // The warning about a node that was left out of its body tells why this has no producer.
            if (const auto shape = output.failure.empty() ? std::nullopt : storedShape(node.outputs[index])) {
                output = {.tensor = {.shape = *shape}, .source = OperandSource::Input};
            }
        }
        return outputs;
    }

    [[nodiscard]] std::optional<TensorShape> storedShape(const std::string& name) const
    {
        const auto hint = m_hints.find(name);
        if (hint == m_hints.end() || !hint->second->shape || m_inputs.changesFixedSizes) {
            return std::nullopt;
        }
        TensorShape shape;
        for (const Dimension& dimension : *hint->second->shape) {
            const auto bound = m_inputs.symbols.find(dimension.symbol);
            if (dimension.size < 0 && bound == m_inputs.symbols.end()) {
                return std::nullopt;
            }
            shape.push_back(dimension.size < 0 ? bound->second : dimension.size);
        }
        return shape;
    }

    /// As many of the node's outputs as have a stored shape, from the first on.
    [[nodiscard]] std::optional<Outcome> storedShapes(const Node& node) const
    {
        Outcome outcome;
        for (const std::string& name : node.outputs) {
            const std::optional<TensorShape> shape = storedShape(name);
            if (!shape) {
                break;
            }
            outcome.outputs.push_back({.shape = *shape});
        }
        return outcome.outputs.empty() ? std::nullopt : std::optional(outcome);
    }

    const BoundInputs& m_inputs;
    Workload& m_workload;
    Recorder m_recorder;
    std::map<std::string, Facts> m_tensors;
    std::map<std::string, const DeclaredTensor*> m_hints;
    std::map<std::string, int> m_unresolved; ///< nodes left out, by cause
    std::set<const Node*> m_warned;
    int m_depth = 0; ///< of expansions under way
    std::size_t m_writtenOutBytes = 0;
};

} // namespace

Workload importOnnx(const InputFile& file, const ImportOptions& options)
{
    const Graph graph = parseGraph(file);
    const BoundInputs inputs = bindInputs(graph, options, file.name);
    Workload workload{.name = file.name, .batch = inputs.batch, .warnings = inputs.warnings};
    const auto inThisFile = [&](const std::exception& error) {
        const std::string advice =
            inputs.changesFixedSizes
                ? fmt::format(". The model was saved with batch {}, so try a multiple of that", savedBatch(graph))
                : "";
        return InputError::inFile(file.name, 0, error.what() + advice);
    };
    try {
        GraphWalker walker(inputs, workload);
        walker.walk(graph);
        walker.finish(graph);
        if (workload.layers.empty()) {
            throw InputError(workload.warnings.empty() ? "the graph has no layers" : workload.warnings.back());
        }
        finishWorkload(workload);
        multiplyBatch(workload, inputs.copies);
    } catch (const GraphError& error) {
        throw inThisFile(error);
    } catch (const InputError& error) {
        throw inThisFile(error);
    }
    return workload;
}

} // namespace accelscope
