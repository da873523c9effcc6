#pragma once

#include "simulators/batching/load/trace.h"

namespace accelscope::batching {

constexpr std::int64_t maxRequests = 25'000'000;
constexpr std::int64_t maxTotalSteps = 20'000'000'000;

/// At least one request, in order of arrival; the first arrives at 0.
struct Requests {
    std::vector<std::int64_t> arrivalNs;
    std::vector<std::int32_t> lengths;

    [[nodiscard]] std::size_t size() const { return lengths.size(); }
    [[nodiscard]] std::int64_t totalSteps() const;
    /// The mean rate between the first arrival and the last; infinite if they coincide.
    [[nodiscard]] double ratePerSecond() const;
};

/// The run's requests. They depend on the seed and the load's parameters alone, so all policies meet the same ones,
/// and another load only stretches their arrivals.
[[nodiscard]] Requests makeRequests(const RunSpec& spec, const Trace& trace, const RunContext& context);

/// `count` lengths drawn at random, all waiting at time 0.
[[nodiscard]] Requests saturatedRequests(const Trace& trace, std::size_t count, std::uint64_t seed);

/// The same requests with every arrival time multiplied by `factor`.
[[nodiscard]] Requests stretched(Requests requests, double factor);

} // namespace accelscope::batching
