#include "core/plot/paper/number_form.h"

#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/plot/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace accelscope::plot {
namespace {

ScaledUnit chosenUnit(const FieldInfo& about, std::string wanted, double largest)
{
    static const std::map<std::string, double> multiples{{"thousands", 1e-3}, {"millions", 1e-6}, {"billions", 1e-9}};
    if (wanted.empty() || wanted == "auto") {
        const ScaledUnit scaled = readableUnit(about.unit, largest);
        if (scaled.factor != 1 || largest < 1e7) {
            return scaled;
        }
        wanted = largest < 1e10 ? "millions" : "billions";
    }
    if (multiples.contains(wanted)) {
        const bool needsUnit = !lowerCase(about.label).ends_with(lowerCase(about.unit));
        return {needsUnit ? wanted + " of " + readableUnit(about.unit, 0).unit : wanted, multiples.at(wanted)};
    }
    const std::optional<double> factor = wanted.find_first_of("([") == std::string::npos
                                             ? factorForLabel("value in " + wanted, about.unit)
                                             : std::nullopt;
    if (!factor && !about.unit.empty()) {
        throw InputError(fmt::format("{} is in {}, and cannot be given in {}. Name a unit of the same quantity, auto, "
                                     "thousands, millions or billions",
                                     about.label, about.unit, inQuotes(wanted)));
    }
    return {wanted == "%" ? wanted : readableUnit(wanted, 0).unit, factor.value_or(wanted == "%" ? 100 : 1)};
}

} // namespace

std::string NumberForm::operator()(double number) const
{
    double size = std::abs(number * factor);
    int decimals = 0;
    if (digits > 0 && size > 0) {
        const std::string rounded = fmt::format("{:.{}e}", size, digits - 1);
        const std::size_t mark = rounded.find('e');
        const int exponent = std::stoi(rounded.substr(mark + 1));
        if (exponent < -6 || exponent > 14) {
            return fmt::format("{}{}e{}", number < 0 ? "-" : "", rounded.substr(0, mark), exponent);
        }
        size = parseNumber(rounded).value_or(size);
        decimals = std::max(0, digits - 1 - exponent);
    }
    return (number < 0 ? "-" : "") + withDecimals(size, decimals);
}

NumberForm numberForm(const Comparison& comparison, const Figure& figure, std::size_t column,
                      const std::vector<double>& numbers)
{
    constexpr std::int64_t mostDigits = 15;
    FieldInfo about = describeField(comparison, figure.table, figure.y[column]);
    if (figure.normalize != Normalize::None) {
        about.unit = "×";
        const std::string speedup = figure.y.size() == 1 ? "Speed-up" : "Speed-up in " + midSentence(about.label);
        about.label = figure.normalize == Normalize::Speedup ? speedup : "Relative " + midSentence(about.label);
    }
    if (figure.normalize == Normalize::Speedup && about.better != Better::Neither) {
        about.better = about.better == Better::Lower ? Better::Higher : Better::Lower;
    }
    double largest = 0;
    bool areWhole = figure.normalize == Normalize::None;
    for (const double number : numbers) {
        largest = std::max(largest, std::abs(number));
        areWhole = areWhole && number == std::floor(number);
    }
    const ScaledUnit scaled = chosenUnit(about, column < figure.units.size() ? figure.units[column] : "", largest);
    NumberForm form{about.label, scaled.unit, scaled.factor, areWhole && scaled.factor == 1 ? 0 : 3, about.better};
    if (!figure.digits.empty()) {
        const std::string& digits = figure.digits[std::min(column, figure.digits.size() - 1)];
        const std::int64_t count = parseInteger(digits).value_or(0);
        if (count < 1 || count > mostDigits) {
            throw InputError(fmt::format("digits takes numbers from 1 to {}, not {}", mostDigits, inQuotes(digits)));
        }
        form.digits = static_cast<int>(count);
    }
    return form;
}

} // namespace accelscope::plot
