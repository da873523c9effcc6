#include "simulators/shared/requests/time_unit.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace accelscope {
namespace {

struct TimeUnit {
    double ns = 1;
    std::string_view name;
    std::array<std::string_view, 5> abbreviations;
};

constexpr std::array<TimeUnit, 4> timeUnits{{{nsPerSecond, "seconds", {"s", "sec", "secs"}},
                                             {nsPerMs, "milliseconds", {"ms", "msec", "millis"}},
                                             {nsPerUs, "microseconds", {"us", "usec", "micros", "\u00b5s", "\u03bcs"}},
                                             {1, "nanoseconds", {"ns", "nsec", "nanos"}}}};

const TimeUnit* findTimeUnit(std::string_view word)
{
    const auto* found = std::ranges::find_if(timeUnits, [lower = lowerCase(word)](const TimeUnit& unit) {
        return lower == unit.name || contains(unit.abbreviations, lower);
    });
    return word.empty() || found == timeUnits.end() ? nullptr : found;
}

/// Finds the unit in "arrival_ms", "Time (ms)" or "timestampMs".
const TimeUnit* unitInName(std::string_view name)
{
    const std::string_view bare = name.substr(0, name.find_last_not_of(")] ") + 1);
    if (const TimeUnit* unit = findTimeUnit(bare.substr(bare.find_last_of(" _-.([/") + 1))) {
        return unit;
    }
    const std::size_t capital = bare.find_last_of("MNSU");
    const bool startsWord =
        capital > 0 && capital < bare.size() && bare[capital - 1] >= 'a' && bare[capital - 1] <= 'z';
    return startsWord ? findTimeUnit(bare.substr(capital)) : nullptr;
}

/// Gives the likeliest unit, and the reason in words.
std::pair<const TimeUnit*, std::string_view> guessUnit(const TextTable& table, double earliest)
{
    for (const TimeUnit& unit : timeUnits) {
        if (const double seconds = earliest * unit.ns / nsPerSecond; seconds >= 1e9 && seconds < 4e9) {
            return {&unit, " since 1970"};
        }
    }
    if (table.findColumn("hash_ids")) {
        return {findTimeUnit("ms"), ", as in Mooncake's traces"};
    }
    return {findTimeUnit("s"), ""};
}

} // namespace

double nsPerUnitOf(const TextTable& table, std::size_t column, double earliest, std::string_view given,
                   std::vector<std::string>& warnings)
{
    const bool hasName = column < table.columns().size();
    const std::string name = hasName ? inQuotes(table.columns()[column]) : std::to_string(column + 1);
    const TimeUnit* named = hasName ? unitInName(table.columns()[column]) : nullptr;
    if (const TimeUnit* chosen = findTimeUnit(given)) {
        if (named != nullptr && named != chosen) {
            warnings.push_back(fmt::format("the trace's column {} names {}, but arrival_unit has it read as {}", name,
                                           named->name, chosen->name));
        }
        return chosen->ns;
    }
    if (named != nullptr) {
        return named->ns;
    }
    const auto [guess, reason] = guessUnit(table, earliest);
    warnings.push_back(fmt::format("the trace's column {} names no unit, so it is read as {}{}. Give arrival_unit "
                                   "(s, ms, us or ns) to be sure",
                                   name, guess->name, reason));
    return guess->ns;
}

} // namespace accelscope
