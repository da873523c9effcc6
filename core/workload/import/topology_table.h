#pragma once

#include "core/workload/import/import_options.h"
#include "core/workload/workload.h"

namespace accelscope {

/// SCALE-Sim's topology, in conv or GEMM form. Its rows are layers with no connections.
[[nodiscard]] Workload importTopology(const InputFile& file, const ImportOptions& options);

/// The batch that every row gives, or 1. `batch` replaces such a batch, and multiplies ones that differ by row.
[[nodiscard]] std::int64_t topologyBatch(const InputFile& file);

} // namespace accelscope
