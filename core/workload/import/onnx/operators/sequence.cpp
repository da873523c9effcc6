// Operators on lists of tensors. Only splitting and joining take layers.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_expansion.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

const Sequence& itemsOf(const NodeView& view)
{
    if (!view.facts(0).items) {
        throw InputError("its first input is not a sequence");
    }
    return *view.facts(0).items;
}

std::shared_ptr<const Facts> item(Facts tensor)
{
    if (tensor.items) {
        throw InputError("a sequence cannot hold sequences");
    }
    return std::make_shared<const Facts>(std::move(tensor));
}

std::vector<Facts> sequenceOf(Sequence items)
{
    return {{.items = std::make_shared<const Sequence>(std::move(items))}};
}

/// The position that an input gives, which may count from the end. `last` is the highest allowed, and the default.
std::ptrdiff_t positionAt(const NodeView& view, std::size_t input, std::int64_t last)
{
    const std::int64_t size = std::ssize(itemsOf(view));
    const std::int64_t given = view.has(input) ? toInteger(view.scalar(input)) : last;
    const std::int64_t position = given < 0 ? given + size : given;
    if (position < 0 || position > last) {
        throw InputError(fmt::format("a sequence of {} has no position {}", size, given));
    }
    return position;
}

std::vector<Facts> construct(const NodeView& view, Expansion& /*expansion*/)
{
    Sequence items;
    for (std::size_t input = 0; input < view.inputCount(); ++input) {
        items.push_back(item(view.facts(input)));
    }
    return sequenceOf(std::move(items));
}

std::vector<Facts> insert(const NodeView& view, Expansion& /*expansion*/)
{
    Sequence items = itemsOf(view);
    items.insert(items.begin() + positionAt(view, 2, std::ssize(items)), item(view.facts(1)));
    return sequenceOf(std::move(items));
}

std::vector<Facts> erase(const NodeView& view, Expansion& /*expansion*/)
{
    Sequence items = itemsOf(view);
    items.erase(items.begin() + positionAt(view, 1, std::ssize(items) - 1));
    return sequenceOf(std::move(items));
}

std::vector<Facts> at(const NodeView& view, Expansion& /*expansion*/)
{
    const Sequence& items = itemsOf(view);
    return {*items.begin()[positionAt(view, 1, std::ssize(items) - 1)]};
}

std::vector<Facts> length(const NodeView& view, Expansion& /*expansion*/)
{
    return {integerFacts(std::ssize(itemsOf(view)))};
}

/// Into single places, into pieces of one size, or by a list of sizes.
std::vector<Facts> splitToSequence(const NodeView& view, Expansion& expansion)
{
    const std::int64_t axis = view.integer("axis", 0);
    const std::int64_t total = view.shape(0)[axisIndex(axis, view.shape(0).size())];
    const std::vector<std::int64_t> sizes = view.has(1) ? view.integers(1) : std::vector<std::int64_t>{1};
    const bool isListed = view.has(1) && !view.shape(1).empty();
    // By the standard a given size keeps the axis. ONNX Runtime drops it for a size of 1, and PyTorch's unbind needs
    // that.
    const bool dropsAxis = !isListed && sizes.front() == 1 && view.integer("keepdims", 1) == 0;
    const std::int64_t count = isListed ? std::ssize(sizes) : ceilDiv(total, std::max<std::int64_t>(sizes.front(), 1));

    Sequence items;
    for (std::int64_t start = 0; std::ssize(items) < count;) {
        const std::int64_t size = isListed ? sizes[items.size()] : std::min(sizes.front(), total - start);
        items.push_back(item(dropsAxis ? expansion.picked("slice", view.facts(0), axis, start)
                                       : expansion.sliced("slice", view.facts(0), axis, start, size)));
        start += size;
    }
    return sequenceOf(std::move(items));
}

std::vector<Facts> join(const NodeView& view, Expansion& expansion)
{
    std::vector<Facts> parts;
    for (const std::shared_ptr<const Facts>& part : itemsOf(view)) {
        parts.push_back(*part);
    }
    const std::int64_t axis = view.integer("axis", 0);
    return {view.integer("new_axis", 0) != 0 ? expansion.stacked(std::move(parts), axis)
                                             : expansion.joined(std::move(parts), axis)};
}

} // namespace

std::vector<Operator> sequenceOperators()
{
    using enum LayerKind;
    return {{.names = {"SequenceEmpty", "SequenceConstruct"}, .kind = View, .expand = construct},
            {.names = {"SequenceInsert"}, .kind = View, .expand = insert},
            {.names = {"SequenceErase"}, .kind = View, .expand = erase},
            {.names = {"SequenceAt"}, .kind = View, .expand = at},
            {.names = {"SequenceLength"}, .kind = View, .expand = length},
            {.names = {"SplitToSequence"}, .kind = Move, .expand = splitToSequence},
            {.names = {"ConcatFromSequence"}, .kind = Move, .expand = join}};
}

} // namespace accelscope::onnx_import
