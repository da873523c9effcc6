#pragma once

#include "simulators/spatial/model/problem.h"

#include <vector>

namespace accelscope::spatial {

/// What the temporal or the spatial loops of a level may be.
struct FactorRule {
    Extents fixed{}; ///< 0 where the factor is free
    Extents most{maxDimensionSize, maxDimensionSize, maxDimensionSize, maxDimensionSize,
                 maxDimensionSize, maxDimensionSize, maxDimensionSize, maxDimensionSize};

    [[nodiscard]] bool allows(Dimension dimension, std::int64_t factor) const
    {
        return factor <= most[dimension] && (fixed[dimension] == 0 || fixed[dimension] == factor);
    }
};

struct LevelConstraints {
    FactorRule temporal;
    FactorRule spatial;
    std::vector<Dimension> innermost; ///< the temporal order starts with these
    Mask mayLieAlongX = everyDimension;
    Mask mayLieAlongY = everyDimension;
    Mask mustKeep = 0;
    Mask mustBypass = 0;
};

/// The limits that a dataflow or a user puts on the schedules of one layer.
struct Constraints {
    std::vector<LevelConstraints> levels; ///< innermost first
    std::vector<std::string> statements;  ///< each limit on loops, with its file and line, for messages
    std::string contradiction;            ///< two limits that cannot both hold; empty if there are none
};

} // namespace accelscope::spatial
