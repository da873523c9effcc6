#include "core/workload/import/onnx/onnx_inputs.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/import/onnx/onnx_operator.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

class BatchAxes {
public:
    explicit BatchAxes(const Graph& graph)
    {
        for (const Node& node : graph.nodes) {
            const Attribute* layout = node.find("layout");
            const Operator* known = findOperator(node);
            if (known != nullptr && Layer{.kind = known->kind}.isRecurrent() &&
                (layout == nullptr || layout->tensor.values == std::vector{0.0})) {
                m_stepsFirst.insert(node.inputs.begin(), node.inputs.end());
            }
        }
    }

    /// The first axis, but the second of an input that a recurrent layer reads with its steps first.
    [[nodiscard]] std::size_t of(const DeclaredTensor& input) const
    {
        return m_stepsFirst.contains(input.name) ? 1 : 0;
    }

private:
    std::set<std::string> m_stepsFirst;
};

/// A size without a name is called after its input and axis.
std::string symbolOf(const DeclaredTensor& input, std::size_t axis)
{
    const std::string& given = input.shape->at(axis).symbol;
    return given.empty() || given == "?" || given == "None" ? fmt::format("{}_{}", input.name, axis) : given;
}

class Binder {
public:
    Binder(const Graph& graph, const ImportOptions& options)
        : m_graph(graph), m_options(options), m_table(options), m_batchAxes(graph)
    {
    }

    BoundInputs bind(std::string_view fileName)
    {
        for (const DeclaredTensor& input : m_graph.inputs) {
            if (!input.shape) {
                throw InputError::inFile(fileName, 0, fmt::format("the input {} has no shape", inQuotes(input.name)));
            }
            if (m_bound.shapes.contains(input.name)) {
                throw InputError::inFile(fileName, 0, fmt::format("two inputs are named {}", inQuotes(input.name)));
            }
            bindInput(input);
        }
        m_table.refuseUnusedBindings();
        if (!m_unbound.empty()) {
            throw InputError::inFile(fileName, 0,
                                     "the model leaves sizes open. Give each a value: " + joined(m_unbound, " "));
        }
        m_table.warnOfLengths(m_bound.warnings);
        if (!m_hasOpenBatch) {
            changeFixedBatch();
        }
        return std::move(m_bound);
    }

private:
    void bindInput(const DeclaredTensor& input)
    {
        const std::size_t batchAt = m_batchAxes.of(input);
        TensorShape& shape = m_bound.shapes[input.name];
        for (const Dimension& dimension : *input.shape) {
            shape.push_back(dimension.size >= 0 ? dimension.size
                                                : valueOf(symbolOf(input, shape.size()), shape.size() == batchAt));
        }
    }

    std::int64_t valueOf(const std::string& symbol, bool isAtBatchAxis)
    {
        std::optional<std::int64_t> value = m_table.find(symbol);
        if (const auto known = m_bound.symbols.find(symbol); known != m_bound.symbols.end()) {
            return known->second;
        }
        if (SymbolTable::namesBatch(symbol) || (isAtBatchAxis && !SymbolTable::namesSequence(symbol))) {
            value = value.value_or(m_options.batch);
            takeAsBatch(symbol, *value);
        }
        if (!value || *value < 0) {
            m_unbound.push_back(fmt::format("bind.{}=N", symbol));
        }
        return m_bound.symbols[symbol] = value.value_or(1);
    }

    void takeAsBatch(const std::string& symbol, std::int64_t value)
    {
        if (m_hasOpenBatch) {
            return;
        }
        if (value < 1 || (value != m_options.batch && m_options.batch != 1)) {
            throw InputError::inParameter(
                "bind." + symbol,
                fmt::format("{} contradicts batch={}. This size is the batch, so give only one of them", value,
                            m_options.batch));
        }
        m_hasOpenBatch = true;
        m_bound.batch = value;
    }

    /// Exports fix the batch in their reshapes too, so whole copies of the saved network are the safer way to grow it.
    void changeFixedBatch()
    {
        m_bound.batch = savedBatch(m_graph);
        if (m_options.batch % m_bound.batch == 0) {
            m_bound.copies = m_options.batch / m_bound.batch;
            return;
        }
        m_bound.batch = m_options.batch;
        m_bound.changesFixedSizes = true;
        for (const DeclaredTensor& input : m_graph.inputs) {
            if (input.shape->size() >= 2) {
                m_bound.shapes[input.name][m_batchAxes.of(input)] = m_options.batch;
            }
        }
    }

    const Graph& m_graph;
    const ImportOptions& m_options;
    SymbolTable m_table;
    BatchAxes m_batchAxes;
    BoundInputs m_bound;
    std::vector<std::string> m_unbound;
    bool m_hasOpenBatch = false;
};

} // namespace

std::int64_t savedBatch(const Graph& graph)
{
    const BatchAxes batchAxes(graph);
    std::set<std::int64_t> sizes;
    for (const DeclaredTensor& input : graph.inputs) {
        if (!input.shape || input.shape->size() < 2) {
            continue;
        }
        sizes.insert(input.shape->at(batchAxes.of(input)).size);
        if (std::ranges::any_of(*input.shape, SymbolTable::namesBatch, &Dimension::symbol)) {
            return 1;
        }
    }
    constexpr std::int64_t largest = 1'000'000'000;
    return sizes.size() == 1 && *sizes.begin() > 1 && *sizes.begin() <= largest ? *sizes.begin() : 1;
}

BoundInputs bindInputs(const Graph& graph, const ImportOptions& options, std::string_view fileName)
{
    return Binder(graph, options).bind(fileName);
}

} // namespace accelscope::onnx_import
