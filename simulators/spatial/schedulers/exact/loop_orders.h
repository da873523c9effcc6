#pragma once

#include "simulators/spatial/search/search_space.h"

namespace accelscope::spatial {

/// Lists the undominated orders of one level's temporal loops: any other order that the constraints allow is no better
/// than one of these, whatever the other levels do. `loops` are the dimensions whose factor is above 1.
///
/// An order changes the cost in only two ways. A tensor stays stationary during the innermost loops that do not index
/// it, so once it is stationary, all such loops go inside. And the input window slides during the innermost loops of K
/// and of one axis, so every order of those loops is listed.
[[nodiscard]] std::vector<LoopOrder> undominatedOrders(const SearchSpace& space, std::size_t level, Mask loops);

} // namespace accelscope::spatial
