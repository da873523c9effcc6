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
#include <map>
#include <mutex>
#include <set>

namespace accelscope::batching {
namespace {

/// Tries a candidate, and says whether it beats all that came before.
using Trial = std::function<bool(const System& candidate)>;

/// A Poisson load is judged on a sample with a hundred requests in its tail, however long the run is. Bursts, a trace
/// and a queue that is full from the start need their whole length.
Arrivals pilotArrivals(const System& system)
{
    Arrivals arrivals = system.config.arrivals;
    arrivals.seed = std::numeric_limits<std::uint64_t>::max();
    if (arrivals.process == ArrivalProcess::Poisson) {
        const std::int64_t enough = std::max<std::int64_t>(10'000, std::int64_t{64} * system.config.costs.lanes);
        arrivals.requests = std::min(arrivals.requests.value(), enough);
    }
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

/// `attempt` changes `best` if the value wins.
void climbLadder(const Parameter& parameter, const std::vector<Value>& values, const RunSpec& best,
                 const std::function<void(const Value&)>& attempt)
{
    const auto isRung = [&](const Value& value) {
        return parameter.kind == ParameterKind::Integer && value.isNumber() && value.number() > 0;
    };
    // Small counts of steps are the slowest to simulate, so the ladder ends two rungs below the best count.
    int rungsBelow = 0;
    for (const Value& value : values) {
        if (!isRung(value) || rungsBelow < 2) {
            attempt(value);
            const Value& leader = best.parameters[parameter.name];
            rungsBelow = isRung(value) && leader.isNumber() && value.number() < leader.number() ? rungsBelow + 1 : 0;
        }
    }
    // A word that beats every rung leaves nothing to refine, though a count between the upper rungs may beat it.
    int gaps = 0;
    for (const Value& value : best.parameters[parameter.name].isNumber() ? std::vector<Value>() : values) {
        if (isRung(value) && ++gaps <= 3) {
            attempt(allowedValue(parameter, 0.75 * value.number()));
        }
    }
}

/// Searches one parameter at a time, from the defaults: first over its coarse values, and then around the best of them.
Tuned coordinateSearch(const System& system, const std::vector<const Parameter*>& open, const Trial& beatsBest)
{
    RunSpec best = system.spec;
    for (const Parameter* parameter : open) {
        const Value& usual = parameter->fallback;
        best.parameters.set(parameter->name, usual.isMissing() ? allowedValue(*parameter, 0) : usual);
    }
    beatsBest(system.with(best));
    const auto search = [&](const Parameter* parameter) {
        std::set<Value> tried{best.parameters[parameter->name]};
        const auto attempt = [&](const Value& value) {
            system.context.throwIfCancelled();
            RunSpec candidate = best;
            candidate.parameters.set(parameter->name, value);
            if (tried.insert(value).second && beatsBest(system.with(candidate))) {
                best = std::move(candidate);
            }
        };
        climbLadder(*parameter, coarseValues(*parameter, system.config), best, attempt);
        for (const double factor : {1.4, 1.15}) {
            if (const Value centre = best.parameters[parameter->name]; centre.isNumber()) {
                attempt(allowedValue(*parameter, centre.number() * factor));
                attempt(allowedValue(*parameter, centre.number() / factor));
            }
        }
    };
    std::ranges::for_each(open, search);
    std::vector<std::string> settings;
    for (const Parameter* parameter : open) {
        // A word such as auto may have won only by making up for a parameter that had not been tuned yet.
        const Value last = best.parameters[open.back()->name];
        if (parameter != open.back() && !best.parameters[parameter->name].isNumber() && last != open.back()->fallback) {
            search(parameter);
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
        const auto found = system.context.shared<Tuned>(purpose + system.keyWithout(ignored), [&] {
            const RunSpec settings = system.seedlessSpec();
            return coordinateSearch(system.with(settings), open, makeTrial());
        });
        own.settings = found->settings;
        for (const Parameter* parameter : open) {
            own.spec.parameters.set(parameter->name, found->spec.parameters[parameter->name]);
        }
    }
    return own;
}

/// What candidates did on one set of pilot requests. The searches for latency and for energy try much the same ones.
class PilotRecord {
public:
    struct Played {
        Outcome outcome; ///< without its latencies
        double timeNs = 0;
    };

    /// As serveWithin, though it may give an outcome beyond `tailNs`.
    std::optional<Played> play(const System& candidate, const Requests& requests, double tailNs) const
    {
        std::vector<Value> settings;
        for (const Parameter& parameter : candidate.policy.parameters) {
            settings.push_back(candidate.spec.parameters[parameter.name]);
        }
        const std::lock_guard lock(*m_mutex);
        Known& known = m_known[settings];
        if (known.played || known.missedNs >= tailNs) {
            return known.played;
        }
        if (std::optional<Outcome> outcome = serveWithin(candidate, requests, tailNs)) {
            const bool isSaturated = candidate.config.arrivals.process == ArrivalProcess::Saturated;
            const std::int64_t timeNs = isSaturated ? outcome->endNs : percentiles(outcome->latenciesNs, {990}).front();
            outcome->latenciesNs = std::vector<std::int64_t>();
            known.played = {std::move(*outcome), static_cast<double>(timeNs)};
        }
        known.missedNs = tailNs;
        return known.played;
    }

private:
    struct Known {
        std::optional<Played> played;
        double missedNs = -1; ///< if it was given up
    };

    std::unique_ptr<std::mutex> m_mutex = std::make_unique<std::mutex>();
    mutable std::map<std::vector<Value>, Known> m_known;
};

/// Prefers the least time: the 99th percentile, or the whole run's if it is saturated. For Objective::Energy, it
/// prefers the least energy among the candidates that meet the target.
class RunTrial {
public:
    explicit RunTrial(const System& system)
        : m_requests(system.config.requestsOf(pilotArrivals(system), system.context)),
          m_record(system.context.shared<PilotRecord>(
              system.keyWithout({"seed", "find_max_load", "timeline_spans", "best_for"}), [] { return PilotRecord(); }))
    {
        // The margin keeps other seeds within the target too. Saturated runs have no target to meet.
        constexpr double margin = 0.95;
        if (system.config.objective == Objective::Energy) {
            m_enoughNs = system.config.arrivals.process == ArrivalProcess::Saturated
                             ? endless
                             : margin * system.config.latencyTargetMs * nsPerMs;
        }
    }

    bool operator()(const System& candidate)
    {
        const auto played = m_record->play(candidate, m_requests, m_best.first);
        if (!played) {
            return false;
        }
        std::pair score(std::max(played->timeNs, m_enoughNs),
                        sumOf<double>(energyParts(candidate.config.costs, played->outcome), &EnergyPart::pj));
        // An overloaded candidate meets the target only because the run is short. It ranks behind those that truly
        // meet it and ahead of those that miss it, so it counts as missing by less than a nanosecond.
        const double targetNs = candidate.config.latencyTargetMs * nsPerMs;
        if (score < m_best && score.first <= targetNs && exceededCapacityRps(candidate, m_requests, played->outcome)) {
            score.first = targetNs + score.first / targetNs;
        }
        const bool isBetter = score < m_best;
        m_best = std::min(m_best, score);
        return isBetter;
    }

private:
    static constexpr double endless = std::numeric_limits<double>::infinity();

    Requests m_requests;
    std::shared_ptr<const PilotRecord> m_record;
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
