#pragma once

#include "simulators/spatial/fusion/model/tiles.h"

#include <functional>

namespace accelscope::spatial::fusion {

/// What a user has fixed of a group's tiling. A size of 0 is left to the search.
struct TilingWishes {
    std::int64_t samples = 0;
    std::array<std::int64_t, 2> sides{};
    std::int64_t slice = 0;
    std::optional<bool> retainsHalos;
    std::optional<bool> retainsInputs;
    std::optional<bool> keepsWeights;

    friend auto operator<=>(const TilingWishes&, const TilingWishes&) = default;
};

constexpr std::int64_t mostTilesAlongAxis = 2048;

/// The tilings of one group that the search tries. docs/simulators/fusion.md lists them.
struct TilingSpace {
    Group group;
    std::vector<Slicing> slicings; ///< tilings point into it
    TilingWishes wishes;
    bool isCausal = false;

    /// Calls `visit` for each.
    void forEach(const Store& store, const std::function<void(const Tiling&, const Counts&)>& visit) const;
};

struct TilingOption {
    Tiling tiling;
    double buffer = 0;
    std::array<double, 3> rank{}; ///< traffic, MACs roughly, and turns: the least is best
};

/// The best tiling for each size of the buffer. Recomputing takes time, and keeping weights in an inner level can fail,
/// so each way of doing either or both has a best of its own.
class TilingFronts {
public:
    void add(const Group& group, const Store& store, const Tiling& tiling, const Counts& counts,
             const Footprint& footprint);

    /// The best of each way that fits, unless a way that does less of both moves no more.
    [[nodiscard]] std::vector<const TilingOption*> fitting(double words) const;
    /// Infinite if there is no tiling.
    [[nodiscard]] double leastBuffer() const;

private:
    /// By a bit for recomputing and one for keeping. Along each, buffers rise and ranks fall.
    std::array<std::vector<TilingOption>, 4> m_fronts;
};

} // namespace accelscope::spatial::fusion
