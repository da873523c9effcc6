#include "core/compare/phrases.h"

#include "core/base/readable_units.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace accelscope {
namespace {

/// As in "net.onnx".
bool hasFileEnding(std::string_view word)
{
    const std::size_t dot = word.substr(0, word.find_last_not_of(".,:;") + 1).rfind('.');
    return dot != std::string_view::npos && word[dot + 1] >= 'a' && word[dot + 1] <= 'z';
}

/// Of a label whose last word ends in "s".
std::string singularOf(const std::string& plural)
{
    if (plural.ends_with("ies")) {
        return plural.substr(0, plural.size() - 3) + "y";
    }
    return plural.substr(0, plural.size() - (plural.ends_with("tches") || plural.ends_with("shes") ? 2 : 1));
}

/// "Weight stationary" is plain words, and loses its capital. "Simba" and "Adreno 640" may be names.
std::string unlessAName(const std::string& label)
{
    const std::size_t space = label.rfind(' ');
    const bool isPlain = space != std::string::npos && label[space + 1] >= 'a' && label[space + 1] <= 'z';
    return isPlain && !hasFileEnding(label) ? midSentence(label) : label;
}

} // namespace

std::string spokenQuantity(double value, const std::string& unit)
{
    const ScaledUnit scaled = readableUnit(unit, value);
    double number = value * scaled.factor;
    if (std::abs(number) < 1e6 || std::abs(number) >= 1e15) {
        const bool isOne = number == 1 && (unit == "kernels" || unit == "steps" || unit == "cycles" || unit == "bits");
        return isOne ? "1 " + unit.substr(0, unit.size() - 1) : readableQuantity(value, unit, 3);
    }
    constexpr std::array words{" million", " billion", " trillion"};
    std::size_t word = 0;
    for (number /= 1e6; std::abs(number) >= 1000; number /= 1000) {
        ++word;
    }
    return readableNumber(number, 3) + words.at(word) + (scaled.unit.empty() ? "" : " ") + scaled.unit;
}

std::string spokenValue(const Comparison& comparison, const std::string& field, const Value& value,
                        const std::string& table)
{
    if (!value.isNumber()) {
        return value.isBoolean() && comparison.findParameter(field) == nullptr
                   ? (value.boolean() ? "yes" : "no")
                   : unlessAName(comparison.valueLabel(field, value));
    }
    const std::string unit = comparison.info(field, table).unit;
    const Parameter* parameter = comparison.findParameter(field);
    // A setting is given in full, since its neighbour in a sweep may differ only in the fourth digit.
    return parameter != nullptr && value.number() != 1 ? readableQuantity(value.number(), unit, 6)
                                                       : spokenQuantity(value.number(), unit);
}

std::string spokenSetting(const Comparison& comparison, const std::string& field, const Value& value,
                          const std::string& table)
{
    const std::string label = midSentence(comparison.info(field, table).label);
    if (value.isBoolean()) {
        return label + (value.boolean() ? " on" : " off");
    }
    if (value.isText()) {
        const std::string alone = comparison.standaloneLabel(field, value);
        if (equalIgnoringCase(alone, "none")) {
            return "no " + label;
        }
        return alone == comparison.valueLabel(field, value) ? unlessAName(alone) : midSentence(alone);
    }
    const std::string head = label.substr(0, label.find(" in "));
    const bool isCount = label.find(' ') == std::string::npos || comparison.info(field, table).unit.empty();
    if (head.ends_with('s') && isCount) {
        return comparison.valueLabel(field, value) + " " +
               (value == 1 ? singularOf(head) + label.substr(head.size()) : label);
    }
    const std::string amount = spokenValue(comparison, field, value, table);
    if (comparison.info(field, table).unit.empty()) {
        return label + " " + amount;
    }
    return (label.find_first_of("aeio") == 0 ? "an " : "a ") + label + " of " + amount;
}

std::string headingOf(const Comparison& comparison, std::size_t run, const std::vector<std::string>& axes)
{
    std::vector<std::string> parts;
    for (const std::string& axis : axes) {
        if (const Value value = comparison.field(run, axis); !value.isMissing() && comparison.isAxisOf(run, axis)) {
            const FieldInfo info = comparison.info(axis);
            const bool isLong = value.isNumber() && !info.unit.empty() && !info.label.ends_with('s');
            parts.push_back(isLong ? midSentence(info.label) + " " + spokenValue(comparison, axis, value)
                                   : spokenSetting(comparison, axis, value));
        }
    }
    return capitalised(joined(parts, ", "));
}

std::string spokenSuperlative(const std::string& label, bool isHighest)
{
    const bool isCount = label.ends_with('s');
    const char* high = isCount ? "the most " : "the highest ";
    const char* low = isCount ? "the fewest " : "the lowest ";
    return (isHighest ? high : low) + midSentence(label);
}

std::string spokenInterval(const Estimate& estimate, const std::string& unit)
{
    if (estimate.interval() == 0) {
        return {};
    }
    const double factor = readableUnit(unit, estimate.mean()).factor;
    const bool isInWords = std::abs(estimate.mean() * factor) >= 1e6;
    return "± " + (isInWords ? spokenPercent(1 + estimate.interval() / estimate.mean())
                             : readableNumber(estimate.interval() * factor, 2));
}

std::string spokenRatio(double ratio)
{
    const double gap = std::abs(ratio - 1);
    return readableNumber(ratio, gap < 0.001 ? 5 : (gap < 0.01 ? 4 : 3)) + "×";
}

std::string spokenPercent(double ratio)
{
    const double percent = std::abs(ratio - 1) * 100;
    if (percent < 0.01) {
        return "<0.01%";
    }
    const bool isNearlyAll = ratio > 0 && ratio <= 0.01;
    return readableNumber(percent, isNearlyAll ? 4 : (percent < 1 ? 1 : 2)) + "%";
}

std::string midSentence(std::string label)
{
    const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    const std::string word = label.substr(0, label.find(' '));
    if (word.size() > 1 && isCapital(word[0]) && std::none_of(word.begin() + 1, word.end(), isCapital)) {
        label[0] = lowerCase(word)[0];
    }
    return label;
}

std::string capitalised(std::string text)
{
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z' && !hasFileEnding(text.substr(0, text.find(' ')))) {
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    }
    return text;
}

std::string spokenList(const std::vector<std::string>& items)
{
    if (items.size() < 2) {
        return joined(items, "");
    }
    const bool hasCommas =
        std::ranges::any_of(items, [](const std::string& item) { return item.find(", ") != std::string::npos; });
    return joined({items.begin(), items.end() - 1}, hasCommas ? "; " : ", ") + (hasCommas ? "; and " : " and ") +
           items.back();
}

std::string counted(std::size_t count, const std::string& noun)
{
    std::string word = noun;
    if (count != 1 && !noun.ends_with('s')) {
        word = noun.ends_with("cy") || noun.ends_with("ry") ? noun.substr(0, noun.size() - 1) + "ies" : noun + "s";
    }
    return readableNumber(static_cast<double>(count)) + " " + word;
}

Change changeOf(const Estimate& own, const Estimate& baseline, const FieldInfo& info, bool asDifference)
{
    if (own.empty() || baseline.empty()) {
        return {};
    }
    const double value = own.mean();
    const double base = baseline.mean();
    if (value == base) {
        return {"same"};
    }
    const std::string sign = value > base ? "+" : "−";
    Change change;
    if (asDifference || base <= 0 || value < 0) {
        const double size = std::abs(value - base);
        const bool isUnitKept = readableUnit(info.unit, 1e300).unit == readableUnit(info.unit, 1e-300).unit;
        change.text = sign + (info.unit == "share" ? readableNumber(100 * size, 2) + " pts"
                                                   : spokenQuantity(size, isUnitKept ? "" : info.unit));
    } else if (value >= 2 * base) {
        change.text = spokenRatio(value / base);
    } else {
        const std::string percent = spokenPercent(value / base);
        change.text = percent.starts_with('<') ? percent : sign + percent;
    }
    if (isWithinNoise(own, baseline)) {
        change.text = "≈ " + (std::abs(value - base) < 0.005 * std::abs(base) ? "same" : change.text);
    } else if (info.better != Better::Neither) {
        change.verdict = (value > base) == (info.better == Better::Higher) ? Verdict::Better : Verdict::Worse;
    }
    return change;
}

} // namespace accelscope
