#pragma once

#include "tests/support/sanitizer.h"
#include "tests/support/scratch_folder.h"

#include <vector>

namespace accelscope::testing {

struct Measured {
    int status = -1; ///< -1 if a signal ended it
    std::string errors;
    double seconds = 0;
    double cpuSeconds = 0;
    double peakMib = 0; ///< at least that of the caller, which it is forked from
};

struct ProcessCaps {
    std::size_t memoryMib = 0;                       ///< of address space; 0 for none
    std::size_t cpuSeconds = isUnderTsan ? 600 : 60; ///< so that a runaway cannot hang a test
};

/// Runs accelscope in the folder, and discards what it prints as results. Its database is own.db there, unless the
/// arguments have --db.
[[nodiscard]] Measured runMeasured(const ScratchFolder& folder, std::vector<std::string> arguments,
                                   ProcessCaps caps = {});

/// The same, for benchmarks: it may take long, and a failure throws.
Measured runToSuccess(const ScratchFolder& folder, std::vector<std::string> arguments);

} // namespace accelscope::testing
