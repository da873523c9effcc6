#pragma once

#include "core/workload/layer.h"
#include "simulators/ipu/model/hardware.h"

namespace accelscope::ipu {

/// The phases of bulk-synchronous steps, which never overlap.
struct PhaseCycles {
    std::int64_t compute = 0;
    std::int64_t exchange = 0;
    std::int64_t sync = 0;

    PhaseCycles& operator+=(const PhaseCycles& other);
    [[nodiscard]] std::int64_t total() const;
};

struct LayerCycles {
    PhaseCycles forward;
    PhaseCycles backward;
};

/// The ideal cost of a layer that is spread evenly over all tiles of one IPU.
[[nodiscard]] LayerCycles layerCycles(const Layer& layer, const TileArray& array);

/// The chips compute in 16 or 32 bits, so a narrower value is widened to the next of those.
[[nodiscard]] int computedBits(int bits);

[[nodiscard]] std::int64_t bytesOf(std::int64_t elements, int bits);

} // namespace accelscope::ipu
