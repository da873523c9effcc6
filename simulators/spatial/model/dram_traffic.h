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

    /// The words that would take as long at the peak rate as the outermost level's accesses do.
    [[nodiscard]] double wordsFor(const TensorCost& cost) const
    {
        return static_cast<double>(cost.reads) * ofReads + static_cast<double>(cost.updates) * ofWrites;
    }
};

/// Turns the tiles that a layer fetches into runs and strides on the architecture's DRAM device. A fetch is what all
/// instances of the outermost buffer that keeps the tensor take at once, so it follows from the loops above that
/// buffer. It remembers the time of each shape. For one thread at a time.
class DramTraffic {
public:
    /// The architecture has a device, and outlives this.
    DramTraffic(const Architecture& architecture, const Problem& problem);

    [[nodiscard]] Slowdown slowdown(Tensor tensor, Loops above);
    [[nodiscard]] Slowdown slowdown(const Schedule& schedule, Tensor tensor)
    {
        return slowdownOfFetch(tensor, fetchOf(schedule, tensor));
    }
    /// No loops give less.
    [[nodiscard]] Slowdown leastSlowdown(Tensor tensor) const { return tensor == Weights ? m_ofWeights : Slowdown(); }
    /// The reads and writes of a valid schedule.
    [[nodiscard]] std::vector<dram::Stream> streams(const Schedule& schedule, const Cost& cost) const;

private:
    /// Under uneven tiles, it is the full fetch.
    [[nodiscard]] Extents fetchOf(const Schedule& schedule, Tensor tensor) const;
    [[nodiscard]] Slowdown slowdownOfFetch(Tensor tensor, const Extents& fetched);
    [[nodiscard]] dram::Stream streamOf(Tensor tensor, const Extents& fetched) const;

    const DramDevice& m_dram;
    const Level& m_level;
    Problem m_problem;
    Slowdown m_ofWeights;
    std::map<std::array<std::int64_t, 4>, Slowdown> m_known;
};

} // namespace accelscope::spatial
