#pragma once

#include "simulators/spatial/model/problem.h"

#include <optional>
#include <vector>

namespace accelscope::spatial {

/// How the training of one layer's policy has gone, for the user to watch.
struct Training {
    /// Its values are of the objective, over valid schedules.
    struct Epoch {
        std::int64_t samples = 0; ///< so far
        std::optional<double> best;
        std::optional<double> mean; ///< of this epoch's
    };

    /// The choice of a power of one prime for one loop.
    struct Pick {
        std::size_t level = 0;
        Dimension dimension = R;
        bool isSpatial = false;
        std::int64_t prime = 2;
        int lowest = 0; ///< of the allowed exponents
        int taken = 0;
        std::vector<double> probabilities; ///< of each allowed exponent
    };

    std::vector<Epoch> epochs; ///< a long search leaves most out
    std::vector<Pick> episode; ///< the last epoch's best, without the picks that allowed only a factor of 1
};

} // namespace accelscope::spatial
