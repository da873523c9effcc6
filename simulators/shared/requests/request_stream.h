#pragma once

#include "core/model/run_context.h"
#include "simulators/shared/requests/trace_file.h"

namespace accelscope {

constexpr std::int64_t maxRequests = 25'000'000;

enum class ArrivalProcess { Poisson, Bursty, Saturated, Trace };

struct Arrivals {
    ArrivalProcess process = ArrivalProcess::Poisson;
    double loadRps = 1;    ///< for Poisson and Bursty
    double burstiness = 1; ///< for Bursty: the gaps' coefficient of variation
    double traceSpeedup = 1;
    std::optional<std::int64_t> requests; ///< empty to play a whole trace
    std::uint64_t seed = 0;
};

/// A stream has at least one request. They are in order of arrival, and the first arrives at 0.
struct RequestStream {
    std::vector<std::int64_t> arrivalNs;
    std::vector<std::int32_t> rows; ///< the row of the trace that each request takes its lengths from
};

/// Plays the trace's rows at their own times, or draws them at random. Another load only stretches the arrivals.
[[nodiscard]] RequestStream makeStream(const Arrivals& arrivals, const RequestTrace& trace, const RunContext& context);

/// The mean rate between a stream's first arrival and its last is infinite if they coincide.
[[nodiscard]] double ratePerSecond(const std::vector<std::int64_t>& arrivalNs);

/// Multiplies every time by `factor`.
void stretch(std::vector<std::int64_t>& arrivalNs, double factor);

/// Searches for the highest load below capacity that meets a target, to 1%. Gives 0 if there is none.
[[nodiscard]] double highestLoadRps(double capacityRps, const std::function<bool(double loadRps)>& meetsTarget);

} // namespace accelscope
