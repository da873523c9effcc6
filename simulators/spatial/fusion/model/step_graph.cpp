#include "simulators/spatial/fusion/model/step_graph.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "simulators/shared/machine/vector_unit.h"

#include <map>
#include <optional>

namespace accelscope::spatial::fusion {
namespace {

Box flatBox(std::int64_t values)
{
    return {.depth = values};
}

Box matrixBox(const TensorShape& shape)
{
    const std::int64_t depth = shape.empty() ? 1 : std::max<std::int64_t>(shape.back(), 1);
    return {.sides = {elementCount(shape) / depth, 1}, .depth = depth};
}

Box imageBox(const TensorShape& shape)
{
    return {shape[0], {shape.size() == 4 ? shape[2] : 1, shape.back()}, shape[1]};
}

/// The box of a shape that has the frame's rows and columns. `imageRank` is the frame's, or 0 if that is a matrix.
std::optional<Box> boxInFrame(const TensorShape& shape, const Box& frame, std::size_t imageRank)
{
    Box box = imageRank > 0 && shape.size() == imageRank ? imageBox(shape) : matrixBox(shape);
    if (imageRank == 0 && box.sides[Rows] == frame.samples * frame.sides[Rows]) {
        box = {frame.samples, frame.sides, box.depth};
    }
    const bool fits = box.sides == frame.sides && (box.samples == frame.samples || box.samples == 1);
    return fits ? std::optional(box) : std::nullopt;
}

Reach reachOf(const WindowAxis& axis)
{
    return {axis.span(), axis.stride, axis.padBefore};
}

bool followsItsInput(const Layer& layer)
{
    return layer.kind == LayerKind::Activation || layer.op == "BatchNormalization" || layer.op == "Transpose";
}

void describeWindow(const Layer& layer, Form& form)
{
    const Convolution& conv = layer.conv;
    form.box = {conv.batch, {conv.height().output, conv.width().output}, conv.filters};
    form.readings = {{.box = {conv.batch, {conv.height().input, conv.width().input}, conv.channels},
                      .isLocal = true,
                      .reach = {reachOf(conv.height()), reachOf(conv.width())}}};
    if (layer.kind == LayerKind::Conv) {
        form.readings.push_back({.box = flatBox(layer.inputs[1].elements()), .role = Weights});
    }
    form.mixing = layer.kind == LayerKind::Pool || conv.groups > 1 ? Mixing::Separate : Mixing::Product;
}

class GraphBuilder {
public:
    GraphBuilder(const Network& network, const std::vector<NestUse>& uses) : m_network(network), m_uses(uses) {}

    StepGraph build()
    {
        if (m_network.workload) {
            m_consumers = m_network.workload->consumers();
            for (const Layer& layer : m_network.workload->layers) {
                add(layer);
            }
        }
        while (m_nextNest < m_network.layers.size()) {
            addBareNest();
        }
        std::map<Form, int> known;
        for (std::size_t step = 0; step < m_forms.size(); ++step) {
            const auto [entry, isNew] = known.try_emplace(m_forms[step], std::ssize(known));
            if (isNew) {
                m_graph.forms.push_back(m_forms[step]);
            }
            m_graph.steps[step].form = entry->second;
        }
        return std::move(m_graph);
    }

private:
    /// What a layer's result is.
    struct Outcome {
        int map = 0;
        bool isImage = false;
        bool isAsMade = true;     ///< it has the shape that its step gave it
        bool hasOneReader = true; ///< under all its names so far
    };

    int addMap(const Map& map)
    {
        m_graph.maps.push_back(map);
        return static_cast<int>(m_graph.maps.size()) - 1;
    }

    [[nodiscard]] const Outcome* outcomeOf(const Operand& operand) const
    {
        const Outcome* outcome = operand.producer >= 0 ? &m_outcomes[operand.producer] : nullptr;
        return outcome != nullptr && m_graph.maps[outcome->map].values == operand.elements() ? outcome : nullptr;
    }

    /// A part of a split, and a cache that holds more than the new entries, come from DRAM. A workload does not
    /// tell its inputs apart, so those of one shape are taken for one where `mayBeKnown`.
    int mapOf(const Operand& operand, bool mayBeKnown)
    {
        if (const Outcome* outcome = outcomeOf(operand)) {
            return outcome->map;
        }
        if (operand.producer >= 0) {
            m_graph.maps[m_outcomes[operand.producer].map].isOutput = true;
        }
        if (operand.source != OperandSource::Input || !mayBeKnown) {
            return addMap({.values = operand.elements(), .isConstant = operand.isConstant()});
        }
        const auto [entry, isNew] = m_inputs.try_emplace(operand.shape, std::ssize(m_graph.maps));
        return isNew ? addMap({.values = operand.elements()}) : entry->second;
    }

    void add(const Layer& layer)
    {
        const std::size_t index = m_outcomes.size();
        const Outcome* source = layer.inputs.empty() ? nullptr : outcomeOf(layer.inputs.front());
        const int maker = source != nullptr ? m_graph.maps[source->map].maker : -1;
        const bool readsOneMap = std::ranges::count(layer.inputs, false, &Operand::isConstant) == 1;
        Outcome outcome;
        if (layer.outputElements() == 0 || (layer.inputs.empty() && !layer.isCompute())) {
            outcome.map = addMap({.values = layer.outputElements()});
        } else if (layer.kind == LayerKind::View || (layer.op == "Transpose" && maker < 0)) {
            outcome = source != nullptr ? *source : Outcome{mapOf(layer.inputs.front(), false)};
            outcome.isAsMade = outcome.isAsMade && layer.output == layer.inputs.front().shape;
        } else if (followsItsInput(layer) && readsOneMap && maker >= 0 && source->hasOneReader &&
                   layer.outputElements() == layer.inputs.front().elements()) {
            outcome = *source;
            Form& form = m_forms[maker];
            form.operations = checkedAdd(form.operations, vectorOperations(layer));
            form.isReordered = form.isReordered || layer.op == "Transpose";
        } else {
            outcome = addStep(layer);
        }
        outcome.hasOneReader = outcome.hasOneReader && m_consumers[index].size() == 1 && !layer.isOutput;
        Map& map = m_graph.maps[outcome.map];
        map.isOutput = map.isOutput || layer.isOutput;
        m_graph.stepOfLayer.push_back(map.maker);
        m_outcomes.push_back(outcome);
    }

    Outcome addStep(const Layer& layer)
    {
        Step step{.name = layer.name};
        Form form{.operations = vectorOperations(layer)};
        bool isImage = false;
        if (layer.macs() > 0) {
            takeNest(step, form);
        }
        const bool isWindow = layer.kind == LayerKind::Conv || layer.kind == LayerKind::Pool;
        const auto isEmpty = [](const Operand& operand) { return operand.elements() == 0; };
        if (isWindow && layer.output.size() <= 4) {
            describeWindow(layer, form);
            isImage = true;
        } else if (layer.kind == LayerKind::MatMul && form.macs > 0) {
            describeProduct(layer, form);
        } else if (isWindow || layer.isCompute() || layer.kind == LayerKind::Unknown ||
                   std::ranges::any_of(layer.inputs, isEmpty)) {
            form.box = flatBox(layer.outputElements());
            form.readings =
                mapped<Reading>(layer.inputs, [](const Operand& x) { return Reading{flatBox(x.elements())}; });
            form.staysApart = true;
        } else {
            isImage = describeVectorWork(layer, form);
        }
        if (form.macs == 0) {
            form.problem.sizes = {1, 1, form.box.sides[Columns], form.box.sides[Rows],
                                  1, 1, form.box.samples,        form.box.depth};
        }
        for (std::size_t operand = 0; operand < form.readings.size(); ++operand) {
            const bool isFirstInput = std::ranges::find(layer.inputs, OperandSource::Input, &Operand::source) ==
                                      layer.inputs.begin() + static_cast<std::ptrdiff_t>(operand);
            step.operands.push_back(
                mapOf(layer.inputs[operand], isFirstInput && form.readings[operand].role == Inputs));
        }
        return {.map = finish(std::move(step), std::move(form)), .isImage = isImage};
    }

    void addBareNest()
    {
        Step step{.name = m_network.layers[m_nextNest].name};
        Form form;
        takeNest(step, form);
        form.staysApart = true;
        finish(std::move(step), std::move(form));
    }

    void takeNest(Step& step, Form& form)
    {
        step.nest = &m_network.layers[m_nextNest];
        form.problem = step.nest->shape.problem;
        form.repeats = step.nest->repeats;
        form.macs = checkedMultiply(form.problem.macs(), form.repeats);
        form.task = m_uses[m_nextNest].task;
        form.staysApart = m_uses[m_nextNest++].isGiven;
    }

    int finish(Step step, Form form)
    {
        const auto index = static_cast<int>(m_graph.steps.size());
        for (const int operand : step.operands) {
            m_graph.maps[operand].lastReader = index;
        }
        step.result = addMap({.values = form.box.values(), .maker = index});
        m_graph.steps.push_back(std::move(step));
        m_forms.push_back(std::move(form));
        return m_graph.steps.back().result;
    }

    void describeProduct(const Layer& layer, Form& form) const
    {
        const auto [count, m, n, k] = layer.product;
        form.box = {count, {m, 1}, n};
        form.readings = {{.box = {count, {m, 1}, k}, .isLocal = true},
                         {.box = {.samples = count, .depth = k * n}, .role = Weights}};
        form.mixing = Mixing::Product;
        form.rowLoop = P;
        form.sampleLoop = G;
        if (const Operand& second = layer.inputs[1]; !second.isConstant()) {
            form.heads = second.shape.size() == 4 && count % second.shape[1] == 0 ? second.shape[1] : 1;
            // Query heads that share their keys were joined into rows by a view.
            form.queries = m % n == 0 ? n : m;
            if (const int producer = layer.inputs[0].producer; producer >= 0) {
                const Layer& view = m_network.workload->layers[producer];
                const bool joinsHeads = view.kind == LayerKind::View && view.inputs.front().shape.size() == 4;
                if (const std::int64_t tokens = joinsHeads ? view.inputs.front().shape[2] : 0;
                    tokens > 0 && m % tokens == 0) {
                    form.queries = tokens;
                }
            }
        }
    }

    /// The step takes the rows and columns of its largest operand. It returns whether those are an image's.
    bool describeVectorWork(const Layer& layer, Form& form) const
    {
        const Operand& main = *std::ranges::max_element(
            layer.inputs, {}, [](const Operand& x) { return std::pair(!x.isConstant(), x.elements()); });
        const Outcome* source = outcomeOf(main);
        const int maker = source != nullptr ? m_graph.maps[source->map].maker : -1;
        const bool inherits = maker >= 0 && source->isAsMade && !m_forms[maker].isReordered;
        const bool mixesDepth = layer.kind == LayerKind::Softmax || layer.kind == LayerKind::Reduce ||
                                (layer.kind == LayerKind::Norm && layer.op != "BatchNormalization");
        const bool isImage = inherits ? source->isImage : maker < 0 && main.shape.size() == 4 && !mixesDepth;
        const Box frame = inherits ? m_forms[maker].box : (isImage ? imageBox(main.shape) : matrixBox(main.shape));
        const auto framed = [&](const TensorShape& shape) {
            return boxInFrame(shape, frame, isImage ? main.shape.size() : 0);
        };
        const bool mixesPlaces = layer.op == "Transpose" || layer.op == "Gather" ||
                                 (mixesDepth && (isImage ? layer.op != "LRN" : layer.op.starts_with("Group")));
        const std::optional<Box> own = mixesPlaces ? std::nullopt : framed(layer.output);
        form.box = own.value_or(matrixBox(layer.output));
        for (const Operand& operand : layer.inputs) {
            const std::optional<Box> box = own ? framed(operand.shape) : std::nullopt;
            form.readings.push_back(
                {.box = box.value_or(flatBox(valuesRead(layer, operand))), .isLocal = box.has_value()});
        }
        form.worksInPlace = own && layer.kind != LayerKind::Move;
        if (form.worksInPlace && (!mixesDepth || layer.kind == LayerKind::Softmax)) {
            form.mixing = mixesDepth ? Mixing::Softmax : Mixing::Separate;
        }
        return own && isImage;
    }

    const Network& m_network;
    const std::vector<NestUse>& m_uses;
    std::size_t m_nextNest = 0;
    std::vector<std::vector<int>> m_consumers;
    std::vector<Outcome> m_outcomes; ///< by layer
    std::vector<Form> m_forms;       ///< by step
    std::map<TensorShape, int> m_inputs;
    StepGraph m_graph;
};

} // namespace

StepGraph stepsOf(const Network& network, const std::vector<NestUse>& uses)
{
    return GraphBuilder(network, uses).build();
}

} // namespace accelscope::spatial::fusion
