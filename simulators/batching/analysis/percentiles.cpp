#include "simulators/batching/analysis/percentiles.h"

#include <algorithm>
#include <bit>

namespace accelscope::batching {

std::vector<std::int64_t> percentiles(const std::vector<std::int64_t>& values, const std::vector<int>& thousandths)
{
    const auto [lowest, highest] = std::ranges::minmax(values);
    const auto range = static_cast<std::uint64_t>(highest - lowest);
    const int binBits = std::min(static_cast<int>(std::bit_width(values.size())), 14);
    const int shift = std::max(0, static_cast<int>(std::bit_width(range)) - binBits);
    const auto binOf = [shift, origin = lowest](std::int64_t value) {
        return static_cast<std::size_t>((value - origin) >> shift);
    };
    std::vector<std::uint32_t> counts(binOf(highest) + 1);
    for (const std::int64_t value : values) {
        ++counts[binOf(value)];
    }

    // Finds each rank's bin, and its place among the values of the wanted bins.
    std::vector<std::uint8_t> isWanted(counts.size());
    std::vector<std::size_t> places;
    std::size_t bin = 0;
    std::size_t below = 0;
    std::size_t skipped = 0;
    for (const int share : thousandths) {
        const std::size_t rank =
            std::max<std::size_t>((values.size() * static_cast<std::size_t>(share) + 999) / 1000, 1);
        for (; below + counts[bin] < rank; ++bin) {
            below += counts[bin];
            skipped += isWanted[bin] != 0 ? 0 : counts[bin];
        }
        isWanted[bin] = 1;
        places.push_back(rank - 1 - skipped);
    }

    std::vector<std::int64_t> near;
    std::ranges::copy_if(values, std::back_inserter(near),
                         [&](std::int64_t value) { return isWanted[binOf(value)] != 0; });
    std::ranges::sort(near);
    std::vector<std::int64_t> result;
    result.reserve(places.size());
    for (const std::size_t place : places) {
        result.push_back(near[place]);
    }
    return result;
}

} // namespace accelscope::batching
