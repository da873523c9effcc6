#pragma once

#include <cstdint>
#include <string>
#include <vector>

// A sweep's points are dealt like cards: each round of `count` points gives every shard one. The shard that is served
// first moves on by an irrational fraction of the circle each round, so that no shard keeps getting one value of an
// axis, whatever its length. Stored shards are merged by this rule, so it is part of the database's format.
namespace accelscope {

constexpr std::int64_t maxShards = 100'000;

/// One of several even shares of a sweep.
struct Shard {
    std::int64_t number = 1; ///< from 1
    std::int64_t count = 1;

    /// The place in the whole sweep of its point of this round. Both count from 0.
    [[nodiscard]] std::int64_t place(std::int64_t round) const;
    /// How many of so many points are its own.
    [[nodiscard]] std::int64_t shareOf(std::int64_t points) const;
};

/// The number of the shard that gets the point at this place.
[[nodiscard]] std::int64_t shardAt(std::int64_t place, std::int64_t count);

/// From "I/N". Throws InputError.
[[nodiscard]] Shard parseShard(std::string_view text);

/// Rising numbers, as in "1-3,7".
[[nodiscard]] std::string asRanges(const std::vector<std::int64_t>& numbers);

} // namespace accelscope
