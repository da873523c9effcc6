#include "core/workload/import/onnx/onnx_operator.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::onnx_import {
namespace {

std::vector<std::int64_t> toIntegers(const std::vector<double>& values)
{
    std::vector<std::int64_t> integers(values.size());
    std::ranges::transform(values, integers.begin(), toInteger);
    return integers;
}

} // namespace

const Facts& NodeView::facts(std::size_t input) const
{
    if (!has(input)) {
        throw InputError(fmt::format("it lacks input {}", input + 1));
    }
    return *m_inputs[input];
}

const std::vector<double>& NodeView::values(std::size_t input) const
{
    if (!tensor(input).values) {
        throw InputError(
            fmt::format("its shape depends on the values of {}, which are not known", inQuotes(m_node.inputs[input])));
    }
    return *tensor(input).values;
}

std::vector<std::int64_t> NodeView::integers(std::size_t input) const
{
    return toIntegers(values(input));
}

double NodeView::scalar(std::size_t input) const
{
    if (values(input).size() != 1) {
        throw InputError(fmt::format("its input {} must be one value", input + 1));
    }
    return values(input).front();
}

std::int64_t NodeView::integer(std::string_view attribute, std::int64_t byDefault) const
{
    return list(attribute, {byDefault}).front();
}

std::string NodeView::text(std::string_view attribute) const
{
    const Attribute* found = m_node.find(attribute);
    return found != nullptr ? found->text : "";
}

std::vector<std::int64_t> NodeView::list(std::string_view attribute, std::vector<std::int64_t> byDefault) const
{
    const Attribute* found = m_node.find(attribute);
    if (found == nullptr || !found->tensor.values || found->tensor.values->empty()) {
        return byDefault;
    }
    return toIntegers(*found->tensor.values);
}

std::vector<std::int64_t> NodeView::listOrInput(std::string_view attribute, std::size_t input) const
{
    return has(input) ? integers(input) : list(attribute, {});
}

const Operator* findOperator(const Node& node)
{
    static const std::map<std::string_view, Operator> byName = [] {
        std::map<std::string_view, Operator> all;
        for (const std::vector<Operator>& family :
             {computeOperators(), einsumOperators(), layoutOperators(), indexOperators(), valueOperators(),
              fusedOperators(), controlOperators(), sequenceOperators()}) {
            for (const Operator& entry : family) {
                for (const std::string_view spelling : entry.names) {
                    all[spelling] = {
                        .kind = entry.kind, .rule = entry.rule, .dataInputs = entry.dataInputs, .expand = entry.expand};
                }
            }
        }
        return all;
    }();
    auto found = node.inputs.size() == 1 ? byName.find(node.op + "/1") : byName.end();
    if (found == byName.end()) {
        found = byName.find(node.op);
    }
    if (found == byName.end()) {
        found = byName.find(node.domain + ":" + node.op);
    }
    return found == byName.end() ? nullptr : &found->second;
}

bool isCompute(const Operator* known)
{
    return known != nullptr && Layer{.kind = known->kind}.isCompute();
}

Outcome ofTensor(Tensor tensor)
{
    return {.outputs = {std::move(tensor)}};
}

Outcome ofShape(TensorShape shape)
{
    return ofTensor(tabulate(std::move(shape), false, false, {}));
}

void requireCount(std::size_t found, std::size_t needed, std::string_view what)
{
    if (found != needed) {
        throw InputError(fmt::format("it has {} {}, but needs {}", found, what, needed));
    }
}

std::int64_t toInteger(double value)
{
    constexpr double limit = 0x1p61;
    return std::isnan(value) ? 0 : static_cast<std::int64_t>(std::clamp(value, -limit, limit));
}

void forEachPosition(const TensorShape& shape, const std::function<void(const TensorShape& position)>& visit)
{
    TensorShape position(shape.size());
    for (std::int64_t left = elementCount(shape); left > 0; --left) {
        visit(position);
        for (std::size_t axis = position.size(); axis-- > 0 && ++position[axis] == shape[axis];) {
            position[axis] = 0;
        }
    }
}

Tensor tabulate(TensorShape shape, bool isKnown, bool isInteger,
                const std::function<double(const TensorShape& position)>& valueAt)
{
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size < 0; })) {
        throw InputError(fmt::format("its output would be {}", shapeText(shape)));
    }
    Tensor tensor{.shape = std::move(shape), .isInteger = isInteger};
    const std::int64_t count = elementCount(tensor.shape);
    if (!isKnown || count > maxFoldedValues) {
        return tensor;
    }
    tensor.values.emplace();
    forEachPosition(tensor.shape, [&](const TensorShape& position) { tensor.values->push_back(valueAt(position)); });
    return tensor;
}

double valueAt(const Tensor& tensor, const TensorShape& position)
{
    const std::size_t offset = position.size() - tensor.shape.size();
    std::int64_t index = 0;
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const std::int64_t coordinate = tensor.shape[axis] == 1 ? 0 : position[offset + axis];
        if (coordinate < 0 || coordinate >= tensor.shape[axis]) {
            throw InputError(fmt::format("index {} lies outside {}", coordinate, shapeText(tensor.shape)));
        }
        index = index * tensor.shape[axis] + coordinate;
    }
    return tensor.values.value().at(static_cast<std::size_t>(index));
}

} // namespace accelscope::onnx_import
