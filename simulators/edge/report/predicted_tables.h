#pragma once

#include "core/model/result.h"
#include "simulators/edge/analysis/slice.h"

// The tables that rest on fits and on operator counts. The descriptor explains their columns.
namespace accelscope::edge {

struct Prediction {
    std::size_t setup = 0;
    double latencyMs = 0;
    std::optional<double> measuredMs; ///< if the series has the workload itself
    std::string excess;               ///< see FittedRange::excess
};

/// One for each setup of the slice whose fit gives the workload's operators any cost.
[[nodiscard]] std::vector<Prediction> predict(const Evidence& evidence, const Slice& slice, const Model& workload);

[[nodiscard]] Table predictionsTable(const Evidence& evidence, const std::vector<Prediction>& predictions);
[[nodiscard]] Table seriesTable(const Evidence& evidence, const Slice& slice);
/// Has rows only for fits that come without their measurements.
[[nodiscard]] Table estimatesTable(const Evidence& evidence, const Slice& slice);
[[nodiscard]] Table modelsTable(const Evidence& evidence, const Slice& slice, const Model& workload);

} // namespace accelscope::edge
