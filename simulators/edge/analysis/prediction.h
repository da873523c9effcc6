#pragma once

#include "simulators/edge/analysis/slice.h"

namespace accelscope::edge {

struct Prediction {
    std::size_t setup = 0;
    double latencyMs = 0;
    std::optional<double> measuredMs; ///< if the series has the workload itself
    std::string excess;               ///< see FittedRange::excess
    std::optional<UncostedMacs> uncosted;

    /// Such a prediction ignores much of the work, so it has no rank and is never the best.
    [[nodiscard]] bool isLowerBound() const { return uncosted && uncosted->isBeyondMeasured; }
};

/// Predicts the workload on each setup of the slice whose fit gives its operators any cost.
[[nodiscard]] std::vector<Prediction> predict(const Dataset& dataset, const Slice& slice, const Model& workload);

/// Tells for each model whether it is the workload, which it is if it has the same name and size.
[[nodiscard]] std::vector<bool> findWorkload(const std::vector<Model>& models, const Model& workload);

} // namespace accelscope::edge
