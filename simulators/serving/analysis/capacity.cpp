#include "simulators/serving/analysis/capacity.h"

#include "core/base/units.h"

namespace accelscope::serving {

HighestLoad highestLoad(const Cluster& cluster, Requests requests, StepCosts& costs, const Targets& targets,
                        const Arrivals& arrivals, const RunContext& context)
{
    std::vector<std::int64_t> pattern = requests.arrivalNs;
    const std::int64_t firstNs = pattern.front();
    for (std::int64_t& ns : pattern) {
        ns -= firstNs;
    }
    double patternRps = arrivals.process == ArrivalProcess::Trace ? ratePerSecond(pattern) : arrivals.loadRps;
    if (pattern.back() == 0) {
        const Arrivals poisson{.requests = std::ssize(pattern), .seed = arrivals.seed};
        pattern = makeStream(poisson, {.lengths = {{1}}}, context).arrivalNs;
        patternRps = poisson.loadRps;
    }
    requests.clients = 0;
    requests.arrivalNs.assign(requests.size(), 0);
    const double capacityRps =
        static_cast<double>(requests.size()) * nsPerSecond / serve(cluster, requests, costs, context).durationNs();
    HighestLoad highest;
    highest.requestsPerS = highestLoadRps(capacityRps, [&](double loadRps) {
        requests.arrivalNs = pattern;
        stretch(requests.arrivalNs, patternRps / loadRps);
        const Outcome outcome = serve(cluster, requests, costs, context);
        const Latencies latencies = latenciesOf(requests, outcome);
        const bool isMet = targets.areMetBy(latencies);
        highest.users = isMet ? meanUsers(latencies, outcome) : highest.users;
        return isMet;
    });
    return highest;
}

} // namespace accelscope::serving
