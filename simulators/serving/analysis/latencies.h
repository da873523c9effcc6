#pragma once

#include "simulators/serving/engine/outcome.h"
#include "simulators/serving/engine/requests.h"

namespace accelscope::serving {

/// Times of requests, in order of arrival.
struct Latencies {
    std::vector<std::int64_t> firstTokenNs;
    std::vector<std::int64_t> laterTokenNs; ///< each request's mean; one with a single token has none
    std::vector<std::int64_t> wholeNs;
};

[[nodiscard]] Latencies latenciesOf(const Requests& requests, const Outcome& outcome);
/// NaN if there are none, as is the next.
[[nodiscard]] double meanMs(const std::vector<std::int64_t>& timesNs);
[[nodiscard]] double percentileMs(const std::vector<std::int64_t>& timesNs, int thousandths);
/// The mean number of requests between their sending and their end.
[[nodiscard]] double meanUsers(const Latencies& latencies, const Outcome& outcome);
/// Whether each quarter of the requests waits longer for its first token than the one before, by more than a fiftieth
/// of the time between the two. Fewer than 100 requests are too few to tell.
[[nodiscard]] bool queueKeepsGrowing(const Outcome& outcome);

} // namespace accelscope::serving
