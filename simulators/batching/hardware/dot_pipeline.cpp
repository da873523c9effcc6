#include "simulators/batching/hardware/dot_pipeline.h"

#include "core/base/checked.h"

#include <algorithm>
#include <bit>

namespace accelscope::batching {

PipelineCycles pipelineCycles(const Hardware& hardware, const std::vector<Product>& products)
{
    const auto levels = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(hardware.dotWidth - 1)));
    const std::int64_t latency = levels * hardware.adderCycles + hardware.muCycles;
    const std::int64_t interval = std::min(hardware.muInterval, hardware.muCycles + 1); // an empty unit is free
    PipelineCycles cycles;
    for (const Product& product : products) {
        const std::int64_t rows = product.gates > 0 ? ceilDiv(product.gates, hardware.gateUnits) * product.rows
                                                    : ceilDiv(product.rows, hardware.gateUnits);
        const std::int64_t row = ceilDiv(product.length, hardware.dotWidth);
        const std::int64_t ahead = product.known < product.length ? product.known / hardware.dotWidth : latency;
        const std::int64_t firstRow = std::max(row + std::max<std::int64_t>(latency - ahead, 0), interval);
        const std::int64_t all = firstRow + (rows - 1) * std::max(row, interval);
        if (cycles.step == 0) {
            cycles.drain = latency - (firstRow - row); // the first step waits for nothing
        }
        cycles.step += all;
        cycles.stalled += all - rows * row;
    }
    return cycles;
}

} // namespace accelscope::batching
