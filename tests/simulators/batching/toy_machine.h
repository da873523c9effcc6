#pragma once

#include "tests/support/simulate.h"

namespace accelscope::testing {

/// The first list, with the second's values added or put in their place.
[[nodiscard]] Arguments overridden(Arguments arguments, const Arguments& changes);

/// A machine that can be followed on paper, which plays the trace t.csv. It has two lanes and two layers. A layer loads
/// in 2 ms and takes 1 ms a step, so a pass of S steps takes 4 + 2 S ms. State moves for free.
[[nodiscard]] Arguments toyMachine();

/// Plays rows of "arrival in ms,length" on it.
[[nodiscard]] Result playOnToyMachine(const Simulator& simulator, const std::string& rows, const Arguments& changes);

} // namespace accelscope::testing
