#include "core/study/value_set.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace accelscope {
namespace {

std::string limitsInWords(const Parameter& parameter)
{
    const std::string unit = parameter.unit.empty() || parameter.unit == "share" ? "" : " " + parameter.unit;
    if (parameter.maximum >= Parameter().maximum) {
        return fmt::format("of at least {}{}", readableNumber(parameter.minimum, 9), unit);
    }
    return fmt::format("from {} to {}{}", readableNumber(parameter.minimum, 9), readableNumber(parameter.maximum, 9),
                       unit);
}

/// A family without a unit has members of several, which only its simulator knows.
bool leavesUnitsOpen(const Parameter& parameter)
{
    return parameter.isFamily() && parameter.kind == ParameterKind::Number && parameter.unit.empty();
}

/// Only the simulator knows how wide a word is, so a size or rate in place of words is left to it too.
bool takesSizes(const Parameter& parameter)
{
    return leavesUnitsOpen(parameter) || parameter.unit == "words";
}

bool takesRates(const Parameter& parameter)
{
    return leavesUnitsOpen(parameter) || parameter.unit == "words/cycle";
}

/// What to say about the size or the unit of a number that is refused, if anything.
std::string numberAdvice(const Parameter& parameter, std::string_view text)
{
    if (!isNumeric(parameter)) {
        return {};
    }
    if (unitIn(text).empty()) { // limitsInWords leaves out the bound that all numbers have
        const bool isHuge = parameter.maximum >= Parameter().maximum && parseNumber(text) > parameter.maximum;
        return isHuge ? fmt::format(" The largest is {}.", readableNumber(parameter.maximum)) : "";
    }
    if (const std::optional<double> number = parseQuantity(text, parameter.unit)) {
        return fmt::format(" That is {} {}.", readableNumber(*number, 9), parameter.unit);
    }
    const std::vector<std::string> units = allowedUnits(parameter);
    return units.empty() ? " Leave out the unit." : " The units allowed are " + joined(units, ", ") + ".";
}

InputError notAllowed(const Parameter& parameter, std::string_view name, std::string_view text)
{
    const std::string hint = didYouMean(text, declaredNames(parameter.choices));
    return InputError::inParameter(name, fmt::format("{} is not allowed.{} Give {}", inQuotes(text),
                                                     hint.empty() ? numberAdvice(parameter, text) : hint,
                                                     allowedValues(parameter)));
}

Value parseBounded(const Parameter& parameter, std::string_view text)
{
    const std::string unit = unitOfText(parameter, text);
    const std::optional<double> number = parseQuantity(text, unit);
    if (!number) {
        return {};
    }
    if (unit != parameter.unit) {
        return *number > 0 ? Value(compactQuantity(*number, unit)) : Value();
    }
    Value value = *number;
    if (parameter.kind != ParameterKind::Number) {
        value = parseInteger(unitIn(text).empty() ? std::string(text) : value.toString());
    }
    const bool fits = value.isNumber() && value.number() >= parameter.minimum && value.number() <= parameter.maximum;
    return fits ? value : Value();
}

Value parseFlag(std::string_view text)
{
    const std::string word = lowerCase(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    return word == "false" || word == "no" || word == "off" || word == "0" ? Value(false) : Value();
}

/// Lists are kept with one space between items, whatever separated them.
Value parseList(const Parameter& parameter, std::string_view text)
{
    std::string spaced(text);
    const auto separates = [](char letter) { return std::string_view(",;[]{}\t\n").find(letter) != std::string::npos; };
    std::replace_if(spaced.begin(), spaced.end(), separates, ' ');
    std::vector<std::string> items;
    for (const std::string_view item : split(spaced, ' ')) {
        if (item.empty()) {
            continue;
        }
        const Value number = parseBounded(parameter, item);
        if (number.isMissing()) {
            return {};
        }
        items.push_back(number.toString());
    }
    return joined(items, " ");
}

InputError tooMany(std::string_view name, std::string_view text)
{
    return InputError::inParameter(name, fmt::format("{} has more than the limit of {} values. Use a larger step",
                                                     inQuotes(text), readableNumber(maxValuesInSet)));
}

void appendRange(const Parameter& parameter, std::string_view name, std::string_view text, std::vector<Value>& values)
{
    const ValueRange range = parseRange(parameter, name, text);
    const std::string suffix = range.unit == parameter.unit ? "" : range.unit;
    const bool isWhole = suffix.empty() ? parameter.kind == ParameterKind::Integer : suffix == "B";
    if (!range.multiplies && (range.last - range.first) / range.step >= maxValuesInSet) {
        throw tooMany(name, text);
    }
    // The slack and the rounding to 15 digits let 0.1..0.3:0.1 end on 0.3 exactly.
    const double slack = (range.multiplies ? range.last : range.step) * 1e-9;
    double count = 0;
    for (double value = range.first; value - slack <= range.last;) {
        if (values.size() >= maxValuesInSet) {
            throw tooMany(name, text);
        }
        const double kept = isWhole && range.multiplies ? std::round(value) : value;
        const std::string digits = isWhole ? Value(kept).toString() : fmt::format("{:.15g}", kept);
        values.push_back(parseValue(parameter, name, digits + suffix));
        count += 1;
        value = range.multiplies ? value * range.step : range.first + count * range.step;
    }
}

} // namespace

bool isNumeric(const Parameter& parameter)
{
    return parameter.kind == ParameterKind::Integer || parameter.kind == ParameterKind::Number;
}

std::vector<std::string> allowedUnits(const Parameter& parameter)
{
    if (takesSizes(parameter) || takesRates(parameter)) {
        const bool isRate = takesRates(parameter);
        return concatenated({unitsLike(takesSizes(parameter) ? "B" : ""), unitsLike(isRate ? bytesPerCycle : ""),
                             unitsLike(isRate ? rateUnit : "")});
    }
    return concatenated({unitsLike(parameter.unit), unitsLike(parameter.unit == bytesPerCycle ? rateUnit : "")});
}

std::string unitOfText(const Parameter& parameter, std::string_view text)
{
    if (unitIn(text).empty()) {
        return parameter.unit;
    }
    if ((takesRates(parameter) || parameter.unit == bytesPerCycle) && parseQuantity(text, rateUnit)) {
        return std::string(rateUnit);
    }
    if (takesRates(parameter) && parseQuantity(text, "B/cycle")) {
        return "B/cycle";
    }
    if (takesSizes(parameter) && parseQuantity(text, "B")) {
        return "B";
    }
    return parameter.unit;
}

std::string compactQuantity(double value, std::string_view unit)
{
    return replacedAll(replacedAll(spelledQuantity(value, unit), ",", ""), " ", "");
}

ValueRange parseRange(const Parameter& parameter, std::string_view name, std::string_view text)
{
    const auto refusal = [&](std::string_view why) {
        return InputError::inParameter(name, fmt::format("the range {} {}", inQuotes(text), why));
    };
    const std::size_t dots = text.find("..");
    const std::size_t colon = std::min(text.find(':', dots), text.size());
    const std::string_view firstText = text.substr(0, dots);
    const std::string_view lastText = text.substr(dots + 2, colon - dots - 2);
    const std::string oneUnit = "1" + std::string(unitIn(firstText));
    std::string_view stepText = colon < text.size() ? trimmed(text.substr(colon + 1)) : std::string_view(oneUnit);
    const bool multiplies = stepText.starts_with('x') || stepText.starts_with('X') || stepText.starts_with('*');
    stepText.remove_prefix(multiplies ? 1 : 0);

    const std::string unit = unitOfText(parameter, firstText);
    for (const std::string_view part : {firstText, lastText, multiplies ? lastText : stepText}) {
        if (!unitIn(part).empty() && !parseQuantity(part, unitOfText(parameter, part))) {
            throw notAllowed(parameter, name, trimmed(part));
        }
        if (unitIn(part).empty() != unitIn(firstText).empty()) {
            throw refusal("needs a unit on each of its ends and its step, or on none, as in 1MiB..4MiB:512KiB");
        }
    }
    const auto first = parseQuantity(firstText, unit);
    const auto last = parseQuantity(lastText, unit);
    const auto step = multiplies ? parseNumber(stepText) : parseQuantity(stepText, unit);
    if (!first || !last || !step || text.find("...") != std::string_view::npos) {
        throw refusal("is not understood. Write it as 1..64, 100..900:200 or 8..256:x2");
    }
    if (*first > *last) {
        throw refusal("runs backwards. Put the smaller end first");
    }
    if (multiplies ? *step <= 1 || *first <= 0 : *step <= 0) {
        throw refusal(multiplies ? "must start above 0, with a factor above 1" : "needs a step above 0");
    }
    return {*first, *last, *step, multiplies, unit};
}

Value parseValue(const Parameter& parameter, std::string_view name, std::string_view text)
{
    text = trimmed(text);
    if (const Choice* choice = parameter.findChoice(text)) {
        return choice->name;
    }
    Value value;
    switch (parameter.kind) {
    case ParameterKind::Integer:
    case ParameterKind::Number:
        value = parseBounded(parameter, text);
        break;
    case ParameterKind::Boolean:
        value = parseFlag(text);
        break;
    case ParameterKind::List:
        value = parseList(parameter, text);
        break;
    case ParameterKind::Text:
    case ParameterKind::Tree:
    case ParameterKind::File:
        value = text.empty() && parameter.kind != ParameterKind::Text ? Value() : Value(text);
        break;
    case ParameterKind::Choice:
        break;
    }
    if (value.isMissing()) {
        throw notAllowed(parameter, name, text);
    }
    return value;
}

std::vector<Value> parseValueSet(const Parameter& parameter, std::string_view name, std::string_view text)
{
    const bool isBracketedList = parameter.kind == ParameterKind::List && trimmed(text).starts_with('[') &&
                                 std::count(text.begin(), text.end(), '[') == 1;
    if (parameter.kind == ParameterKind::Tree || isBracketedList) {
        return {parseValue(parameter, name, replacedAll(text, "\\,", ","))};
    }
    if (static_cast<std::size_t>(std::count(text.begin(), text.end(), ',')) > maxValuesInSet) {
        throw tooMany(name, text);
    }
    std::vector<Value> values;
    for (const std::string& item : splitSet(text)) {
        if (isNumeric(parameter) && item.find("..") != std::string::npos) {
            appendRange(parameter, name, item, values);
        } else {
            values.push_back(parseValue(parameter, name, item));
        }
        if (values.size() > maxValuesInSet) {
            throw tooMany(name, text);
        }
    }
    const auto isNotRising = [](const Value& a, const Value& b) { return !(a < b); };
    if (std::adjacent_find(values.begin(), values.end(), isNotRising) != values.end()) {
        std::set<Value> seen;
        std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
    }
    return values;
}

void countValues(std::size_t& total, std::string_view name, std::size_t size)
{
    total += size;
    if (total > maxValuesInStudy) {
        throw InputError::inParameter(
            name, fmt::format("the study's cases have more than the limit of {} values in all. Use larger steps",
                              readableNumber(maxValuesInStudy)));
    }
}

std::vector<std::string> splitSet(std::string_view text)
{
    std::vector<std::string> items(1);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text.substr(at, 2) == "\\,") {
            items.back() += text[++at];
        } else if (text[at] == ',') {
            items.emplace_back();
        } else {
            items.back() += text[at];
        }
    }
    for (std::string& item : items) {
        item = std::string(trimmed(item));
    }
    if (items.size() > 1 && items.back().empty()) {
        items.pop_back();
    }
    return items;
}

std::string joinSet(const std::vector<std::string>& items)
{
    return joined(mapped<std::string>(items, [](const std::string& item) { return replacedAll(item, ",", "\\,"); }),
                  ",");
}

std::string allowedValues(const Parameter& parameter)
{
    const std::string words = joined(declaredNames(parameter.choices), ", ");
    const std::string orWords = words.empty() ? "" : (parameter.choices.size() > 1 ? ", or one of " : ", or ") + words;
    switch (parameter.kind) {
    case ParameterKind::Integer:
        return "a whole number " + limitsInWords(parameter) + orWords;
    case ParameterKind::Number:
        return "a number " + limitsInWords(parameter) + orWords;
    case ParameterKind::List:
        return "a list, with spaces between, of whole numbers " + limitsInWords(parameter) + orWords;
    case ParameterKind::Boolean:
        return "true or false" + orWords;
    case ParameterKind::File:
        return (parameter.allowsFolder ? "a file or a folder" : "a file") + orWords;
    case ParameterKind::Text:
        return "text" + orWords;
    case ParameterKind::Tree:
        return "YAML text" + orWords;
    case ParameterKind::Choice:
        break;
    }
    return "one of " + words;
}

} // namespace accelscope
