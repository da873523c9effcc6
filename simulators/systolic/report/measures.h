#pragma once

#include "core/model/descriptor.h"
#include "simulators/systolic/network/network_cost.h"

namespace accelscope::systolic {

struct Measured {
    const Cost& cost;
    const Accelerator& accelerator;
    double areaMm2 = 0;

    /// Tera-operations a second in the array's own time, with a MAC as two.
    [[nodiscard]] double tops() const;
    /// MACs for each byte of the array's DRAM traffic; not finite if there is none.
    [[nodiscard]] double intensity() const;
};

/// A figure that both a layer and the whole network have, so both a metric and a column of `layers`.
struct Measure {
    Metric metric;
    Value (*read)(const Measured&) = nullptr;
};

[[nodiscard]] const std::vector<Measure>& measures();

} // namespace accelscope::systolic
