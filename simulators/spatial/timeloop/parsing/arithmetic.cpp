#include "simulators/spatial/timeloop/parsing/arithmetic.h"

#include "core/base/error.h"
#include "core/base/portable_math.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace accelscope::spatial {
namespace {

struct BinaryOperator {
    std::string_view sign;
    int precedence = 0;
    double (*apply)(double, double) = nullptr;
};

constexpr int notPrecedence = 3;
constexpr int signPrecedence = 8;

// A sign stands before the shorter ones that it starts with.
constexpr std::array<BinaryOperator, 17> binaryOperators{{
    {"or", 1, [](double a, double b) { return a != 0 ? a : b; }},
    {"and", 2, [](double a, double b) { return a != 0 ? b : a; }},
    {"<<", 5, [](double a, double b) { return a * portable::pow(2, b); }},
    {">>", 5, [](double a, double b) { return std::floor(a / portable::pow(2, b)); }},
    {"<=", 4, [](double a, double b) -> double { return a <= b; }},
    {">=", 4, [](double a, double b) -> double { return a >= b; }},
    {"==", 4, [](double a, double b) -> double { return a == b; }},
    {"!=", 4, [](double a, double b) -> double { return a != b; }},
    {"<", 4, [](double a, double b) -> double { return a < b; }},
    {">", 4, [](double a, double b) -> double { return a > b; }},
    {"+", 6, [](double a, double b) { return a + b; }},
    {"-", 6, [](double a, double b) { return a - b; }},
    {"**", 9, [](double a, double b) { return portable::pow(a, b); }},
    {"*", 7, [](double a, double b) { return a * b; }},
    {"//", 7, [](double a, double b) { return std::floor(a / b); }},
    {"/", 7, [](double a, double b) { return a / b; }},
    {"%", 7, [](double a, double b) { return a - b * std::floor(a / b); }},
}};

double callFunction(const std::string& name, const std::vector<double>& x)
{
    static const std::map<std::string, double (*)(double)> unary{{"abs", [](double a) { return std::abs(a); }},
                                                                 {"ceil", [](double a) { return std::ceil(a); }},
                                                                 {"floor", [](double a) { return std::floor(a); }},
                                                                 {"float", [](double a) { return a; }},
                                                                 {"int", [](double a) { return std::trunc(a); }},
                                                                 {"round", [](double a) { return std::nearbyint(a); }},
                                                                 {"sqrt", [](double a) { return std::sqrt(a); }},
                                                                 {"log", portable::log},
                                                                 {"log2", portable::log2}};
    if (const auto found = unary.find(name); found != unary.end() && x.size() == 1) {
        return found->second(x[0]);
    }
    if (name == "min" || name == "max") {
        return name == "min" ? std::ranges::min(x) : std::ranges::max(x);
    }
    if ((name == "pow" || name == "log") && x.size() == 2) {
        return name == "pow" ? portable::pow(x[0], x[1]) : portable::log2(x[0]) / portable::log2(x[1]);
    }
    throw InputError(
        fmt::format("the function {} of {} argument{} is not known. Known are abs, ceil, floor, float, int, round, "
                    "sqrt, log, log2, min, max and pow",
                    inQuotes(name), x.size(), x.size() == 1 ? "" : "s"));
}

bool isWordLetter(char letter)
{
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '_' || letter == '.';
}

/// Parses by precedence climbing, and evaluates as it goes.
class Calculator {
public:
    Calculator(std::string_view text, const std::function<double(const std::string&)>& valueOf)
        : m_rest(trimmed(text)), m_valueOf(valueOf)
    {
    }

    double whole()
    {
        const double value = conditional();
        if (!m_rest.empty()) {
            throw unexpected();
        }
        return value;
    }

private:
    [[nodiscard]] InputError unexpected() const
    {
        return InputError(m_rest.empty() ? "it ends too soon" : "unexpected " + inQuotes(m_rest));
    }

    [[nodiscard]] std::size_t wordEnd(std::size_t from) const
    {
        return static_cast<std::size_t>(std::find_if_not(m_rest.begin() + from, m_rest.end(), isWordLetter) -
                                        m_rest.begin());
    }

    [[nodiscard]] bool sees(std::string_view token) const
    {
        return m_rest.starts_with(token) && (!isWordLetter(token[0]) || wordEnd(0) == token.size());
    }

    std::string take(std::size_t count)
    {
        std::string taken(m_rest.substr(0, count));
        m_rest = trimmed(m_rest.substr(taken.size()));
        return taken;
    }

    bool accept(std::string_view token) { return sees(token) && !take(token.size()).empty(); }

    void expect(std::string_view token)
    {
        if (!accept(token)) {
            throw unexpected();
        }
    }

    double conditional()
    {
        const double value = binary(1);
        if (!accept("if")) {
            return value;
        }
        const double condition = binary(1);
        expect("else");
        const double other = conditional();
        return condition != 0 ? value : other;
    }

    double binary(int least)
    {
        constexpr int comparison = 4;
        double left = operand();
        std::optional<double> compared; // in Python, a < b < c means a < b and b < c
        for (;;) {
            const auto* next =
                std::ranges::find_if(binaryOperators, [&](const BinaryOperator& one) { return sees(one.sign); });
            if (next == binaryOperators.end() || next->precedence < least) {
                return left;
            }
            take(next->sign.size());
            const double right = binary(next->sign == "**" ? next->precedence : next->precedence + 1);
            if (next->precedence != comparison) {
                left = next->apply(left, right);
                continue;
            }
            left = compared ? left * next->apply(*compared, right) : next->apply(left, right);
            compared = right;
        }
    }

    double operand()
    {
        if (accept("not")) {
            return binary(notPrecedence) == 0 ? 1 : 0;
        }
        if (sees("-") || sees("+")) {
            const double sign = take(1) == "-" ? -1 : 1;
            return sign * binary(signPrecedence);
        }
        if (accept("(")) {
            const double value = conditional();
            expect(")");
            return value;
        }
        if (wordEnd(0) == 0) {
            throw unexpected();
        }
        return m_rest[0] <= '9' ? number() : nameOrCall();
    }

    double number()
    {
        std::size_t end = wordEnd(0);
        if ((m_rest[end - 1] == 'e' || m_rest[end - 1] == 'E') && m_rest.find_first_of("+-", end) == end) {
            end = wordEnd(end + 1);
        }
        const std::string text = take(end);
        if (const std::optional<double> value = parseNumber(replacedAll(text, "_", ""))) {
            return *value;
        }
        throw InputError(inQuotes(text) + " is not a number");
    }

    double nameOrCall()
    {
        std::string name = take(wordEnd(0));
        if (accept("(")) {
            std::vector<double> arguments{conditional()};
            while (accept(",")) {
                arguments.push_back(conditional());
            }
            expect(")");
            return callFunction(name, arguments);
        }
        while (accept("[")) { // buffer.attributes["depth"] is buffer.attributes.depth
            const std::string quote = sees("'") ? "'" : "\"";
            expect(quote);
            name += "." + take(wordEnd(0));
            expect(quote);
            expect("]");
        }
        if (name == "True" || name == "False") {
            return name == "True" ? 1 : 0;
        }
        return m_valueOf(name);
    }

    std::string_view m_rest;
    const std::function<double(const std::string&)>& m_valueOf;
};

} // namespace

double evaluateArithmetic(std::string_view text, const std::function<double(const std::string&)>& valueOf)
{
    constexpr std::size_t longest = 1000; // this also bounds the depth of recursion
    if (text.size() > longest) {
        throw InputError(fmt::format("it is longer than the limit of {} characters", longest));
    }
    const double value = Calculator(text, valueOf).whole();
    if (!std::isfinite(value)) {
        throw InputError("its value is not a finite number");
    }
    return value;
}

} // namespace accelscope::spatial
