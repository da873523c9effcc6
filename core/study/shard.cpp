#include "core/study/shard.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

/// From 0 to count - 1: the fractional part of round x sqrt(2), scaled.
std::int64_t rotation(std::int64_t round, std::int64_t count)
{
    constexpr std::uint64_t fractionOfRootTwo = 0x6A09E667F3BCC909;
    const std::uint64_t fraction = static_cast<std::uint64_t>(round) * fractionOfRootTwo;
    return static_cast<std::int64_t>((fraction >> 32) * static_cast<std::uint64_t>(count) >> 32);
}

} // namespace

std::int64_t Shard::place(std::int64_t round) const
{
    return round * count + (number - 1 + count - rotation(round, count)) % count;
}

std::int64_t Shard::shareOf(std::int64_t points) const
{
    const std::int64_t wholeRounds = points / count;
    return wholeRounds + (place(wholeRounds) < points ? 1 : 0);
}

std::int64_t shardAt(std::int64_t place, std::int64_t count)
{
    return (place + rotation(place / count, count)) % count + 1;
}

Shard parseShard(std::string_view text)
{
    const std::vector<std::string_view> parts = split(text, '/');
    const Shard shard =
        parts.size() == 2 ? Shard{parseInteger(parts[0]).value_or(0), parseInteger(parts[1]).value_or(0)} : Shard{0, 0};
    if (shard.number < 1 || shard.number > shard.count || shard.count > maxShards) {
        throw InputError::inParameter(
            "--shard", fmt::format("{} is not allowed. Give I/N, as in 3/8: I runs from 1 to N, and N is at most {}",
                                   inQuotes(text), maxShards));
    }
    return shard;
}

std::string asRanges(const std::vector<std::int64_t>& numbers)
{
    std::vector<std::string> ranges;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) {
            ++last;
        }
        ranges.push_back(std::to_string(numbers[first]) + (last > first ? "-" + std::to_string(numbers[last]) : ""));
    }
    return joined(ranges, ",");
}

} // namespace accelscope
