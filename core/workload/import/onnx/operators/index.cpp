// Operators that read or write values at given indices. Exporters apply them to shapes too, so small ones are folded.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_operator.h"

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

/// An index into an axis of that size. A negative one counts from the end.
std::int64_t indexAt(const Tensor& indices, const TensorShape& position, std::int64_t size)
{
    const std::int64_t index = toInteger(valueAt(indices, position));
    return index < 0 ? index + size : index;
}

Outcome gather(const NodeView& view)
{
    const Tensor& data = view.tensor(0);
    const Tensor& indices = view.tensor(1);
    const std::size_t axis = axisIndex(view.integer("axis", 0), data.shape.size());
    const auto at = static_cast<std::ptrdiff_t>(axis);
    TensorShape shape = data.shape;
    shape.insert(shape.erase(shape.begin() + at), indices.shape.begin(), indices.shape.end());
    return ofTensor(tabulate(shape, data.values && indices.values, data.isInteger, [&](TensorShape position) {
        const auto first = position.begin() + at;
        const auto last = first + std::ssize(indices.shape);
        const std::int64_t index = indexAt(indices, {first, last}, data.shape[axis]);
        position.insert(position.erase(first, last), index);
        return valueAt(data, position);
    }));
}

/// A table with a scale for each block of values. One that is stored as bytes packs several values into each.
Outcome gatherBlocks(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    requireCount(view.shape(2).size(), shape.size(), "axes in its scales");
    const std::size_t packed = axisIndex(view.integer("quantize_axis", 1), shape.size());
    const std::int64_t blockSize = std::max<std::int64_t>(view.integer("block_size", 128), 1);
    if (ceilDiv(shape[packed], blockSize) < view.shape(2)[packed]) {
        shape[packed] = checkedMultiply(shape[packed], 8 / std::clamp<std::int64_t>(view.integer("bits", 4), 1, 8));
    }
    const auto at = static_cast<std::ptrdiff_t>(axisIndex(view.integer("gather_axis", 0), shape.size()));
    shape.insert(shape.erase(shape.begin() + at), view.shape(1).begin(), view.shape(1).end());
    return ofShape(shape);
}

Outcome gatherNd(const NodeView& view)
{
    TensorShape shape = view.shape(1);
    const std::int64_t used = checkedAdd(shape[axisIndex(-1, shape.size())], view.integer("batch_dims", 0));
    if (used < 0 || used > std::ssize(view.shape(0))) {
        throw InputError("its indices have more axes than its data");
    }
    shape.pop_back();
    shape.insert(shape.end(), view.shape(0).begin() + used, view.shape(0).end());
    return ofShape(shape);
}

/// The position in the data that GatherElements reads, and ScatterElements writes, for a position in their indices.
TensorShape indexedElement(const NodeView& view, TensorShape position)
{
    requireCount(position.size(), view.shape(0).size(), "axes in its indices");
    const std::size_t axis = axisIndex(view.integer("axis", 0), position.size());
    position[axis] = indexAt(view.tensor(1), position, view.shape(0)[axis]);
    return position;
}

/// The position in the data that ScatterND writes for a position in its updates.
TensorShape indexedSlice(const NodeView& view, TensorShape position)
{
    const TensorShape& indices = view.shape(1);
    const auto depth = static_cast<std::size_t>(indices[axisIndex(-1, indices.size())]);
    requireCount(position.size() + depth + 1, view.shape(0).size() + indices.size(), "axes in its updates and indices");
    requireCount(depth, std::min(depth, view.shape(0).size()), "indices for each update");
    const auto slice = position.begin() + std::ssize(indices) - 1;
    TensorShape tuple(position.begin(), slice);
    TensorShape target;
    for (tuple.push_back(0); target.size() < depth; ++tuple.back()) {
        target.push_back(indexAt(view.tensor(1), tuple, view.shape(0)[target.size()]));
    }
    target.insert(target.end(), slice, position.end());
    return target;
}

Outcome gatherElements(const NodeView& view)
{
    const Tensor& data = view.tensor(0);
    return ofTensor(
        tabulate(view.shape(1), data.values && view.tensor(1).values, data.isInteger,
                 [&](const TensorShape& position) { return valueAt(data, indexedElement(view, position)); }));
}

Outcome scatter(const NodeView& view)
{
    const std::string reduction = view.text("reduction");
    if (!view.tensor(0).values || !view.tensor(1).values || !view.tensor(2).values ||
        !(reduction.empty() || reduction == "none")) {
        return ofShape(view.shape(0));
    }
    const auto locate = view.node().op == "ScatterND" ? indexedSlice : indexedElement;
    std::map<TensorShape, double> written;
    forEachPosition(view.shape(2), [&](const TensorShape& position) {
        written[locate(view, position)] = valueAt(view.tensor(2), position);
    });
    return ofTensor(tabulate(view.shape(0), true, view.tensor(0).isInteger, [&](const TensorShape& position) {
        const auto update = written.find(position);
        return update != written.end() ? update->second : valueAt(view.tensor(0), position);
    }));
}

Outcome nonZero(const NodeView& view)
{
    const std::vector<double>& values = view.values(0);
    std::vector<TensorShape> found;
    std::size_t index = 0;
    forEachPosition(view.shape(0), [&](const TensorShape& position) {
        if (values.at(index++) != 0) {
            found.push_back(position);
        }
    });
    return ofTensor(tabulate({std::ssize(view.shape(0)), std::ssize(found)}, true, true, [&](const TensorShape& at) {
        return static_cast<double>(found[static_cast<std::size_t>(at[1])][static_cast<std::size_t>(at[0])]);
    }));
}

} // namespace

std::vector<Operator> indexOperators()
{
    using enum LayerKind;
    return {
        {{"Gather"}, Move, gather},
        {{"GatherBlockQuantized"}, Move, gatherBlocks, {0, 1}},
        {{"GatherND"}, Move, gatherNd},
        {{"GatherElements"}, Move, gatherElements},
        {{"ScatterND", "ScatterElements", "Scatter"}, Move, scatter},
        {{"NonZero"}, Move, nonZero},
    };
}

} // namespace accelscope::onnx_import
