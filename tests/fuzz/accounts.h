#pragma once

#include "core/plot/plot_builder.h"
#include "tests/support/simulate.h"

// Uses of what was read, which end in text to compare.
namespace accelscope::fuzz {

/// The status, metrics and tables.
[[nodiscard]] std::string accountOf(const Result& result);

/// Beside `file`, the run may read the Timeloop file machine.yaml and the topology small.csv.
[[nodiscard]] std::string accountOfRun(const std::string& simulator, const testing::Arguments& arguments,
                                       const InputFile& file);
/// A reader that does such a run with the bytes as the file `name`.
[[nodiscard]] std::function<std::string(std::string_view)>
running(const std::string& simulator, const std::string& name, const testing::Arguments& arguments);

/// The plot in the forms that need no painter, or else its problem.
[[nodiscard]] std::string accountOf(const Plot& plot);

/// The table of runs, the answer and every figure.
[[nodiscard]] std::string accountOf(const Comparison& comparison, ResultSource& source);

} // namespace accelscope::fuzz
