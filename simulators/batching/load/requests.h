#pragma once

#include "simulators/shared/requests/request_stream.h"

#include <algorithm>

namespace accelscope::batching {

constexpr std::int64_t maxTotalSteps = 20'000'000'000;

/// A trace in which each request has the length of its input, and perhaps then that of its output.
struct Trace : RequestTrace {
    explicit Trace(RequestTrace rows);

    /// Gives the steps at which a decoder would be stopped. They cover the outputs of all the rows.
    [[nodiscard]] std::int32_t outputLimit(std::int32_t inputLength) const
    {
        return static_cast<std::int32_t>(std::min(std::int64_t{2} * inputLength + outputSlack, maxLength));
    }

    double meanLength = 0;
    std::int64_t outputSlack = 10;
};

/// Takes evenly spaced quantiles of the distribution "librispeech" or "wmt".
[[nodiscard]] Trace builtInTrace(const std::string& name);

/// A RequestStream with its lengths looked up.
struct Requests {
    std::vector<std::int64_t> arrivalNs;
    std::vector<std::int32_t> lengths;
    std::int64_t totalSteps = 0;       ///< of `lengths`
    std::vector<std::int32_t> outputs; ///< the steps that a decoder takes, if there is one

    [[nodiscard]] std::size_t size() const { return lengths.size(); }
};

/// The requests do not depend on the policy or the hardware, so all policies meet the same ones.
[[nodiscard]] Requests makeRequests(const Arrivals& arrivals, const Trace& trace, bool hasOutputs,
                                    const RunContext& context);

} // namespace accelscope::batching
