#pragma once

#include "simulators/spatial/schedulers/cosa/program.h"

#include <functional>
#include <optional>

namespace accelscope::spatial::cosa {

struct Solution {
    Schedule schedule;
    double objective = 0;
};

/// Returns the optimum, by dynamic programming over the layer's tiles. Of equal solutions, it takes the one with the
/// least of the filter on the chip, and then, from the innermost stage outwards, the least of G, N, K, C, Q, P, S and
/// R. Gives nothing if the program has no solution, or once `keepGoing` returns false.
[[nodiscard]] std::optional<Solution> solve(const Program& program, const std::function<bool()>& keepGoing);

} // namespace accelscope::spatial::cosa
