#include "simulators/spatial/model/links.h"

#include <algorithm>
#include <cstdlib>

namespace accelscope::spatial {
namespace {

std::int64_t shiftOf(const Problem& problem, Tensor tensor, Dimension dimension, std::int64_t step)
{
    if (!uses(tensor, dimension)) {
        return 0;
    }
    return tensor == Inputs ? step * problem.pitch[dimension] : step;
}

std::int64_t wordsOfFirstLoop(const Problem& problem, const ChildArray& array, std::int64_t tileWords)
{
    if (array.isArithmetic) {
        return 1;
    }
    const Loop& loop = array.loops.front();
    const std::int64_t shift = shiftOf(problem, array.tensor, loop.dimension, loop.step);
    const std::int64_t side = array.tensor == Inputs && isWindowDimension(loop.dimension)
                                  ? problem.inputSide(windowAxis(loop.dimension), array.tile)
                                  : array.tile[loop.dimension];
    return shift >= side ? tileWords : tileWords / side * shift;
}

std::int64_t countDistinct(std::vector<std::int64_t>& values)
{
    std::sort(values.begin(), values.end());
    return std::unique(values.begin(), values.end()) - values.begin();
}

} // namespace

void LinkCounter::placeChildren(const Problem& problem, const ChildArray& array)
{
    const Extents& factors = array.parent.spatial;
    m_span = unitExtents;
    for (const Dimension dimension : allDimensions) {
        m_span[axisOf(array.tensor, dimension)] +=
            (factors[dimension] - 1) * shiftOf(problem, array.tensor, dimension, array.tile[dimension]);
    }
    // Each digit has room for a difference of either sign.
    std::int64_t radix = 1;
    for (const Dimension coordinate : allDimensions) {
        m_radix[coordinate] = radix;
        radix *= 2 * m_span[coordinate] - 1;
    }
    m_offsets.assign(1, 0);
    for (const Dimension dimension : array.parent.spatialOrder) {
        const std::int64_t shift = shiftOf(problem, array.tensor, dimension, array.tile[dimension]);
        const std::size_t inner = m_offsets.size();
        for (std::int64_t index = 1; index < factors[dimension]; ++index) {
            for (std::size_t child = 0; child < inner; ++child) {
                m_offsets.push_back(m_offsets[child] + index * shift * m_radix[axisOf(array.tensor, dimension)]);
            }
        }
    }
    m_distinct = distinctTiles(problem, array.tensor, array.tile, factors);
}

LinkCounter::Sharing LinkCounter::share(const Extents& move, std::int64_t rowLength)
{
    const Sharing none{.linked = 0, .distinctUnlinked = m_distinct};
    std::int64_t packedMove = 0;
    for (const Dimension coordinate : allDimensions) {
        if (std::abs(move[coordinate]) >= m_span[coordinate]) {
            return none;
        }
        packedMove += move[coordinate] * m_radix[coordinate];
    }
    const std::size_t count = m_offsets.size();
    const auto row = static_cast<std::size_t>(rowLength);
    m_unlinked.clear();
    for (std::size_t child = 0; child < count; ++child) {
        const auto has = [&](std::size_t neighbour) {
            return neighbour < count && m_offsets[neighbour] == m_offsets[child] + packedMove;
        };
        const std::size_t column = child % row;
        const bool isLinked = (column > 0 && has(child - 1)) || (column + 1 < row && has(child + 1)) ||
                              (child >= row && has(child - row)) || has(child + row);
        if (!isLinked) {
            m_unlinked.push_back(m_offsets[child]);
        }
    }
    const auto linked = static_cast<std::int64_t>(count - m_unlinked.size());
    const std::int64_t distinct = linked == 0 ? m_distinct : countDistinct(m_unlinked);
    return distinct == m_distinct ? none : Sharing{.linked = linked, .distinctUnlinked = distinct};
}

LinkTraffic LinkCounter::count(const Problem& problem, const ChildArray& array)
{
    placeChildren(problem, array);
    const auto children = static_cast<std::int64_t>(m_offsets.size());
    const Sharing none{.linked = 0, .distinctUnlinked = m_distinct};
    LinkTraffic traffic;
    const auto add = [&](std::int64_t times, std::int64_t words, const Sharing& sharing) {
        const auto total = static_cast<double>(times * words);
        traffic.parentWords += total * static_cast<double>(sharing.distinctUnlinked);
        traffic.unlinkedWords += total * static_cast<double>(children - sharing.linked);
        traffic.linkedWords += total * static_cast<double>(sharing.linked);
    };
    const std::int64_t tileWords = problem.tileWords(array.tensor, array.tile);
    add(1, tileWords, none);
    if (array.loops.empty()) {
        return traffic;
    }

    // Links serve an advance only if it brings as many words as the one before it.
    const std::int64_t firstWords = wordsOfFirstLoop(problem, array, tileWords);
    const std::int64_t firstAdvances = array.loops.front().factor - 1;
    Extents rewind{};
    Extents firstMove{};
    Sharing firstSharing = none;
    for (std::size_t index = 0; index < array.loops.size(); ++index) {
        const Loop& loop = array.loops[index];
        const Dimension coordinate = axisOf(array.tensor, loop.dimension);
        const std::int64_t shift = shiftOf(problem, array.tensor, loop.dimension, loop.step);
        Extents move = rewind;
        move[coordinate] += shift;
        rewind[coordinate] -= shift;
        if (index == 0) {
            firstMove = move;
            firstSharing = share(move, array.rowLength);
            add(firstAdvances, firstWords, firstWords == tileWords ? firstSharing : none);
            continue;
        }
        const std::int64_t words = move == firstMove ? firstWords : tileWords;
        add(loop.advances(), words, words == firstWords ? share(move, array.rowLength) : none);
        add(loop.advances() * firstAdvances, firstWords, words == firstWords ? firstSharing : none);
    }
    return traffic;
}

} // namespace accelscope::spatial
