#pragma once

#include "core/base/error.h"
#include "simulators/mobile_gpu/profile/profile.h"

// The readers behind readProfile. Each returns no kernels for text that is not in its form.
namespace accelscope::mobile_gpu {

[[nodiscard]] KernelList readTfLiteReport(std::string_view fileName, std::string_view text);
[[nodiscard]] KernelList readAclReport(std::string_view fileName, std::string_view text);
[[nodiscard]] KernelList readKernelTable(const InputFile& file, const ProfileOptions& options);

/// Throws InputError unless the time lies from 0 to maxTimeNs.
[[nodiscard]] std::int64_t checkedKernelNs(double ns, std::string_view fileName, std::size_t line);

/// Throws InputError for a count above maxKernels.
void checkKernelCount(std::size_t count, std::string_view fileName);

/// Joins neighbours into one layer where their keys, one for each kernel, are equal and not empty.
void markLayers(std::vector<Kernel>& kernels, const std::vector<std::string>& layerKeys);

/// "FILE: problem. What to capture."
[[nodiscard]] InputError noKernelsError(std::string_view fileName, std::string_view problem);

} // namespace accelscope::mobile_gpu
