#pragma once

#include "simulators/spatial/model/sparse_cost.h"
#include "simulators/spatial/sparsity/sparsity.h"

// What metadata, and accesses that are gated or skipped, take of a level's energy and bandwidth.
namespace accelscope::spatial {

/// Sets the cost's words of metadata and its extra energies from its counts.
void priceIdleAndMetadata(const Level& level, SparseFeatures::Convention convention, std::int64_t instances,
                          SparseTensorCost& cost);

/// The words that use the bandwidth of one instance: data and metadata, actual or gated.
struct PortWords {
    double reads = 0;
    double writes = 0;

    void add(const Level& level, const SparseTensorCost& cost);
};

} // namespace accelscope::spatial
