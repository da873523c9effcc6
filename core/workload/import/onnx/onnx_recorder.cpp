#include "core/workload/import/onnx/onnx_recorder.h"

#include "core/base/checked.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/bytes.h"
#include "core/workload/size_limits.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

constexpr std::size_t maxFoldedInAll = 8'000'000;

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

/// For a constant that a node computes. Two passes of a loop get the same one only if they pick the same weights.
std::string newOrigin(const NodeView& view)
{
    constexpr std::size_t mostIndices = 8;
    ByteWriter bytes;
    const auto addIndices = [&](const Tensor& tensor) {
        if (tensor.values && tensor.values->size() <= mostIndices) {
            bytes.list(*tensor.values, [&](double value) { bytes.number(value); });
        }
    };
    bytes.texts(view.node().outputs);
    for (const Attribute& attribute : view.node().attributes) {
        addIndices(attribute.tensor);
    }
    for (const std::size_t input : dataInputs(view, nullptr)) {
        bytes.text(view.facts(input).origin);
        addIndices(view.tensor(input));
    }
    return digestOf(bytes.take());
}

/// What the outputs of a node that needs no work at run time are a form of, or nothing if it does need work.
std::optional<std::string> constantOrigin(const NodeView& view, const Operator* known)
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
    const bool keepsValues = known != nullptr && inputs.size() == 1 && node.op != "ConstantOfShape" &&
                             (known->kind == LayerKind::View || node.op == "Transpose" || node.op.ends_with("Linear") ||
                              node.op.ends_with("Quant"));
    return keepsValues ? view.facts(inputs[0]).origin : (isStored ? newOrigin(view) : "");
}

} // namespace

std::vector<Facts> Recorder::record(const NodeView& view, const Operator* known, Outcome outcome)
{
    Facts made;
    if (const std::optional<std::string> origin = constantOrigin(view, known)) {
        made.origin = *origin;
    } else if (!outcome.outputs.empty()) {
        made = {.source = OperandSource::Layer, .producer = static_cast<int>(m_workload.layers.size())};
        addLayer(view, known, outcome);
    }
    std::vector<Facts> outputs(std::min(outcome.outputs.size(), view.node().outputs.size()), made);
    for (std::size_t index = 0; index < outputs.size(); ++index) {
        Facts& facts = outputs[index];
        facts.tensor = std::move(outcome.outputs[index]);
        if (index > 0 && !facts.origin.empty()) {
            facts.origin = digestOf(facts.origin + std::to_string(index));
        }
        m_foldedValues += facts.tensor.values ? facts.tensor.values->size() : 0;
        if (m_foldedValues > maxFoldedInAll) {
            throw InputError(fmt::format("folding the graph's constants may take at most {} values", maxFoldedInAll));
        }
    }
    return outputs;
}

void Recorder::markOutput(const Facts& facts)
{
    if (facts.producer >= 0) {
        m_workload.layers[static_cast<std::size_t>(facts.producer)].isOutput = true;
    }
}

void Recorder::noteUncosted(const Node& node)
{
    ++m_uncosted.try_emplace(node.op, Uncosted{node.label()}).first->second.count;
}

void Recorder::finish()
{
    // Weights come first, so that a table that is also multiplied counts once, as weights.
    for (const StoredUse& use : m_otherUses) {
        if (m_counted.insert(use.origin).second) {
            std::int64_t& total = m_workload.layers[use.layer].otherParameters;
            total = checkedAdd(total, use.elements);
        }
    }
    for (const auto& [op, nodes] : m_uncosted) {
        m_workload.warnings.push_back(
            fmt::format("the operator {} is not costed: {} node(s), the first {}. Any MACs in it are missing",
                        inQuotes(op), nodes.count, inQuotes(nodes.firstName)));
    }
}

void Recorder::addLayer(const NodeView& view, const Operator* known, const Outcome& outcome)
{
    checkLayerCount(m_workload.layers.size() + 1);
    const Node& node = view.node();
    Layer layer =
        outcome.layer.value_or(Layer{.output = node.op == "Split" ? view.shape(0) : outcome.outputs[0].shape});
    layer.name = node.label();
    layer.op = node.op;
    // A pooling layer that only its stored shape resolved has no window to cost.
    layer.kind =
        known == nullptr || (known->kind == LayerKind::Pool && !outcome.layer) ? LayerKind::Unknown : known->kind;
    if (layer.kind == LayerKind::Unknown) {
        noteUncosted(node);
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

} // namespace accelscope::onnx_import
