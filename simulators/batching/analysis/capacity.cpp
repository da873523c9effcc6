#include "simulators/batching/analysis/capacity.h"

#include "core/base/error.h"
#include "core/base/statistics.h"

#include <cmath>

namespace accelscope::batching {
namespace {

// A saturated trial has this many requests for each lane. A short one ends on partial batches, so it errs low.
constexpr double roughTrial = 16;
constexpr double fullTrial = 256;

/// The key is equal for runs that differ only in the `ignored` parameters.
std::string keyWithout(const RunSpec& spec, std::initializer_list<std::string_view> ignored)
{
    std::vector<std::string_view> names(spec.parameters.names()->begin(), spec.parameters.names()->end());
    std::erase_if(names, [&](std::string_view name) { return std::ranges::count(ignored, name) > 0; });
    return spec.key(names);
}

double capacityStepsPerSecond(const System& system, double requestsPerLane)
{
    const std::string key = "batching capacity " + Value(requestsPerLane).toString() +
                            keyWithout(system.spec, {"load_rps", "seed", "requests", "burstiness", "trace_speedup",
                                                     "find_max_load", "timeline_spans"});
    return *system.context.shared<double>(key, [&] {
        constexpr double mostRequests = 1 << 18;
        constexpr double mostSteps = 1e8;
        const Trace& trace = *system.config.trace;
        const double lanes = system.config.costs.lanes;
        const double wanted = std::max(lanes, 128.0) * requestsPerLane;
        const double count = std::max(std::min({wanted, mostRequests, mostSteps / trace.meanLength}), 4 * lanes);
        const Arrivals arrivals{.process = ArrivalProcess::Saturated, .requests = static_cast<std::int64_t>(count)};
        const Outcome outcome = serve(system, makeRequests(arrivals, trace, system.context));
        return static_cast<double>(outcome.usefulSteps) * nsPerSecond / static_cast<double>(outcome.endNs);
    });
}

/// The load that the arrivals stand for. A trace has only its own rows to go by.
struct OfferedLoad {
    double rps = 0;
    double meanLength = 0;
};

OfferedLoad offeredLoad(const Arrivals& arrivals, const Trace& trace, const Requests& requests)
{
    if (arrivals.process != ArrivalProcess::Trace) {
        return {arrivals.loadRps, trace.meanLength};
    }
    return {ratePerSecond(requests.arrivalNs),
            static_cast<double>(requests.totalSteps) / static_cast<double>(requests.size())};
}

double searchMaxLoad(const System& system)
{
    Arrivals arrivals = system.config.arrivals;
    if (arrivals.process == ArrivalProcess::Saturated) {
        arrivals.process = ArrivalProcess::Poisson;
    }
    arrivals.loadRps = 1000;
    arrivals.traceSpeedup = 1;
    const Requests requests = makeRequests(arrivals, *system.config.trace, system.context);
    const OfferedLoad own = offeredLoad(arrivals, *system.config.trace, requests);
    if (!std::isfinite(own.rps)) {
        throw InputError::inParameter("find_max_load",
                                      "the trace's requests all arrive at once, so it has no load to vary");
    }
    return highestLoadRps(capacityStepsPerSecond(system, fullTrial) / own.meanLength, [&](double loadRps) {
        Requests atLoad = requests;
        stretch(atLoad.arrivalNs, own.rps / loadRps);
        const std::int64_t tailNs = percentiles(serve(system, atLoad).latenciesNs, {990}).front();
        return static_cast<double>(tailNs) <= system.config.latencyTargetMs * nsPerMs;
    });
}

} // namespace

std::optional<double> exceededCapacityRps(const System& system, const Requests& requests, const Outcome& outcome)
{
    // A few requests are a schedule, not a load; and an accelerator that often stands idle keeps up.
    const Arrivals& arrivals = system.config.arrivals;
    if (arrivals.process == ArrivalProcess::Saturated || requests.size() < 50 || outcome.idleNs() > outcome.endNs / 2) {
        return std::nullopt;
    }
    const OfferedLoad load = offeredLoad(arrivals, *system.config.trace, requests);
    const double stepsPerSecond = load.meanLength * load.rps;
    if (stepsPerSecond < 0.85 * capacityStepsPerSecond(system, roughTrial)) {
        return std::nullopt;
    }
    const double capacity = capacityStepsPerSecond(system, fullTrial);
    return stepsPerSecond > capacity ? std::optional(capacity / load.meanLength) : std::nullopt;
}

double maxLoadRps(const System& system)
{
    const std::string key =
        "batching max load" + keyWithout(system.spec, {"load_rps", "trace_speedup", "timeline_spans"});
    return *system.context.shared<double>(key, [&] { return searchMaxLoad(system); });
}

} // namespace accelscope::batching
