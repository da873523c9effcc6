#include "simulators/spatial/model/uneven/uneven_counter.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <algorithm>
#include <numeric>

namespace accelscope::spatial {
namespace {

bool isWindowOf(Tensor tensor, Dimension dimension)
{
    return tensor == Inputs && isWindowDimension(dimension);
}

/// Follows the loops from the innermost, and says how far each one's advance slides the input's window. As in Timeloop,
/// it slides under the innermost loop, and under further loops of that dimension that seem to move it equally far.
class SlideFinder {
public:
    SlideFinder(Tensor tensor, Loops loops)
        : m_leader(!loops.empty() && isWindowOf(tensor, loops.front().dimension) ? loops.data() : nullptr)
    {
    }

    /// Returns 0 if the overlap is fetched again.
    std::int64_t next(const Loop& loop)
    {
        if (m_leader == nullptr || loop.dimension != m_leader->dimension) {
            m_leader = loop.dimension == K ? m_leader : nullptr;
            return 0;
        }
        const std::int64_t slide = loop.step - m_steps == m_leader->step ? loop.step - m_rewind : 0;
        m_steps += loop.step;
        m_rewind += (loop.factor - 1) * loop.step;
        return slide;
    }

private:
    const Loop* m_leader;
    std::int64_t m_steps = 0;
    std::int64_t m_rewind = 0;
};

} // namespace

void UnevenCounter::load(const Problem& problem, const Schedule& schedule)
{
    m_problem = &problem;
    m_schedule = &schedule;
    m_tiles.assign(1, unitExtents);
    m_loops.clear();
    m_firstLoops.assign(1, 0);
    for (const LevelSchedule& level : schedule) {
        Extents tile = m_tiles.back();
        multiplyBy(tile, level.spatial);
        for (const Dimension dimension : level.order) {
            if (level.temporal[dimension] > 1) {
                m_loops.push_back({dimension, level.temporal[dimension], tile[dimension]});
            }
            tile[dimension] = std::min(tile[dimension] * level.temporal[dimension], problem.sizes[dimension]);
        }
        m_tiles.push_back(tile);
        m_firstLoops.push_back(m_loops.size());
    }
}

void UnevenCounter::setRanges(Dimension dimension, const Scope& scope)
{
    std::vector<Range>& ranges = m_ranges[dimension];
    ranges.resize(m_schedule->size());
    for (std::size_t level = scope.cut; level < ranges.size(); ++level) {
        // Of children that differ only in an unused dimension, the first needs all that any does.
        const bool isFirstOnly =
            level < scope.sharedEnd ? !uses(scope.tensor, dimension) : scope.among == Among::FirstInstance;
        ranges[level] = {0, isFirstOnly ? 1 : (*m_schedule)[level].spatial[dimension]};
    }
}

/// An instance's cohort is decided at the outermost spatial loop in which its index is not that of the last tile.
void UnevenCounter::findCohorts(Dimension dimension, std::size_t cut, std::vector<Cohort>& cohorts) const
{
    const Schedule& schedule = *m_schedule;
    const std::vector<Range>& ranges = m_ranges[dimension];
    const std::int64_t extent = m_tiles[cut][dimension];
    Cohort inner{.lastExtent = extent};
    for (std::size_t level = cut; level < schedule.size(); ++level) {
        inner.instances *= ranges[level].end - ranges[level].first;
        inner.turns *= schedule[level].temporal[dimension];
    }
    cohorts.clear();
    if (!contains(schedule.back().uneven, dimension)) {
        cohorts.push_back(inner);
        return;
    }
    const auto add = [&](const Cohort& cohort) {
        if (cohort.instances > 0 && cohort.turns > 0) {
            cohorts.push_back(cohort);
        }
    };
    std::int64_t rest = m_problem->sizes[dimension] - 1; // the last index, less the outer loops' part in it
    std::int64_t turn = 0;                               // of the outer temporal loops, in which the last tile lies
    for (std::size_t level = schedule.size(); level-- > cut;) {
        const std::int64_t factor = schedule[level].temporal[dimension];
        const std::int64_t spread = schedule[level].spatial[dimension];
        const std::int64_t step = m_tiles[level][dimension];
        if (factor > 1) {
            turn = turn * factor + rest / (step * spread);
            rest %= step * spread;
            inner.turns /= factor;
        }
        if (spread > 1) {
            const auto [first, end] = ranges[level];
            const std::int64_t index = rest / step;
            rest %= step;
            inner.instances /= end - first;
            add({(std::min(index, end) - first) * inner.instances, (turn + 1) * inner.turns, extent});
            add({(end - std::max(index + 1, first)) * inner.instances, turn * inner.turns, extent});
            if (index < first || index >= end) {
                return;
            }
        }
    }
    add({1, turn + 1, rest + 1});
}

/// Where a fan-out spreads both dimensions of a window, children along a diagonal ask for the same tile. As in
/// distinctSums(), the different ones make an L, which is two rectangles.
void UnevenCounter::addWindowCohorts(Dimension filter, const Scope& scope, std::size_t level)
{
    const Dimension output = windowPartner(filter);
    if (level >= scope.sharedEnd) {
        findCohorts(filter, scope.cut, m_cohorts);
        findCohorts(output, scope.cut, m_partners);
        for (const Cohort& cohort : m_cohorts) {
            for (const Cohort& partner : m_partners) {
                m_axes[filter].emplace_back(cohort, partner);
            }
        }
        return;
    }
    const Extents& spread = (*m_schedule)[level].spatial;
    if (spread[filter] > 1 && spread[output] > 1) {
        const std::int64_t tapShift = m_tiles[level][filter] * m_problem->pitch[filter];
        const std::int64_t outputShift = m_tiles[level][output] * m_problem->pitch[output];
        const std::int64_t divisor = std::gcd(tapShift, outputShift);
        const std::int64_t taps = std::min(outputShift / divisor, spread[filter]);
        if (taps < spread[filter]) {
            m_ranges[filter][level] = {taps, spread[filter]};
            m_ranges[output][level] = {0, std::min(tapShift / divisor, spread[output])};
            addWindowCohorts(filter, scope, level + 1);
        }
        m_ranges[filter][level] = {0, taps};
        m_ranges[output][level] = {0, spread[output]};
    }
    addWindowCohorts(filter, scope, level + 1);
}

void UnevenCounter::findAxes(const Scope& scope)
{
    m_longAxes = 0;
    for (const Dimension dimension : dimensionsIn(loopsOf(m_problem->sizes))) {
        m_longAxes |= bit(axisOf(scope.tensor, dimension));
    }
    const Loops loops = loopsFrom(scope.cut);
    for (const Dimension axis : dimensionsIn(m_longAxes)) {
        m_axes[axis].clear();
        setRanges(axis, scope);
        if (!isWindowOf(scope.tensor, axis)) {
            findCohorts(axis, scope.cut, m_cohorts);
            for (const Cohort& cohort : m_cohorts) {
                m_axes[axis].emplace_back(cohort, Cohort());
            }
            continue;
        }
        setRanges(windowPartner(axis), scope);
        // Windows of unequal widths uncover different words as they slide, so they share none.
        const bool slides = !loops.empty() && axisOf(Inputs, loops.front().dimension) == axis;
        const Dimension still = slides ? windowPartner(loops.front().dimension) : axis;
        const bool areUnequal = slides && m_problem->sizes[still] % m_tiles[scope.cut][still] != 0;
        addWindowCohorts(axis, scope, areUnequal ? scope.sharedEnd : scope.cut);
    }
}

/// Only the last of a cohort's steps can differ from the others.
std::array<UnevenCounter::Turns, 2> UnevenCounter::turnsOf(const Cohort& cohort, Dimension dimension,
                                                           std::int64_t extent, const Advance& advance)
{
    const std::int64_t inside = advance.inside[dimension];
    const std::int64_t starts = inside == 1 ? cohort.turns : ceilDiv(cohort.turns, inside);
    const bool endsAtOnce = cohort.turns - (starts - 1) * inside == 1;
    const std::int64_t lastExtent = endsAtOnce ? cohort.lastExtent : extent;
    if (advance.loop == nullptr || advance.loop->dimension != dimension) {
        return {{{cohort.instances * (starts - 1), extent, inside == 1}, {cohort.instances, lastExtent, endsAtOnce}}};
    }
    const std::int64_t advances = starts - 1 - (starts - 1) / advance.loop->factor;
    const std::int64_t last = (starts - 1) % advance.loop->factor != 0 ? 1 : 0;
    return {{{cohort.instances * (advances - last), extent}, {cohort.instances * last, lastExtent}}};
}

UnevenCounter::Lengths UnevenCounter::lengthsOf(Dimension axis, const Scope& scope, const Advance& advance) const
{
    const Extents& tile = m_tiles[scope.cut];
    const Extents& pitch = m_problem->pitch;
    Lengths lengths;
    const auto add = [&](std::int64_t count, std::int64_t needed, std::int64_t held) {
        lengths = {lengths.needed + count * needed, lengths.held + count * held};
    };
    const auto addWindow = [&](const Turns& taps, const Turns& outputs) {
        const Dimension output = windowPartner(axis);
        const std::int64_t side = (taps.extent - 1) * pitch[axis] + (outputs.extent - 1) * pitch[output] + 1;
        std::int64_t held = taps.stays && outputs.stays ? side : 0;
        if (advance.slide > 0) { // from a tile that was not short along the loop
            const Dimension moved = advance.loop->dimension;
            const std::int64_t shortfall = tile[moved] - (moved == axis ? taps : outputs).extent;
            held = std::clamp<std::int64_t>(side + (shortfall - advance.slide) * pitch[moved], 0, side);
        }
        add(taps.count * outputs.count, side, held);
    };
    for (const auto& [cohort, partner] : m_axes[axis]) {
        for (const Turns& turns : turnsOf(cohort, axis, tile[axis], advance)) {
            if (!uses(scope.tensor, axis)) {
                add(turns.count, 1, 1);
            } else if (!isWindowOf(scope.tensor, axis)) {
                add(turns.count, turns.extent, turns.stays ? turns.extent : 0);
            } else {
                const auto outputs = turnsOf(partner, windowPartner(axis), tile[windowPartner(axis)], advance);
                addWindow(turns, outputs[0]);
                addWindow(turns, outputs[1]);
            }
        }
    }
    return lengths;
}

std::int64_t UnevenCounter::wordsBrought(const Scope& scope)
{
    findAxes(scope);
    Advance advance;
    std::array<Lengths, dimensionCount> lengths;
    for (const Dimension axis : dimensionsIn(m_longAxes)) {
        lengths[axis] = lengthsOf(axis, scope, advance);
    }
    const auto product = [&](std::int64_t Lengths::* part) {
        std::int64_t words = 1;
        for (const Dimension axis : dimensionsIn(m_longAxes)) {
            words *= lengths[axis].*part;
        }
        return words;
    };
    // It is every step's tile, less what is there already. A MAC unit holds nothing.
    std::int64_t words = product(&Lengths::needed);
    const Loops loops = scope.cut == 0 ? Loops() : loopsFrom(scope.cut);
    SlideFinder slides(scope.tensor, loops);
    for (const Loop& loop : loops) {
        const Dimension axis = axisOf(scope.tensor, loop.dimension);
        if (const std::int64_t slide = slides.next(loop); slide > 0 || !uses(scope.tensor, loop.dimension)) {
            lengths[axis] = lengthsOf(axis, scope, {&loop, advance.inside, slide});
            words -= product(&Lengths::held);
        }
        advance.inside[loop.dimension] *= loop.factor;
        lengths[axis] = lengthsOf(axis, scope, advance);
        if (lengths[axis].held == 0 && !isWindowOf(scope.tensor, axis)) {
            break; // every tile moves under this loop
        }
    }
    return words;
}

std::int64_t UnevenCounter::outputsHeld(const Scope& scope)
{
    std::int64_t outputs = 1;
    for (const Dimension dimension : dimensionsIn(loopsOf(m_problem->sizes))) {
        setRanges(dimension, scope);
        findCohorts(dimension, scope.cut, m_cohorts);
        std::int64_t sum = 0;
        for (const Cohort& cohort : m_cohorts) {
            const std::int64_t length = (cohort.turns - 1) * m_tiles[scope.cut][dimension] + cohort.lastExtent;
            sum += cohort.instances * (uses(Outputs, dimension) ? length : 1);
        }
        outputs *= sum;
    }
    return outputs;
}

std::int64_t UnevenCounter::steps()
{
    return wordsBrought({.among = Among::FirstInstance});
}

std::int64_t UnevenCounter::instancesBelow(std::size_t level)
{
    std::int64_t instances = 1;
    for (const Dimension dimension : dimensionsIn(loopsOf(m_problem->sizes))) {
        setRanges(dimension, {.cut = level});
        findCohorts(dimension, level, m_cohorts);
        instances *= sumOf<std::int64_t>(m_cohorts, &Cohort::instances);
    }
    return instances;
}

TensorCost UnevenCounter::count(std::size_t level, Tensor tensor, Among among)
{
    const Scope own{tensor, level + 1, level + 1, among};
    const std::int64_t demand = wordsBrought({tensor, levelsUpToChild(*m_schedule, level, tensor), level + 1, among});
    const std::int64_t firstUses = tensor == Outputs ? outputsHeld(own) : 0;
    return {.tile = m_problem->tileWords(tensor, m_tiles[level + 1]),
            .reads = demand - firstUses,
            .fills = level + 1 == m_schedule->size() ? 0 : wordsBrought(own) - firstUses,
            .updates = tensor == Outputs ? demand : 0};
}

} // namespace accelscope::spatial
