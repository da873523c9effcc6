#include "simulators/batching/analysis/tuning.h"

#include "core/base/collections.h"
#include "core/base/statistics.h"
#include "core/base/text.h"
#include "simulators/batching/analysis/capacity.h"
#include "simulators/batching/analysis/energy.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <set>

namespace accelscope::batching {
namespace {

/// Tries a candidate, and says whether it beats all that came before.
using Trial = std::function<bool(const System& candidate)>;

Arrivals pilotArrivals(const System& system)
{
    Arrivals arrivals = system.config.arrivals;
    arrivals.seed = std::numeric_limits<std::uint64_t>::max();
    return arrivals;
}

/// Keeps a number within the parameter's range. A fraction keeps three digits, so that it is easy to type.
Value allowedValue(const Parameter& parameter, double number)
{
    if (parameter.kind == ParameterKind::Integer) {
        return std::llround(std::clamp(number, parameter.minimum, parameter.maximum));
    }
    const double rounded = parseNumber(fmt::format("{:.3g}", number)).value();
    return std::clamp(rounded, parameter.minimum, parameter.maximum);
}

/// Lists the parameter's words, a ladder of halvings, and its minimum. The ladder of a time starts at half the latency
/// target, and any other at the longest request.
std::vector<Value> coarseValues(const Parameter& parameter, const Config& config)
{
    std::vector<Value> values;
    for (const Choice& word : parameter.choices) {
        values.emplace_back(word.name);
    }
    const bool isTime = parameter.unit == "ms";
    const auto longest = static_cast<std::uint32_t>(std::ranges::max(config.trace->lengths.front()));
    const double top = std::min(isTime ? config.latencyTargetMs / 2 : std::bit_ceil(longest), parameter.maximum);
    for (int halvings = 0; halvings < (isTime ? 4 : 9); ++halvings) {
        values.push_back(allowedValue(parameter, std::ldexp(top, -halvings)));
    }
    if (parameter.minimum == 0) {
        values.push_back(allowedValue(parameter, 0));
    }
    return values;
}

/// Searches one parameter at a time, from the defaults: first over its coarse values, and then around the best of them.
Tuned coordinateSearch(const System& system, const std::vector<const Parameter*>& open, const Trial& beatsBest)
{
    RunSpec best = system.spec;
    for (const Parameter* parameter : open) {
        const Value& start = parameter->fallback;
        best.parameters.set(parameter->name, start.isMissing() ? allowedValue(*parameter, 0) : start);
    }
    beatsBest(system.with(best));
    std::vector<std::string> settings;
    for (const Parameter* parameter : open) {
        std::set<Value> tried{best.parameters[parameter->name]};
        const auto attempt = [&](const Value& value) {
            system.context.throwIfCancelled();
            RunSpec candidate = best;
            candidate.parameters.set(parameter->name, value);
            if (tried.insert(value).second && beatsBest(system.with(candidate))) {
                best = std::move(candidate);
            }
        };
        std::ranges::for_each(coarseValues(*parameter, system.config), attempt);
        for (const double factor : {1.4, 1.15}) {
            if (const Value centre = best.parameters[parameter->name]; centre.isNumber()) {
                attempt(allowedValue(*parameter, centre.number() * factor));
                attempt(allowedValue(*parameter, centre.number() / factor));
            }
        }
        settings.push_back(parameter->name + "=" + best.parameters[parameter->name].toString());
    }
    return {best, joined(settings, " ")};
}

/// Runs that differ only in the `ignored` parameters share one search.
Tuned tune(const System& system, const std::string& purpose, std::initializer_list<std::string_view> ignored,
           const std::function<Trial()>& makeTrial)
{
    std::vector<const Parameter*> open;
    for (const Parameter& parameter : system.policy.parameters) {
        if (isTunable(parameter) && system.spec.is(parameter.name, bestWord)) {
            open.push_back(&parameter);
        }
    }
    Tuned own{system.spec};
    if (!open.empty()) {
        const auto found = system.context.shared<Tuned>(purpose + system.keyWithout(ignored),
                                                        [&] { return coordinateSearch(system, open, makeTrial()); });
        own.settings = found->settings;
        for (const Parameter* parameter : open) {
            own.spec.parameters.set(parameter->name, found->spec.parameters[parameter->name]);
        }
    }
    return own;
}

/// Prefers the least time: the 99th percentile, or the whole run's if it is saturated. For Objective::Energy, it
/// prefers the least energy among the candidates that meet the target.
class RunTrial {
public:
    explicit RunTrial(const System& system)
        : m_requests(makeRequests(pilotArrivals(system), *system.config.trace, system.context)),
          m_isSaturated(system.config.arrivals.process == ArrivalProcess::Saturated)
    {
        // The margin keeps other seeds within the target too. Saturated runs have no target to meet.
        constexpr double margin = 0.95;
        if (system.config.objective == Objective::Energy) {
            m_enoughNs = m_isSaturated ? endless : margin * system.config.latencyTargetMs * nsPerMs;
        }
    }

    bool operator()(const System& candidate)
    {
        const std::optional<Outcome> outcome = serveWithin(candidate, m_requests, m_best.first);
        if (!outcome) {
            return false;
        }
        const std::int64_t timeNs = m_isSaturated ? outcome->endNs : percentiles(outcome->latenciesNs, {990}).front();
        std::pair score(std::max(static_cast<double>(timeNs), m_enoughNs),
                        sumOf<double>(energyParts(candidate.config.costs, *outcome), &EnergyPart::pj));
        // An overloaded candidate meets the target only because the run is short. It ranks behind those that truly
        // meet it and ahead of those that miss it, so it counts as missing by less than a nanosecond.
        const double targetNs = candidate.config.latencyTargetMs * nsPerMs;
        if (score < m_best && score.first <= targetNs && exceededCapacityRps(candidate, m_requests, *outcome)) {
            score.first = targetNs + score.first / targetNs;
        }
        const bool isBetter = score < m_best;
        m_best = std::min(m_best, score);
        return isBetter;
    }

private:
    static constexpr double endless = std::numeric_limits<double>::infinity();

    Requests m_requests;
    bool m_isSaturated;
    double m_enoughNs = 0; ///< times below this one count as equal, so that energy decides
    std::pair<double, double> m_best{endless, endless};
};

} // namespace

Tuned tuneForRun(const System& system)
{
    return tune(system, "run", {"seed", "find_max_load", "timeline_spans"}, [&] { return RunTrial(system); });
}

Tuned tuneForMaxLoad(const System& system)
{
    return tune(system, "max load", {"seed", "load_rps", "trace_speedup", "timeline_spans", "best_for"}, [&] {
        return [search = LoadSearch(system, pilotArrivals(system)), bestRps = 0.0](const System& candidate) mutable {
            // One simulation rules out most candidates, and spares them the bisection.
            const double higherRps = 1.01 * bestRps;
            if (bestRps > 0 && !search.meetsTarget(candidate, higherRps)) {
                return false;
            }
            const double before = bestRps;
            bestRps = std::max(bestRps, search.highestRps(candidate, higherRps));
            return bestRps > before;
        };
    });
}

} // namespace accelscope::batching
