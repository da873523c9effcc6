#include "app/workbench/drafter.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/terms.h"
#include "core/study/file_parameters.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace accelscope {
namespace {

constexpr std::int64_t mostDraftedRuns = 2000;

/// These names mean the same in every simulator: more of them takes longer, and gives a finer result.
constexpr std::array<std::pair<std::string_view, std::int64_t>, 2> draftEfforts{{{"requests", 1000}, {"steps", 100}}};

constexpr double frameSeconds = 0.04;

bool areSlow(const std::vector<Run>& runs, double patienceSeconds)
{
    return sumOf<double>(runs, &Run::seconds) > patienceSeconds;
}

/// A search without a limit of steps takes its scheduler's own, which is far more.
bool leavesStepsOpen(const SweepPoint& point)
{
    const Parameter* steps = point.simulator->descriptor().findParameter("steps");
    return steps != nullptr && !point.spec.has("steps") && appliesTo(point.spec, *steps);
}

/// Returns whether any had several.
bool keepFirstSeeds(Study& study, const Catalog& catalog)
{
    bool isCut = false;
    const std::vector<Case> cases = effectiveCases(study, catalog);
    for (std::size_t index = 0; index < cases.size(); ++index) {
        for (const auto& [name, text] : cases[index].parameters) {
            const Parameter& parameter = *catalog.at(cases[index].simulator).descriptor().findParameter(name);
            const auto seeds = parameter.isReplicate ? parseValueSet(parameter, name, text) : std::vector<Value>();
            if (seeds.size() > 1) {
                assign(study.cases.empty() ? study.parameters : study.cases[index].parameters,
                       {name, seeds[0].toString()});
                isCut = true;
            }
        }
    }
    return isCut;
}

} // namespace

Drafter::Drafter(const Catalog& catalog, std::shared_ptr<const Comparison> basis, InputFiles knownInputs,
                 std::optional<double> patienceSeconds)
    : m_catalog(catalog), m_basis(std::move(basis)), m_inputs(std::move(knownInputs)),
      m_patienceSeconds(patienceSeconds.value_or(frameSeconds)),
      m_isSlow(areSlow(m_basis->runs(), m_patienceSeconds) ||
               m_basis->experiment().summary.state != ExperimentState::Complete ||
               std::ranges::count(m_basis->runs(), Status::Infeasible, &Run::status) == std::ssize(m_basis->runs()))
{
    for (std::size_t index = 0; !m_isSlow && index < m_basis->runs().size(); ++index) {
        if (const Run& run = m_basis->runs()[index]; !run.reuseKey.empty() && run.whole) {
            m_lastRuns.emplace(run.reuseKey, run);
        }
    }
}

std::optional<DraftRuns> Drafter::draft(const Study& study, const RunnerOptions& options, bool wantsDetails)
{
    Study cut = study;
    DraftRuns draft;
    if (m_isSlow && keepFirstSeeds(cut, m_catalog)) {
        draft.shortcuts.emplace_back("one seed");
    }
    Sweep sweep(cut, m_catalog, m_inputs);
    if (sweep.expectedPoints() > mostDraftedRuns) {
        throw InputError(
            fmt::format("a draft has at most {} runs. Let go to run them all", readableNumber(mostDraftedRuns)));
    }
    const std::vector<CaseSummary> cases = sweep.cases();
    const auto next = [&]() -> std::optional<Job> {
        std::optional<SweepPoint> point = sweep.next(options.cancel);
        if (!point) {
            return std::nullopt;
        }
        if (m_isSlow) {
            cutShort(*point, cases[point->caseIndex], draft.shortcuts);
        }
        // Details cannot be worked out later from a design that is not stored.
        Job job(*point->simulator, std::move(point->spec),
                point->wantsDetails && (wantsDetails || !study.designs.empty()));
        if (const auto known = m_lastRuns.find(job.run.reuseKey); known != m_lastRuns.end()) {
            job = Job(known->second);
        }
        job.run.caseIndex = point->caseIndex;
        return job;
    };
    std::vector<Run> runs;
    const auto keep = [&](std::vector<Run>& done) { std::ranges::move(done, std::back_inserter(runs)); };
    if (!runJobs(options, {.next = next, .deliver = keep})) {
        return std::nullopt;
    }
    m_isSlow = m_isSlow || areSlow(runs, m_patienceSeconds);
    m_lastRuns.clear();
    for (const Run& run : runs) {
        m_lastRuns.emplace(run.reuseKey, run);
    }
    draft.experiment = headerFor(study, cases);
    if (!draft.shortcuts.empty()) {
        draft.experiment.summary.state = ExperimentState::Running;
    }
    draft.experiment.runs.insert(draft.experiment.runs.begin(), runs.begin(), runs.end());
    return draft;
}

bool Drafter::canCutShort(const Study& study)
{
    if (!m_isSlow) {
        return false;
    }
    Study cut = study;
    std::vector<std::string> shortcuts;
    Sweep sweep(study, m_catalog, m_inputs);
    if (std::optional<SweepPoint> point = sweep.next()) {
        cutShort(*point, sweep.cases()[point->caseIndex], shortcuts);
    }
    return sweep.expectedPoints() <= mostDraftedRuns && (!shortcuts.empty() || keepFirstSeeds(cut, m_catalog));
}

/// It has the runs of the experiments that the study includes.
Experiment Drafter::headerFor(const Study& study, const std::vector<CaseSummary>& cases) const
{
    const Experiment& basis = m_basis->experiment();
    Experiment header{.summary = basis.summary, .study = study, .cases = cases};
    const auto ownCases = std::ranges::count(basis.cases, "", &CaseSummary::origin);
    if (ownCases != std::ssize(cases) || !std::equal(cases.begin(), cases.end(), basis.cases.begin(),
                                                     [](auto& a, auto& b) { return a.simulator == b.simulator; })) {
        header.defaultFigures = defaultFiguresFor(header, m_catalog);
        return header;
    }
    header.defaultFigures = basis.defaultFigures;
    header.cases = basis.cases;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        header.cases[index].axes = cases[index].axes;
        header.cases[index].members = cases[index].members;
    }
    std::ranges::copy_if(basis.runs, std::back_inserter(header.runs),
                         [&](const Run& run) { return run.caseIndex >= cases.size(); });
    return header;
}

void Drafter::cutShort(SweepPoint& point, const CaseSummary& itsCase, std::vector<std::string>& shortcuts) const
{
    Record& parameters = point.spec.parameters;
    for (const auto& [name, most] : draftEfforts) {
        const bool isMore = parameters[name].isInteger() && parameters[name].integer() > most;
        if ((isMore || (name == "steps" && leavesStepsOpen(point))) && !contains(itsCase.axes, name)) {
            parameters.set(name, most);
            addUnique(shortcuts, fmt::format("{} {}", readableNumber(static_cast<double>(most)), name));
        }
    }
    const Run* nearest = nearestRun(point, itsCase);
    if (nearest == nullptr) {
        return;
    }
    // A run that searches for the highest load is drawn for that, so those settings come first.
    for (const char* metric : {"max_load_settings", "best_settings"}) {
        for (const Term& found : parseTerms(nearest->metrics[metric].toString())) {
            if (point.spec.is(found.name, "best") && !contains(itsCase.axes, found.name)) {
                const Parameter& parameter =
                    declaredParameter(point.simulator->descriptor(), itsCase.members, found.name);
                parameters.set(found.name, parseValue(parameter, found.name, found.value));
                addUnique(shortcuts, "settings as last tuned");
            }
        }
    }
}

const Run* Drafter::nearestRun(const SweepPoint& point, const CaseSummary& itsCase) const
{
    const auto distanceTo = [&](const Run& run) {
        return sumOf<double>(itsCase.axes, [&](const std::string& axis) {
            constexpr double anotherWord = 1e3;
            const Value& a = point.spec.parameters[axis];
            const Value& b = run.parameters[axis];
            if (a == b) {
                return 0.0;
            }
            return a.isNumber() && b.isNumber()
                       ? std::abs(a.number() - b.number()) / (std::abs(a.number()) + std::abs(b.number()))
                       : anotherWord;
        });
    };
    const Run* nearest = nullptr;
    double least = 0;
    for (const Run& run : m_basis->runs()) {
        if (run.caseIndex == point.caseIndex && run.metrics["best_settings"].isText()) {
            if (const double distance = distanceTo(run); nearest == nullptr || distance < least) {
                nearest = &run;
                least = distance;
            }
        }
    }
    return nearest;
}

} // namespace accelscope
