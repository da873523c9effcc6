#include "core/workload/import/onnx/onnx_import.h"

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/import/onnx/onnx_inputs.h"
#include "core/workload/import/onnx/onnx_operator.h"
#include "core/workload/size_limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

using namespace onnx_import;

constexpr std::size_t maxFoldedInAll = 8'000'000;

std::string nameOf(const Node& node)
{
    const auto output = std::ranges::find_if(node.outputs, [](const std::string& name) { return !name.empty(); });
    return node.name.empty() && output != node.outputs.end() ? *output : node.name;
}

std::string describe(const Node& node)
{
    return fmt::format("node {} ({})", inQuotes(nameOf(node)), node.op.substr(0, 60));
}

bool isCompute(const Operator* known)
{
    return known != nullptr && Layer{.kind = known->kind}.isCompute();
}

/// The inputs that a node reads as data.
std::vector<std::size_t> dataInputs(const NodeView& view, const Operator* known)
{
    std::vector<std::size_t> inputs;
    for (std::size_t input = 0; input < view.inputCount(); ++input) {
        if (view.has(input) &&
            (known == nullptr || known->dataInputs.empty() || std::ranges::count(known->dataInputs, input) > 0)) {
            inputs.push_back(input);
        }
    }
    return inputs;
}

class GraphWalker {
public:
    GraphWalker(const BoundInputs& inputs, Workload& workload) : m_inputs(inputs), m_workload(workload)
    {
        for (const auto& [name, shape] : inputs.shapes) {
            m_tensors[name] = {.tensor = {.shape = shape}, .source = OperandSource::Input};
        }
    }

    void walk(const Graph& graph)
    {
        for (const auto& [name, tensor] : graph.initializers) {
            m_tensors[name] = {.tensor = tensor, .origin = name};
        }
        for (const std::vector<DeclaredTensor>* list : {&graph.hints, &graph.outputs}) {
            for (const DeclaredTensor& hint : *list) {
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
            if (const auto found = m_tensors.find(output.name);
                found != m_tensors.end() && found->second.producer >= 0) {
                m_workload.layers[static_cast<std::size_t>(found->second.producer)].isOutput = true;
            }
        }
        // Weights come first, so that a table that is also multiplied counts once, as weights.
        for (const StoredUse& use : m_otherUses) {
            if (m_counted.insert(use.origin).second) {
                std::int64_t& total = m_workload.layers[use.layer].otherParameters;
                total = checkedAdd(total, use.elements);
            }
        }
        for (const auto& [op, names] : m_uncosted) {
            m_workload.warnings.push_back(
                fmt::format("the operator {} is not costed: {} node(s), the first {}. Any MACs in it are missing",
                            inQuotes(op), names.size(), inQuotes(names.front())));
        }
        for (const auto& [cause, count] : m_unresolved) {
            m_workload.warnings.push_back(
                fmt::format("{}. It is left out with what follows it: {} node(s), none a compute layer", cause, count));
        }
    }

private:
    struct StoredUse {
        std::string origin;
        std::size_t layer = 0;
        std::int64_t elements = 0;
    };

    const Facts& lookUp(const std::string& name, const Node& reader) const
    {
        const auto found = m_tensors.find(name);
        if (found == m_tensors.end()) {
            throw InputError(fmt::format("{} reads {}, which no earlier node makes", describe(reader), inQuotes(name)));
        }
        return found->second;
    }

    void visit(const Node& node)
    {
        std::vector<const Facts*> inputs;
        std::string failure;
        for (const std::string& name : node.inputs) {
            inputs.push_back(name.empty() ? nullptr : &lookUp(name, node));
            failure = failure.empty() && inputs.back() != nullptr ? inputs.back()->failure : failure;
        }
        const NodeView view(node, inputs);
        const Operator* known = findOperator(node.op);
        if (node.op == "If" && failure.empty()) {
            takeBranch(view);
            return;
        }
        std::optional<Outcome> outcome = failure.empty() ? resolve(view, known, failure) : std::nullopt;
        if (outcome) {
            record(view, known, std::move(*outcome));
        } else if (isCompute(known)) {
            throw InputError(failure.starts_with(describe(node))
                                 ? failure
                                 : fmt::format("{}. {} depends on it", failure, "The compute " + describe(node)));
        } else {
            leaveOut(node, known, failure);
        }
    }

    std::optional<Outcome> resolve(const NodeView& view, const Operator* known, std::string& failure) const
    {
        std::string reason = "there is no rule for this operator, and the file stores no shape for its output";
        try {
            if (known != nullptr) {
                Outcome outcome = known->rule(view);
                for (const Tensor& output : outcome.outputs) {
                    checkAxisCount(output.shape.size());
                }
                return outcome;
            }
        } catch (const InputError& error) {
            reason = error.what();
        }
        std::optional<Outcome> stored = isCompute(known) ? std::nullopt : storedShapes(view.node());
        if (!stored) {
            failure = fmt::format("{} cannot be resolved: {}", describe(view.node()), reason);
        }
        return stored;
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

    void leaveOut(const Node& node, const Operator* known, const std::string& failure)
    {
        ++m_unresolved[failure];
        if (known == nullptr) {
            m_uncosted[node.op].push_back(nameOf(node));
        }
        for (const std::string& name : node.outputs) {
            m_tensors[name] = {.failure = failure};
        }
    }

    void takeBranch(const NodeView& view)
    {
        const Node& node = view.node();
        const auto& condition = view.tensor(0).values;
        if (!condition) {
            m_workload.warnings.push_back(describe(node) + " chooses by the data, and only its first branch is costed");
        }
        const Attribute* branch = node.find(condition == std::vector{0.0} ? "else_branch" : "then_branch");
        if (branch == nullptr || branch->graphs.empty() || branch->graphs[0].outputs.size() != node.outputs.size()) {
            throw InputError(describe(node) + " lacks a branch that gives its outputs");
        }
        walk(branch->graphs[0]);
        for (std::size_t output = 0; output < node.outputs.size(); ++output) {
            m_tensors[node.outputs[output]] = lookUp(branch->graphs[0].outputs[output].name, node);
        }
    }

    /// What the outputs of a node that needs no work at run time are a form of, or nothing if it does need work.
    static std::optional<std::string> constantOrigin(const NodeView& view, const Operator* known)
    {
        const Node& node = view.node();
        if (node.op == "Shape" || node.op == "Size") {
            return "";
        }
        if (isCompute(known) || (known == nullptr && std::ranges::any_of(node.attributes, [](const Attribute& a) {
                                     return !a.graphs.empty();
                                 }))) {
            return std::nullopt;
        }
        const std::vector<std::size_t> inputs = dataInputs(view, known);
        bool isStored = inputs.empty();
        for (const std::size_t input : inputs) {
            if (view.facts(input).source != OperandSource::Constant) {
                return std::nullopt;
            }
            isStored = isStored || !view.facts(input).origin.empty();
        }
        const bool keepsValues =
            known != nullptr && inputs.size() == 1 && node.op != "ConstantOfShape" &&
            (known->kind == LayerKind::View || node.op == "Transpose" || node.op.ends_with("Linear"));
        return keepsValues ? view.facts(inputs[0]).origin : (isStored && !node.outputs.empty() ? node.outputs[0] : "");
    }

    void record(const NodeView& view, const Operator* known, Outcome outcome)
    {
        const Node& node = view.node();
        Facts made;
        if (const std::optional<std::string> origin = constantOrigin(view, known)) {
            made.origin = *origin;
        } else if (!outcome.outputs.empty()) {
            made = {.source = OperandSource::Layer, .producer = static_cast<int>(m_workload.layers.size())};
            addLayer(view, known, outcome);
        }
        for (std::size_t index = 0; index < node.outputs.size(); ++index) {
            Facts& facts = m_tensors[node.outputs[index]] = made;
            if (index >= outcome.outputs.size()) {
                facts.failure = fmt::format("output {} of {} cannot be resolved", index + 1, describe(node));
                continue;
            }
            facts.tensor = std::move(outcome.outputs[index]);
            facts.origin += index > 0 && !facts.origin.empty() ? fmt::format("\n{}", index) : "";
            m_foldedValues += facts.tensor.values ? facts.tensor.values->size() : 0;
            if (m_foldedValues > maxFoldedInAll) {
                throw InputError(
                    fmt::format("folding the graph's constants may take at most {} values", maxFoldedInAll));
            }
        }
    }

    void addLayer(const NodeView& view, const Operator* known, const Outcome& outcome)
    {
        const Node& node = view.node();
        Layer layer =
            outcome.layer.value_or(Layer{.output = node.op == "Split" ? view.shape(0) : outcome.outputs[0].shape});
        layer.name = nameOf(node);
        layer.op = node.op;
        // A pooling layer that only its stored shape resolved has no window to cost.
        layer.kind =
            known == nullptr || (known->kind == LayerKind::Pool && !outcome.layer) ? LayerKind::Unknown : known->kind;
        if (layer.kind == LayerKind::Unknown) {
            m_uncosted[node.op].push_back(layer.name);
        }
        bool hasNewWeights = false;
        for (const std::size_t input : dataInputs(view, known)) {
            const Facts& facts = view.facts(input);
            const bool isMultiplied = std::ranges::count(outcome.multiplied, input) > 0;
            if (!outcome.layer || (layer.isCompute() && !isMultiplied && facts.source != OperandSource::Constant)) {
                layer.inputs.push_back(facts.operand());
            }
            if (facts.source == OperandSource::Constant && isMultiplied) {
                hasNewWeights = facts.origin.empty() || m_counted.insert(facts.origin).second || hasNewWeights;
            } else if (!facts.origin.empty() && !facts.tensor.isInteger && !facts.tensor.shape.empty()) {
                m_otherUses.push_back({facts.origin, m_workload.layers.size(), elementCount(facts.tensor.shape)});
            }
        }
        layer.sharesWeights = layer.weights > 0 && !hasNewWeights;
        m_workload.layers.push_back(std::move(layer));
    }

    const BoundInputs& m_inputs;
    Workload& m_workload;
    std::map<std::string, Facts> m_tensors;
    std::map<std::string, const DeclaredTensor*> m_hints;
    std::set<std::string> m_counted; ///< origins
    std::vector<StoredUse> m_otherUses;
    std::map<std::string, std::vector<std::string>> m_uncosted; ///< nodes by operator
    std::map<std::string, int> m_unresolved;                    ///< nodes left out, by cause
    std::size_t m_foldedValues = 0;
};

} // namespace

Workload importOnnx(const InputFile& file, const ImportOptions& options)
{
    const Graph graph = parseGraph(file);
    const BoundInputs inputs = bindInputs(graph, options, file.name);
    Workload workload{.name = file.name, .batch = inputs.batch, .warnings = inputs.warnings};
    try {
        GraphWalker walker(inputs, workload);
        walker.walk(graph);
        walker.finish(graph);
        if (workload.layers.empty()) {
            throw InputError(workload.warnings.empty() ? "the graph has no layers" : workload.warnings.back());
        }
        finishWorkload(workload);
        multiplyBatch(workload, inputs.copies);
    } catch (const InputError& error) {
        const std::string advice =
            inputs.changesFixedSizes
                ? fmt::format(". The model was saved with batch {}, so try a multiple of that", savedBatch(graph))
                : "";
        throw InputError::inFile(file.name, 0, error.what() + advice);
    }
    return workload;
}

} // namespace accelscope
