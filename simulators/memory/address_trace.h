#pragma once

#include "core/model/input_file.h"
#include "simulators/shared/dram/playback.h"

namespace accelscope::memory {

constexpr std::size_t maxRequests = 10'000'000;

/// DRAMsim3's form: a hexadecimal address, READ or WRITE, and the earliest cycle. Throws InputError.
[[nodiscard]] std::vector<dram::Request> readAddressTrace(const InputFile& file);

} // namespace accelscope::memory
