#include "core/io/table/date_time.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace accelscope {
namespace {

constexpr std::int64_t nsPerSecond = 1'000'000'000;
constexpr std::array<std::string_view, 12> monthNames{"january",   "february", "march",    "april",
                                                      "may",       "june",     "july",     "august",
                                                      "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> dayNames{"monday", "tuesday",  "wednesday", "thursday",
                                                   "friday", "saturday", "sunday"};

struct Digits {
    int value = 0;
    std::size_t count = 0;
};

class Scanner {
public:
    explicit Scanner(std::string_view text) : m_rest(text) {}

    [[nodiscard]] bool isDone() const { return m_rest.empty(); }

    /// Takes one of these characters, or returns 0.
    char takeOneOf(std::string_view letters)
    {
        if (m_rest.empty() || letters.find(m_rest.front()) == std::string_view::npos) {
            return 0;
        }
        const char letter = m_rest.front();
        m_rest.remove_prefix(1);
        return letter;
    }

    void skip(std::string_view letters)
    {
        while (takeOneOf(letters) != 0) {
        }
    }

    bool takeWord(std::string_view word)
    {
        const bool matches = equalIgnoringCase(m_rest.substr(0, word.size()), word);
        m_rest.remove_prefix(matches ? word.size() : 0);
        return matches;
    }

    Digits takeDigits(std::size_t most)
    {
        Digits digits;
        for (; digits.count < most && !m_rest.empty() && m_rest.front() >= '0' && m_rest.front() <= '9';
             m_rest.remove_prefix(1)) {
            digits = {digits.value * 10 + (m_rest.front() - '0'), digits.count + 1};
        }
        return digits;
    }

    /// A name in full or by its first three letters. Returns its place from 1, or 0.
    template <std::size_t Size>
    int takeName(const std::array<std::string_view, Size>& names)
    {
        for (std::size_t index = 0; index < Size && !m_rest.empty() && m_rest.front() >= 'A'; ++index) {
            if (takeWord(names[index]) || takeWord(names[index].substr(0, 3))) {
                return static_cast<int>(index) + 1;
            }
        }
        return 0;
    }

private:
    std::string_view m_rest;
};

/// Days since 1970.
std::optional<std::int64_t> takeDate(Scanner& scanner, DateOrder order)
{
    if (scanner.takeName(dayNames) != 0) {
        scanner.skip(", ");
    }
    std::array<Digits, 3> parts;
    std::size_t named = parts.size();
    char mark = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        if (index > 0) {
            mark = scanner.takeOneOf(named < index || index == 1 ? "-/., " : "-/.");
            scanner.skip(", ");
        }
        const int month = scanner.takeName(monthNames);
        named = month != 0 ? index : named;
        parts[index] = month != 0 ? Digits{month, 2} : scanner.takeDigits(4);
        if (parts[index].count == 0 || (index > 0 && mark == 0)) {
            return std::nullopt;
        }
    }
    if (parts[0].count != 4) {
        const bool isDayFirst = named == 1 || (named != 0 && (mark == '.' || order == DateOrder::DayFirst));
        parts = {parts[2], parts[isDayFirst ? 1 : 0], parts[isDayFirst ? 0 : 1]};
    }
    const int century = parts[0].value < 69 ? 2000 : 1900; // POSIX's rule for two digits
    const int year = parts[0].value + (parts[0].count == 2 ? century : 0);
    if (year < 1678 || year > 2261 || parts[1].count > 2 || parts[2].count > 2) {
        return std::nullopt;
    }
    const std::chrono::year_month_day date = std::chrono::year(year) / parts[1].value / parts[2].value;
    if (!date.ok()) {
        return std::nullopt;
    }
    return std::chrono::sys_days(date).time_since_epoch().count();
}

std::int64_t takeFractionNs(Scanner& scanner)
{
    if (scanner.takeOneOf(".,") == 0) {
        return 0;
    }
    const Digits digits = scanner.takeDigits(9);
    scanner.skip("0123456789");
    std::int64_t fraction = digits.value;
    for (std::size_t place = digits.count; place < 9; ++place) {
        fraction *= 10;
    }
    return fraction;
}

/// Minutes ahead of UTC.
int takeZone(Scanner& scanner)
{
    scanner.skip(" ");
    for (const std::string_view name : {"z", "utc", "gmt"}) {
        scanner.takeWord(name);
    }
    const char sign = scanner.takeOneOf("+-");
    if (sign == 0) {
        return 0;
    }
    const int hours = scanner.takeDigits(2).value;
    scanner.takeOneOf(":");
    const int minutes = hours * 60 + scanner.takeDigits(2).value;
    return sign == '-' ? -minutes : minutes;
}

/// Nanoseconds from midnight UTC.
std::optional<std::int64_t> takeTime(Scanner& scanner)
{
    const Digits hours = scanner.takeDigits(2);
    if (hours.count == 0 || scanner.takeOneOf(":") == 0) {
        return std::nullopt;
    }
    const Digits minutes = scanner.takeDigits(2);
    const bool hasSeconds = scanner.takeOneOf(":") != 0;
    const Digits seconds = hasSeconds ? scanner.takeDigits(2) : Digits{0, 2};
    const std::int64_t fraction = hasSeconds ? takeFractionNs(scanner) : 0;
    scanner.skip(" ");
    const bool isAfternoon = scanner.takeWord("pm");
    const bool isTwelveHour = isAfternoon || scanner.takeWord("am");
    if (minutes.count != 2 || seconds.count != 2 || hours.value > (isTwelveHour ? 12 : 24) || minutes.value > 59 ||
        seconds.value > 60) {
        return std::nullopt;
    }
    const int hour = isTwelveHour ? hours.value % 12 + (isAfternoon ? 12 : 0) : hours.value;
    const std::int64_t minute = hour * 60 + minutes.value - takeZone(scanner);
    return (minute * 60 + seconds.value) * nsPerSecond + fraction;
}

} // namespace

std::optional<std::int64_t> parseDateTimeNs(std::string_view text, DateOrder order)
{
    Scanner scanner(text);
    const std::optional<std::int64_t> days = takeDate(scanner, order);
    if (days) {
        scanner.skip("Tt ,:_");
    } else {
        scanner = Scanner(text);
    }
    const std::optional<std::int64_t> time = days && scanner.isDone() ? 0 : takeTime(scanner);
    if (!time || !scanner.isDone()) {
        return std::nullopt;
    }
    return days.value_or(0) * 86'400 * nsPerSecond + *time;
}

} // namespace accelscope
