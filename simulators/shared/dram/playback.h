#pragma once

#include "simulators/shared/dram/controller.h"

#include <functional>
#include <span>

namespace accelscope::dram {

/// One request of the device's own size.
struct Request {
    std::uint64_t address = 0; ///< past the device's capacity, it wraps round
    Cycle earliest = 0;
    bool isWrite = false;
};

/// Plays the requests in their order, on a device whose rows are all closed. A request enters when its cycle has come,
/// its channel has room, and fewer than `outstanding` reads are under way, if that is above 0. `poll` is called now and
/// then, and may throw.
[[nodiscard]] Counts play(const Device& device, std::span<const Request> requests, std::int64_t outstanding,
                          const std::function<void()>& poll);

} // namespace accelscope::dram
