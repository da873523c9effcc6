#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_spec.h"
#include "simulators/serving/engine/scheduler.h"

#include <functional>

namespace accelscope::serving {

/// Fills one step. It is called whenever a server is free and holds a request, and must grant at least one token. Each
/// server has a copy of its own, so it may keep state.
using Policy = std::function<void(Scheduler&)>;

struct PolicyKind {
    std::string name;
    std::string label;
    std::string help;
    std::vector<Parameter> parameters; ///< they apply under this policy, and under others that declare the same name
    Policy (*make)(const RunSpec&) = nullptr;
    /// Promises that once a step only decodes every running sequence, it would do the same until a request arrives or
    /// ends, or blocks run short. The server then costs all those steps at once.
    bool isSteady = false;
    /// Prompts run on servers of their own, which hand the cache to those that decode.
    bool splitsPhases = false;
};

} // namespace accelscope::serving
