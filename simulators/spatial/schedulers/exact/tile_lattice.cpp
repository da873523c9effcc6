#include "simulators/spatial/schedulers/exact/tile_lattice.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

// Division by multiplication is exact here, since there are at most 2^20 tiles.
constexpr unsigned reciprocalBits = 41;

void addUnrollings(const SearchSpace& space, const TileLattice& lattice, std::size_t level, const Unrolling& partial,
                   std::size_t next, std::vector<Unrolling>& all)
{
    if (next == dimensionCount) {
        if (const std::optional<Mask> alongY = space.layOut(level, partial.factors)) {
            all.push_back(partial);
            all.back().alongY = *alongY;
        }
        return;
    }
    const Dimension dimension = allDimensions[next];
    for (const TileLattice::Divisor& divisor : lattice.divisors(dimension)) {
        if (partial.children * divisor.value <= space.fanOut(level).total() &&
            space.rules(level).spatial.allows(dimension, divisor.value)) {
            Unrolling wider = partial;
            wider.factors[dimension] = divisor.value;
            wider.children *= divisor.value;
            wider.index += divisor.index;
            wider.bits |= divisor.bits;
            addUnrollings(space, lattice, level, wider, next + 1, all);
        }
    }
}

} // namespace

double TileLattice::sizeFor(const Problem& problem)
{
    double size = 1;
    for (const std::int64_t extent : problem.sizes) {
        size *= static_cast<double>(divisorCount(extent));
    }
    return size;
}

TileLattice::TileLattice(const Problem& problem) : m_longDimensions(loopsOf(problem.sizes))
{
    unsigned nextBit = 0; // a layer has fewer than 64 prime factors
    for (const Dimension dimension : allDimensions) {
        std::vector<Divisor>& divisors = m_divisors[dimension];
        divisors.push_back({.rest = problem.sizes[dimension]});
        std::size_t block = 1; // the divisors made of smaller primes alone
        std::int64_t previous = 1;
        for (const std::int64_t prime : primeFactors(problem.sizes[dimension])) {
            if (prime != previous) {
                block = divisors.size();
            }
            previous = prime;
            for (std::size_t count = 0; count < block; ++count) {
                const Divisor lower = divisors[divisors.size() - block];
                divisors.push_back({.value = lower.value * prime,
                                    .rest = lower.rest / prime,
                                    .index = static_cast<Index>(divisors.size()) * m_size,
                                    .bits = lower.bits | std::uint64_t{1} << nextBit});
            }
            ++nextBit;
        }
        m_size *= static_cast<Index>(divisors.size());
        m_reciprocals[dimension] = (std::uint64_t{1} << reciprocalBits) / m_size + 1;
    }
}

TileLattice::Tile TileLattice::tileAt(Index index) const
{
    Tile tile;
    Index rest = index;
    for (const Dimension dimension : dimensionsIn(m_longDimensions)) {
        const std::vector<Divisor>& divisors = m_divisors[dimension];
        const auto count = static_cast<Index>(divisors.size());
        const auto higher = static_cast<Index>(index * m_reciprocals[dimension] >> reciprocalBits);
        const Index digit = rest - higher * count;
        rest = higher;
        tile.extents[dimension] = divisors[digit].value;
        tile.rest[dimension] = divisors[digit].rest;
        tile.bits |= divisors[digit].bits;
        tile.restBits |= divisors[count - 1 - digit].bits;
    }
    return tile;
}

const TileLattice::Divisor& TileLattice::divisor(Dimension dimension, std::int64_t value) const
{
    return *std::ranges::find(m_divisors[dimension], value, &Divisor::value);
}

std::vector<Unrolling> allUnrollings(const SearchSpace& space, const TileLattice& lattice, std::size_t level)
{
    std::vector<Unrolling> all;
    addUnrollings(space, lattice, level, {}, 0, all);
    std::ranges::stable_sort(all, std::greater(), &Unrolling::children);
    return all;
}

} // namespace accelscope::spatial
