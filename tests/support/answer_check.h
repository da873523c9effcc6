#pragma once

#include "core/plot/plot_builder.h"

namespace accelscope::testing {

/// Works out, by plain loops over the runs, the winners and the numbers that a study's own answer must give. Returns
/// those that it lacks, or nothing.
[[nodiscard]] std::string answerFault(const Comparison& comparison, ResultSource& source);

} // namespace accelscope::testing
