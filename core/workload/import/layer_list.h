#pragma once

#include "core/workload/import/import_options.h"
#include "core/workload/workload.h"

namespace accelscope {

/// Our own YAML form, which docs/workloads.md describes.
[[nodiscard]] Workload importLayerList(const InputFile& file, const ImportOptions& options);

} // namespace accelscope
