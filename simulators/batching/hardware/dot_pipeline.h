#pragma once

#include "simulators/batching/hardware/hardware.h"
#include "simulators/batching/network/parts.h"

namespace accelscope::batching {

/// S steps take S * step + drain.
struct PipelineCycles {
    std::int64_t step = 0;
    std::int64_t stalled = 0; ///< those of a step's in which the dot-product units wait
    std::int64_t drain = 0;
};

/// E-PUR's pipeline, in our reading. Each gate's unit works through that gate's rows, dotWidth values a cycle. A row's
/// sum passes the reduction tree and then the multifunctional unit, which takes one each muInterval cycles. A product
/// may start on the values that it knows, but needs all the results of the one before for the rest.
[[nodiscard]] PipelineCycles pipelineCycles(const Hardware& hardware, const std::vector<Product>& products);

} // namespace accelscope::batching
