#include "simulators/spatial/schedulers/exact/input_reuse_automaton.h"

#include <algorithm>
#include <cstdlib>

namespace accelscope::spatial {
namespace {

double inverse(std::int64_t value)
{
    return 1 / static_cast<double>(value);
}

/// Outside loops of K, a loop reuses inputs only if it undoes the move of an inner loop on its axis, as P can undo R.
/// That inner loop still fetches on at least half of all advances.
double leastStationaryShare(const Extents& rest)
{
    return inverse(rest[K]) * (hasWindows(rest) ? 0.5 : 1);
}

} // namespace

InputReuseAutomaton::InputReuseAutomaton(const Problem& problem, const Extents& tile)
    : m_sides{problem.inputSide(0, tile), problem.inputSide(1, tile)}, m_mode(Mode::Fresh)
{
}

[[gnu::always_inline]] inline ReuseSplit InputReuseAutomaton::close()
{
    *this = {};
    return {.committed = 1, .avoidable = 0};
}

ReuseSplit InputReuseAutomaton::add(Dimension dimension, std::int64_t factor, std::int64_t shift)
{
    if (m_mode == Mode::Closed || (dimension != K && !isWindowDimension(dimension))) {
        return close();
    }
    if (m_mode == Mode::Sliding) {
        return slide(dimension, factor, shift);
    }
    if (dimension == K) {
        m_mode = Mode::Stationary;
        m_sides = {};
        return {.avoidable = inverse(factor)};
    }
    return begin(dimension, factor, shift);
}

ReuseSplit InputReuseAutomaton::begin(Dimension dimension, std::int64_t factor, std::int64_t shift)
{
    const std::int64_t side = m_sides[windowAxis(dimension)];
    m_isSaving = m_mode == Mode::Fresh;
    if (m_isSaving && shift >= side) {
        return close();
    }
    m_mode = Mode::Sliding;
    m_sides = {};
    m_axis = static_cast<std::uint8_t>(windowAxis(dimension));
    m_last = dimension;
    m_firstMove = m_isSaving ? shift : 0;
    m_modelRewind = shift;
    m_trueRewind = (factor - 1) * shift;
    if (!m_isSaving) {
        return {.committed = 1 - inverse(factor), .avoidable = inverse(factor)};
    }
    // Every iteration brings at least the slice that one step uncovers.
    const double slice = static_cast<double>(shift) / static_cast<double>(side);
    return {.committed = slice, .avoidable = (1 - slice) * inverse(factor)};
}

ReuseSplit InputReuseAutomaton::slide(Dimension dimension, std::int64_t factor, std::int64_t shift)
{
    if (dimension != K && windowAxis(dimension) != m_axis) {
        return close();
    }
    const bool mayMatch = dimension != K && m_modelRewind != neverMatches;
    if (dimension != m_last) {
        m_isSaving = mayMatch && shift - m_modelRewind == m_firstMove && std::abs(shift - m_trueRewind) <= m_firstMove;
        m_modelRewind += mayMatch ? shift : 0;
        m_last = dimension;
    }
    m_trueRewind += mayMatch ? (factor - 1) * shift : 0;
    return {.committed = m_isSaving ? 0 : 1 - inverse(factor), .avoidable = inverse(factor)};
}

double InputReuseAutomaton::simplify(const Problem& problem, const TileLattice::Tile& tile)
{
    double least = 1;
    if (m_mode == Mode::Fresh) {
        least = simplifyFresh(problem, tile);
    } else if (m_mode == Mode::Stationary) {
        least = leastStationaryShare(tile.rest);
    } else if (m_mode == Mode::Sliding) {
        least = simplifySliding(problem, tile);
    }
    if (least == 1) {
        close();
    }
    return least;
}

double InputReuseAutomaton::simplifyFresh(const Problem& problem, const TileLattice::Tile& tile)
{
    const double stationary = leastStationaryShare(tile.rest);
    double least = stationary;
    for (const Dimension filter : {R, S}) {
        std::int64_t& side = m_sides[windowAxis(filter)];
        std::int64_t shift = side;
        for (const Dimension dimension : {filter, windowPartner(filter)}) {
            if (tile.rest[dimension] > 1) {
                shift = std::min(shift, tile.extents[dimension] * problem.pitch[dimension]);
            }
        }
        if (shift == side) {
            side = 0;
            continue;
        }
        const double slice = static_cast<double>(shift) / static_cast<double>(side);
        least = std::min(least, slice + (1 - slice) * inverse(tile.rest[filter] * tile.rest[windowPartner(filter)]));
    }
    if (m_sides[0] == 0 && m_sides[1] == 0 && stationary == inverse(tile.rest[K])) {
        m_mode = Mode::Stationary;
    }
    return least;
}

double InputReuseAutomaton::simplifySliding(const Problem& problem, const TileLattice::Tile& tile)
{
    const auto filter = static_cast<Dimension>(R + m_axis);
    const Dimension output = windowPartner(filter);
    // A later loop matches if its shift is the rewind plus the first move. That is false reuse once the true rewind is
    // too far ahead. And a single dimension's shifts at least double, so the rewind never catches up with them.
    bool mayMatch = m_modelRewind != neverMatches && m_trueRewind - m_modelRewind <= 2 * m_firstMove;
    if (mayMatch && (tile.rest[filter] == 1 || tile.rest[output] == 1)) {
        const Dimension only = tile.rest[filter] == 1 ? output : filter;
        mayMatch = tile.extents[only] * problem.pitch[only] <= m_modelRewind + m_firstMove;
    }
    if (mayMatch) {
        m_isSaving = m_isSaving && m_last != noLoop;
        return inverse(tile.rest[filter] * tile.rest[output]);
    }
    m_modelRewind = neverMatches;
    m_firstMove = 0;
    m_trueRewind = 0;
    return m_isSaving && m_last != noLoop ? inverse(tile.rest[m_last]) : 1;
}

double InputReuseAutomaton::shareAfter(const Problem& problem, Loops loops) const
{
    InputReuseAutomaton inputReuse = *this;
    ReuseSplit total;
    for (const Loop& loop : loops) {
        if (inputReuse.isClosed()) {
            break;
        }
        inputReuse.endLoop();
        const ReuseSplit split = inputReuse.add(loop.dimension, loop.factor, loop.step * problem.pitch[loop.dimension]);
        total = {.committed = total.committed + total.avoidable * split.committed,
                 .avoidable = total.avoidable * split.avoidable};
    }
    return total.committed + total.avoidable;
}

} // namespace accelscope::spatial
