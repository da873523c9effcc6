#pragma once

#include "core/model/machine_details.h"
#include "core/model/timeline_builder.h"
#include "simulators/serving/engine/cluster.h"

namespace accelscope::serving {

/// Draws a row for each of a few requests, and below them the cache's fill as rows that each stand for a share of it.
/// Its time starts when the first of those requests is sent, and ends with the last of them.
class TimelineRecorder {
public:
    static constexpr int fillRows = 8;

    TimelineRecorder(const Cluster& cluster, const Requests& requests, std::int64_t first, std::int64_t count);

    [[nodiscard]] int requestRows() const { return static_cast<int>(m_activities.size()); }
    void add(const Stretch& stretch, const Scheduler& scheduler);
    /// Adds the timeline to the details, and the waits and phases to the machine.
    void finish(const Outcome& outcome, Details& details, MachineDetails& machine) const;

private:
    struct Fill {
        std::int64_t ns = 0;
        std::int64_t blocks = 0; ///< more from then on
    };

    void addRequest(TimelineBuilder& timeline, std::size_t row, const Served& served, std::int64_t originNs,
                    std::vector<Wait>& waits) const;
    void addFill(TimelineBuilder& timeline, std::int64_t originNs, std::int64_t endNs) const;

    const Cluster& m_cluster;
    const Requests& m_requests;
    std::size_t m_first;
    std::vector<std::vector<Span>> m_activities; ///< by row, in the run's time
    std::vector<Span> m_phases;
    std::vector<Fill> m_fills;
    std::size_t m_ended = 0;
};

} // namespace accelscope::serving
