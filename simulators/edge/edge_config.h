#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "simulators/edge/analysis/slice.h"

namespace accelscope::edge {

/// A run's parameters and files as the model's own types.
struct Config {
    std::shared_ptr<const Dataset> dataset;
    SliceFilter filter;
    Model workload;
    std::shared_ptr<const Workload> graph; ///< null for a model of the suite of which only the counts are known
    std::size_t maxRows = 0;
    std::vector<std::string> warnings;
};

/// The default of weight_bits and activation_bits, which no result here depends on.
constexpr int workloadBits = 32;

[[nodiscard]] std::vector<Parameter> declareParameters();
[[nodiscard]] Config configOf(const RunSpec& spec, RunContext& context);

} // namespace accelscope::edge
