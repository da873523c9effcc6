#include "core/workload/tensor_shape.h"

#include "core/base/checked.h"
#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {

std::int64_t elementCount(const TensorShape& shape)
{
    std::int64_t count = 1;
    for (const std::int64_t size : shape) {
        count = checkedMultiply(count, size);
    }
    return count;
}

std::string shapeText(const TensorShape& shape)
{
    std::string text;
    for (const std::int64_t size : shape) {
        text += text.empty() ? "" : "x";
        text += std::to_string(size);
    }
    return text.empty() ? "scalar" : text;
}

TensorShape broadcastShapes(const TensorShape& a, const TensorShape& b)
{
    TensorShape result = a.size() >= b.size() ? a : b;
    const TensorShape& shorter = a.size() >= b.size() ? b : a;
    const std::size_t offset = result.size() - shorter.size();
    for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
        std::int64_t& size = result[offset + axis];
        if (size == 1) {
            size = shorter[axis];
        } else if (shorter[axis] != 1 && shorter[axis] != size) {
            throw InputError(fmt::format("the shapes {} and {} do not agree", shapeText(a), shapeText(b)));
        }
    }
    return result;
}

std::size_t axisIndex(std::int64_t axis, std::size_t rank)
{
    const auto count = static_cast<std::int64_t>(rank);
    if (axis < -count || axis >= count) {
        throw InputError(fmt::format("a tensor of {} axes has no axis {}", rank, axis));
    }
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

TensorShape permutedShape(const TensorShape& shape, const std::vector<std::int64_t>& order)
{
    TensorShape result;
    std::vector<bool> isUsed(shape.size());
    for (const std::int64_t axis : order) {
        const std::size_t index = axisIndex(axis, shape.size());
        isUsed[index] = true;
        result.push_back(shape[index]);
    }
    if (result.size() != shape.size() || std::ranges::count(isUsed, false) > 0) {
        throw InputError(fmt::format("the new order must name each axis of {} once", shapeText(shape)));
    }
    return result;
}

TensorShape concatenatedShape(const std::vector<TensorShape>& parts, std::int64_t axis)
{
    if (parts.empty()) {
        throw InputError("there is nothing to join");
    }
    TensorShape result = parts.front();
    const std::size_t index = axisIndex(axis, result.size());
    std::int64_t total = 0;
    for (const TensorShape& part : parts) {
        if (part.size() == result.size()) {
            result[index] = part[index];
        }
        if (part != result) {
            throw InputError(fmt::format("{} and {} cannot be joined along axis {}", shapeText(parts.front()),
                                         shapeText(part), axis));
        }
        total = checkedAdd(total, part[index]);
    }
    result[index] = total;
    return result;
}

TensorShape reshapedShape(const TensorShape& shape, TensorShape target)
{
    const std::string wanted = shapeText(target);
    const std::int64_t count = elementCount(shape);
    if (const auto open = std::ranges::find(target, -1); open != target.end()) {
        *open = 1;
        const std::int64_t rest = elementCount(target);
        *open = rest > 0 ? count / rest : -1;
    }
    if (std::ranges::any_of(target, [](std::int64_t size) { return size < 0; }) || elementCount(target) != count) {
        throw InputError(fmt::format("{} cannot be reshaped to {}", shapeText(shape), wanted));
    }
    return target;
}

} // namespace accelscope
