#include "core/study/goal.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/portable_math.h"
#include "core/base/text.h"
#include "core/study/search_settings.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

Expression expressionUnder(const char* key, const std::string& text, const std::vector<std::string>& known)
{
    try {
        return {text, known};
    } catch (const InputError& error) {
        throw InputError(fmt::format("the search's {}: {}", key, error.what()), "search");
    }
}

Goal::Limit limitFrom(const std::string& text, const std::vector<std::string>& known)
{
    using enum Expression::Operation;
    Goal::Limit limit{text, expressionUnder("subject_to", text, known)};
    const std::vector<Expression::Node>& nodes = limit.expression.nodes();
    if (!nodes.back().isCondition() && nodes.back().operation != Field) {
        throw InputError(
            fmt::format("the search's subject_to: {} is not a condition, such as area_mm2<=10", inQuotes(text)),
            "search");
    }
    if (nodes.back().operation == Order) {
        const std::size_t sign = text.find_first_of("<>");
        const bool isBoundFirst = nodes[nodes.back().operands[0]].operation == Constant;
        const std::string side(
            trimmed(isBoundFirst ? text.substr(sign + nodes.back().name.size()) : text.substr(0, sign)));
        try {
            limit.quantity.emplace(side, known);
            limit.quantityText = side;
            const Value& bound = nodes[nodes.back().operands[isBoundFirst ? 0 : 1]].constant;
            limit.bound = bound.isNumber() ? std::optional(bound.number()) : std::nullopt;
        } catch (const InputError&) {
            return limit; // it stands in brackets
        }
    }
    return limit;
}

/// How far `low` is above `high`.
double excessOf(double low, double high)
{
    if (low > 0 && high > 0) {
        return portable::log(low) - portable::log(high);
    }
    return (low > high ? 1 : -1) * portable::log(1 + std::min(std::abs(low - high), 1e300));
}

double marginAt(const Expression& expression, std::size_t index, const Expression::Fields& fields)
{
    using enum Expression::Operation;
    const Expression::Node& node = expression.nodes()[index];
    if (node.operation == And || node.operation == Or) {
        const double first = marginAt(expression, node.operands[0], fields);
        const double second = marginAt(expression, node.operands[1], fields);
        return node.operation == And ? std::max(first, second) : std::min(first, second);
    }
    const Value verdict = expression.evaluate(index, fields);
    const bool holds = verdict.isBoolean() ? verdict.boolean() : verdict.isNumber() && verdict.number() != 0;
    if (node.operation == Order) {
        const Value left = expression.evaluate(node.operands[0], fields);
        const Value right = expression.evaluate(node.operands[1], fields);
        if (left.isNumber() && right.isNumber()) {
            const double distance = std::abs(excessOf(left.number(), right.number()));
            return holds ? -distance : std::max(distance, 1e-12);
        }
    }
    return holds ? -1 : 1;
}

/// Empty if the values have no such aggregate.
std::optional<double> aggregated(const std::vector<double>& values, SearchAggregate aggregate, bool isMaximised)
{
    const auto [least, most] = std::ranges::minmax(values);
    if (aggregate == SearchAggregate::Worst || values.size() == 1) {
        return isMaximised ? least : most;
    }
    if (aggregate == SearchAggregate::Geomean) {
        return least < 0 ? std::nullopt : std::optional(least == 0 ? 0 : geometricMean(values));
    }
    return std::isfinite(mean(values)) ? std::optional(mean(values)) : std::nullopt;
}

} // namespace

double Goal::Limit::margin(const Expression::Fields& run) const
{
    return marginAt(expression, expression.nodes().size() - 1, run);
}

Goal::Goal(const SearchSettings& settings, const std::vector<std::string>& knownFields)
    : m_aggregate(settings.aggregate)
{
    checkSearch(settings);
    for (const bool isMaximised : {false, true}) {
        const char* key = isMaximised ? "maximize" : "minimize";
        for (const std::string& text : isMaximised ? settings.maximize : settings.minimize) {
            if (findBy(m_objectives, text, &Objective::text) != nullptr) {
                throw InputError(fmt::format("the search has the objective {} twice", inQuotes(text)), "search");
            }
            m_objectives.push_back({text, expressionUnder(key, text, knownFields), isMaximised});
            if (m_objectives.back().expression.nodes().back().isCondition()) {
                throw InputError(
                    fmt::format("the search's {}: {} is a condition, which goes under subject_to", key, inQuotes(text)),
                    "search");
            }
        }
    }
    m_limits = mapped<Limit>(settings.subjectTo, [&](const std::string& text) { return limitFrom(text, knownFields); });
}

Assessment Goal::assess(std::span<const Expression::Fields> runs) const
{
    Assessment assessment{.isFeasible = true};
    std::vector<double> values;
    for (std::size_t index = 0; index < m_objectives.size(); ++index) {
        const Objective& objective = m_objectives[index];
        values.clear();
        for (const Expression::Fields& run : runs) {
            const Value value = objective.expression.evaluate(run);
            if (!value.isNumber()) {
                return {};
            }
            values.push_back(value.number());
        }
        const std::optional<double> value = aggregated(values, m_aggregate, objective.isMaximised);
        if (!value) {
            return {};
        }
        assessment.objectives.at(index) = objective.isMaximised ? -*value : *value;
    }
    for (const Limit& limit : m_limits) {
        assessment.margins.push_back(
            std::ranges::max(mapped<double>(runs, [&](const Expression::Fields& run) { return limit.margin(run); })));
    }
    return assessment;
}

} // namespace accelscope
