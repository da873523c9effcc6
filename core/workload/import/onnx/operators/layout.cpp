// Operators that rearrange values or make them from shapes.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/workload/import/onnx/onnx_operator.h"
#include "core/workload/size_limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace accelscope::onnx_import {
namespace {

using Integers = std::vector<std::int64_t>;

/// The first input's values in their order, under another shape.
Outcome renamed(const NodeView& view, TensorShape shape)
{
    Tensor tensor = view.tensor(0);
    tensor.shape = std::move(shape);
    return ofTensor(std::move(tensor));
}

/// Values picked from `source`: `locate` turns a position in the result into one in the source.
Tensor picked(const Tensor& source, TensorShape shape, const std::function<TensorShape(TensorShape)>& locate)
{
    return tabulate(std::move(shape), source.values.has_value(), source.isInteger,
                    [&](const TensorShape& position) { return valueAt(source, locate(position)); });
}

Integers firstAxes(std::size_t count)
{
    Integers axes(count);
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

/// An index that may count from the end, held to the given range.
std::int64_t clampedIndex(std::int64_t index, std::int64_t size, std::int64_t lowest, std::int64_t highest)
{
    return std::max(std::min(index < 0 ? index + size : index, highest), lowest);
}

Outcome constant(const NodeView& view)
{
    if (view.node().attributes.empty()) {
        throw InputError("it has no value");
    }
    return ofTensor(view.node().attributes.front().tensor);
}

Outcome constantOfShape(const NodeView& view)
{
    const Attribute* given = view.node().find("value");
    const Tensor fill = given != nullptr ? given->tensor : Tensor{.values = std::vector{0.0}};
    return ofTensor(tabulate(view.integers(0), fill.values && !fill.values->empty(), fill.isInteger,
                             [&](const TensorShape&) { return fill.values->front(); }));
}

Outcome shapeOf(const NodeView& view)
{
    const TensorShape& shape = view.shape(0);
    const std::int64_t rank = std::ssize(shape);
    const std::int64_t start = clampedIndex(view.integer("start", 0), rank, 0, rank);
    const std::int64_t end = clampedIndex(view.integer("end", rank), rank, start, rank);
    return ofTensor(tabulate({end - start}, true, true, [&](const TensorShape& position) {
        return static_cast<double>(shape[static_cast<std::size_t>(start + position[0])]);
    }));
}

Outcome sizeOf(const NodeView& view)
{
    return ofTensor({.values = std::vector{static_cast<double>(elementCount(view.shape(0)))}, .isInteger = true});
}

Outcome range(const NodeView& view)
{
    const double start = view.scalar(0);
    const double step = view.scalar(2);
    const std::int64_t count = step == 0 ? 0 : toInteger(std::ceil((view.scalar(1) - start) / step));
    return ofTensor(
        tabulate({std::max<std::int64_t>(count, 0)}, true, view.tensor(0).isInteger,
                 [&](const TensorShape& position) { return start + static_cast<double>(position[0]) * step; }));
}

Outcome reshape(const NodeView& view)
{
    TensorShape target = view.listOrInput("shape", 1);
    for (std::size_t axis = 0; axis < std::min(target.size(), view.shape(0).size()); ++axis) {
        if (target[axis] == 0 && view.integer("allowzero", 0) == 0) {
            target[axis] = view.shape(0)[axis];
        }
    }
    return renamed(view, reshapedShape(view.shape(0), target));
}

Outcome flatten(const NodeView& view)
{
    const TensorShape& shape = view.shape(0);
    const auto cut = shape.begin() + clampedIndex(view.integer("axis", 1), std::ssize(shape), 0, std::ssize(shape));
    return renamed(view, {elementCount({shape.begin(), cut}), elementCount({cut, shape.end()})});
}

Outcome squeeze(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    const Integers axes = view.listOrInput("axes", 1);
    for (const std::int64_t axis : axes) {
        shape[axisIndex(axis, shape.size())] = -1;
    }
    std::erase(shape, axes.empty() ? 1 : -1);
    return renamed(view, reshapedShape(view.shape(0), shape));
}

Outcome unsqueeze(const NodeView& view)
{
    const Integers axes = view.listOrInput("axes", 1);
    TensorShape shape(view.shape(0).size() + axes.size(), -1);
    for (const std::int64_t axis : axes) {
        shape[axisIndex(axis, shape.size())] = 1;
    }
    requireCount(static_cast<std::size_t>(std::ranges::count(shape, 1)), axes.size(), "different axes");
    for (const std::int64_t size : view.shape(0)) {
        *std::ranges::find(shape, -1) = size;
    }
    return renamed(view, shape);
}

Outcome transpose(const NodeView& view)
{
    Integers order = firstAxes(view.shape(0).size());
    std::ranges::reverse(order);
    order = view.list("perm", order);
    return ofTensor(picked(view.tensor(0), permutedShape(view.shape(0), order), [&](const TensorShape& position) {
        TensorShape source(position.size());
        for (std::size_t axis = 0; axis < order.size(); ++axis) {
            source[axisIndex(order[axis], order.size())] = position[axis];
        }
        return source;
    }));
}

Outcome concat(const NodeView& view, std::size_t first, std::size_t step)
{
    std::vector<TensorShape> shapes;
    bool isKnown = true;
    for (std::size_t input = first; input < view.inputCount(); input += step) {
        shapes.push_back(view.shape(input));
        isKnown = isKnown && view.tensor(input).values;
    }
    const TensorShape shape = concatenatedShape(shapes, view.integer("axis", 0));
    const std::size_t axis = axisIndex(view.integer("axis", 0), shape.size());
    return ofTensor(tabulate(shape, isKnown, view.tensor(first).isInteger, [&](TensorShape position) {
        std::size_t input = first;
        for (; position[axis] >= view.shape(input)[axis]; input += step) {
            position[axis] -= view.shape(input)[axis];
        }
        return valueAt(view.tensor(input), position);
    }));
}

Outcome split(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    const std::size_t axis = axisIndex(view.integer("axis", 0), shape.size());
    const std::int64_t total = shape[axis];
    const Integers sizes = view.listOrInput("split", 1);
    const std::size_t parts = view.node().outputs.size();
    if (!sizes.empty()) {
        requireCount(sizes.size(), parts, "sizes");
    }
    Outcome outcome;
    std::int64_t start = 0;
    for (std::size_t part = 0; part < parts; ++part) {
        shape[axis] =
            sizes.empty() ? std::min(ceilDiv(total, static_cast<std::int64_t>(parts)), total - start) : sizes[part];
        outcome.outputs.push_back(picked(view.tensor(0), shape, [&](TensorShape position) {
            position[axis] += start;
            return position;
        }));
        start = checkedAdd(start, shape[axis]);
    }
    if (start != total) {
        throw InputError(fmt::format("its parts add up to {}, but the axis has {}", start, total));
    }
    return outcome;
}

Outcome slice(const NodeView& view)
{
    const Integers starts = view.listOrInput("starts", 1);
    const Integers ends = view.listOrInput("ends", 2);
    Integers axes = view.listOrInput("axes", 3);
    if (axes.empty()) {
        axes = firstAxes(starts.size());
    }
    const Integers steps = view.has(4) ? view.integers(4) : Integers(starts.size(), 1);
    for (const std::size_t count : {ends.size(), axes.size(), steps.size()}) {
        requireCount(count, starts.size(), "ends, axes or steps");
    }
    TensorShape shape = view.shape(0);
    Integers firsts(shape.size(), 0);
    Integers strides(shape.size(), 1);
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const std::size_t axis = axisIndex(axes[index], shape.size());
        const std::int64_t size = shape[axis];
        const std::int64_t step = steps[index];
        if (step == 0) {
            throw InputError("its step is 0");
        }
        const std::int64_t highest = step > 0 ? size : size - 1;
        firsts[axis] = clampedIndex(starts[index], size, std::min<std::int64_t>(0, highest), highest);
        strides[axis] = step;
        const std::int64_t distance = clampedIndex(ends[index], size, step > 0 ? 0 : -1, highest) - firsts[axis];
        shape[axis] = ceilDiv(std::max<std::int64_t>(step > 0 ? distance : -distance, 0), std::abs(step));
    }
    return ofTensor(picked(view.tensor(0), shape, [&](TensorShape position) {
        for (std::size_t axis = 0; axis < position.size(); ++axis) {
            position[axis] = firsts[axis] + position[axis] * strides[axis];
        }
        return position;
    }));
}

Outcome expand(const NodeView& view)
{
    return ofTensor(picked(view.tensor(0), broadcastShapes(view.shape(0), view.integers(1)), std::identity()));
}

Outcome tile(const NodeView& view)
{
    TensorShape shape = view.integers(1);
    requireCount(shape.size(), view.shape(0).size(), "repeats");
    std::ranges::transform(shape, view.shape(0), shape.begin(), checkedMultiply);
    return ofTensor(picked(view.tensor(0), shape, [&](TensorShape position) {
        std::ranges::transform(position, view.shape(0), position.begin(), std::modulus());
        return position;
    }));
}

Outcome pad(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    const Integers pads = view.listOrInput("pads", 1);
    const Integers axes = view.has(3) ? view.integers(3) : firstAxes(shape.size());
    requireCount(pads.size(), 2 * axes.size(), "pads");
    for (std::size_t index = 0; index < axes.size(); ++index) {
        std::int64_t& size = shape[axisIndex(axes[index], shape.size())];
        size = checkedAdd(size, pads[index] + pads[index + axes.size()]);
    }
    return ofShape(shape);
}

/// The axes under one common scale: the largest that stays within the sizes, or the smallest that reaches them.
TensorShape scaledAlike(TensorShape shape, const Integers& axes, const std::vector<double>& sizes, bool staysWithin)
{
    double scale = 0;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const double own = sizes[index] / static_cast<double>(shape[axisIndex(axes[index], shape.size())]);
        if (index == 0 || (own < scale) == staysWithin) {
            scale = own;
        }
    }
    for (const std::int64_t axis : axes) {
        std::int64_t& size = shape[axisIndex(axis, shape.size())];
        size = toInteger(std::round(scale * static_cast<double>(size)));
    }
    return shape;
}

Outcome resize(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    const Integers axes = view.list("axes", firstAxes(shape.size()));
    const bool hasSizes = view.has(3) && elementCount(view.shape(3)) > 0;
    const Attribute* oldScales = view.node().find("scales");
    const std::vector<double> given = oldScales != nullptr
                                          ? oldScales->tensor.values.value_or(std::vector<double>())
                                          : view.values(hasSizes ? 3 : (view.inputCount() == 2 ? 1 : 2));
    requireCount(given.size(), axes.size(), "sizes or scales");
    if (const std::string policy = view.text("keep_aspect_ratio_policy"); hasSizes && policy.starts_with("not_")) {
        return ofShape(scaledAlike(shape, axes, given, policy == "not_larger"));
    }
    for (std::size_t index = 0; index < axes.size(); ++index) {
        std::int64_t& size = shape[axisIndex(axes[index], shape.size())];
        // Engines multiply in single precision, where 10 x 0.7 is 7.
        size = toInteger(hasSizes ? given[index] : static_cast<float>(size) * static_cast<float>(given[index]));
    }
    return ofShape(shape);
}

Outcome moveBlocks(const NodeView& view)
{
    const TensorShape& shape = view.shape(0);
    requireCount(shape.size(), 4, "axes");
    const std::int64_t block = std::max<std::int64_t>(view.integer("blocksize", 1), 1);
    const TensorShape target =
        view.node().op == "DepthToSpace"
            ? TensorShape{shape[0], -1, checkedMultiply(shape[2], block), checkedMultiply(shape[3], block)}
            : TensorShape{shape[0], -1, shape[2] / block, shape[3] / block};
    return ofShape(reshapedShape(shape, target));
}

Outcome columnsToImage(const NodeView& view)
{
    const TensorShape& columns = view.shape(0);
    requireCount(columns.size(), 3, "axes");
    TensorShape shape{columns[0], reshapedShape({columns[1]}, {-1, elementCount(view.integers(2))})[0]};
    std::ranges::copy(view.integers(1), std::back_inserter(shape));
    return ofShape(shape);
}

Outcome gridSample(const NodeView& view)
{
    const TensorShape& grid = view.shape(1);
    requireCount(view.shape(0).size(), std::max<std::size_t>(grid.size(), 3), "axes");
    requireCount(grid.size(), view.shape(0).size(), "axes in its grid");
    TensorShape shape{view.shape(0)[0], view.shape(0)[1]};
    shape.insert(shape.end(), grid.begin() + 1, grid.end() - 1);
    return ofShape(shape);
}

Outcome affineGrid(const NodeView& view)
{
    TensorShape shape = view.integers(1);
    requireCount(shape.size(), std::clamp<std::size_t>(shape.size(), 4, 5), "sizes");
    shape.erase(shape.begin() + 1);
    shape.push_back(std::ssize(shape) - 1);
    return ofShape(shape);
}

/// Each region of interest is resampled to one size.
Outcome poolRegions(const NodeView& view)
{
    requireCount(view.shape(0).size(), 4, "axes");
    requireCount(view.shape(1).size(), 2, "axes in its regions");
    const Integers size =
        view.list("pooled_shape", {view.integer("output_height", 1), view.integer("output_width", 1)});
    return ofShape({view.shape(1)[0], view.shape(0)[1], size.front(), size.back()});
}

/// Noise is new in each pass, so it is costed as an input, and not as weights.
std::vector<Facts> noise(const NodeView& view, Expansion& /*expansion*/)
{
    const TensorShape shape = view.list("shape", {});
    checkAxisCount(shape.size());
    return {{.tensor = tabulate(shape, false, false, {}), .source = OperandSource::Input}};
}

Outcome oneHot(const NodeView& view)
{
    TensorShape shape = view.shape(0);
    const auto axis = static_cast<std::ptrdiff_t>(axisIndex(view.integer("axis", -1), shape.size() + 1));
    shape.insert(shape.begin() + axis, toInteger(view.scalar(1)));
    return ofShape(shape);
}

/// Dropout's mask has the shape of its output.
Outcome identity(const NodeView& view)
{
    return {.outputs = {view.tensor(0), {.shape = view.shape(0)}}};
}

} // namespace

std::vector<Operator> layoutOperators()
{
    using enum LayerKind;
    return {
        {{"Constant"}, View, constant},
        {{"ConstantOfShape"}, View, constantOfShape},
        {{"Shape"}, View, shapeOf},
        {{"Size"}, View, sizeOf},
        {{"Range"}, View, range},
        {{"Identity", "Dropout"}, View, identity, {0}},
        {{"Reshape"}, View, reshape, {0}},
        {{"Flatten"}, View, flatten},
        {{"Squeeze"}, View, squeeze, {0}},
        {{"Unsqueeze"}, View, unsqueeze, {0}},
        {{"Transpose"}, Move, transpose},
        {{"Concat"}, Move, [](const NodeView& view) { return concat(view, 0, 1); }},
        {{"QLinearConcat"}, Move, [](const NodeView& view) { return concat(view, 2, 3); }},
        {{"Split"}, Move, split, {0}},
        {{"Slice"}, Move, slice, {0}},
        {{"TensorScatter", "Trilu", "ReverseSequence", "EyeLike"},
         Move,
         [](const NodeView& view) { return ofShape(view.shape(0)); }},
        {{"Expand"}, Move, expand, {0}},
        {{"Tile"}, Move, tile, {0}},
        {{"Pad"}, Move, pad, {0}},
        {{"Resize", "Upsample"}, Move, resize, {0}},
        {{"DepthToSpace", "SpaceToDepth"}, Move, moveBlocks},
        {{"Col2Im"}, Move, columnsToImage, {0}},
        {{"GridSample"}, Move, gridSample},
        {{"AffineGrid"}, Move, affineGrid, {0}},
        {{"RoiAlign", "MaxRoiPool"}, Move, poolRegions, {0, 1}},
        {.names = {"RandomNormal", "RandomUniform"}, .kind = View, .expand = noise},
        {{"OneHot"}, Move, oneHot, {0}},
    };
}

} // namespace accelscope::onnx_import
