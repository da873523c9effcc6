#include "simulators/spatial/search/uneven/roundings.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <algorithm>
#include <tuple>

namespace accelscope::spatial {
namespace {

/// Returns the least number from `count` up that has small enough primes to be tiled further.
std::int64_t nextTileable(std::int64_t count)
{
    constexpr std::int64_t shortLoop = 16;
    if (count <= shortLoop) {
        return count;
    }
    std::int64_t best = 2 * count;
    for (std::int64_t sevens = 1; sevens < best; sevens *= 7) {
        for (std::int64_t fives = sevens; fives < best; fives *= 5) {
            for (std::int64_t threes = fives; threes < best; threes *= 3) {
                std::int64_t number = threes;
                while (number < count) {
                    number *= 2;
                }
                best = std::min(best, number);
            }
        }
    }
    return best;
}

/// Spatial factors for some of the array's sides.
struct Filling {
    Extents spread = unitExtents; ///< the product of each dimension's, with the factors that constraints fix
    Extents left = unitExtents;   ///< the turns in time that remain
    std::int64_t turns = 1;       ///< their product
    int roundings = 0;

    /// Spreads a dimension over at most `units`: the fewest that leave the least turns.
    [[nodiscard]] Filling with(Dimension dimension, std::int64_t units) const
    {
        Filling next = *this;
        next.left[dimension] = ceilDiv(left[dimension], units);
        const std::int64_t factor = ceilDiv(left[dimension], next.left[dimension]);
        next.spread[dimension] *= factor;
        next.turns = volume(next.left);
        next.roundings += factor * next.left[dimension] > left[dimension] ? 1 : 0;
        return next;
    }

    [[nodiscard]] auto rank() const { return std::tie(turns, roundings, spread); }
};

/// A beam search for the fillings that take the fewest cycles. Each side takes up to two more dimensions.
class ArrayFiller {
public:
    explicit ArrayFiller(const SearchSpace& space) : m_space(space)
    {
        Filling start{.left = space.freeSizes()};
        for (const Dimension dimension : allDimensions) {
            start.spread[dimension] = space.problem().sizes[dimension] / start.left[dimension];
        }
        start.turns = volume(start.left);
        m_beam = {start};
        for (std::size_t level = 0; level < space.levelCount(); ++level) {
            const LevelSchedule& fixed = space.start()[level];
            fill(level, space.fanOut(level).x / fixed.spatialX(), space.rules(level).mayLieAlongX);
            fill(level, space.fanOut(level).y / fixed.spatialY(), space.rules(level).mayLieAlongY);
        }
    }

    [[nodiscard]] const std::vector<Filling>& best() const { return m_beam; }

private:
    static constexpr std::size_t beamWidth = 12;
    static constexpr std::int64_t mostOfLesserFactor = 16;

    void fill(std::size_t level, std::int64_t units, Mask allowed)
    {
        if (units <= 1) {
            return;
        }
        const Extents& most = m_space.rules(level).spatial.most;
        for (const Dimension dimension : allDimensions) {
            allowed &= m_space.isFree({level, true}, dimension) ? everyDimension : ~bit(dimension);
        }
        for (const Filling& filling : std::vector(m_beam)) {
            const Mask open = allowed & loopsOf(filling.left);
            for (const Dimension first : dimensionsIn(open)) {
                offer(filling.with(first, std::min(units, most[first])));
                const std::int64_t end = std::min({most[first], filling.left[first], mostOfLesserFactor});
                for (std::int64_t lesser = 2; lesser <= end && lesser * lesser <= units; ++lesser) {
                    const Filling half = filling.with(first, lesser);
                    for (const Dimension second : dimensionsIn(open & ~bit(first))) {
                        offer(half.with(second, std::min(units / lesser, most[second])));
                    }
                }
            }
        }
    }

    void offer(const Filling& filling)
    {
        if (m_beam.size() == beamWidth && filling.turns > m_beam.back().turns) {
            return;
        }
        const auto place = std::ranges::lower_bound(m_beam, filling.rank(), {}, &Filling::rank);
        if (place == m_beam.end() || place->spread != filling.spread) {
            m_beam.insert(place, filling);
            m_beam.resize(std::min(m_beam.size(), beamWidth));
        }
    }

    const SearchSpace& m_space;
    std::vector<Filling> m_beam; ///< best first
};

} // namespace

std::vector<Problem> roundedUpProblems(const SearchSpace& space, std::size_t most)
{
    const Problem& own = space.problem();
    std::vector<Problem> problems;
    const auto add = [&](const Problem& problem) {
        // With a quarter more at most, its counts fit in 64 bits as the layer's own do.
        const bool isNear =
            problem.macs() - own.macs() <= own.macs() / 4 && std::ranges::max(problem.sizes) <= maxDimensionSize;
        if (isNear && problem != own && problems.size() < most && !accelscope::contains(problems, problem)) {
            problems.push_back(problem);
        }
    };
    const ArrayFiller filler(space);
    for (const Filling& filling : filler.best()) {
        Problem rounded = own;
        for (const Dimension dimension : allDimensions) {
            rounded.sizes[dimension] = filling.spread[dimension] * nextTileable(filling.left[dimension]);
        }
        add(rounded);
    }
    return problems;
}

} // namespace accelscope::spatial
