#include "simulators/spatial/search/lower_bound.h"

#include "core/base/checked.h"
#include "simulators/spatial/model/reuse.h"

#include <algorithm>
#include <cmath>

namespace accelscope::spatial {
namespace {

/// The numbers up to `limit` that the spatial factors of these dimensions might multiply to.
std::vector<std::int64_t> sideLengths(const SearchSpace& space, std::size_t level, Mask dimensions, std::int64_t limit)
{
    std::vector<std::int64_t> primes;
    for (const Dimension dimension : dimensionsIn(dimensions)) {
        const std::vector<std::int64_t> more = space.isFree({level, true}, dimension)
                                                   ? space.freePrimes(dimension)
                                                   : primeFactors(space.start()[level].spatial[dimension]);
        primes.insert(primes.end(), more.begin(), more.end());
    }
    return divisorsUpTo(std::move(primes), limit);
}

std::vector<std::int64_t> productsDividing(const std::vector<std::int64_t>& left,
                                           const std::vector<std::int64_t>& right, std::int64_t whole)
{
    std::vector<std::int64_t> products;
    for (const std::int64_t a : left) {
        for (const std::int64_t b : right) {
            if (whole % (a * b) == 0) {
                products.push_back(a * b);
            }
        }
    }
    std::sort(products.begin(), products.end());
    products.erase(std::unique(products.begin(), products.end()), products.end());
    return products;
}

/// Adds what a level moves if so many words of a tensor pass through it once.
void addPassage(Traffic& traffic, Tensor tensor, double words, bool isTop)
{
    traffic.reads += tensor == Outputs ? 0 : words;
    traffic.writes += tensor == Outputs || !isTop ? words : 0;
}

/// The least energy for one value of a tensor to pass through a level.
double passagePj(const Level& level, Tensor tensor, bool isTop)
{
    const AccessPrices prices = level.leastPrices(tensor);
    return tensor == Outputs ? prices.updatePj : prices.readPj + (isTop ? 0 : prices.fillPj);
}

/// No spatial factors of these dimensions multiply to more, whether they divide or not.
std::int64_t mostUnitsAlong(const SearchSpace& space, std::size_t level, Mask dimensions, std::int64_t side)
{
    const FactorRule& rule = space.rules(level).spatial;
    std::int64_t units = 1;
    for (const Dimension dimension : dimensionsIn(dimensions)) {
        const std::int64_t most = rule.fixed[dimension] > 0 ? rule.fixed[dimension] : rule.most[dimension];
        units = std::min(side, units * std::min(most, space.problem().sizes[dimension]));
    }
    return units;
}

Performance boundWithUnits(const SearchSpace& space, std::size_t firstLevel, std::int64_t units)
{
    const Problem& problem = space.problem();
    const Architecture& architecture = space.architecture();
    const std::int64_t computeCycles = ceilDiv(problem.macs(), units);
    Performance bound{.cycles = static_cast<double>(computeCycles),
                      .energyPj = static_cast<double>(problem.macs()) * architecture.arithmetic.energyPj};
    for (std::size_t index = 0; index < space.levelCount(); ++index) {
        const Level& level = architecture.levels[index];
        const Traffic traffic = compulsoryTraffic(space, index);
        const double cycles =
            level.transferCycles(traffic.reads, traffic.writes) / static_cast<double>(level.instances);
        for (const Tensor tensor : tensorsIn(index >= firstLevel ? space.rules(index).mustKeep : 0)) {
            bound.energyPj += static_cast<double>(compulsoryWords(problem, tensor)) *
                              passagePj(level, tensor, index == architecture.top());
        }
        bound.cycles = std::max(bound.cycles, std::ceil(cycles * (1 - proofTolerance)));
    }
    return bound;
}

Performance withStandby(const SearchSpace& space, Performance bound)
{
    return {bound.cycles, bound.energyPj + StandbyBound(space).at(bound.cycles)};
}

/// As trafficBound, with each count cut to the least share that zeros can leave of it.
Performance sparseBound(const SearchSpace& space, const Sparsity& sparsity)
{
    const Problem& problem = space.problem();
    const Architecture& architecture = space.architecture();
    const auto macs = static_cast<double>(problem.macs());
    double cycles = macs * sparsity.leastTimedMacs() / static_cast<double>(possibleParallelisms(space, 0).back());
    double energyPj = macs * sparsity.leastActualMacs() * architecture.arithmetic.energyPj;
    std::array<std::optional<std::size_t>, tensorCount> keptBelow;
    for (std::size_t index = 0; index < space.levelCount(); ++index) {
        const Level& level = architecture.levels[index];
        const bool isTop = index == architecture.top();
        Traffic traffic;
        for (const Tensor tensor : tensorsIn(space.rules(index).mustKeep)) {
            const double values = static_cast<double>(compulsoryWords(problem, tensor)) *
                                  sparsity.leastAccesses(index, tensor, keptBelow[tensor]);
            energyPj += values * passagePj(level, tensor, isTop);
            addPassage(traffic, tensor, values * level.wordsInValue(tensor), isTop);
            keptBelow[tensor] = index;
        }
        cycles = std::max(cycles,
                          level.transferCycles(traffic.reads, traffic.writes) / static_cast<double>(level.instances));
    }
    cycles = std::max(1.0, std::ceil(cycles * (1 - 2 * proofTolerance)));
    return {cycles, energyPj + architecture.standbyPj() * cycles};
}

} // namespace

std::int64_t compulsoryWords(const Problem& problem, Tensor tensor)
{
    return distinctTiles(problem, tensor, unitExtents, problem.sizes);
}

std::vector<std::int64_t> possibleParallelisms(const SearchSpace& space, std::size_t firstLevel)
{
    const std::int64_t macs = space.problem().macs();
    std::vector<std::int64_t> spreads{1};
    for (std::size_t level = firstLevel; level < space.levelCount(); ++level) {
        const LevelConstraints& rules = space.rules(level);
        spreads = productsDividing(spreads, sideLengths(space, level, rules.mayLieAlongX, space.fanOut(level).x), macs);
        spreads = productsDividing(spreads, sideLengths(space, level, rules.mayLieAlongY, space.fanOut(level).y), macs);
    }
    return spreads;
}

Traffic compulsoryTraffic(const SearchSpace& space, std::size_t level)
{
    Traffic traffic;
    for (const Tensor tensor : tensorsIn(space.rules(level).mustKeep)) {
        const double words = static_cast<double>(compulsoryWords(space.problem(), tensor)) *
                             space.architecture().levels[level].wordsInValue(tensor);
        addPassage(traffic, tensor, words, level == space.architecture().top());
    }
    return traffic;
}

Performance trafficBound(const SearchSpace& space, std::size_t firstLevel)
{
    return boundWithUnits(space, firstLevel, possibleParallelisms(space, 0).back());
}

StandbyBound::StandbyBound(const SearchSpace& space) : m_cyclePj(space.architecture().standbyPj())
{
    const Architecture& architecture = space.architecture();
    const double fewestCycles =
        static_cast<double>(space.problem().macs()) / static_cast<double>(architecture.arithmetic.instances);
    for (std::size_t index = 0; index < space.levelCount(); ++index) {
        const Level& level = architecture.levels[index];
        if ((space.rules(index).mustKeep & space.problem().tensors()) == 0) {
            continue;
        }
        if (level.instances == 1) {
            m_cyclePj += level.gatedLeakPj;
        } else { // with fewer instances in use, the layer takes that much longer
            m_fixedPj += level.gatedLeakPj * static_cast<double>(level.instances) * fewestCycles;
        }
    }
}

Performance simpleBound(const SearchSpace& space)
{
    return space.sparsity() ? sparseBound(space, *space.sparsity()) : withStandby(space, trafficBound(space, 0));
}

Performance unevenBound(const SearchSpace& space)
{
    std::int64_t units = 1;
    for (std::size_t level = 0; level < space.levelCount(); ++level) {
        units *= mostUnitsAlong(space, level, space.rules(level).mayLieAlongX, space.fanOut(level).x) *
                 mostUnitsAlong(space, level, space.rules(level).mayLieAlongY, space.fanOut(level).y);
    }
    return withStandby(space, boundWithUnits(space, 0, units));
}

} // namespace accelscope::spatial
