#include "simulators/batching/analysis/capacity.h"

#include "core/formats/result_codec.h"
#include "simulators/batching/analysis/percentiles.h"
#include "simulators/batching/hardware/nanoseconds.h"

#include <cmath>

namespace accelscope::batching {
namespace {

// Requests for each lane in a saturated trial. A short trial ends on partial batches, so it errs on the low side.
constexpr double roughTrial = 16;
constexpr double fullTrial = 256;

/// Equal for runs that differ only in the `ignored` parameters.
std::string keyWithout(const RunSpec& spec, std::string_view purpose, std::initializer_list<std::string_view> ignored)
{
    Record parameters = spec.parameters;
    for (const std::string_view name : ignored) {
        if (parameters.has(name)) {
            parameters.set(name, 0);
        }
    }
    return runIdentity(purpose, 0, parameters, fileDigestsOf(spec));
}

double capacityStepsPerSecond(const System& system, double requestsPerLane)
{
    const std::string key =
        keyWithout(system.spec, "batching capacity " + Value(requestsPerLane).toString(),
                   {"load_rps", "seed", "requests", "burstiness", "trace_speedup", "find_max_load", "timeline_spans"});
    return *system.context.shared<double>(key, [&] {
        constexpr double mostRequests = 1 << 18;
        constexpr double mostSteps = 1e8;
        const double lanes = system.costs.lanes;
        const double wanted = std::max(lanes, 128.0) * requestsPerLane;
        const double count = std::max(std::min({wanted, mostRequests, mostSteps / system.trace.meanLength}), 4 * lanes);
        const Outcome outcome = serve(system, saturatedRequests(system.trace, static_cast<std::size_t>(count), 0));
        return static_cast<double>(outcome.usefulSteps) * nsPerSecond / static_cast<double>(outcome.endNs);
    });
}

double meanLengthOf(const System& system, const Requests& requests)
{
    return system.spec.is("arrivals", "trace")
               ? static_cast<double>(requests.totalSteps()) / static_cast<double>(requests.size())
               : system.trace.meanLength;
}

double searchHighestLoad(const System& system)
{
    RunSpec spec = system.spec;
    const bool isTrace = spec.is("arrivals", "trace");
    if (spec.is("arrivals", "saturated")) {
        spec.parameters.set("arrivals", "poisson");
    }
    constexpr double baseLoadRps = 1000;
    spec.parameters.set("load_rps", baseLoadRps);
    spec.parameters.set("trace_speedup", 1);
    const Requests requests = makeRequests(spec, system.trace, system.context);
    const double ownRps = isTrace ? requests.ratePerSecond() : baseLoadRps;
    if (!std::isfinite(ownRps)) {
        throw InputError::inParameter("find_max_load",
                                      "the trace's requests all arrive at once, so it has no load to vary");
    }

    const double targetNs = spec.number("latency_target_ms") * nsPerMs;
    const double capacity = capacityStepsPerSecond(system, fullTrial) / meanLengthOf(system, requests);
    double met = 0;
    double missed = capacity;
    while (missed - met > 0.01 * missed && missed > capacity / 1000) {
        const double load = (met + missed) / 2;
        const Outcome outcome = serve(system, stretched(requests, ownRps / load));
        (static_cast<double>(percentiles(outcome.latenciesNs, {990}).front()) <= targetNs ? met : missed) = load;
    }
    return met;
}

} // namespace

std::optional<double> exceededCapacityRps(const System& system, const Requests& requests, const Outcome& outcome)
{
    // A few requests are a schedule, not a load; and an accelerator that often stands idle keeps up.
    const bool isTrace = system.spec.is("arrivals", "trace");
    if (requests.size() < 50 || outcome.idleNs() > outcome.endNs / 2) {
        return std::nullopt;
    }
    const double meanLength = meanLengthOf(system, requests);
    const double stepsPerSecond = meanLength * (isTrace ? requests.ratePerSecond() : system.spec.number("load_rps"));
    if (stepsPerSecond < 0.85 * capacityStepsPerSecond(system, roughTrial)) {
        return std::nullopt;
    }
    const double capacity = capacityStepsPerSecond(system, fullTrial);
    return stepsPerSecond > capacity ? std::optional(capacity / meanLength) : std::nullopt;
}

double highestLoadRps(const System& system)
{
    const std::string key =
        keyWithout(system.spec, "batching highest load", {"load_rps", "trace_speedup", "timeline_spans"});
    return *system.context.shared<double>(key, [&] { return searchHighestLoad(system); });
}

} // namespace accelscope::batching
