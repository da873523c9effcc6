#pragma once

#include "core/model/descriptor.h"
#include "core/model/run_context.h"
#include "core/workload/networks/built_in.h"

// How every simulator takes a network: it puts workloadParameters() in its descriptor, and calls loadWorkload() in its
// run.
namespace accelscope {

struct WorkloadOptions {
    std::string fallback = "resnet50";  ///< if empty, `workload` is optional: ask RunSpec::has before loading
    int bits = 8;                       ///< the default of weight_bits and activation_bits
    std::vector<Condition> appliesWhen; ///< added to every parameter
    /// False for a simulator with a notion of its own, such as a micro-batch. It then sets `batch` in a copy of the
    /// spec, or gets one sample.
    bool declaresBatch = true;
};

/// `workload` first, then `batch`, `sequence_length`, `kv_length`, the generic transformer's sizes, `weight_bits`,
/// `activation_bits`, `bind.` and `skip_bad_rows`. All but the first two are in the group "Workload".
[[nodiscard]] std::vector<Parameter> workloadParameters(const WorkloadOptions& options = {});

/// The network that the run names, built or imported once for all runs of a sweep that agree on it. It has at least one
/// layer. Copy its warnings into the result. Throws InputError for a bad file or sizes.
[[nodiscard]] std::shared_ptr<const Workload> loadWorkload(const RunSpec& spec, RunContext& context);

/// Equal for runs that load the same workload: the stem of a RunContext::shared key for what is derived from it.
[[nodiscard]] std::string workloadKey(const RunSpec& spec);

} // namespace accelscope
