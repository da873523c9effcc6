#include "simulators/spatial/sparsity/format.h"

#include <bit>

namespace accelscope::spatial {
namespace {

std::int64_t valuesUnderPosition(std::span<const std::int64_t> fibres, std::size_t rank)
{
    return rank == 0 ? 1 : fibres[rank - 1];
}

std::int64_t bitsToCountTo(std::int64_t largest)
{
    return std::max<std::int64_t>(1, static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(largest))));
}

} // namespace

void findFibres(const Format& format, const Problem& problem, const Schedule& schedule, std::size_t level,
                Tensor tensor, std::vector<std::int64_t>& fibres)
{
    fibres.clear();
    Extents tile = unitExtents;
    bool mayJoin = false;
    const auto addLoops = [&](const Extents& factors, const LoopOrder& order) {
        for (const Dimension dimension : order) {
            if (factors[dimension] == 1 || !uses(tensor, dimension)) {
                continue;
            }
            tile[dimension] = std::min(tile[dimension] * factors[dimension], problem.sizes[dimension]);
            if (mayJoin && contains(format.flattened, dimension)) {
                fibres.pop_back();
            }
            fibres.push_back(problem.tileWords(tensor, tile));
            mayJoin = contains(format.flattened, dimension);
        }
    };
    for (const LevelSchedule& loops : std::span(schedule).first(level + 1)) {
        addLoops(loops.spatial, loops.spatialOrder);
        addLoops(loops.temporal, loops.order);
        mayJoin = mayJoin && !contains(loops.kept, tensor);
    }
    if (fibres.empty()) {
        fibres.push_back(1);
    }
    if (const std::ptrdiff_t surplus = std::ssize(fibres) - std::ssize(format.ranks); surplus > 0) {
        const auto first = format.flattened != 0 ? fibres.begin() : fibres.end() - 1 - surplus;
        fibres.erase(first, first + surplus);
    }
}

RankEntries entriesOfRank(const Format& format, std::span<const std::int64_t> fibres, std::size_t rank,
                          const Density& density, std::int64_t total)
{
    const auto filled = [&](std::int64_t values) {
        return static_cast<double>(fibres.back()) / static_cast<double>(values) * density.chanceOfAny(values, total);
    };
    const std::int64_t under = valuesUnderPosition(fibres, rank);
    const double length = static_cast<double>(fibres[rank]) / static_cast<double>(under);
    const double count = rank + 1 == fibres.size() ? 1 : filled(fibres[rank]);
    const Rank& own = format.ranks[rank];
    switch (own.kind) {
    case Rank::Kind::OffsetPairs:
        return {count * (length + 1), own.entryBits.value_or(bitsToCountTo(fibres[rank]))};
    case Rank::Kind::UncompressedBitmask:
    case Rank::Kind::Bitmask:
        return {count * length, own.entryBits.value_or(1)};
    case Rank::Kind::Coordinates:
    case Rank::Kind::RunLengths:
        return {filled(under), own.entryBits.value_or(bitsToCountTo(countAbove(length) - 1))};
    default:
        return {};
    }
}

double storedShare(const Format& format, std::span<const std::int64_t> fibres, const Density& density,
                   std::int64_t total)
{
    for (std::size_t rank = 0; rank < fibres.size(); ++rank) {
        if (format.ranks[rank].compresses()) {
            return density.chanceOfAny(valuesUnderPosition(fibres, rank), total);
        }
    }
    return 1;
}

} // namespace accelscope::spatial
