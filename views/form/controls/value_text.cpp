#include "views/form/controls/value_text.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/quantity.h"
#include "core/base/text.h"

#include <cmath>
#include <filesystem>

namespace accelscope {
namespace {

using Spelling = std::string (*)(double, std::string_view);

std::string bareNumber(double number, std::string_view /*unit*/)
{
    return Value(number).toString();
}

std::string numberWithUnit(double number, std::string_view unit)
{
    return unitsLike(unit).empty() ? bareNumber(number, unit) : compactQuantity(number, unit);
}

std::string spelt(const NumberSet& set, Spelling spell)
{
    const auto items = mapped<std::string>(set.numbers, [&](double number) { return spell(number, set.unit); });
    if (!set.isRange() || items.front() == items.back()) {
        return set.isRange() ? items.front() : joined(items, ",");
    }
    return joined(items, "..") + ":" + (set.multiplies ? "x" + bareNumber(set.step, {}) : spell(set.step, set.unit));
}

/// A preset's value may have been rescaled, and have more digits than anyone reads. Whole numbers stay exact.
std::string shownQuantity(double number, std::string_view unit)
{
    const bool isWhole = parseInteger(Value(number).toString()).has_value();
    return spelledQuantity(
        isWhole ? number : parseNumber(replacedAll(readableNumber(number, 5), ",", "")).value_or(number), unit);
}

/// A unit that all of them share is written once, at the end.
std::string readableNumbers(const NumberSet& set)
{
    auto items = mapped<std::string>(set.numbers, [&](double number) { return shownQuantity(number, set.unit); });
    const std::size_t gap = items.back().find(' ');
    const std::string unit = gap == std::string::npos ? "" : items.back().substr(gap);
    if (std::ranges::all_of(items, [&](const std::string& item) { return item.ends_with(unit); })) {
        std::for_each(items.begin(), items.end() - 1,
                      [&](std::string& item) { item.resize(item.size() - unit.size()); });
    }
    const bool hasThousands = joined(items, "").find(',') != std::string::npos;
    return joined(items, set.isRange() ? " to " : (hasThousands ? "; " : ", "));
}

std::string readableItem(const Parameter& parameter, const std::string& item)
{
    if (const Choice* choice = parameter.findChoice(item)) {
        return choice->label.empty() ? choice->name : choice->label;
    }
    if (parameter.kind == ParameterKind::File) {
        const std::string name = std::filesystem::path(item).filename().string();
        return name.empty() ? item : name;
    }
    const NumberSet set = numbersIn(parameter, item);
    return set.numbers.empty() ? item : readableNumbers(set);
}

} // namespace

NumberSet numbersIn(const Parameter& parameter, const std::string& text)
{
    constexpr double mostListed = 1000; // the end of a longer range is worked out, which holds up no window
    const std::vector<std::string> items = splitSet(text);
    const bool hasRange = text.find("..") != std::string::npos;
    if (!isNumeric(parameter) || parameter.isFamily() || text.empty() || (hasRange && items.size() > 1)) {
        return {};
    }
    try {
        NumberSet set{.unit = unitOfText(parameter, items[0].substr(0, items[0].find("..")))};
        const ValueRange range = hasRange ? parseRange(parameter, parameter.name, text) : ValueRange();
        if (const double steps = std::floor((range.last - range.first) / range.step + 1e-9);
            !range.multiplies && steps > mostListed && steps < maxValuesInSet) {
            return {{range.first, range.first + steps * range.step},
                    set.unit,
                    range.step,
                    false,
                    static_cast<std::size_t>(steps) + 1};
        }
        std::vector<Value> values = parseValueSet(parameter, parameter.name, text);
        set.count = values.size();
        if (hasRange && values.size() > 1) {
            set.step = range.step;
            set.multiplies = range.multiplies;
            values = {values.front(), values.back()};
        }
        for (const Value& value : values) {
            const std::optional<double> number = parseQuantity(value.toString(), set.unit);
            if (!number || value.isNumber() != (set.unit == parameter.unit)) {
                return {};
            }
            set.numbers.push_back(*number);
        }
        return set;
    } catch (const InputError&) {
        return {};
    }
}

std::string textOf(const Parameter& parameter, const NumberSet& set)
{
    return spelt(set, set.unit == parameter.unit ? bareNumber : numberWithUnit);
}

std::string readableText(const Parameter& parameter, const std::string& text)
{
    if (parameter.isFamily() || parameter.kind == ParameterKind::Tree) {
        return text;
    }
    if (const NumberSet set = numbersIn(parameter, text); !set.numbers.empty()) {
        return readableNumbers(set);
    }
    return joined(
        mapped<std::string>(splitSet(text), [&](const std::string& item) { return readableItem(parameter, item); }),
        ", ");
}

std::string readableSize(const Parameter& parameter, const std::string& text, double wordBits)
{
    NumberSet set = numbersIn(parameter, text);
    if (wordBits <= 0 || set.unit != parameter.unit) {
        return readableText(parameter, text);
    }
    set.unit = "B";
    for (double& number : set.numbers) {
        number *= wordBits / 8;
    }
    return set.numbers.empty() ? readableText(parameter, text) : readableNumbers(set);
}

std::string editableText(const Parameter& parameter, const std::string& text)
{
    const NumberSet set = numbersIn(parameter, text);
    return set.numbers.empty() || (set.isRange() && unitsLike(set.unit).empty()) ? text : spelt(set, numberWithUnit);
}

std::string readableStep(const NumberSet& range)
{
    return range.multiplies ? "×" + readableNumber(range.step)
                            : shownQuantity(range.step, unitsLike(range.unit).empty() ? "" : range.unit);
}

std::string withStep(const Parameter& parameter, const NumberSet& range, const std::string& step)
{
    std::string typed = replacedAll(fromTyped(parameter, step), ",", "");
    const bool hasUnits = range.unit != parameter.unit || !unitIn(typed).empty();
    if (hasUnits && parseNumber(typed)) {
        typed += range.unit;
    }
    const std::string whole = spelt(range, hasUnits ? numberWithUnit : bareNumber);
    return whole.substr(0, whole.rfind(':') + 1) + typed;
}

std::string fromTyped(const Parameter& parameter, const std::string& typed)
{
    const std::string text(trimmed(typed));
    return isNumeric(parameter) && !parameter.isFamily() ? replacedAll(replacedAll(text, " to ", ".."), "×", "x")
                                                         : text;
}

} // namespace accelscope
