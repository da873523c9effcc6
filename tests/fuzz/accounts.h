#pragma once

#include "core/plot/plot_builder.h"

// Uses of what was read, which end in text to compare.
namespace accelscope::fuzz {

/// The status, metrics and tables.
[[nodiscard]] std::string accountOf(const Result& result);

/// Builds the table of runs and every figure, and writes each in the forms that need no painter.
[[nodiscard]] std::string accountOf(const Comparison& comparison, ResultSource& source);

} // namespace accelscope::fuzz
