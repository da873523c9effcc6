#include "core/workload/import/onnx/onnx_expansion.h"

#include "core/base/checked.h"
#include "core/base/error.h"

#include <fmt/core.h>

namespace accelscope::onnx_import {
namespace {

Attribute setting(std::string name, const std::vector<std::int64_t>& values)
{
    return {.name = std::move(name), .tensor = {.values = std::vector<double>(values.begin(), values.end())}};
}

} // namespace

Facts Expansion::transposed(const std::string& name, const Facts& x, const std::vector<std::int64_t>& order)
{
    return add({name, "Transpose", {x}, {setting("perm", order)}});
}

Facts Expansion::sliced(const std::string& name, const Facts& x, std::int64_t axis, std::int64_t start,
                        std::int64_t size)
{
    const TensorShape& shape = x.tensor.shape;
    if (start < 0 || size < 0 || checkedAdd(start, size) > shape[axisIndex(axis, shape.size())]) {
        throw InputError(fmt::format("axis {} of {} has no {} values from {} on", axis, shapeText(shape), size, start));
    }
    return add(
        {name, "Slice", {x}, {setting("axes", {axis}), setting("starts", {start}), setting("ends", {start + size})}});
}

Facts Expansion::picked(const std::string& name, const Facts& x, std::int64_t axis, std::int64_t index)
{
    Facts one = sliced(name, x, axis, index, 1);
    TensorShape& shape = one.tensor.shape;
    shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axisIndex(axis, shape.size())));
    return one;
}

Facts Expansion::joined(std::vector<Facts> parts, std::int64_t axis)
{
    if (parts.empty()) {
        throw InputError("it has nothing to join");
    }
    return add({"concat", "Concat", std::move(parts), {setting("axis", {axis})}});
}

Facts Expansion::stacked(std::vector<Facts> parts, std::int64_t axis)
{
    for (Facts& part : parts) {
        TensorShape& shape = part.tensor.shape;
        if (part.failure.empty()) {
            shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axisIndex(axis, shape.size() + 1)), 1);
        }
    }
    return joined(std::move(parts), axis);
}

Facts integerFacts(std::int64_t value)
{
    return {.tensor = {.values = std::vector{static_cast<double>(value)}, .isInteger = true}};
}

Facts reshaped(Facts x, TensorShape shape)
{
    x.tensor.shape = reshapedShape(x.tensor.shape, std::move(shape));
    return x;
}

} // namespace accelscope::onnx_import
