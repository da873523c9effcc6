#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace accelscope {

/// How to read a date such as 01/02/2024. It does not bear on those that start with the year or name the month.
enum class DateOrder { DayFirst, MonthFirst };

/// Reads the cells of a column. It parses a date only where it differs from the last one.
class DateTimeReader {
public:
    explicit DateTimeReader(DateOrder order) : m_order(order) {}

    /// Nanoseconds since 1970 of a date, a time, or both, from the year 1678 to 2261. Without a zone it is UTC, and
    /// without a date it is on the first day. Takes 2024-01-31T18:15:46.68Z, 2024/01/31 18:15, 31.01.2024 (always day
    /// first), 1/31/24 6:15 PM, 31 Jan 2024, "Wed, Jan 31, 2024" and 31/Jan/2024:18:15:46 +0100.
    [[nodiscard]] std::optional<std::int64_t> readNs(std::string_view text);

private:
    [[nodiscard]] bool readDate(std::string_view text);

    DateOrder m_order;
    std::string m_date; ///< the last date, as it was spelt
    std::int64_t m_days = 0;
};

[[nodiscard]] inline std::optional<std::int64_t> parseDateTimeNs(std::string_view text, DateOrder order)
{
    return DateTimeReader(order).readNs(text);
}

} // namespace accelscope
