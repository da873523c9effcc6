// Operators that hold graphs. Loops are written out, so that each pass has its own layers and shapes.

#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_expansion.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

const Graph& graphOf(const NodeView& view, std::string_view name, std::size_t inputs, std::size_t outputs)
{
    const Attribute* found = view.node().find(name);
    if (found == nullptr || found->graphs.empty() || found->graphs[0].inputs.size() != inputs ||
        found->graphs[0].outputs.size() != outputs) {
        throw InputError(fmt::format("it needs a {} with {} input(s) and {} output(s)", name, inputs, outputs));
    }
    return found->graphs[0];
}

bool isFalse(const Facts& condition)
{
    return condition.tensor.values == std::vector{0.0};
}

std::vector<Facts> branch(const NodeView& view, Expansion& expansion)
{
    if (!view.tensor(0).values) {
        expansion.warn("chooses by the data, and only its first branch is costed");
    }
    const char* taken = isFalse(view.facts(0)) ? "else_branch" : "then_branch";
    return expansion.run(graphOf(view, taken, 0, view.node().outputs.size()), {});
}

/// The values that go from pass to pass, and those of which each pass adds one to an output.
class Passes {
public:
    /// The node's inputs from `first` on start the carried values.
    Passes(const NodeView& view, std::size_t first, std::size_t carried)
    {
        if (view.node().outputs.size() < carried) {
            throw InputError(fmt::format("it carries {} values, but has fewer outputs", carried));
        }
        for (std::size_t index = 0; index < carried; ++index) {
            m_carried.push_back(view.facts(first + index));
        }
        m_collected.resize(view.node().outputs.size() - carried);
    }

    [[nodiscard]] const std::vector<Facts>& carried() const { return m_carried; }

    /// The carried values, and then the collected ones.
    void take(std::vector<Facts>::const_iterator result)
    {
        for (Facts& value : m_carried) {
            value = *result++;
        }
        for (std::vector<Facts>& values : m_collected) {
            values.push_back(*result++);
        }
    }

    /// `axes` says along which each collected output is stacked; by default its first.
    std::vector<Facts> finish(Expansion& expansion, std::vector<std::int64_t> axes = {})
    {
        axes.resize(m_collected.size());
        for (std::size_t index = 0; index < axes.size() && !m_collected[index].empty(); ++index) {
            m_carried.push_back(expansion.stacked(std::move(m_collected[index]), axes[index]));
        }
        return std::move(m_carried);
    }

private:
    std::vector<Facts> m_carried;
    std::vector<std::vector<Facts>> m_collected;
};

std::vector<Facts> loop(const NodeView& view, Expansion& expansion)
{
    // Exporters write "no limit" as the largest integer of 32 or 64 bits.
    constexpr std::int64_t noLimit = 0x7FFF'FFFF;
    const std::size_t inputs = std::max<std::size_t>(view.inputCount(), 2);
    const Graph& body = graphOf(view, "body", inputs, view.node().outputs.size() + 1);
    const bool hasLimit = view.has(0) && view.tensor(0).values && view.scalar(0) < noLimit;
    const std::int64_t limit = hasLimit ? toInteger(view.scalar(0)) : noLimit;

    Passes passes(view, 2, inputs - 2);
    Facts condition = view.has(1) ? view.facts(1) : integerFacts(1);
    bool dependsOnData = view.has(0) && !view.tensor(0).values;
    for (std::int64_t pass = 0; pass < limit && !isFalse(condition); ++pass) {
        dependsOnData = dependsOnData || !condition.tensor.values;
        if (dependsOnData && !hasLimit && pass > 0) {
            expansion.warn(fmt::format("repeats as often as the data say, and is costed {} time(s)", pass));
            break;
        }
        std::vector<Facts> arguments{integerFacts(pass), condition};
        arguments.insert(arguments.end(), passes.carried().begin(), passes.carried().end());
        const std::vector<Facts> results = expansion.run(body, arguments);
        if (view.has(1)) {
            condition = results.front();
        }
        passes.take(results.begin() + 1);
    }
    if (dependsOnData && hasLimit) {
        expansion.warn(fmt::format("may stop early by the data, and is costed for its limit of {} passes", limit));
    }
    return passes.finish(expansion);
}

/// The direction of a scan changes no cost, so it is not read.
std::vector<Facts> scan(const NodeView& view, Expansion& expansion)
{
    const Graph& body = graphOf(view, "body", view.inputCount(), view.node().outputs.size());
    const auto scanned = static_cast<std::size_t>(view.integer("num_scan_inputs", 0));
    if (scanned < 1 || scanned > view.inputCount()) {
        throw InputError(fmt::format("num_scan_inputs must be from 1 to {}", view.inputCount()));
    }
    const std::size_t carried = view.inputCount() - scanned;
    std::vector<std::int64_t> axes = view.list("scan_input_axes", {});
    axes.resize(scanned);
    const std::int64_t length = view.shape(carried)[axisIndex(axes[0], view.shape(carried).size())];

    Passes passes(view, 0, carried);
    for (std::int64_t pass = 0; pass < length; ++pass) {
        std::vector<Facts> arguments = passes.carried();
        for (std::size_t index = 0; index < scanned; ++index) {
            arguments.push_back(expansion.picked("slice", view.facts(carried + index), axes[index], pass));
        }
        passes.take(expansion.run(body, arguments).begin());
    }
    return passes.finish(expansion, view.list("scan_output_axes", {}));
}

} // namespace

std::vector<Operator> controlOperators()
{
    return {
        {.names = {"If"}, .expand = branch}, {.names = {"Loop"}, .expand = loop}, {.names = {"Scan"}, .expand = scan}};
}

} // namespace accelscope::onnx_import
