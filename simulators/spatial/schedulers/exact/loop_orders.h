#pragma once

#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Orders of one level's temporal loops, such that every other order that the constraints allow is no better than one
/// of them, whatever the other levels do. `loops` are the dimensions whose factor is above 1.
///
/// An order matters only through the innermost run of loops that a tensor does not use, and through the innermost run
/// of loops of K and of one axis of the window. The first is best as long as it can be. Of the second, every one is
/// listed.
[[nodiscard]] std::vector<LoopOrder> ordersThatMatter(const SearchSpace& space, std::size_t level, Mask loops);

} // namespace accelscope::spatial
