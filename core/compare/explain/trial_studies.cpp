#include "core/compare/explain/trial_studies.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/alternatives.h"
#include "core/compare/answer/evidence.h"
#include "core/compare/designs.h"
#include "core/compare/explain/original_design.h"
#include "core/compare/explain/trials.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"
#include "core/study/file_parameters.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::explaining {
namespace {

/// Empty if the parameter's range leaves no room on that side.
std::optional<double> variedNumber(const Parameter& parameter, double value, double factor)
{
    double varied = value * factor;
    if (parameter.kind == ParameterKind::Integer) {
        varied = factor > 1 ? std::ceil(varied) : std::max(std::floor(varied), 1.0);
    }
    varied = std::clamp(varied, parameter.minimum, parameter.maximum);
    return varied == value ? std::nullopt : std::optional(varied);
}

/// What every case sets goes to the study, where the form shows it. A case keeps what it sets otherwise than the first.
void gatherShared(Study& study)
{
    study.simulator = study.cases.front().simulator;
    for (const Assignment& shared : Assignments(study.cases.front().parameters)) {
        const auto setsIt = [&](const Case& one) { return findAssignment(one.parameters, shared.name) != nullptr; };
        if (std::ranges::all_of(study.cases, setsIt)) {
            study.parameters.push_back(shared);
            std::ranges::for_each(study.cases, [&](Case& one) { std::erase(one.parameters, shared); });
        }
    }
    for (Case& one : study.cases) {
        one.simulator = one.simulator == study.simulator ? "" : one.simulator;
    }
}

std::string factorInWords(double factor)
{
    return factor == 2 ? "halved and doubled" : "divided and multiplied by " + readableNumber(factor);
}

std::string caseNameFor(const std::string& name)
{
    return capitalised(name.starts_with("the ") ? name.substr(4) : name);
}

std::string underConditions(const RunNames& named, const std::string& sentence)
{
    return capitalised((named.conditions.empty() ? "" : "for " + named.conditions + ", ") + sentence);
}

} // namespace

/// The settings that give one run again. What came from a preset or a default is left to it.
class TrialMaker::Point {
public:
    Point(const TrialMaker& maker, std::size_t run, InputFiles& files)
        : m_comparison(maker.m_comparison), m_run(m_comparison.runs()[run]),
          m_descriptor(descriptorOf(maker.m_catalog, run)), m_files(files)
    {
        for (std::size_t index = 0; index < m_run.inputs.size(); ++index) {
            const std::string& name = m_run.inputs.nameAt(index);
            files[m_run.parameters[name].toString()] = m_run.input(maker.m_inputs, name);
        }
        const CaseSummary& itsCase = m_comparison.experiment().cases[m_run.caseIndex];
        if (itsCase.origin.empty()) {
            m_own = effectiveCases(m_comparison.experiment().study, maker.m_catalog).at(m_run.caseIndex).parameters;
        }
        for (const Assignment& own : m_own) {
            if (m_run.parameters.has(own.name)) {
                m_given.push_back(contains(itsCase.axes, own.name) ? asInRun(own.name) : own);
            }
        }
        // A run of another experiment comes without its study, and a preset may have changed since any run was stored.
        Record resolved = resolve(m_given);
        for (std::size_t index = 0; index < m_run.parameters.size(); ++index) {
            if (const std::string& name = m_run.parameters.nameAt(index); resolved[name] != m_run.parameters[name]) {
                assign(m_given, asInRun(name));
                resolved = resolve(m_given);
            }
        }
    }

    [[nodiscard]] const Assignments& given() const { return m_given; }
    [[nodiscard]] const Descriptor& descriptor() const { return m_descriptor; }
    [[nodiscard]] Case asCase(std::string name) const { return {std::move(name), m_descriptor.id, m_given}; }

    /// Takes the first of any set of values.
    [[nodiscard]] Record resolve(const Assignments& given, std::vector<Provenance>* origins = nullptr) const
    {
        Record values;
        for (const Assignment& one : given) {
            values.set(one.name, parseValueSet(declaredParameter(m_descriptor, one.name), one.name, one.text).front());
        }
        InputLibrary library(m_files);
        return Resolver(m_descriptor, library).resolve(values, origins).parameters;
    }

    /// Its seeds, and the workloads that a search judged it over, become sets again.
    void restoreReplicates()
    {
        const Designs* designs = m_comparison.designs();
        for (const Assignment& own : m_own) {
            if (isSeedAxis(m_comparison, own.name) ||
                (designs != nullptr && contains(designs->aggregatedAxes(), own.name))) {
                assign(m_given, own);
            }
        }
    }

    /// Adds the case that it is, and then one with each number down, and one with it up. Returns how many it varied.
    std::size_t addTrials(Study& study, const std::string& name, double factor, bool isEstimatedOnly) const
    {
        study.cases.push_back(asCase(caseNameFor(name)));
        const Record numbers = isEstimatedOnly ? estimatedConstants() : m_run.parameters;
        std::size_t count = 0;
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            const std::string& setting = numbers.nameAt(index);
            const Parameter parameter = declarationOf(setting);
            const Value& value = numbers.valueAt(index);
            if (!isNumeric(parameter) || !value.isNumber() || value.number() <= 0 || steersTheSimulation(parameter)) {
                continue;
            }
            const std::size_t before = study.cases.size();
            for (const double by : {1 / factor, factor}) {
                if (const std::optional<double> varied = variedNumber(parameter, value.number(), by)) {
                    Case trial = asCase(trialName(setting, *varied / value.number(), isEstimatedOnly ? name : ""));
                    unassign(trial.parameters, setting);
                    trial.parameters.push_back({setting, fmt::format("{:.15g}", *varied)});
                    addIfSound(study, std::move(trial));
                }
            }
            count += study.cases.size() > before ? 1 : 0;
        }
        return count;
    }

private:
    [[nodiscard]] const Descriptor& descriptorOf(const Catalog& catalog, std::size_t run) const
    {
        if (m_run.simulator == externalSimulator) {
            throw InputError(fmt::format("run {} was imported, so it cannot be run with other settings", run + 1));
        }
        return catalog.at(m_run.simulator).descriptor();
    }

    /// It may be a file's own.
    [[nodiscard]] Parameter declarationOf(const std::string& name) const
    {
        const Parameter* file = declarerOf(m_descriptor, name);
        if (file == nullptr) {
            return declaredParameter(m_descriptor, name);
        }
        InputLibrary library(m_files);
        return declaredParameter(m_descriptor, parametersBroughtBy(*file, m_run.parameters[file->name].text(), library),
                                 name);
    }

    [[nodiscard]] Assignment asInRun(const std::string& name) const
    {
        const std::string text = m_run.parameters[name].toString();
        return {name, declaredParameter(m_descriptor, name).kind == ParameterKind::Tree ? text : joinSet({text})};
    }

    /// What the user gave is a setting, and no estimate. A factor that is not given is 1.
    [[nodiscard]] Record estimatedConstants() const
    {
        std::vector<Provenance> origins;
        const Record all = resolve(m_given, &origins);
        Record constants;
        for (std::size_t index = 0; index < all.size(); ++index) {
            if (origins[index].mark == Mark::Estimated) {
                constants.set(all.nameAt(index), all.valueAt(index));
            }
        }
        for (const Parameter& parameter : m_descriptor.parameters) {
            if (parameter.unit == "×" && parameter.provenance.mark == Mark::Estimated && !all.has(parameter.name)) {
                constants.set(parameter.name, 1.0);
            }
        }
        return constants;
    }

    /// A value that would be refused before anything runs must not stop the other trials.
    void addIfSound(Study& study, Case trial) const
    {
        try {
            if (resolve(trial.parameters).has(trial.parameters.back().name)) {
                study.cases.push_back(std::move(trial));
            }
        } catch (const InputError&) {
            return;
        }
    }

    const Comparison& m_comparison;
    const Run& m_run;
    const Descriptor& m_descriptor;
    const InputFiles& m_files;
    Assignments m_own; ///< of its case, with their sets
    Assignments m_given;
};

TrialMaker::TrialMaker(const Comparison& comparison, const Answer& answer, const Catalog& catalog, InputFiles inputs,
                       TrialOptions options)
    : m_comparison(comparison), m_answer(answer), m_catalog(catalog), m_inputs(std::move(inputs)),
      m_options(std::move(options))
{
}

Study TrialMaker::emptyStudy(const std::string& form, std::size_t run) const
{
    const Study& original = m_comparison.experiment().study;
    Study study{.derived = original.derived, .answer = {{"form", form}}};
    study.designs = original.designs;
    std::vector<std::string> metrics = concatenated({m_answer.metrics, answering::rankedHeadlines(m_comparison)});
    std::erase_if(metrics, [&](const std::string& name) { return !m_comparison.field(run, name).isNumber(); });
    Better goal = m_options.metric.empty() ? readQuestion(original.answer).goal : Better::Neither;
    if (!m_options.metric.empty()) {
        if (!contains(m_comparison.metricNames(), m_options.metric)) {
            throw InputError(unknownWord("metric", m_options.metric, m_comparison.metricNames()));
        }
        metrics = {m_options.metric};
    } else if (const Designs* designs = m_comparison.designs()) {
        const Goal::Objective& objective = designs->goal().objectives().front();
        metrics = {contains(m_comparison.metricNames(), objective.text) ? objective.text : "search_objective"};
        goal = objective.isMaximised ? Better::Higher : Better::Lower;
        if (metrics.front() != objective.text) {
            assign(study.derived, {metrics.front(), objective.text});
        }
    }
    if (metrics.empty() || (!m_options.metric.empty() && !m_comparison.field(run, metrics.front()).isNumber())) {
        throw InputError(
            fmt::format("run {} has no number for {}", run + 1, metrics.empty() ? "a metric" : metrics[0]));
    }
    study.answer.push_back({"metric", joinSet({metrics.front()})});
    if (goal != Better::Neither) {
        study.answer.push_back({"goal", goal == Better::Higher ? "highest" : "lowest"});
    }
    study.figures.push_back({.name = form, .kind = FigureKind::Effects, .y = {metrics.front()}});
    return study;
}

TrialStudy TrialMaker::steps(RunPair pair) const
{
    TrialStudy made{emptyStudy("steps", pair.to)};
    const Point from(*this, pair.from, made.inputs);
    const Point to(*this, pair.to, made.inputs);
    if (&from.descriptor() != &to.descriptor()) {
        throw InputError("the two runs are of different simulators, so there are no steps between them");
    }
    std::vector<std::string> names = declaredNames(from.given());
    std::ranges::for_each(to.given(), [&](const Assignment& one) { addUnique(names, one.name); });
    std::ranges::stable_sort(names, {}, [&](const std::string& name) { return to.descriptor().findParameter(name); });

    const RunNames named = namesOf(m_comparison, {pair.from, pair.to});
    Study& study = made.study;
    study.cases.push_back(from.asCase(caseNameFor(named.names[0])));
    Assignments settings = from.given();
    Record before = from.resolve(settings);
    const auto spoken = [&](const std::string& name, const Value& value) {
        return value.isMissing() ? "not set" : spokenValue(m_comparison, name, value);
    };
    for (const std::string& name : names) {
        const Assignment* wanted = findAssignment(to.given(), name);
        wanted != nullptr ? assign(settings, *wanted) : unassign(settings, name);
        Record after = to.resolve(settings);
        if (after != before) {
            const bool isLong = declaredParameter(to.descriptor(), name).kind == ParameterKind::Tree;
            const std::string change =
                isLong ? "" : ": " + spoken(name, before[name]) + " to " + spoken(name, after[name]);
            study.cases.push_back({m_comparison.info(name).label + change, to.descriptor().id, settings});
            before = std::move(after);
        }
    }
    if (study.cases.size() < 2) {
        throw InputError("the two runs have the same settings, so there are no steps between them");
    }
    gatherShared(study);
    study.title = fmt::format("From {} to {}", named.names[0], named.names[1]);
    study.question = "How much of the difference does each setting make?";
    study.description =
        underConditions(named, "each step keeps those before it, so another order may give other shares.");
    Figure& figure = study.figures.front();
    figure.title = "Each setting's share";
    figure.kind = FigureKind::Waterfall;
    figure.split = SplitBy::Parameter;
    figure.runs = {"1", std::to_string(study.cases.size())};
    return made;
}

TrialStudy TrialMaker::effects(std::size_t run) const
{
    TrialStudy made{emptyStudy("effects", run)};
    Study& study = made.study;
    const std::size_t count = Point(*this, run, made.inputs).addTrials(study, "as set", m_options.factor, false);
    if (count == 0) {
        throw InputError(fmt::format("run {} has no numeric setting to vary", run + 1));
    }
    gatherShared(study);
    RunNames named = namesOf(m_comparison, {run});
    if (named.conditions.empty() && m_comparison.runs().size() > 1) {
        named.conditions = named.names.front() + " of “" + m_comparison.experiment().summary.shownName() + "”";
    }
    study.title = "What matters: " +
                  (named.conditions.empty() ? m_comparison.experiment().summary.shownName() : named.conditions);
    study.question = "Which settings matter most?";
    study.description = underConditions(named, fmt::format("{} {} {}, one at a time.", counted(count, "setting"),
                                                           count == 1 ? "is" : "are", factorInWords(m_options.factor)));
    Figure& figure = study.figures.front();
    figure.title = "The effect of each setting";
    if (m_comparison.field(run, "area_mm2").isNumber()) {
        figure.title += ", and its cost in area";
        addUnique(figure.y, std::string("area_mm2"));
        figure.columns = 2;
    }
    return made;
}

TrialStudy TrialMaker::survival() const
{
    if (m_answer.ranking.size() < 2) {
        throw InputError("this study's answer names no winner among rivals. Compare alternatives first");
    }
    TrialStudy made{emptyStudy("survival", m_answer.ranking.front())};
    Study& study = made.study;
    RunNames named = namesOf(m_comparison, m_answer.ranking);
    std::size_t count = 0;
    for (std::size_t index = 0; index < m_answer.ranking.size(); ++index) {
        Point contender(*this, m_answer.ranking[index], made.inputs);
        contender.restoreReplicates();
        count += contender.addTrials(study, named.names[index], m_options.factor, true);
    }
    if (count == 0) {
        throw InputError("these runs have no estimated constant to vary");
    }
    gatherShared(study);
    const Study& original = m_comparison.experiment().study;
    std::string limit = readQuestion(original.answer).limit;
    if (original.search) {
        const std::vector<std::string>& limits = original.search->subjectTo;
        limit = limits.size() > 1 ? "(" + joined(limits, ") and (") + ")" : joined(limits, "");
        named.conditions.clear(); // They would name one of the workloads that it was judged over.
    }
    if (!limit.empty()) {
        study.answer.push_back({"limit", limit});
    }
    study.title = "Does the winner survive: " + m_comparison.experiment().summary.shownName();
    study.question = "Does the winner depend on a constant that is only estimated?";
    study.description = underConditions(named, fmt::format("each estimated constant is {}, one at a time, in {}.",
                                                           factorInWords(m_options.factor), spokenList(named.names))) +
                        named.key;
    study.figures.front().title = "The winner's lead under other estimates";
    return made;
}

TrialStudy TrialMaker::againstOriginal(std::size_t run, const Study& original) const
{
    if (!hasOriginal(m_comparison, original)) {
        throw InputError("this study did not begin as one other design, so there is no original to compare with");
    }
    TrialStudy made{emptyStudy("best", run), m_inputs};
    Study& study = made.study;
    Point own(*this, run, made.inputs);
    own.restoreReplicates();
    study.cases = {originalCase(original, own.descriptor(), own.given(), study.designs),
                   own.asCase(m_comparison.designs() != nullptr ? "Optimised" : "Edited")};
    gatherShared(study);
    study.title = "Against the original: " + m_comparison.experiment().summary.shownName();
    study.question = "Is this design better than the original?";
    study.baseline = "case=Original";
    study.answer.push_back({"opens_on", "Side by side"});
    study.figures.clear();
    return made;
}

} // namespace accelscope::explaining
