#include "core/io/table/date_time.h"

#include "core/base/text.h"

#define ONLY_C_LOCALE 1 // the library then knows the English names itself, in any letter case
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized" // a false alarm in the library's parser of seconds
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <sstream>

namespace accelscope {
namespace {

constexpr std::int64_t secondNs = 1'000'000'000;

bool hasDigitAt(std::string_view text, std::size_t at)
{
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

/// Reads a time of day. A trace has a new one in each of a million rows, and in the readers' benchmark the date
/// library's streams would take longer than all the rest, so this is our own.
class TimeScanner {
public:
    explicit TimeScanner(std::string_view text) : m_rest(text) {}

    /// Nanoseconds from midnight UTC, if the whole text is a time.
    std::optional<std::int64_t> readNs()
    {
        const int hours = takeDigits(1, 2);
        const int minutes = take(":") ? takeDigits(2, 2) : -1;
        if (hours < 0 || minutes < 0 || minutes > 59) {
            return std::nullopt;
        }
        const bool hasSeconds = take(":");
        const int seconds = hasSeconds ? takeDigits(2, 2) : 0;
        const std::int64_t fraction = hasSeconds && (take(".") || take(",")) ? takeFractionNs() : 0;
        m_rest = trimmed(m_rest);
        const bool isAfternoon = take("pm");
        const bool isTwelveHour = isAfternoon || take("am");
        const int hour = isTwelveHour ? hours % 12 + (isAfternoon ? 12 : 0) : hours;
        const std::int64_t minute = hour * 60 + minutes - takeZoneMinutes();
        if (hours > (isTwelveHour ? 12 : 24) || seconds < 0 || seconds > 60 || !m_rest.empty()) {
            return std::nullopt;
        }
        return (minute * 60 + seconds) * secondNs + fraction;
    }

private:
    bool take(std::string_view word)
    {
        const bool matches =
            !m_rest.empty() && (m_rest[0] | ' ') == word[0] && equalIgnoringCase(m_rest.substr(0, word.size()), word);
        m_rest.remove_prefix(matches ? word.size() : 0);
        return matches;
    }

    /// -1 if there are too few.
    int takeDigits(std::size_t least, std::size_t most)
    {
        int value = 0;
        std::size_t count = 0;
        for (; count < most && hasDigitAt(m_rest, count); ++count) {
            value = value * 10 + (m_rest[count] - '0');
        }
        m_rest.remove_prefix(count);
        return count < least ? -1 : value;
    }

    std::int64_t takeFractionNs()
    {
        std::int64_t fraction = 0;
        for (std::int64_t place = secondNs / 10; hasDigitAt(m_rest, 0); place /= 10) {
            fraction += place * takeDigits(1, 1);
        }
        return fraction;
    }

    int takeZoneMinutes()
    {
        m_rest = trimmed(m_rest);
        for (const std::string_view name : {"z", "utc", "gmt"}) {
            take(name);
        }
        const bool isBehind = take("-");
        if (!isBehind && !take("+")) {
            return 0;
        }
        const int hours = takeDigits(0, 2);
        take(":");
        return (isBehind ? -1 : 1) * (hours * 60 + takeDigits(0, 2));
    }

    std::string_view m_rest;
};

/// The formats are for a text whose slashes and points are hyphens, or with a month's name, spaces.
std::vector<std::string> dateFormats(bool isDayFirst)
{
    const std::string numbers = isDayFirst ? "%d- %m- " : "%m- %d- ";
    return {"%Y- %m- %d",   numbers + "%Y", numbers + "%y", "%d%n %b%n %Y",
            "%d%n %b%n %y", "%b%n %d%n %Y", "%b%n %d%n %y", "%Y%n %b%n %d"};
}

} // namespace

bool DateTimeReader::readDate(std::string_view text)
{
    constexpr std::size_t longestDate = 40;
    std::string hyphens(text.substr(0, longestDate));
    std::ranges::replace(hyphens, ',', ' ');
    std::ranges::replace_if(hyphens, [](char mark) { return mark == '/' || mark == '.'; }, '-');
    std::string spaces = hyphens;
    std::ranges::replace(spaces, '-', ' ');
    const std::size_t firstDigit = text.find_first_of("0123456789");
    if (firstDigit >= longestDate || std::ranges::count(spaces, ' ') < 2) {
        return false;
    }
    const std::size_t firstMark = text.find_first_not_of("0123456789", firstDigit);
    const bool hasPoints = firstMark != std::string_view::npos && text[firstMark] == '.';
    std::istringstream stream(spaces);
    date::fields<std::chrono::seconds> name;
    std::streampos start = 0;
    // Most cells that start with a word are no dates, and are settled here.
    if (firstDigit > 0 && date::from_stream(stream, "%a ", name)) {
        start = stream.tellg();
    } else if (stream = std::istringstream(spaces); firstDigit > 0 && !date::from_stream(stream, "%b", name)) {
        return false;
    }
    for (const std::string& format : dateFormats(hasPoints || m_order == DateOrder::DayFirst)) {
        stream.str(format.find("%b") == std::string::npos ? hyphens : spaces);
        stream.clear();
        stream.seekg(start);
        date::year_month_day day{};
        if (!date::from_stream(stream, format.c_str(), day)) {
            continue;
        }
        const std::size_t end = stream.eof() ? hyphens.size() : static_cast<std::size_t>(stream.tellg());
        const bool isWhole = !hasDigitAt(text, end) && (!format.ends_with("%y") || hasDigitAt(text, end - 2));
        if (isWhole && day.year() >= date::year(1678) && day.year() <= date::year(2261)) {
            m_date = text.substr(0, end);
            m_days = date::sys_days(day).time_since_epoch().count();
            return true;
        }
    }
    return false;
}

std::optional<std::int64_t> DateTimeReader::readNs(std::string_view text)
{
    if (m_date.empty() || !text.starts_with(m_date) || hasDigitAt(text, m_date.size())) {
        if (const std::optional<std::int64_t> time = TimeScanner(text).readNs(); time || !readDate(text)) {
            return time;
        }
    }
    text.remove_prefix(std::min(text.find_first_not_of("Tt ,:_", m_date.size()), text.size()));
    const std::optional<std::int64_t> time = text.empty() ? 0 : TimeScanner(text).readNs();
    return time ? std::optional(m_days * 86'400 * secondNs + *time) : std::nullopt;
}

} // namespace accelscope
