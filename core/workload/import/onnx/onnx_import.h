#pragma once

#include "core/workload/import/import_options.h"
#include "core/workload/workload.h"

namespace accelscope {

/// Follows shapes through the graph in node order, folding what is constant. A node that cannot be resolved is an
/// InputError if a compute layer depends on it, and otherwise a warning.
[[nodiscard]] Workload importOnnx(const InputFile& file, const ImportOptions& options);

} // namespace accelscope
