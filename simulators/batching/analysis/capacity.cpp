#include "simulators/batching/analysis/capacity.h"

#include "core/base/error.h"

#include <cmath>

namespace accelscope::batching {
namespace {

// A saturated trial has this many requests for each lane. A short one ends on partial batches, so it errs low.
constexpr double roughTrial = 16;
constexpr double fullTrial = 256;

double capacityStepsPerSecond(const System& system, double requestsPerLane)
{
    const std::string key = "batching capacity " + Value(requestsPerLane).toString() +
                            system.keyWithout({"best_for", "load_rps", "seed", "requests", "burstiness",
                                               "trace_speedup", "find_max_load", "timeline_spans"});
    return *system.context.shared<double>(key, [&] {
        constexpr double mostRequests = 1 << 18;
        constexpr double mostSteps = 1e8;
        const Trace& trace = *system.config.trace;
        const double lanes = system.config.costs.lanes;
        const double wanted = std::max(lanes, 128.0) * requestsPerLane;
        const double count = std::max(std::min({wanted, mostRequests, mostSteps / trace.meanLength}), 4 * lanes);
        const Arrivals arrivals{.process = ArrivalProcess::Saturated, .requests = static_cast<std::int64_t>(count)};
        const RunSpec settings = system.seedlessSpec();
        const Outcome outcome = serve(system.with(settings), system.config.requestsOf(arrivals, system.context));
        return static_cast<double>(outcome.stack.usefulSteps) * nsPerSecond / static_cast<double>(outcome.endNs);
    });
}

OfferedLoad offeredLoad(const Arrivals& arrivals, const Trace& trace, const Requests& requests)
{
    if (arrivals.process != ArrivalProcess::Trace) {
        return {arrivals.loadRps, trace.meanLength};
    }
    return {ratePerSecond(requests.arrivalNs),
            static_cast<double>(requests.totalSteps) / static_cast<double>(requests.size())};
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

LoadSearch::LoadSearch(const System& system, Arrivals arrivals)
{
    if (arrivals.process == ArrivalProcess::Saturated) {
        arrivals.process = ArrivalProcess::Poisson;
    }
    arrivals.loadRps = 1000;
    arrivals.traceSpeedup = 1;
    m_requests = system.config.requestsOf(arrivals, system.context);
    m_own = offeredLoad(arrivals, *system.config.trace, m_requests);
    if (!std::isfinite(m_own.rps)) {
        throw InputError::inParameter("find_max_load",
                                      "the trace's requests all arrive at once, so it has no load to vary");
    }
}

bool LoadSearch::meetsTarget(const System& system, double loadRps) const
{
    Requests atLoad = m_requests;
    stretch(atLoad.arrivalNs, m_own.rps / loadRps);
    return serveWithin(system, atLoad, system.config.latencyTargetMs * nsPerMs).has_value();
}

double LoadSearch::highestRps(const System& system, double knownRps) const
{
    return highestLoadRps(capacityStepsPerSecond(system, fullTrial) / m_own.meanLength,
                          [&](double loadRps) { return loadRps <= knownRps || meetsTarget(system, loadRps); });
}

double maxLoadRps(const System& system)
{
    const std::string key = system.keyWithout({"load_rps", "trace_speedup", "timeline_spans", "best_for"});
    return *system.context.shared<double>(
        "batching max load" + key, [&] { return LoadSearch(system, system.config.arrivals).highestRps(system); });
}

} // namespace accelscope::batching
