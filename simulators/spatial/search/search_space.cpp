#include "simulators/spatial/search/search_space.h"

#include "core/base/text.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/model/reuse.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::spatial {

std::vector<std::int64_t> primeFactors(std::int64_t number)
{
    std::vector<std::int64_t> primes;
    for (std::int64_t prime = 2; prime * prime <= number; ++prime) {
        for (; number % prime == 0; number /= prime) {
            primes.push_back(prime);
        }
    }
    if (number > 1) {
        primes.push_back(number);
    }
    return primes;
}

std::vector<std::int64_t> divisorsUpTo(std::vector<std::int64_t> primes, std::int64_t limit)
{
    std::ranges::sort(primes);
    std::vector<std::int64_t> divisors{1};
    std::size_t newest = 0; // a repeated prime multiplies only the divisors that it made last
    for (std::size_t index = 0; index < primes.size(); ++index) {
        const std::size_t end = divisors.size();
        for (std::size_t at = index > 0 && primes[index] == primes[index - 1] ? newest : 0; at < end; ++at) {
            if (divisors[at] <= limit / primes[index]) {
                divisors.push_back(divisors[at] * primes[index]);
            }
        }
        newest = end;
    }
    std::ranges::sort(divisors);
    return divisors;
}

std::int64_t divisorCount(std::int64_t number)
{
    return std::ssize(divisorsUpTo(primeFactors(number), number));
}

SearchSpace::SearchSpace(const Architecture& architecture, const Problem& problem, Constraints constraints,
                         ProblemNames names, std::shared_ptr<const Sparsity> sparsity)
    : m_architecture(architecture), m_problem(problem), m_constraints(std::move(constraints)),
      m_names(std::move(names)), m_sparsity(std::move(sparsity)), m_start(architecture.levels.size()),
      m_obstacle(m_constraints.contradiction)
{
    for (std::size_t level = 0; level < m_start.size(); ++level) {
        m_capacities.push_back(architecture.levels[level].capacity());
        m_fanOuts.push_back((m_sparsity ? m_sparsity->roomier() : architecture).fanOut(level));
        m_start[level].kept = rules(level).mustKeep;
        m_start[level].order = orderStartingWith(rules(level).innermost);
    }
    for (const Dimension dimension : allDimensions) {
        if (m_obstacle.empty()) {
            placeFactors(dimension);
        }
    }
    if (m_obstacle.empty()) {
        m_obstacle = findObstacle();
    }
    if (!m_obstacle.empty()) {
        return;
    }
    for (const Dimension dimension : dimensionsIn(loopsOf(m_freeSizes))) {
        factorsAt(m_start, home(dimension))[dimension] = m_freeSizes[dimension];
    }
    (void)findOverflow(m_start);
}

std::vector<std::pair<std::size_t, Tensor>> SearchSpace::optionalBypasses() const
{
    std::vector<std::pair<std::size_t, Tensor>> bypasses;
    for (std::size_t level = 0; level < levelCount(); ++level) {
        for (const Tensor tensor : tensorsIn(optionalTensors(level))) {
            bypasses.emplace_back(level, tensor);
        }
    }
    return bypasses;
}

Mask SearchSpace::spreadable(std::size_t level) const
{
    return (fanOut(level).x > 1 ? rules(level).mayLieAlongX : 0) |
           (fanOut(level).y > 1 ? rules(level).mayLieAlongY : 0);
}

bool SearchSpace::isFree(Slot slot, Dimension dimension) const
{
    return rule(slot).fixed[dimension] == 0 && rule(slot).most[dimension] > 1 &&
           (!slot.isSpatial || contains(spreadable(slot.level), dimension));
}

void SearchSpace::placeFactors(Dimension dimension)
{
    const std::string& name = m_names.dimensions[dimension];
    std::int64_t left = m_problem.sizes[dimension];
    for (std::size_t index = 0; index < 2 * m_start.size(); ++index) {
        const Slot slot{.level = index / 2, .isSpatial = index % 2 == 0};
        const std::int64_t fixed = rule(slot).fixed[dimension];
        if (isFree(slot, dimension)) {
            m_freeSlots[dimension].push_back(slot);
            m_hasLimits = m_hasLimits || rule(slot).most[dimension] < m_problem.sizes[dimension];
        } else if (fixed > 0 && (left % fixed != 0 || fixed > rule(slot).most[dimension])) {
            m_obstacle = fmt::format(
                "the constraints fix {} = {} at {}, which with their other factors of {} does not fit "
                "the layer's {} = {}",
                name, fixed, m_architecture.levels[slot.level].name, name, name, m_problem.sizes[dimension]);
            return;
        } else if (fixed > 0) {
            left /= fixed;
            factorsAt(m_start, slot)[dimension] = fixed;
        }
    }
    m_freeSizes[dimension] = left;
    m_freePrimes[dimension] = primeFactors(left);
    if (left > 1 && m_freeSlots[dimension].empty()) {
        m_obstacle =
            fmt::format("the constraints fix every factor of {}, and leave {} of the layer's {} without a place", name,
                        left, m_problem.sizes[dimension]);
    }
}

/// It must be called while m_start has only the fixed factors.
std::string SearchSpace::findObstacle() const
{
    Extents tile = unitExtents;
    for (std::size_t level = 0; level < levelCount(); ++level) {
        const LevelSchedule& loops = m_start[level];
        const std::string& name = m_architecture.levels[level].name;
        if (!layOut(level, loops.spatial)) {
            return fmt::format(
                "the constraints spread {} over the children of {}, but its fan-out of {} x {} has no room for "
                "that",
                loopList(loops.spatial, allDimensions, m_names), name, fanOut(level).x, fanOut(level).y);
        }
        multiplyBy(tile, loops.spatial);
        multiplyBy(tile, loops.temporal);
        for (const Dimension dimension : dimensionsIn(loopsOf(m_freeSizes))) {
            tile[dimension] *= home(dimension).level == level ? m_freeSizes[dimension] : 1;
        }
        if (const std::int64_t words = keptWords(level, loops.kept, tile); words > capacity(level)) {
            return fmt::format(
                "{} is too small for any tile: it must keep {}, which takes at least {} words, but its capacity "
                "is {}. Enlarge it{}",
                name, tensorList(loops.kept, m_names), words, capacity(level),
                level + 1 == levelCount() ? "" : ", or change the constraints");
        }
    }
    return {};
}

void SearchSpace::lead(Schedule& schedule, std::size_t level, Dimension dimension) const
{
    const std::size_t position = positionIn(schedule[level].order, dimension);
    moveLoop(schedule[level].order, position, std::min(position, rules(level).innermost.size()));
}

void SearchSpace::leadWithItsKind(Schedule& schedule, std::size_t level, Dimension dimension) const
{
    for (const Mask kind : unusedDimensions) {
        for (const Dimension other : dimensionsIn(contains(kind, dimension) ? kind : 0)) {
            lead(schedule, level, other);
        }
    }
    lead(schedule, level, dimension);
}

std::optional<Mask> SearchSpace::layOut(std::size_t level, const Extents& spatial) const
{
    const FanOut limit = fanOut(level);
    const std::int64_t total = volume(spatial);
    if (total > limit.total()) {
        return std::nullopt;
    }
    const Mask spread = loopsOf(spatial);
    const Mask forced = spread & ~rules(level).mayLieAlongX;
    const Mask optional = limit.y > 1 ? spread & ~forced & rules(level).mayLieAlongY : 0;
    if ((forced & ~rules(level).mayLieAlongY) != 0) {
        return std::nullopt;
    }
    for (Mask chosen = 0;; chosen = (chosen - optional) & optional) { // every subset, ascending
        std::int64_t y = 1;
        for (const Dimension dimension : dimensionsIn(chosen | forced)) {
            y *= spatial[dimension];
        }
        if (y <= limit.y && total <= y * limit.x) {
            return chosen | forced;
        }
        if (chosen == optional) {
            return std::nullopt;
        }
    }
}

std::optional<Slot> SearchSpace::findOverflow(Schedule& schedule) const
{
    const auto breaksLimit = [&](Slot slot) {
        return m_hasLimits && std::ranges::any_of(allDimensions, [&](Dimension dimension) {
                   return factorsAt(schedule, slot)[dimension] > rule(slot).most[dimension];
               });
    };
    Extents tile = unitExtents;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        LevelSchedule& loops = schedule[level];
        if (fanOut(level).total() > 1) {
            const std::optional<Mask> alongY = layOut(level, loops.spatial);
            if (!alongY || breaksLimit({level, true})) {
                return Slot{level, true};
            }
            loops.alongY = *alongY;
            multiplyBy(tile, loops.spatial);
        }
        multiplyBy(tile, loops.temporal);
        if (keptWords(level, loops.kept, tile) > capacity(level) || breaksLimit({level, false})) {
            return Slot{level, false};
        }
    }
    return std::nullopt;
}

std::string SearchSpace::findBreach(const Schedule& schedule) const
{
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        if (const std::string breach = findBreach(schedule[level], level); !breach.empty()) {
            return breach + " at " + m_architecture.levels[level].name;
        }
    }
    return {};
}

std::string SearchSpace::findBreach(const LevelSchedule& loops, std::size_t level) const
{
    const LevelConstraints& limits = rules(level);
    if ((loops.kept & limits.mustBypass) != 0 || (limits.mustKeep & ~loops.kept) != 0) {
        return "the tensors kept";
    }
    for (const Dimension dimension : allDimensions) {
        if (!limits.temporal.allows(dimension, loops.temporal[dimension]) ||
            !limits.spatial.allows(dimension, loops.spatial[dimension])) {
            return "the factors of " + m_names.dimensions[dimension];
        }
        const Mask allowed = contains(loops.alongY, dimension) ? limits.mayLieAlongY : limits.mayLieAlongX;
        if (loops.spatial[dimension] > 1 && !contains(allowed, dimension)) {
            return "the axis of " + m_names.dimensions[dimension];
        }
    }
    const auto runs = [&](Dimension dimension) { return loops.temporal[dimension] > 1; };
    const auto* next = loops.order.begin();
    for (const Dimension dimension : limits.innermost) {
        if (runs(dimension)) {
            next = std::find_if(next, loops.order.end(), runs);
            if (*next++ != dimension) {
                return "the order of the loops";
            }
        }
    }
    return {};
}

bool SearchSpace::hasFalseReuse(const Schedule& schedule) const
{
    if (!hasWindows(m_problem.sizes)) {
        return false;
    }
    // Counts of passes do not bear on it, so they stay 1.
    std::vector<Loop> loops;
    loops.reserve(2 * dimensionCount);
    Extents tile = unitExtents;
    for (const LevelSchedule& level : schedule) {
        multiplyBy(tile, level.spatial);
        for (const Dimension dimension : level.order) {
            if (level.temporal[dimension] > 1) {
                loops.push_back({.dimension = dimension, .factor = level.temporal[dimension], .step = tile[dimension]});
            }
        }
        multiplyBy(tile, level.temporal);
    }
    Loops above(loops);
    tile = unitExtents;
    for (const LevelSchedule& level : schedule) {
        multiplyBy(tile, level.spatial);
        multiplyBy(tile, level.temporal);
        above = above.subspan(dimensionCount - static_cast<std::size_t>(std::ranges::count(level.temporal, 1)));
        if (contains(level.kept, Inputs) &&
            inputArrivals(m_problem, tile, m_problem.tileWords(Inputs, tile), above).hasFalseReuse) {
            return true;
        }
    }
    return false;
}

} // namespace accelscope::spatial
