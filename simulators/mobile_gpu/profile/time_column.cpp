#include "simulators/mobile_gpu/profile/time_column.h"

#include "core/base/text.h"
#include "core/io/table/cell_numbers.h"
#include "core/io/table_reader.h"

#include <algorithm>
#include <array>

namespace accelscope::mobile_gpu {

std::optional<double> nanosecondsIn(std::string_view unit)
{
    constexpr std::array<std::pair<std::string_view, double>, 4> units{
        {{"ns nsec nanos nanoseconds", 1},
         {"us \u00b5s \u03bcs \u039cs usec micros microseconds", 1e3},
         {"ms msec millis milliseconds", 1e6},
         {"s sec secs seconds", 1e9}}};
    for (const auto& [spellings, ns] : units) {
        for (const std::string_view spelling : split(spellings, ' ')) {
            if (equalIgnoringCase(unit, spelling)) {
                return ns;
            }
        }
    }
    return std::nullopt;
}

std::optional<double> leadingTimeNs(std::string_view text)
{
    text = trimmed(text.substr(0, 64));
    const std::size_t gap = std::min(text.find_first_not_of("0123456789.,eE+-"), text.size());
    const std::string_view rest = trimmed(text.substr(gap));
    const std::optional<double> number = parseNumber(replacedAll(text.substr(0, gap), ",", "."));
    const std::optional<double> unitNs = nanosecondsIn(rest.substr(0, rest.find_first_of(",; \t")));
    return number && unitNs ? std::optional(*number * *unitNs) : std::nullopt;
}

std::optional<double> timeWithUnitNs(const TextTable& table, std::size_t row, std::size_t column)
{
    const auto [digits, unit] = splitUnit(table.cell(row, column));
    const std::optional<double> unitNs = unit.empty() ? std::nullopt : nanosecondsIn(unit);
    return unitNs && readNumberCell(digits).isNumber() ? std::optional(table.numberBeforeUnit(row, column) * *unitNs)
                                                       : std::nullopt;
}

ColumnName::ColumnName(std::string_view name) : m_words(1)
{
    const auto isLower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
    char previous = ' ';
    for (const char letter : name) {
        const bool isUpper = letter >= 'A' && letter <= 'Z';
        const bool isInWord =
            isUpper || isLower(letter) || (letter >= '0' && letter <= '9') || static_cast<unsigned char>(letter) > 127;
        if (!isInWord || (isUpper && isLower(previous) && m_words.back().size() > 1)) {
            m_words.emplace_back();
        }
        if (isInWord) {
            m_words.back() += isUpper ? static_cast<char>(letter - 'A' + 'a') : letter;
        }
        previous = letter;
    }
    std::erase(m_words, "");
}

bool ColumnName::hasAnyOf(std::initializer_list<std::string_view> words) const
{
    return std::find_first_of(m_words.begin(), m_words.end(), words.begin(), words.end()) != m_words.end();
}

std::optional<double> ColumnName::unitNs() const
{
    // The "s" of "GB/s" or "frames per s" is no unit of time.
    if (m_words.empty() || hasAnyOf({"per", "gb", "gbyte", "mb", "flop", "gflop", "gflops"})) {
        return std::nullopt;
    }
    const std::optional<double> last = nanosecondsIn(m_words.back());
    return last ? last : nanosecondsIn(m_words.front());
}

} // namespace accelscope::mobile_gpu
