#pragma once

#include "tests/fuzz/bundles.h"

namespace accelscope::fuzz {

struct Measured {
    int status = -1; ///< -1 if a signal ended it
    std::string errors;
    double cpuSeconds = 0;
    double peakMib = 0;
};

/// Runs accelscope in the folder, with its database there, and discards what it prints as results. With `capMib` its
/// address space is limited to that. A minute of processor time ends it, so that a runaway cannot hang a test.
[[nodiscard]] Measured runMeasured(const ScratchFolder& folder, const std::vector<std::string>& arguments,
                                   std::size_t capMib = 0);

} // namespace accelscope::fuzz
