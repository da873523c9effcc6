// Einsum of one operand, which rearranges or sums it, and of two, which is a batch of matrix products.

#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workload/import/onnx/onnx_operator.h"
#include "core/workload/layer_rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::onnx_import {
namespace {

using LetterSizes = std::map<char, std::int64_t>;

/// Axes under "..." are named by these digits, counted from the last.
constexpr std::string_view hiddenLetters = "9876543210";

struct Equation {
    std::vector<LetterSizes> operands;
    std::string result;
};

LetterSizes lettersOf(std::string_view term, const TensorShape& shape, std::size_t& hiddenAxes)
{
    std::string letters(term);
    if (const std::size_t dots = letters.find("..."); dots != std::string::npos && shape.size() + 3 >= letters.size()) {
        const std::size_t count = std::min(shape.size() + 3 - letters.size(), hiddenLetters.size());
        letters.replace(dots, 3, hiddenLetters.substr(hiddenLetters.size() - count));
        hiddenAxes = std::max(hiddenAxes, count);
    }
    LetterSizes sizes;
    for (std::size_t axis = 0; axis < std::min(letters.size(), shape.size()); ++axis) {
        sizes[letters[axis]] = shape[axis];
    }
    if (sizes.size() != shape.size() || letters.size() != shape.size()) {
        throw InputError(fmt::format("{} does not name each axis of {} once", inQuotes(term), shapeText(shape)));
    }
    return sizes;
}

/// Without an arrow, the result has the hidden axes, and then the letters that occur once, in alphabetical order.
std::string implicitResult(const std::string& terms)
{
    std::string once;
    std::ranges::copy_if(terms, std::back_inserter(once), [&](char letter) {
        return letter != ',' && letter != '.' && terms.find(letter) == terms.rfind(letter);
    });
    std::ranges::sort(once);
    return "..." + once;
}

Equation equationOf(const NodeView& view)
{
    const std::string text = replacedAll(view.text("equation"), " ", "");
    const std::size_t arrow = text.find("->");
    const std::string left = text.substr(0, arrow);
    const std::vector<std::string_view> terms = accelscope::split(left, ',');
    if (terms.size() != view.inputCount() || terms.size() > 2) {
        throw InputError(fmt::format("{} must have one term for each operand, and at most two", inQuotes(text)));
    }
    Equation equation;
    std::size_t hiddenAxes = 0;
    for (std::size_t input = 0; input < terms.size(); ++input) {
        equation.operands.push_back(lettersOf(terms[input], view.shape(input), hiddenAxes));
    }
    equation.result = replacedAll(arrow == std::string::npos ? implicitResult(left) : text.substr(arrow + 2), "...",
                                  hiddenLetters.substr(hiddenLetters.size() - hiddenAxes));
    for (const char letter : equation.result) {
        const auto hasIt = [letter](const LetterSizes& operand) { return operand.contains(letter); };
        if (std::ranges::none_of(equation.operands, hasIt) || std::ranges::count(equation.result, letter) > 1) {
            throw InputError(fmt::format("the result of {} must name axes of its operands, each once", inQuotes(text)));
        }
    }
    return equation;
}

/// Removes the letter, and gives its size: 1 if the operand lacks it.
std::int64_t takeLetter(LetterSizes& operand, char letter)
{
    return operand.contains(letter) ? operand.extract(letter).mapped() : 1;
}

Outcome unaryEinsum(const NodeView& view)
{
    Equation equation = equationOf(view);
    Tensor output;
    for (const char letter : equation.result) {
        output.shape.push_back(takeLetter(equation.operands.front(), letter));
    }
    return {.outputs = {std::move(output)}};
}

Outcome binaryEinsum(const NodeView& view)
{
    Equation equation = equationOf(view);
    LetterSizes& left = equation.operands.front();
    LetterSizes& right = equation.operands.back();
    MatrixProduct sizes{1, 1, 1, 1};
    TensorShape output;
    for (const char letter : equation.result) {
        const std::int64_t a = takeLetter(left, letter);
        const std::int64_t b = takeLetter(right, letter);
        output.push_back(broadcastShapes({a}, {b}).front());
        std::int64_t& grown = b == 1 ? sizes.m : (a == 1 ? sizes.n : sizes.count);
        grown = checkedMultiply(grown, output.back());
    }
    // An axis that only one operand has is summed before the product, as engines do, and so costs no MACs.
    for (const auto& [letter, a] : left) {
        const std::int64_t b = takeLetter(right, letter);
        if (a != b && a != 1 && b != 1) {
            throw InputError(fmt::format("its operands differ in the axis '{}' that it sums: {} and {}", letter, a, b));
        }
        sizes.k = checkedMultiply(sizes.k, std::min(a, b));
    }
    Operand a = view.facts(0).operand();
    Operand b = view.facts(1).operand();
    a.shape = {sizes.count, sizes.m, sizes.k};
    b.shape = {sizes.count, sizes.k, sizes.n};
    Layer layer = matMulLayer(a, b);
    layer.output = output;
    return {.outputs = {{.shape = output}}, .layer = std::move(layer), .multiplied = {0, 1}};
}

} // namespace

std::vector<Operator> einsumOperators()
{
    return {{{"Einsum/1"}, LayerKind::Move, unaryEinsum}, {{"Einsum"}, LayerKind::MatMul, binaryEinsum}};
}

} // namespace accelscope::onnx_import
