#include "simulators/serving/analysis/capacity.h"

#include "core/base/readable_units.h"
#include "core/base/units.h"

#include <fmt/core.h>

#include <algorithm>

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

std::optional<std::string> sizeForTargets(Cluster& cluster, std::size_t groupSize, std::size_t mostGroups,
                                          const Requests& requests, StepCosts& costs, const Targets& targets,
                                          const RunContext& context)
{
    Latencies latencies;
    const auto areEnough = [&](std::size_t groups) {
        cluster.servers = groups * groupSize;
        latencies = latenciesOf(requests, serve(cluster, requests, costs, context));
        return targets.areMetBy(latencies);
    };
    std::size_t missed = 0;
    std::size_t met = 1;
    for (; !areEnough(met); met = std::min(2 * met, mostGroups)) {
        missed = met;
        if (met == mostGroups) {
            const double firstMs = percentileMs(latencies.firstTokenNs, 990);
            const bool isFirstLate = firstMs > targets.firstTokenMs;
            return fmt::format(
                "even with {} replicas, {} takes {} at the 99th percentile, and the target is {}. Give {}, a faster "
                "device or a looser target",
                cluster.allServers() / groupSize, isFirstLate ? "the first token" : "each later token",
                readableQuantity(isFirstLate ? firstMs : percentileMs(latencies.laterTokenNs, 990), "ms", 3),
                readableQuantity(isFirstLate ? targets.firstTokenMs : targets.laterTokenMs, "ms", 3),
                isFirstLate && cluster.prefillServers > 0 ? "more prefill replicas" : "more tensor-parallel chips");
        }
    }
    while (met - missed > 1) {
        const std::size_t middle = (missed + met) / 2;
        (areEnough(middle) ? met : missed) = middle;
    }
    cluster.servers = met * groupSize;
    return std::nullopt;
}

} // namespace accelscope::serving
