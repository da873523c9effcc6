#pragma once

#include "tests/support/simulate.h"

namespace accelscope::testing {

/// A run that spends its time in one of a simulator's longest loops.
struct LongJob {
    std::string name;
    std::string simulator;
    Arguments arguments;
    std::vector<InputFile> files;
};

/// At least one for each simulator, policy and scheduler. At a `scale` of 1 they stand at the limits of their input.
/// The searches have a budget without end at any scale.
[[nodiscard]] std::vector<LongJob> longJobs(double scale);

/// Runs it on the calling thread, with its details. `isCancelled` answers each of the simulator's checks. False if the
/// run gave up, with a partial result or none.
bool runWatched(const LongJob& job, const std::function<bool()>& isCancelled);

} // namespace accelscope::testing
