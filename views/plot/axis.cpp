#include "views/plot/axis.h"

#include "core/base/quantity.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/plot/wording.h"
#include "views/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

namespace accelscope {
namespace {

using Marks = std::vector<std::pair<double, QString>>;

/// Gives the suffix that suits numbers of that size, with what it stands for. Past T, numbers are written as 2e15.
std::pair<QString, double> suffixFor(double size)
{
    constexpr std::array suffixes{"", "k", "M", "G", "T"};
    double scale = 1;
    std::size_t step = 0;
    for (; size >= (step == 0 ? 10'000 : 1000 * scale) && step < suffixes.size(); ++step) {
        scale *= 1000;
    }
    return step < suffixes.size() ? std::pair(QString(suffixes.at(step)), scale) : std::pair(QString(), 1.0);
}

QString numberLabel(double value, double size, int digits)
{
    const auto [suffix, scale] = suffixFor(value == 0 ? 0 : size);
    return toQt(replacedAll(readableNumber(value / scale, digits), ",", "")).replace('-', QChar(0x2212)) + suffix;
}

/// Sizes that were swept in powers of two read best each in a unit of its own.
bool hasSizeTicks(const PlotAxis& axis, const Scale& scale)
{
    return scale.isLogarithmic && !axis.sweptValues.empty() && plot::isSizeUnit(axis.unit);
}

class NumberTicker {
public:
    NumberTicker(const PlotAxis& axis, const Scale& scale, bool isHorizontal, double length, double factor,
                 const Theme& theme)
        : m_axis(axis), m_scale(scale), m_isHorizontal(isHorizontal), m_length(length), m_factor(factor), m_theme(theme)
    {
    }

    [[nodiscard]] Marks choose() const
    {
        if (m_scale.isLogarithmic) {
            const std::vector<Marks> candidates = logarithmicCandidates();
            for (const double gap : {0.7, 0.25}) {
                for (const Marks& marks : candidates) {
                    if (marks.size() >= 2 && fit(marks, gap)) {
                        return marks;
                    }
                }
            }
        }
        return evenlySpaced();
    }

private:
    [[nodiscard]] Marks evenlySpaced() const
    {
        const bool isWhole = !m_axis.sweptValues.empty() && std::ranges::all_of(m_axis.sweptValues, [](double value) {
            return value == std::floor(value);
        });
        const double span = (m_scale.high - m_scale.low) * m_factor;
        Marks tighter;
        for (double decade = std::pow(10, std::floor(std::log10(span / 20))); decade > 0 && decade < span * 10;
             decade *= 10) {
            for (const double step : {decade, 2 * decade, 5 * decade}) {
                Marks marks = isWhole && step < 1 ? Marks() : every(step);
                if (marks.size() >= 2 && fit(marks, 1.1)) {
                    return marks.size() < 3 && !tighter.empty() ? tighter : marks;
                }
                if (marks.size() >= 2 && fit(marks, 0.3)) {
                    tighter = marks;
                }
            }
        }
        return tighter;
    }

    [[nodiscard]] Marks every(double step) const
    {
        const double low = m_scale.low * m_factor;
        const double high = m_scale.high * m_factor;
        const double first = std::ceil(low / step - 1e-9);
        const double count = std::floor(high / step + 1e-9) - first + 1;
        if (constexpr double mostMarks = 9; count > mostMarks || (count - 1) * m_theme.lineHeight * 0.6 > m_length) {
            return {}; // too many to choose, so their labels are not worth making
        }
        const double size = std::max(std::abs(first), std::abs(first + count - 1)) * step;
        Marks marks;
        for (int index = 0; index < count; ++index) {
            const double value = (first + index) * step + 0.0;
            marks.emplace_back(std::clamp(value / m_factor, m_scale.low, m_scale.high), numberLabel(value, size, 10));
        }
        return marks;
    }

    [[nodiscard]] Marks inView(const std::vector<double>& values, std::size_t stride) const
    {
        Marks marks;
        for (std::size_t index = 0; index < values.size(); index += stride) {
            if (const double value = values[index]; value >= m_scale.low && value <= m_scale.high) {
                const bool isRound = value == std::round(value / 1000) * 1000;
                marks.emplace_back(value, hasSizeTicks(m_axis, m_scale) ? toQt(spelledQuantity(value, m_axis.unit))
                                                                        : numberLabel(value, isRound ? value : 0, 6));
            }
        }
        return marks;
    }

    [[nodiscard]] std::vector<Marks> logarithmicCandidates() const
    {
        std::vector<double> decades;
        std::vector<double> thirds;
        std::vector<double> halves;
        for (int power = static_cast<int>(std::floor(std::log10(m_scale.low))); power <= std::log10(m_scale.high);
             ++power) {
            const double decade = std::pow(10, power);
            decades.push_back(decade);
            halves.insert(halves.end(), {decade, 3 * decade});
            thirds.insert(thirds.end(), {decade, 2 * decade, 5 * decade});
        }
        std::vector<Marks> candidates;
        if (m_axis.sweptValues.size() >= 3 && m_scale.fraction(m_axis.sweptValues.front()) < 0.2 &&
            m_scale.fraction(m_axis.sweptValues.back()) > 0.8) {
            candidates = {inView(m_axis.sweptValues, 1), inView(m_axis.sweptValues, 2), inView(m_axis.sweptValues, 3)};
        }
        if (m_scale.high > 4 * m_scale.low && inView(decades, 1).size() < 3) {
            candidates.insert(candidates.end(), {inView(thirds, 1), inView(halves, 1)});
        }
        for (std::size_t stride = 1; stride < decades.size(); ++stride) {
            candidates.push_back(inView(decades, stride));
            candidates.push_back(inView({decades.begin() + 1, decades.end()}, stride));
        }
        return candidates;
    }

    /// `gap` is the least room between labels, in lines.
    [[nodiscard]] bool fit(const Marks& marks, double gap) const
    {
        for (std::size_t index = 1; index < marks.size(); ++index) {
            const double apart =
                (m_scale.fraction(marks[index].first) - m_scale.fraction(marks[index - 1].first)) * m_length;
            const double needed =
                m_isHorizontal ? (m_theme.widthOf(marks[index].second) + m_theme.widthOf(marks[index - 1].second)) / 2
                               : m_theme.lineHeight * 0.8;
            if (apart < needed + gap * m_theme.lineHeight) {
                return false;
            }
        }
        return true;
    }

    const PlotAxis& m_axis;
    const Scale& m_scale;
    bool m_isHorizontal;
    double m_length;
    double m_factor;
    const Theme& m_theme;
};

/// Every `stride`th category in view. Across, they count from the last, which may be a summary.
Marks categoryMarks(const PlotAxis& axis, const Scale& scale, std::size_t stride, bool fromLast,
                    const std::function<QString(const QString&)>& shape)
{
    Marks marks;
    for (std::size_t index = 0; index < axis.categories.size(); ++index) {
        const auto place = static_cast<double>(index);
        const bool isInView = scale.fraction(place) >= 0 && scale.fraction(place) <= 1;
        if (isInView && (fromLast ? axis.categories.size() - 1 - index : index) % stride == 0) {
            marks.emplace_back(place, shape(toQt(axis.categories[index])));
        }
    }
    return marks;
}

std::size_t strideFor(double needed, double slot)
{
    return static_cast<std::size_t>(std::clamp(std::ceil(needed / std::max(slot, 1e-6)), 1.0, 1e6));
}

void chooseCategoriesAcross(const PlotAxis& axis, const Scale& scale, double slot, double mostDepth, const Theme& theme,
                            Ticks& ticks)
{
    if (fitsLevel(axis, slot, theme)) {
        ticks.marks = categoryMarks(axis, scale, 1, true,
                                    [&](const QString& name) { return theme.wrapped(name, slot - 2 * theme.unit, 2); });
        return;
    }
    if (areNumbers(axis)) {
        double widest = 0;
        for (const std::string& name : axis.categories) {
            widest = std::max(widest, theme.widthOf(toQt(name)));
        }
        ticks.marks = categoryMarks(axis, scale, strideFor(widest + 3 * theme.unit, slot), false,
                                    [](const QString& name) { return name; });
        return;
    }
    const bool isSlanted = slot >= 1.42 * theme.lineHeight;
    const double longest = isSlanted ? mostDepth * 1.41 - theme.lineHeight : mostDepth;
    ticks.rotation = isSlanted ? -45 : -90;
    ticks.marks = categoryMarks(axis, scale, strideFor(0.92 * theme.lineHeight, slot), true,
                                [&](const QString& name) { return theme.wrapped(name, longest, 1); });
}

void measure(const Scale& scale, bool isHorizontal, double length, const Theme& theme, Ticks& ticks)
{
    constexpr double slant = 0.7072;
    for (const auto& [value, label] : ticks.marks) {
        const double width = theme.widthOf(label);
        const bool liesAlong = isHorizontal && ticks.rotation == 0;
        double depth = liesAlong ? theme.heightOf(label) : width;
        double before = liesAlong ? width / 2 : theme.heightOf(label) / 2;
        const double after = before;
        if (ticks.rotation == -45) {
            depth = (width + theme.lineHeight) * slant;
            before = (width + theme.lineHeight / 2) * slant;
        }
        ticks.depth = std::max(ticks.depth, depth);
        ticks.overhangLow = std::max(ticks.overhangLow, before - scale.fraction(value) * length);
        ticks.overhangHigh = std::max(ticks.overhangHigh, after - (1 - scale.fraction(value)) * length);
    }
}

} // namespace

Ticks chooseTicks(const PlotAxis& axis, const Scale& scale, Qt::Orientation orientation, double length,
                  double mostDepth, const Theme& theme)
{
    const bool isHorizontal = orientation == Qt::Horizontal;
    const double slot = length / std::abs(scale.high - scale.low);
    Ticks ticks{.title = toQt(axis.title())};
    if (axis.categories.empty()) {
        // Timelines stay in nanoseconds, and get the unit that suits the zoom.
        const ScaledUnit unit =
            axis.unit == "ns" && !scale.isLogarithmic ? readableUnit(axis.unit, scale.high) : ScaledUnit{axis.unit};
        ticks.marks = NumberTicker(axis, scale, isHorizontal, length, unit.factor, theme).choose();
        const bool haveUnits = !ticks.marks.empty() && ticks.marks.front().second.endsWith('B');
        ticks.title = toQt(PlotAxis{axis.label, haveUnits ? "" : unit.unit}.title());
        ticks.factor = unit.factor;
    } else if (isHorizontal) {
        chooseCategoriesAcross(axis, scale, slot, mostDepth, theme, ticks);
    } else {
        std::size_t stride = strideFor(0.92 * theme.lineHeight, slot);
        if (stride > 2) {
            stride = std::bit_ceil(strideFor(1.4 * theme.lineHeight, slot));
        }
        const int lines = static_cast<int>(std::clamp(slot / theme.lineHeight + 0.1, 1.0, 4.0));
        ticks.marks = categoryMarks(axis, scale, stride, false,
                                    [&](const QString& name) { return theme.wrapped(name, mostDepth, lines); });
    }
    measure(scale, isHorizontal, length, theme, ticks);
    return ticks;
}

bool fitsLevel(const PlotAxis& axis, double slot, const Theme& theme)
{
    const double room = slot - 2 * theme.unit;
    return std::ranges::all_of(axis.categories, [&](const std::string& name) {
        const QStringList lines = theme.brokenBetweenWords(toQt(name), room);
        return lines.size() <= 2 && theme.widthOf(lines.front()) <= room && theme.widthOf(lines.back()) <= room;
    });
}

bool areNumbers(const PlotAxis& axis)
{
    return std::ranges::all_of(
        axis.categories, [](const std::string& name) { return parseNumber(replacedAll(name, ",", "")).has_value(); });
}

NumberStyle::NumberStyle(const std::vector<double>& numbers, bool differInSize)
{
    bool areWhole = true;
    double least = std::numeric_limits<double>::infinity();
    for (const double number : numbers) {
        m_largest = std::max(m_largest, std::abs(number));
        least = number == 0 ? least : std::min(least, std::abs(number));
        areWhole = areWhole && number == std::round(number);
    }
    if (!differInSize && m_largest >= 0.01 && m_largest < 1e15) {
        const double scale = suffixFor(m_largest).second;
        const int decimals = std::max(0, 2 - static_cast<int>(std::floor(std::log10(m_largest / scale))));
        // One more decimal keeps a small value beside a large one from losing its digits.
        const bool losesLeast = decimals < 2 && least / scale < (decimals == 0 ? 10 : 0.1);
        m_decimals = areWhole && scale == 1 ? 0 : decimals + (losesLeast ? 1 : 0);
    }
}

QString NumberStyle::operator()(double number) const
{
    if (!m_decimals) {
        return numberLabel(number, std::abs(number), 3);
    }
    const auto [suffix, scale] = suffixFor(m_largest);
    const QString digits = QString::number(std::abs(number) / scale, 'f', *m_decimals);
    return (number < 0 && digits.toDouble() > 0 ? QChar(0x2212) + digits : digits) + suffix;
}

} // namespace accelscope
