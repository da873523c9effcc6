#pragma once

#include "simulators/batching/batching_config.h"

namespace accelscope::batching {

class TimelineRecorder;

/// All of a run but its requests.
struct System {
    const Config& config;
    const PolicyKind& policy;
    const RunSpec& spec; ///< holds the policy's settings, and keys the values that the runs of a sweep share
    RunContext& context;

    [[nodiscard]] System with(const RunSpec& settings) const { return {config, policy, settings, context}; }
    /// Gives the settings for work that all seeds share, so that a policy that draws numbers draws the same there.
    [[nodiscard]] RunSpec seedlessSpec() const;
    /// Gives a key for RunContext::shared that is equal for runs that differ only in the `ignored` parameters.
    [[nodiscard]] std::string keyWithout(std::initializer_list<std::string_view> ignored) const;
};

/// A stretch of the run that ends with a pass.
struct Period {
    std::int64_t endNs = 0;
    std::size_t waiting = 0; ///< at its end
    double stepsPerPass = 0;
};

/// The passes through the stack, or through the decoder. Steps are counted for one layer, since all follow the same
/// schedule.
struct Passes {
    LayerPhases busy;
    std::int64_t count = 0;
    std::int64_t steps = 0;
    std::int64_t usefulSteps = 0;  ///< over all lanes
    std::int64_t paddingSteps = 0; ///< over all lanes
    std::int64_t splits = 0;       ///< each is one save of a request's state, and one restore
    std::int64_t fullest = 0;      ///< the most useful steps of any
};

/// What happened in a run.
struct Outcome {
    std::vector<std::int64_t> latenciesNs; ///< pass by pass
    std::int64_t endNs = 0;
    Passes stack;
    Passes decoder;
    std::vector<Period> periods; ///< a few dozen, with about equal numbers of completions

    [[nodiscard]] std::int64_t total(std::int64_t Passes::* count) const { return stack.*count + decoder.*count; }
    [[nodiscard]] std::int64_t idleNs() const { return endNs - stack.busy.totalNs() - decoder.busy.totalNs(); }
};

/// Runs the requests to completion, event by event. The time that it takes is linear in the number of segments.
[[nodiscard]] Outcome serve(const System& system, const Requests& requests, TimelineRecorder* timeline = nullptr);

/// Does the same, but gives up as soon as the 99th percentile is sure to exceed `tailNs`.
[[nodiscard]] std::optional<Outcome> serveWithin(const System& system, const Requests& requests, double tailNs);

} // namespace accelscope::batching
