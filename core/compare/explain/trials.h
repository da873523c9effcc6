#pragma once

#include "core/compare/answer/answer.h"
#include "core/study/question.h"

#include <array>

// What the runs of a study of trials say. trial_studies.h makes such studies.
namespace accelscope::explaining {

/// Whether it is a seed, or in a section of the form whose numbers say how to simulate, and not what.
[[nodiscard]] bool steersTheSimulation(const Parameter& parameter);

/// The name of a case that multiplies one parameter, which is its last: "rows ×2", or "rows ÷2: Simba". It varies the
/// last case before it that has no such name.
[[nodiscard]] std::string trialName(const std::string& parameter, double ratio, const std::string& whose);

/// What came of moving one number down, or up.
struct Outcome {
    std::size_t run = 0;
    Value setting;
    std::string factor; ///< as in "÷2"
    /// For effectsOn, the metric's relative change. For leadsIn, the winner's lead over its best rival, as a share of
    /// the rival's value. Empty if a run is infeasible or breaks the limit.
    std::optional<double> amount;
    std::optional<std::string> usurper; ///< for leadsIn, set if the winner loses: the one that wins, or empty for none
};

struct Effect {
    std::string parameter;
    std::array<std::optional<Outcome>, 2> sides; ///< down and up; empty if it was not tried, or has not run yet
    bool isOfWork = false;                       ///< it changes how much there is to do, so its effect is no news
    double reach = 0;                            ///< the furthest that a side's amount is from Effects::amount
};

struct Effects {
    std::size_t run = 0;          ///< as it is set; for leadsIn, the winner's
    std::string name;             ///< of that run's case
    std::optional<double> amount; ///< with nothing varied
    std::vector<Effect> all; ///< those that unseat the winner first, then by their reach, with those of the work last
};

/// The effects on the first case. These two throw InputError if the study has no trials, or its metric no number.
[[nodiscard]] Effects effectsOn(const Comparison& comparison, const std::string& metric);
/// The winner is the best of the cases that are no trials, by the goal and within the limit of the study's answer.
[[nodiscard]] Effects leadsIn(const Comparison& comparison, const std::string& metric);

struct Step {
    std::string name;
    double difference = 0;
    std::size_t run = 0;
};

/// What each run after `first` adds to the metric, up to `last`. An infeasible one is joined to the next.
[[nodiscard]] std::vector<Step> stepsBetween(const Comparison& comparison, const std::string& metric, std::size_t first,
                                             std::size_t last);

/// For a question that is of trials. Throws InputError if the runs do not suit it.
[[nodiscard]] Answer answerOfTrials(const Comparison& comparison, const Question& question);

} // namespace accelscope::explaining
