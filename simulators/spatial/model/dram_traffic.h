#pragma once

#include "simulators/spatial/model/architecture.h"
#include "simulators/spatial/model/cost.h"
#include "simulators/spatial/model/reuse.h"
#include "simulators/spatial/model/schedule.h"

#include <map>

namespace accelscope::spatial {

/// How many times as long a word takes as at the device's peak rate. It is at least 1.
struct Slowdown {
    double ofReads = 1;
    double ofWrites = 1;
};

/// Turns the tiles that a layer fetches into runs and strides on the architecture's DRAM device. A fetch is what all
/// instances of the outermost buffer that keeps the tensor take at once, so it follows from the loops above that
/// buffer. It remembers the time of each shape. For one thread at a time.
class DramTraffic {
public:
    /// The architecture has a device, and outlives this.
    DramTraffic(const Architecture& architecture, const Problem& problem);

    [[nodiscard]] Slowdown slowdown(Tensor tensor, Loops above);
    [[nodiscard]] Slowdown slowdownOfFetch(Tensor tensor, const Extents& fetched);
    /// Under uneven tiles, it is the full fetch.
    [[nodiscard]] Extents fetchOf(const Schedule& schedule, Tensor tensor) const;
    /// No loops give less.
    [[nodiscard]] Slowdown leastSlowdown(Tensor tensor) const { return tensor == Weights ? m_ofWeights : Slowdown(); }
    /// The reads and writes of a valid schedule.
    [[nodiscard]] std::vector<dram::Stream> streams(const Schedule& schedule, const Cost& cost) const;

private:
    [[nodiscard]] dram::Stream streamOf(Tensor tensor, const Extents& fetched) const;

    const DramDevice& m_dram;
    const Level& m_level;
    Problem m_problem;
    Slowdown m_ofWeights;
    std::map<std::array<std::int64_t, 4>, Slowdown> m_known;
};

/// The outermost buffer that keeps the tensor, counted from 1, or 0 if the MAC units take it straight from the top.
[[nodiscard]] inline std::size_t levelsBelowFetch(const Schedule& schedule, Tensor tensor)
{
    std::size_t count = schedule.size() - 1;
    while (count > 0 && !contains(schedule[count - 1].kept, tensor)) {
        --count;
    }
    return count;
}

} // namespace accelscope::spatial
