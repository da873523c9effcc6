#pragma once

#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Lists a few slightly larger layers whose divisors fill the array or the buffers better, the most promising first. A
/// schedule of one of them, cut to size, is an uneven schedule of the space's own layer.
[[nodiscard]] std::vector<Problem> roundedUpProblems(const SearchSpace& space, std::size_t most);

} // namespace accelscope::spatial
