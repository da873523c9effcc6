#include "core/study/expression.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/portable_math.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace accelscope {
namespace {

bool isTrue(const Value& value)
{
    if (value.isBoolean()) {
        return value.boolean();
    }
    return value.isNumber() ? value.number() != 0 : value.isText() && !value.text().empty();
}

bool isNameLetter(char letter)
{
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '.';
}

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

/// Whole powers multiply out, so that 2^14 is exact and a negative base works.
double power(double base, double exponent)
{
    if (exponent != std::floor(exponent) || std::abs(exponent) > 1024) {
        return base > 0 ? portable::pow(base, exponent) : NAN;
    }
    double product = 1;
    for (int left = static_cast<int>(std::abs(exponent)); left > 0; --left) {
        product *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

double applyFunction(const std::string& name, const std::vector<double>& x)
{
    if (name == "min" || name == "max") {
        return name == "min" ? *std::min_element(x.begin(), x.end()) : *std::max_element(x.begin(), x.end());
    }
    if (name == "ceil" || name == "floor") {
        return name == "ceil" ? std::ceil(x[0]) : std::floor(x[0]);
    }
    if (name == "log2") {
        return x[0] > 0 ? portable::log2(x[0]) : NAN;
    }
    return name == "abs" ? std::abs(x[0]) : std::sqrt(x[0]);
}

double applyOperator(char sign, double a, double b)
{
    switch (sign) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    default:
        return power(a, b);
    }
}

} // namespace

/// Recursive descent, one function for each level of precedence. Each returns the index of the node that it added last.
class ExpressionParser {
public:
    using Operation = Expression::Operation;

    ExpressionParser(std::string_view text, const std::vector<std::string>& known, std::vector<Expression::Node>& nodes)
        : m_text(text), m_rest(trimmed(text)), m_known(known), m_nodes(nodes)
    {
    }

    void parse()
    {
        constexpr std::size_t longest = 1000; // which also bounds the depth of recursion
        if (isKnown(m_rest)) {
            add(Operation::Field, std::string(m_rest), {});
            return;
        }
        if (m_text.size() > longest) {
            fail(fmt::format("it is longer than the limit of {} characters", longest));
        }
        either();
        if (!m_rest.empty()) {
            fail("unexpected " + inQuotes(m_rest));
        }
    }

private:
    [[noreturn]] void fail(const std::string& why) const
    {
        throw InputError(fmt::format("in {}: {}", inQuotes(m_text), why));
    }

    [[nodiscard]] bool isKnown(std::string_view name) const { return contains(m_known, name); }

    std::size_t add(Operation operation, std::string name, std::vector<std::size_t> operands, Value constant = {})
    {
        m_nodes.push_back({operation, std::move(name), std::move(constant), std::move(operands)});
        return m_nodes.size() - 1;
    }

    std::size_t addConstant(Value value) { return add(Operation::Constant, {}, {}, std::move(value)); }

    std::string_view take(std::size_t count)
    {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest = trimmed(m_rest.substr(taken.size()));
        return taken;
    }

    [[nodiscard]] std::string_view nextName() const
    {
        return m_rest.substr(
            0, static_cast<std::size_t>(std::find_if_not(m_rest.begin(), m_rest.end(), isNameLetter) - m_rest.begin()));
    }

    [[nodiscard]] bool sees(std::string_view token) const
    {
        return isNameLetter(token[0]) ? nextName() == token : m_rest.starts_with(token);
    }

    bool accept(std::string_view token) { return sees(token) && !take(token.size()).empty(); }

    std::size_t either()
    {
        std::size_t left = both();
        while (accept("or") || accept("||")) {
            left = add(Operation::Or, {}, {left, both()});
        }
        return left;
    }

    std::size_t both()
    {
        std::size_t left = negation();
        while (accept("and") || accept("&&") || (!nextName().empty() && !sees("or")) || sees("(") || sees("`")) {
            left = add(Operation::And, {}, {left, negation()});
        }
        return left;
    }

    std::size_t negation()
    {
        return accept("not") || accept("!") ? add(Operation::Not, {}, {negation()}) : comparison();
    }

    std::size_t comparison()
    {
        const std::size_t left = sum();
        for (const char* sign : {"<=", ">=", "<", ">"}) {
            if (accept(sign)) {
                return add(Operation::Order, sign, {left, sum()});
            }
        }
        const bool isUnequal = accept("!=");
        if (!isUnequal && !accept("==") && !accept("=")) {
            return left;
        }
        std::vector<std::size_t> operands{left, wordOrSum()};
        while (accept(",")) {
            operands.push_back(wordOrSum());
        }
        const std::size_t among = add(Operation::Among, {}, std::move(operands));
        return isUnequal ? add(Operation::Not, {}, {among}) : among;
    }

    /// After "=", what is neither a field nor arithmetic is a word, such as tpu-v1 or 1large.
    std::size_t wordOrSum()
    {
        const std::string_view word = m_rest.substr(0, m_rest.find_first_of(" \t,()"));
        const std::size_t operatorAt = word.find_first_of("+*/^");
        const bool isFormula = word.empty() || parseNumber(word) || parseNumber(word.substr(0, operatorAt)) ||
                               isKnown(word.substr(0, operatorAt)) || m_rest.substr(word.size()).starts_with('(') ||
                               std::string_view("'\"`").find(word[0]) != std::string_view::npos;
        if (!isFormula) {
            return addConstant(take(word.size()));
        }
        // A lone name may be both, as in "rows=cols" and "period=engine". Against text it stands for the word.
        if (isKnown(word) && trimmed(m_rest.substr(word.size())).find_first_of("+-*/^") != 0) {
            return add(Operation::Field, std::string(take(word.size())), {}, word);
        }
        return sum();
    }

    std::size_t sum()
    {
        std::size_t left = product();
        while (sees("+") || sees("-")) {
            std::string sign(take(1));
            left = add(Operation::Arithmetic, std::move(sign), {left, product()});
        }
        return left;
    }

    std::size_t product()
    {
        std::size_t left = factor();
        while (sees("*") || sees("/")) {
            std::string sign(take(1));
            left = add(Operation::Arithmetic, std::move(sign), {left, factor()});
        }
        return left;
    }

    std::size_t factor()
    {
        if (accept("-")) {
            return add(Operation::Arithmetic, "-", {addConstant(0), factor()});
        }
        const std::size_t base = atom();
        return accept("^") || accept("**") ? add(Operation::Arithmetic, "^", {base, factor()}) : base;
    }

    std::size_t atom()
    {
        if (accept("(")) {
            const std::size_t inner = either();
            close();
            return inner;
        }
        if (sees("'") || sees("\"") || sees("`")) {
            return quotation();
        }
        const std::string_view name = nextName();
        if (name.empty()) {
            fail(m_rest.empty() ? "it ends too soon" : "unexpected " + inQuotes(m_rest));
        }
        if (isDigit(name[0]) || name[0] == '.') {
            return number(name);
        }
        const bool isCall = m_rest.substr(name.size()).starts_with('(');
        take(name.size());
        if (name == "true" || name == "false") {
            return addConstant(name == "true");
        }
        return isCall ? call(std::string(name)) : field(name);
    }

    std::size_t number(std::string_view digits)
    {
        std::size_t length = digits.size();
        if ((digits.ends_with('e') || digits.ends_with('E')) && m_rest.find_first_of("+-", length) == length) {
            for (++length; length < m_rest.size() && isDigit(m_rest[length]);) {
                ++length;
            }
        }
        const std::string_view text = take(length);
        const std::optional<double> value = parseNumber(text);
        if (!value) {
            fail(inQuotes(text) + " is not a number");
        }
        return addConstant(*value);
    }

    std::size_t quotation()
    {
        const char mark = m_rest[0];
        const std::size_t end = m_rest.find(mark, 1);
        if (end == std::string_view::npos) {
            fail(fmt::format("the closing {} is missing", mark));
        }
        const std::string_view inner = take(end + 1).substr(1, end - 1);
        return mark == '`' ? field(inner) : addConstant(inner);
    }

    std::size_t field(std::string_view name)
    {
        if (!isKnown(name)) {
            fail(unknownWord("field", name, m_known));
        }
        return add(Operation::Field, std::string(name), {});
    }

    std::size_t call(std::string name)
    {
        const std::vector<std::string> functions{"min", "max", "abs", "sqrt", "log2", "ceil", "floor"};
        if (!contains(functions, name)) {
            fail(unknownWord("function", name, functions));
        }
        take(1);
        std::vector<std::size_t> operands{sum()};
        while ((name == "min" || name == "max") && accept(",")) {
            operands.push_back(sum());
        }
        close();
        return add(Operation::Function, std::move(name), std::move(operands));
    }

    void close()
    {
        if (!accept(")")) {
            fail("a closing bracket is missing");
        }
    }

    std::string_view m_text;
    std::string_view m_rest;
    const std::vector<std::string>& m_known;
    std::vector<Expression::Node>& m_nodes;
};

Expression::Expression(std::string_view text, const std::vector<std::string>& knownFields)
{
    ExpressionParser(text, knownFields, m_nodes).parse();
}

bool Expression::holds(const Fields& fields) const
{
    return isTrue(evaluate(fields));
}

std::vector<std::string> Expression::fields() const
{
    std::vector<std::string> names;
    for (const Node& node : m_nodes) {
        if (node.operation == Operation::Field) {
            names.push_back(node.name);
        }
    }
    return names;
}

Value Expression::evaluate(std::size_t index, const Fields& fields) const
{
    const Node& node = m_nodes[index];
    const auto operand = [&](std::size_t at) { return evaluate(node.operands[at], fields); };
    switch (node.operation) {
    case Operation::Constant:
        return node.constant;
    case Operation::Field:
        return fields(node.name);
    case Operation::Not:
        return !isTrue(operand(0));
    case Operation::And:
        return isTrue(operand(0)) && isTrue(operand(1));
    case Operation::Or:
        return isTrue(operand(0)) || isTrue(operand(1));
    case Operation::Among: {
        const Value value = operand(0);
        return std::any_of(node.operands.begin() + 1, node.operands.end(), [&](std::size_t other) {
            const Value& word = m_nodes[other].constant;
            if (value.isText() && word.isText()) {
                return matchesValue(value, word);
            }
            return matchesValue(value, evaluate(other, fields));
        });
    }
    default:
        return calculate(node, fields);
    }
}

Value Expression::calculate(const Node& node, const Fields& fields) const
{
    std::vector<double> numbers;
    for (const std::size_t operand : node.operands) {
        const Value value = evaluate(operand, fields);
        if (!value.isNumber() && !value.isBoolean()) {
            return node.operation == Operation::Order ? Value(false) : Value();
        }
        numbers.push_back(value.isNumber() ? value.number() : static_cast<double>(value.boolean()));
    }
    if (node.operation == Operation::Function) {
        return applyFunction(node.name, numbers);
    }
    if (node.operation == Operation::Arithmetic) {
        return applyOperator(node.name[0], numbers[0], numbers[1]);
    }
    if (numbers[0] == numbers[1]) {
        return node.name.ends_with('=');
    }
    return (numbers[0] < numbers[1]) == node.name.starts_with('<');
}

bool matchesValue(const Value& value, const Value& wanted)
{
    if (value.isMissing() || wanted.isMissing()) {
        return false;
    }
    if (value.isNumber() && wanted.isText()) {
        return parseNumber(wanted.text()) == value.number();
    }
    if (value.isText() && wanted.isText()) {
        return equalIgnoringCase(value.text(), wanted.text());
    }
    return value.isNumber() && wanted.isNumber() ? value == wanted
                                                 : equalIgnoringCase(value.toString(), wanted.toString());
}

} // namespace accelscope
