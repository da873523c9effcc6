#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace accelscope {
class TextTable;
}

namespace accelscope::mobile_gpu {

/// It knows "ns", "us", "ms", "s" and their longer spellings, in any letter case.
[[nodiscard]] std::optional<double> nanosecondsIn(std::string_view unit);

/// Reads a time with its unit, such as "1.04 ms" or "1,04ms", from the start of the text.
[[nodiscard]] std::optional<double> leadingTimeNs(std::string_view text);

/// A cell that has a unit of time of its own; empty for any other. Throws InputError if its number is ambiguous.
[[nodiscard]] std::optional<double> timeWithUnitNs(const TextTable& table, std::size_t row, std::size_t column);

/// A column's name as words, such as "time" and "ms" from "Time (ms)", "time_ms" or "timeMs".
class ColumnName {
public:
    explicit ColumnName(std::string_view name);

    [[nodiscard]] bool hasAnyOf(std::initializer_list<std::string_view> words) const;
    /// Empty if the name holds no unit of time.
    [[nodiscard]] std::optional<double> unitNs() const;

private:
    std::vector<std::string> m_words;
};

} // namespace accelscope::mobile_gpu
