#pragma once

#include "simulators/serving/engine/outcome.h"
#include "simulators/serving/engine/policy.h"
#include "simulators/serving/engine/requests.h"
#include "simulators/serving/engine/step_work.h"

namespace accelscope::serving {

/// One step, or several in a row that each decode the same sequences.
struct Stretch {
    std::size_t server = 0;
    std::int64_t startNs = 0;
    std::int64_t endNs = 0;
    std::int64_t steps = 0;
};

/// Sees each stretch as it ends, before its tokens are added and its finished requests leave.
using Observer = std::function<void(const Stretch&, const Scheduler&)>;

/// What all servers of a run have in common.
struct Service {
    const Requests& requests;
    StepCosts& costs;
    Outcome& outcome;
    const Observer& observer; ///< may be empty
    std::int64_t window = 0;  ///< of the model's sliding layers; 0 if it has none
    bool isSteady = false;
    bool countsWork = false;
};

/// Runs the steps that a policy fills, one after another.
class Server {
public:
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

    Server(const Service& service, std::size_t number, const Limits& limits, Policy policy, bool onlyPrefills);

    /// When its stretch ends, or `never` if it is free.
    [[nodiscard]] std::int64_t endNs() const { return m_stretch.steps > 0 ? m_stretch.endNs : never; }
    [[nodiscard]] std::size_t load() const { return m_scheduler.running().size() + m_scheduler.waiting().size(); }

    /// Cuts the stretch short, to end with the step that is under way.
    void enqueue(std::int32_t request, bool isPrefilled, std::int64_t nowNs);
    /// It must be free, and hold a request.
    void start(std::int64_t nowNs);
    /// At endNs(). Adds the requests that leave it.
    void finish(std::vector<std::int32_t>& leaving);

private:
    void addChunk(const Sequence& sequence);
    /// Sums the step's work, and gives how many such steps can follow each other.
    [[nodiscard]] std::int64_t measureStep();
    [[nodiscard]] StepWork workAfter(std::int64_t steps) const;
    [[nodiscard]] std::int64_t endAfter(std::int64_t steps) const;
    void countStretch(std::int64_t freeAtStart);
    void makeTokens(std::vector<std::int32_t>& leaving);

    const Service& m_service;
    Scheduler m_scheduler;
    Policy m_policy;
    bool m_onlyPrefills;
    Stretch m_stretch;
    StepWork m_work;           ///< of the stretch's first step
    double m_withinWindow = 0; ///< decoding sequences whose window is not yet full
    double m_firstStepNs = 0;
    double m_stepGrowthNs = 0;
};

} // namespace accelscope::serving
