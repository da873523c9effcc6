#include "core/plot/schedule/nest_walk.h"

#include "core/base/collections.h"

#include <algorithm>
#include <ranges>

namespace accelscope {

NestWalk::NestWalk(const LoopNest& nest) : m_nest(nest)
{
    for (const NestLevel& level : nest.levels) {
        m_firstLoops.push_back(m_loops.size());
        for (const NestLoop& loop : level.loops) {
            m_loops.push_back({static_cast<std::size_t>(loop.dimension), loop.count, 1, loop.way});
        }
    }
    m_firstLoops.push_back(m_loops.size());
    std::vector<std::int64_t> strides(nest.dimensions.size(), 1);
    for (Loop& loop : std::views::reverse(m_loops)) {
        loop.stride = strides[loop.dimension];
        strides[loop.dimension] *= loop.count;
    }
}

NestWalk::Rests NestWalk::wholeRests() const
{
    return mapped<std::int64_t>(m_nest.dimensions, &NestDimension::size);
}

/// A dimension's last iteration, written in the counts of its loops, is one less than their number.
std::int64_t NestWalk::countBetween(std::size_t from, std::size_t to, Rests rests) const
{
    std::vector<std::int64_t> lasts(rests.size());
    for (std::size_t index = from; index < to; ++index) {
        if (const Loop& loop = m_loops[index]; loop.way == LoopWay::InTime) {
            const std::int64_t last = std::min(loop.count - 1, (rests[loop.dimension] - 1) / loop.stride);
            rests[loop.dimension] -= last * loop.stride;
            lasts[loop.dimension] = lasts[loop.dimension] * loop.count + last;
        }
    }
    std::int64_t count = 1;
    for (const std::int64_t last : lasts) {
        count *= last + 1;
    }
    return count;
}

std::int64_t NestWalk::countInside(std::size_t loop, std::size_t to, Rests rests) const
{
    rests[m_loops[loop].dimension] = m_loops[loop].stride;
    return countBetween(loop + 1, to, std::move(rests));
}

std::int64_t NestWalk::iterations(std::size_t loops) const
{
    return countBetween(0, loops, wholeRests());
}

std::int64_t NestWalk::iterationsBefore(const Indices& indices, std::size_t loops) const
{
    Rests rests = wholeRests();
    std::int64_t before = 0;
    for (std::size_t index = 0; index < loops; ++index) {
        if (const Loop& loop = m_loops[index]; loop.way == LoopWay::InTime) {
            before += indices[index] * countInside(index, loops, rests);
            rests[loop.dimension] -= indices[index] * loop.stride;
        }
    }
    return before;
}

std::int64_t NestWalk::lastCount(std::size_t loop) const
{
    const Loop& own = m_loops[loop];
    return (m_nest.dimensions[own.dimension].size - 1) / own.stride % own.count + 1;
}

NestWalk::Indices NestWalk::indicesAt(std::int64_t step) const
{
    Rests rests = wholeRests();
    Indices indices(m_loops.size());
    for (std::size_t index = 0; index < m_loops.size(); ++index) {
        if (const Loop& loop = m_loops[index]; loop.way == LoopWay::InTime) {
            const std::int64_t inside = countInside(index, m_loops.size(), rests);
            indices[index] = std::min({step / inside, loop.count - 1, (rests[loop.dimension] - 1) / loop.stride});
            step -= indices[index] * inside;
            rests[loop.dimension] -= indices[index] * loop.stride;
        }
    }
    return indices;
}

std::optional<NestWalk::Indices> NestWalk::ofUnit(Indices indices, std::size_t level, std::int64_t column,
                                                  std::int64_t row) const
{
    for (const std::size_t index : std::views::iota(firstLoopOf(level), firstLoopOf(level + 1)) | std::views::reverse) {
        if (const Loop& loop = m_loops[index]; loop.way != LoopWay::InTime) {
            std::int64_t& place = loop.way == LoopWay::AlongX ? column : row;
            indices[index] = place % loop.count;
            place /= loop.count;
        }
    }
    return column == 0 && row == 0 ? std::optional(std::move(indices)) : std::nullopt;
}

std::vector<IndexRange> NestWalk::work(const Indices& indices, std::size_t level) const
{
    std::vector<IndexRange> ranges(m_nest.dimensions.size(), {0, 1});
    for (std::size_t index = 0; index < m_loops.size(); ++index) {
        const Loop& loop = m_loops[index];
        if (index < firstLoopOf(level)) {
            ranges[loop.dimension].first += indices[index] * loop.stride;
        } else {
            ranges[loop.dimension].count *= loop.count;
        }
    }
    for (std::size_t dimension = 0; dimension < ranges.size(); ++dimension) {
        IndexRange& range = ranges[dimension];
        range.count = std::clamp<std::int64_t>(m_nest.dimensions[dimension].size - range.first, 0, range.count);
    }
    return ranges;
}

std::vector<IndexRange> NestWalk::tile(const Indices& indices, std::size_t level, std::size_t tensor) const
{
    const std::vector<IndexRange> ranges = work(indices, level);
    const bool isIdle = findBy(ranges, 0, &IndexRange::count) != nullptr;
    return mapped<IndexRange>(m_nest.tensors[tensor].axes, [&](const TensorAxis& axis) {
        IndexRange box{0, 1};
        for (const AxisTerm& term : axis.terms) {
            const IndexRange& range = ranges[static_cast<std::size_t>(term.dimension)];
            box = isIdle ? IndexRange()
                         : IndexRange{box.first + range.first * term.pitch, box.count + (range.count - 1) * term.pitch};
        }
        return box;
    });
}

} // namespace accelscope
