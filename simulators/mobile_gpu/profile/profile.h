#pragma once

#include "core/model/input_file.h"
#include "simulators/mobile_gpu/kernels/kernel.h"

namespace accelscope::mobile_gpu {

/// These apply to a profile that is a table.
struct ProfileOptions {
    std::string column; ///< the one with the times; if empty, it is found by its name
    std::string unit;   ///< of the times; if empty, it is taken from the column's name
    std::string gpu;    ///< of several columns of times, the one that names this is taken
};

/// Reads TensorFlow Lite's or ARM Compute Library's report, or a table. The copied bytes stay 0. Throws InputError for
/// a bad file; if it has no kernels, the message says what to capture.
[[nodiscard]] KernelList readProfile(const InputFile& file, const ProfileOptions& options = {});

} // namespace accelscope::mobile_gpu
