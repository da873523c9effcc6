#pragma once

#include "core/model/run_context.h"
#include "simulators/batching/network/network.h"

namespace accelscope::batching {

/// Declares what follows `network`: a built-in one's sizes, and a file's symbols.
[[nodiscard]] std::vector<Parameter> networkParameters();

/// A file is read once for all the runs of a sweep. Throws InputError for a bad one.
[[nodiscard]] Network networkOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::batching
