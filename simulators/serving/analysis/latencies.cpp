#include "simulators/serving/analysis/latencies.h"

#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/units.h"

#include <limits>

namespace accelscope::serving {

Latencies latenciesOf(const Requests& requests, const Outcome& outcome)
{
    Latencies latencies;
    for (std::size_t request = 0; request < requests.size(); ++request) {
        const Served& served = outcome.requests[request];
        latencies.firstTokenNs.push_back(served.firstTokenNs - served.sentNs);
        latencies.wholeNs.push_back(served.finishNs - served.sentNs);
        if (requests.outputs[request] > 1) {
            latencies.laterTokenNs.push_back((served.finishNs - served.firstTokenNs) / (requests.outputs[request] - 1));
        }
    }
    return latencies;
}

double meanMs(const std::vector<std::int64_t>& timesNs)
{
    const auto sumNs = sumOf<double>(timesNs, [](std::int64_t ns) { return static_cast<double>(ns); });
    return timesNs.empty() ? std::numeric_limits<double>::quiet_NaN()
                           : sumNs / static_cast<double>(timesNs.size()) / nsPerMs;
}

double percentileMs(const std::vector<std::int64_t>& timesNs, int thousandths)
{
    return timesNs.empty() ? std::numeric_limits<double>::quiet_NaN()
                           : static_cast<double>(percentiles(timesNs, {thousandths}).front()) / nsPerMs;
}

double meanUsers(const Latencies& latencies, const Outcome& outcome)
{
    return meanMs(latencies.wholeNs) * nsPerMs * static_cast<double>(latencies.wholeNs.size()) / outcome.durationNs();
}

bool queueKeepsGrowing(const Outcome& outcome)
{
    const std::size_t quarter = outcome.requests.size() / 4;
    bool grows = quarter >= 25;
    for (std::size_t first = quarter; grows && first < 4 * quarter; first += quarter) {
        double sentLaterNs = 0;
        double answeredLaterNs = 0;
        for (std::size_t request = first; request < first + quarter; ++request) {
            const Served& own = outcome.requests[request];
            const Served& earlier = outcome.requests[request - quarter];
            sentLaterNs += static_cast<double>(own.sentNs - earlier.sentNs);
            answeredLaterNs += static_cast<double>(own.firstTokenNs - earlier.firstTokenNs);
        }
        grows = answeredLaterNs > 1.02 * sentLaterNs;
    }
    return grows;
}

} // namespace accelscope::serving
