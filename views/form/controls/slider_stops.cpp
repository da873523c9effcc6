#include "views/form/controls/slider_stops.h"

#include "core/base/collections.h"
#include "core/base/quantity.h"
#include "core/base/text.h"

#include <QString>

#include <cmath>

namespace accelscope {
namespace {

/// Makes 3 times 0.1 exactly 0.3.
double withoutNoise(double number)
{
    return QString::number(number, 'g', 14).toDouble();
}

bool takes(const Parameter& parameter, const NumberSet& set, double number)
{
    if (!set.unit.empty() && set.unit != parameter.unit) {
        return number > 0; // the limits depend on each run's clock
    }
    return number >= parameter.minimum && number <= parameter.maximum &&
           (parameter.kind != ParameterKind::Integer || number == std::floor(number));
}

std::vector<double> anchorsOf(const Parameter& parameter, const NumberSet& set)
{
    std::vector<double> anchors = set.numbers;
    std::erase_if(anchors, [](double number) { return number <= 0; });
    if (anchors.empty()) {
        const bool hasDefault = parameter.fallback.isNumber() && parameter.fallback.number() > 0;
        anchors.push_back(
            std::clamp(hasDefault ? parameter.fallback.number() : 16, parameter.minimum, parameter.maximum));
    }
    return anchors;
}

std::vector<double> stopsOfRange(const NumberSet& range)
{
    constexpr double mostWithin = 64;
    const auto count = static_cast<double>(range.count);
    const double stride = std::ceil(count / mostWithin);
    const int within = static_cast<int>(count / stride);
    const int beyond = range.multiplies ? 4 : std::max(within, 4);
    std::vector<double> stops;
    for (int index = -beyond; index < within + beyond; ++index) {
        stops.push_back(withoutNoise(range.multiplies ? range.numbers[0] * std::pow(range.step, index * stride)
                                                      : range.numbers[0] + range.step * index * stride));
    }
    return stops;
}

std::vector<double> evenStops(double first, double last, bool isWhole)
{
    const double step = isWhole ? 1 : std::pow(10, std::floor(std::log10((last - first) / 15)));
    std::vector<double> stops{first, last};
    for (auto index = std::llround(first / step); static_cast<double>(index) * step < last; ++index) {
        stops.push_back(withoutNoise(static_cast<double>(index) * step));
    }
    return stops;
}

std::vector<double> roundStops(double low, double high, bool isBinary)
{
    const double base = isBinary ? 2 : 10;
    const std::vector<double> leading =
        isBinary ? std::vector{1.0, 1.125, 1.25, 1.5, 1.75} : std::vector{1.0, 1.1, 1.2, 1.3, 1.5, 1.8, 2.0, 2.2, 2.5,
                                                                          3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 8.0, 9.0};
    std::vector<double> stops;
    for (int power = static_cast<int>(std::floor(std::log(low) / std::log(base))); std::pow(base, power) <= high;
         ++power) {
        for (const double digits : leading) {
            if (const double stop = withoutNoise(digits * std::pow(base, power)); stop >= low && stop <= high) {
                stops.push_back(stop);
            }
        }
    }
    return stops;
}

std::vector<double> stopsOfNumbers(const Parameter& parameter, const NumberSet& set)
{
    constexpr double reach = 16;
    constexpr double widestEven = 128;
    const bool isWhole = parameter.kind == ParameterKind::Integer;
    const std::vector<double> anchors = anchorsOf(parameter, set);
    const auto [least, most] = std::ranges::minmax(anchors);
    if (parameter.isReplicate) {
        return evenStops(std::max(most - reach, 0.0), most + reach, true);
    }
    if (parameter.maximum <= widestEven && parameter.maximum <= most * widestEven &&
        parameter.minimum < parameter.maximum && (isWhole || parameter.maximum <= most * reach)) {
        return evenStops(parameter.minimum, parameter.maximum, isWhole);
    }
    const bool isSize = contains(unitsLike(set.unit), "KiB") || set.unit == bytesPerCycle || set.unit == "words";
    const bool isPowerOfTwo = most == std::exp2(std::round(std::log2(most)));
    std::vector<double> stops = roundStops(least / reach, most * reach, isSize || (isWhole && isPowerOfTwo));
    stops.push_back(0);
    return stops;
}

} // namespace

std::vector<double> sliderStops(const Parameter& parameter, const NumberSet& set)
{
    std::vector<double> stops = set.isRange() ? stopsOfRange(set) : stopsOfNumbers(parameter, set);
    std::erase_if(stops, [&](double stop) { return !takes(parameter, set, stop); });
    stops.insert(stops.end(), set.numbers.begin(), set.numbers.end());
    std::ranges::sort(stops);
    stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
    return stops;
}

NumberSet rangeAround(const Parameter& parameter, const NumberSet& set)
{
    const std::string unit = set.numbers.empty() ? parameter.unit : set.unit;
    if (parameter.isReplicate) {
        return {.numbers = {1, 5}, .unit = unit, .step = 1};
    }
    const double middle = anchorsOf(parameter, set).front();
    const auto farthest = [&](double factor) {
        const bool goesFar = takes(parameter, set, middle * factor * factor);
        return goesFar ? middle * factor * factor : (takes(parameter, set, middle * factor) ? middle * factor : middle);
    };
    return {.numbers = {farthest(0.5), farthest(2)}, .unit = unit, .step = 2, .multiplies = true};
}

} // namespace accelscope
