#pragma once

#include "core/model/schedule_details.h"

#include <optional>

namespace accelscope {

struct IndexRange {
    std::int64_t first = 0;
    std::int64_t count = 0;

    friend bool operator==(const IndexRange&, const IndexRange&) = default;
};

/// Finds where a nest stands after any number of steps, without taking them. A step is one iteration of the innermost
/// loop in time. Loops are numbered from the outermost, through all levels. The nest must outlive it.
class NestWalk {
public:
    /// An index for each loop. Those of the loops that spread choose a unit.
    using Indices = std::vector<std::int64_t>;

    explicit NestWalk(const LoopNest& nest);

    /// Gives the number of the level's first loop. The level past the last stands for the units, which have none.
    [[nodiscard]] std::size_t firstLoopOf(std::size_t level) const { return m_firstLoops[level]; }
    [[nodiscard]] std::size_t loopCount() const { return m_loops.size(); }
    /// Counts the iterations in time of the outermost so many loops.
    [[nodiscard]] std::int64_t iterations(std::size_t loops) const;
    /// Counts those of them that are over at these indices.
    [[nodiscard]] std::int64_t iterationsBefore(const Indices& indices, std::size_t loops) const;
    /// Gives the loop's count in the last tile of its dimension.
    [[nodiscard]] std::int64_t lastCount(std::size_t loop) const;

    /// Gives the indices of the first unit. A step past the end stands for the last.
    [[nodiscard]] Indices indicesAt(std::int64_t step) const;
    /// Gives the indices of the unit at that place beneath a level, or nothing if the loops do not reach it.
    [[nodiscard]] std::optional<Indices> ofUnit(Indices indices, std::size_t level, std::int64_t column,
                                                std::int64_t row) const;
    /// Gives, by dimension, what one instance of the level works on. A range is empty if the instance is idle.
    [[nodiscard]] std::vector<IndexRange> work(const Indices& indices, std::size_t level) const;
    /// Gives, by axis, the box around what that work touches in a tensor.
    [[nodiscard]] std::vector<IndexRange> tile(const Indices& indices, std::size_t level, std::size_t tensor) const;

private:
    struct Loop {
        std::size_t dimension = 0;
        std::int64_t count = 1;
        std::int64_t stride = 1;
        LoopWay way = LoopWay::InTime;
    };
    using Rests = std::vector<std::int64_t>; ///< by dimension: from where the outer loops stand to its end

    [[nodiscard]] Rests wholeRests() const;
    [[nodiscard]] std::int64_t countBetween(std::size_t from, std::size_t to, Rests rests) const;
    /// Counts the iterations of the loops after `loop` and before `to`, in any of its iterations but the last.
    [[nodiscard]] std::int64_t countInside(std::size_t loop, std::size_t to, Rests rests) const;

    const LoopNest& m_nest;
    std::vector<Loop> m_loops;
    std::vector<std::size_t> m_firstLoops;
};

} // namespace accelscope
