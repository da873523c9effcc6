#pragma once

#include "core/model/run_context.h"
#include "core/model/run_spec.h"

namespace accelscope::batching {

constexpr std::int64_t maxLength = 1'000'000;

/// What the `lengths` parameter names: a file's rows, or evenly spaced quantiles of a built-in distribution.
struct Trace {
    std::vector<std::int32_t> lengths;   ///< at least one, each from 1 to maxLength
    std::vector<std::int64_t> arrivalNs; ///< one for each length with `arrivals=trace`, in the file's order
    double meanLength = 0;
    std::vector<std::string> warnings;
};

/// Read once for all the runs of a sweep. Throws InputError for a bad file.
[[nodiscard]] std::shared_ptr<const Trace> loadTrace(const RunSpec& spec, RunContext& context);

} // namespace accelscope::batching
