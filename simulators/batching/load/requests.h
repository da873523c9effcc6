#pragma once

#include "simulators/shared/requests/request_stream.h"

namespace accelscope::batching {

constexpr std::int64_t maxTotalSteps = 20'000'000'000;

/// A trace in which each request has one length.
struct Trace : RequestTrace {
    explicit Trace(RequestTrace rows);

    double meanLength = 0;
};

/// Takes evenly spaced quantiles of the distribution "librispeech" or "wmt".
[[nodiscard]] Trace builtInTrace(const std::string& name);

/// A RequestStream with its lengths looked up.
struct Requests {
    std::vector<std::int64_t> arrivalNs;
    std::vector<std::int32_t> lengths;
    std::int64_t totalSteps = 0;

    [[nodiscard]] std::size_t size() const { return lengths.size(); }
};

/// The requests do not depend on the policy or the hardware, so all policies meet the same ones.
[[nodiscard]] Requests makeRequests(const Arrivals& arrivals, const Trace& trace, const RunContext& context);

} // namespace accelscope::batching
