#include "core/compare/explain/trials.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/portable_math.h"
#include "core/base/text.h"
#include "core/compare/alternatives.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace accelscope::explaining {
namespace {

constexpr std::array<std::string_view, 2> sideSigns{" ÷", " ×"};

std::string spokenFactor(double ratio)
{
    return (ratio >= 1 ? "×" : "÷") + readableNumber(std::max(ratio, 1 / ratio), 3);
}

/// A study's cases, as contenders that each have their trials.
class TrialCases {
public:
    struct Contender {
        std::size_t itsCase = 0;
        std::map<std::pair<std::string, std::size_t>, std::size_t> trials; ///< cases, by parameter and side
    };

    TrialCases(const Comparison& comparison, std::string metric)
        : m_comparison(comparison), m_cases(comparison.experiment().study.cases), m_metric(std::move(metric)),
          m_runs(comparison.experiment().cases.size())
    {
        for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
            m_runs[comparison.runs()[run].caseIndex].push_back(run);
        }
        for (std::size_t index = 0; index < std::min(m_cases.size(), m_runs.size()); ++index) {
            if (const std::optional<std::size_t> side = sideOf(m_cases[index]); side && !m_contenders.empty()) {
                addUnique(m_parameters, m_cases[index].parameters.back().name);
                m_contenders.back().trials[{m_cases[index].parameters.back().name, *side}] = index;
            } else {
                m_contenders.push_back({index});
            }
        }
        if (m_parameters.empty()) {
            throw InputError("the study has no trials. Make them with “What matters?”, or 'explain --effects'");
        }
    }

    [[nodiscard]] const std::vector<Contender>& contenders() const { return m_contenders; }
    [[nodiscard]] const std::string& nameOf(std::size_t itsCase) const { return m_cases[itsCase].name; }
    [[nodiscard]] const std::vector<std::size_t>& runsOf(std::size_t itsCase) const { return m_runs[itsCase]; }

    /// The mean over seeds. Over workloads it is geometric, so that the largest does not decide.
    [[nodiscard]] std::optional<double> valueOf(std::size_t itsCase) const
    {
        const bool isGeometric = !std::ranges::all_of(m_comparison.experiment().cases[itsCase].axes,
                                                      [&](auto& axis) { return isSeedAxis(m_comparison, axis); });
        double sum = 0;
        for (const std::size_t run : m_runs[itsCase]) {
            const Value value = m_comparison.field(run, m_metric);
            if (!value.isNumber() || (isGeometric && value.number() <= 0)) {
                return std::nullopt;
            }
            sum += isGeometric ? portable::log(value.number()) : value.number();
        }
        if (m_runs[itsCase].empty()) {
            return std::nullopt;
        }
        const double mean = sum / static_cast<double>(m_runs[itsCase].size());
        return isGeometric ? portable::exp(mean) : mean;
    }

    /// `judge` fills in the outcome of one case for each contender: its trial, or itself if it has none.
    template <typename Judge>
    void addEffects(Effects& effects, const Judge& judge) const
    {
        for (const std::string& parameter : m_parameters) {
            // A precision belongs to the workload, but changes only how the work is done.
            Effect effect{.parameter = parameter,
                          .isOfWork = m_contenders.size() == 1 && isWorkloadAxis(m_comparison, parameter) &&
                                      m_comparison.info(parameter).unit != "bits"};
            for (std::size_t side = 0; side < effect.sides.size(); ++side) {
                std::optional<Outcome>& outcome = effect.sides.at(side);
                const std::vector<std::size_t> cases = casesFor(parameter, side, outcome);
                if (outcome) {
                    judge(cases, *outcome);
                    const double base = effects.amount.value_or(0);
                    effect.reach = std::max(effect.reach, std::abs(outcome->amount.value_or(base) - base));
                }
            }
            if (effect.sides[0] || effect.sides[1]) {
                effects.all.push_back(std::move(effect));
            }
        }
        std::ranges::stable_sort(effects.all, std::greater(), [](const Effect& effect) {
            const bool unseats = std::ranges::any_of(effect.sides, [](auto& side) { return side && side->usurper; });
            return std::tuple(unseats, effect.reach > 0, !effect.isOfWork, effect.reach);
        });
    }

private:
    [[nodiscard]] static std::optional<std::size_t> sideOf(const Case& one)
    {
        for (std::size_t side = 0; !one.parameters.empty() && side < sideSigns.size(); ++side) {
            if (one.name.starts_with(one.parameters.back().name + std::string(sideSigns.at(side)))) {
                return side;
            }
        }
        return std::nullopt;
    }

    /// A factor that is not given is 1.
    [[nodiscard]] double numberIn(std::size_t itsCase, const std::string& parameter) const
    {
        const Value value =
            m_runs[itsCase].empty() ? Value() : m_comparison.runs()[m_runs[itsCase].front()].parameters[parameter];
        return value.isNumber() && value.number() > 0 ? value.number() : 1;
    }

    /// The outcome is begun from the first trial among them, once all have run.
    std::vector<std::size_t> casesFor(const std::string& parameter, std::size_t side,
                                      std::optional<Outcome>& outcome) const
    {
        std::vector<std::size_t> cases;
        for (const Contender& contender : m_contenders) {
            const auto trial = contender.trials.find({parameter, side});
            cases.push_back(trial != contender.trials.end() ? trial->second : contender.itsCase);
            if (m_runs[cases.back()].empty()) {
                outcome.reset();
                break;
            }
            if (trial != contender.trials.end() && !outcome) {
                const std::size_t run = m_runs[cases.back()].front();
                const Value& setting = m_comparison.runs()[run].parameters[parameter];
                outcome =
                    Outcome{run, setting,
                            spokenFactor(numberIn(cases.back(), parameter) / numberIn(contender.itsCase, parameter))};
            }
        }
        return cases;
    }

    const Comparison& m_comparison;
    const std::vector<Case>& m_cases;
    std::string m_metric;
    std::vector<std::vector<std::size_t>> m_runs; ///< by case
    std::vector<Contender> m_contenders;
    std::vector<std::string> m_parameters;
};

/// Ranks one case for each contender.
class Referee {
public:
    Referee(const Comparison& comparison, const TrialCases& trials, const std::string& metric)
        : m_comparison(comparison), m_trials(trials)
    {
        const Question question = readQuestion(comparison.experiment().study.answer);
        const bool isOwn = question.goal != Better::Neither && contains(question.metrics, metric);
        m_sign = (isOwn ? question.goal : comparison.info(metric).better) == Better::Higher ? 1 : -1;
        if (!question.limit.empty()) {
            m_limit.emplace(question.limit, comparison.fieldNames());
        }
    }

    /// The place of the best among the cases, leaving out one place.
    [[nodiscard]] std::optional<std::size_t> best(const std::vector<std::size_t>& cases,
                                                  std::optional<std::size_t> apartFrom = {}) const
    {
        std::optional<std::size_t> found;
        for (std::size_t place = 0; place < cases.size(); ++place) {
            const std::optional<double> score = scoreOf(cases[place]);
            if (place != apartFrom && score && (!found || score > scoreOf(cases[*found]))) {
                found = place;
            }
        }
        return found;
    }

    void judge(const std::vector<std::size_t>& cases, std::size_t winner, Outcome& outcome) const
    {
        const std::optional<std::size_t> rival = best(cases, winner);
        const std::optional<double> own = scoreOf(cases[winner]);
        const std::optional<double> other = rival ? scoreOf(cases[*rival]) : std::nullopt;
        if (own && other && *other != 0) {
            outcome.amount = (*own - *other) / std::abs(*other);
        }
        if (!own || own < other) {
            outcome.usurper = rival ? m_trials.nameOf(m_trials.contenders()[*rival].itsCase) : "";
        }
    }

private:
    /// Higher is better. It is empty for a case that is infeasible, or breaks the limit in any run.
    [[nodiscard]] std::optional<double> scoreOf(std::size_t itsCase) const
    {
        const std::optional<double> value = m_trials.valueOf(itsCase);
        const bool isWithinLimit = !m_limit || std::ranges::all_of(m_trials.runsOf(itsCase), [&](std::size_t run) {
            return m_limit->holds([&](const std::string& name) { return m_comparison.field(run, name); });
        });
        return value && isWithinLimit ? std::optional(m_sign * *value) : std::nullopt;
    }

    const Comparison& m_comparison;
    const TrialCases& m_trials;
    double m_sign = -1;
    std::optional<Expression> m_limit;
};

} // namespace

bool steersTheSimulation(const Parameter& parameter)
{
    return parameter.isReplicate || parameter.group == "Simulation" || parameter.group == "Search";
}

std::string trialName(const std::string& parameter, double ratio, const std::string& whose)
{
    return parameter + " " + spokenFactor(ratio) + (whose.empty() ? "" : ": " + whose);
}

Effects effectsOn(const Comparison& comparison, const std::string& metric)
{
    const TrialCases trials(comparison, metric);
    const std::size_t first = trials.contenders().front().itsCase;
    const double asSet = trials.valueOf(first).value_or(0);
    if (asSet == 0) {
        throw InputError(fmt::format("{} is missing or 0 with nothing varied, so it has no relative change", metric));
    }
    Effects effects{trials.runsOf(first).front(), trials.nameOf(first), 0.0};
    trials.addEffects(effects, [&](const std::vector<std::size_t>& cases, Outcome& outcome) {
        if (const std::optional<double> value = trials.valueOf(cases.front())) {
            outcome.amount = (*value - asSet) / std::abs(asSet);
        }
    });
    return effects;
}

Effects leadsIn(const Comparison& comparison, const std::string& metric)
{
    const TrialCases trials(comparison, metric);
    const Referee referee(comparison, trials, metric);
    const auto asSet = mapped<std::size_t>(trials.contenders(), &TrialCases::Contender::itsCase);
    const std::optional<std::size_t> best = referee.best(asSet);
    if (!best) {
        throw InputError(fmt::format("with nothing varied, no case has {} within the limit", metric));
    }
    const std::size_t winner = *best;
    Outcome plain;
    referee.judge(asSet, winner, plain);
    Effects effects{trials.runsOf(asSet[winner]).front(), trials.nameOf(asSet[winner]), plain.amount};
    trials.addEffects(effects, [&](const std::vector<std::size_t>& cases, Outcome& outcome) {
        referee.judge(cases, winner, outcome);
    });
    return effects;
}

std::vector<Step> stepsBetween(const Comparison& comparison, const std::string& metric, std::size_t first,
                               std::size_t last)
{
    std::vector<Step> steps;
    std::vector<std::string> names;
    Value before = comparison.field(first, metric);
    for (std::size_t run = first + 1; before.isNumber() && run <= last; ++run) {
        names.push_back(comparison.runLabel(run));
        if (const Value after = comparison.field(run, metric); after.isNumber()) {
            steps.push_back({joined(names, " and "), after.number() - before.number(), run});
            names.clear();
            before = after;
        }
    }
    return steps;
}

} // namespace accelscope::explaining
