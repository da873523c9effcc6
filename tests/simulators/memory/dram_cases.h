#pragma once

#include "simulators/shared/dram/playback.h"

#include <string>

namespace accelscope::testing {

/// One of DRAMsim3's recorded cases.
struct DramCase {
    std::string id;
    const dram::Device* device = nullptr;
    std::vector<dram::Request> requests;
    std::int64_t outstanding = 0;
    double gbPerSecond = 0;
    double rowHitRate = 0;
    std::optional<double> readLatencyNs;
    double cpuSeconds = 0;
};

/// Throws std::logic_error if a case's requests do not have its recorded checksum.
void forEachDramCase(const std::function<void(const DramCase&)>& visit);

} // namespace accelscope::testing
