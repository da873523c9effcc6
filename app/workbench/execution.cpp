#include "app/workbench/execution.h"

#include "app/workbench/titles.h"
#include "core/base/build_info.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/model/bytes.h"
#include "core/plot/plot_builder.h"
#include "core/search/search.h"
#include "core/study/question.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/history.h"
#include "database/shards.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope {
namespace {

class Execution {
public:
    Execution(Database& database, const Catalog& catalog, const ExecutionRequest& request,
              const ExecutionObserver& observer)
        : m_database(database), m_catalog(catalog), m_request(request), m_observer(observer),
          m_inputs(request.knownInputs), m_sweep(request.study.search ? Study() : request.study, catalog, m_inputs)
    {
        if (request.study.search) {
            m_search.emplace(request.study, catalog, m_inputs);
        }
        m_header = {.summary = {.lineage = request.lineage, .name = request.name, .title = request.study.title},
                    .study = request.study,
                    .cases = m_search ? m_search->cases() : m_sweep.cases()};
        if (m_header.cases.size() == 1 && m_header.cases[0].name.empty() && !request.study.included.empty()) {
            m_header.cases[0].name = catalog.at(m_header.cases[0].simulator).descriptor().title;
        }
        for (std::string& reference : m_header.study.included) {
            reference = include(reference);
        }
        if (m_header.summary.title.empty()) {
            m_header.summary.title = madeUpTitle(m_header, catalog);
        }
        checkPresentation();
        if (const std::optional<Shard>& shard = request.shard) {
            refuseToSplitSearch();
            m_shards = {digestOf(fmt::format("{}/{}", sweepDigest(m_header.study, m_inputs.files()), shard->count)),
                        shard->count,
                        {shard->number}};
        }
    }

    ExecutionOutcome run()
    {
        m_database.requireWritable(); // now, not after the first long run
        RunnerHooks hooks{.next = [this] { return next(); },
                          .deliver = [this](std::vector<Run>& runs) { store(runs); }};
        m_observer.planned(m_header);
        if (m_observer.progress) {
            hooks.preview = [this](const std::vector<Run>& underWay, double work) { report(underWay, work); };
        }
        try {
            m_outcome.isComplete =
                (!m_search || runSearch(*m_search)) && runJobs(m_request.runner, hooks) && !m_wasCancelled;
        } catch (...) {
            markInterrupted();
            throw;
        }
        if (m_outcome.isComplete) {
            m_outcome.warnings = m_search ? m_search->warnings() : m_sweep.warnings();
        }
        if (m_outcome.isComplete && m_outcome.experiment == 0 && m_places > 0) {
            std::vector<Run> none; // a shard without points is stored too, so that a merge does not wait for it
            store(none);
        }
        if (m_outcome.experiment != 0) {
            const ExperimentState end =
                m_shards.count > 1 || m_request.takes ? ExperimentState::Partial : ExperimentState::Complete;
            ExperimentWriter(m_database)
                .finish(m_outcome.experiment, m_outcome.isComplete ? end : ExperimentState::Interrupted);
        } else if (m_outcome.isComplete) {
            throw InputError(m_outcome.warnings.empty() ? "the study has no runs" : m_outcome.warnings.front(),
                             "constraints");
        }
        return m_outcome;
    }

    Survey survey()
    {
        refuseToSplitSearch();
        Survey found;
        while (std::optional<SweepPoint> point = m_sweep.next(m_request.runner.cancel)) {
            Job job(*point->simulator, std::move(point->spec), false);
            found.isMissing.push_back(m_request.isFresh || !ExperimentReader(m_database).reuse(job.run));
        }
        found.inputs = m_inputs.files();
        return found;
    }

private:
    void refuseToSplitSearch() const
    {
        if (m_search) {
            throw InputError(
                "a search learns from its runs, so it cannot be split by --shard or --slurm. Run it as one "
                "job, with --jobs for its cores",
                "search");
        }
    }

    bool runSearch(Search& search)
    {
        SearchHooks hooks{.jobFor = [this](SweepPoint point) { return jobFor(std::move(point), m_places++); },
                          .deliver = [this](std::vector<Run>& runs) { store(runs); }};
        if (m_observer.progress) {
            hooks.progress = [this](double work) { report({}, work); };
        }
        return search.run(m_request.runner, hooks);
    }

    void report(const std::vector<Run>& underWay, double work) const
    {
        const std::int64_t points =
            (m_search ? m_search->expectedPoints() : m_sweep.expectedPoints()) + std::ssize(m_included);
        m_observer.progress(underWay, static_cast<double>(m_outcome.runs) + work,
                            m_request.shard.value_or(Shard()).shareOf(points));
    }

    /// Takes in a stored experiment's cases and runs, and returns its digest, by which the study then names it.
    std::string include(const std::string& reference)
    {
        const std::int64_t holder = History(m_database).findHolder(reference);
        const Experiment other =
            ExperimentReader(m_database).load(holder != 0 ? holder : History(m_database).find(reference));
        const bool isSecondHand = holder != 0 && other.summary.digest != reference;
        std::string digest = isSecondHand ? reference : other.summary.digest;
        ExperimentWriter(m_database).freeze(other.summary.id);

        std::map<std::size_t, std::size_t> caseNumbers;
        for (std::size_t index = 0; index < other.cases.size(); ++index) {
            CaseSummary one = other.cases[index];
            if (isSecondHand && one.origin != reference) {
                continue;
            }
            if (!isSecondHand) {
                one.name = other.summary.shownName() + (other.cases.size() > 1 ? ": " + one.name : "");
            }
            for (const std::string plain = one.name;
                 std::ranges::count(m_header.cases, one.name, &CaseSummary::name) > 0;) {
                one.name = one.name == plain ? fmt::format("{} (#{})", plain, other.summary.id) : one.name + "'";
            }
            one.origin = digest;
            caseNumbers[index] = m_header.cases.size();
            m_header.cases.push_back(std::move(one));
        }
        for (const Run& run : other.runs) {
            if (const auto found = caseNumbers.find(run.caseIndex); found != caseNumbers.end()) {
                m_included.push_back(run);
                m_included.back().caseIndex = found->second;
            }
        }
        return digest;
    }

    /// A slip in a figure or the baseline is reported now, not after a long sweep.
    void checkPresentation()
    {
        const auto sample = std::make_shared<Experiment>(m_header);
        sample->runs = oneOfEachShape(m_included);
        const Comparison comparison(sample, m_catalog);
        for (const Figure& figure : m_header.study.figures) {
            checkFigure(comparison, figure);
        }
        m_header.defaultFigures = defaultFiguresFor(*sample, m_catalog);
    }

    std::optional<Job> next()
    {
        try {
            while (std::optional<SweepPoint> point = m_sweep.next(m_request.runner.cancel)) {
                if (const std::int64_t place = m_places++; takes(place)) {
                    return jobFor(std::move(*point), place);
                }
            }
        } catch (const Cancelled&) {
            m_wasCancelled = true;
            return std::nullopt;
        }
        while (m_nextIncluded < m_included.size()) {
            if (const Run& run = m_included[m_nextIncluded++]; takes(m_places++)) {
                return Job(run);
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool takes(std::int64_t place) const
    {
        const std::optional<Shard>& shard = m_request.shard;
        return (!shard || shardAt(place, shard->count) == shard->number) &&
               (!m_request.takes || m_request.takes(place));
    }

    Job jobFor(SweepPoint point, std::int64_t place)
    {
        Job job(*point.simulator, std::move(point.spec), point.wantsDetails);
        job.run.caseIndex = point.caseIndex;
        job.wantsPictures = m_request.wantsPictures;
        job.isTrial = m_isOfTrials && point.caseIndex > 0;
        if (const std::int64_t result = m_request.resultFor ? m_request.resultFor(place) : 0) {
            if (!ExperimentReader(m_database).reuse(job.run, result)) {
                throw std::runtime_error(fmt::format("the result that came for run {} is not that run's", place + 1));
            }
            job.simulator = nullptr;
        } else if (!m_request.isFresh && ExperimentReader(m_database).reuse(job.run)) {
            ++m_outcome.reused;
            job.simulator = nullptr;
        }
        return job;
    }

    void store(std::vector<Run>& runs)
    {
        const bool isFirst = m_outcome.experiment == 0;
        if (isFirst) {
            m_outcome.experiment = ExperimentWriter(m_database).begin(m_header);
            if (m_request.shard) {
                Shards(m_database).hold(m_outcome.experiment, m_shards);
            }
        }
        ExperimentWriter(m_database).addRuns(m_outcome.experiment, runs, m_inputs.files());
        m_outcome.runs += static_cast<std::int64_t>(runs.size());
        if (isFirst) {
            m_header.summary = History(m_database).summary(m_outcome.experiment);
            m_observer.begun(m_header);
        }
        m_observer.stored(runs);
    }

    void markInterrupted()
    {
        try {
            if (m_outcome.experiment != 0) {
                ExperimentWriter(m_database).finish(m_outcome.experiment, ExperimentState::Interrupted);
            }
        } catch (const std::runtime_error&) {
            // The first error is the one to report. An experiment whose program has ended reads as interrupted.
            return;
        }
    }

    Database& m_database;
    const Catalog& m_catalog;
    const ExecutionRequest& m_request;
    const ExecutionObserver& m_observer;
    InputLibrary m_inputs;
    Sweep m_sweep; ///< empty if there is a search
    std::optional<Search> m_search;
    Experiment m_header;
    std::vector<Run> m_included;
    std::size_t m_nextIncluded = 0;
    HeldShards m_shards;
    std::int64_t m_places = 0; ///< how many points have been seen, whether taken or not
    bool m_wasCancelled = false;
    bool m_isOfTrials = readQuestion(m_request.study.answer).isOfTrials();
    ExecutionOutcome m_outcome;
};

} // namespace

ExecutionOutcome execute(Database& database, const Catalog& catalog, const ExecutionRequest& request,
                         const ExecutionObserver& observer)
{
    return Execution(database, catalog, request, observer).run();
}

Survey survey(Database& database, const Catalog& catalog, const ExecutionRequest& request)
{
    return Execution(database, catalog, request, {}).survey();
}

std::string sweepDigest(const Study& study, const InputFiles& inputs)
{
    ByteWriter bytes;
    bytes.text(buildInfo().sourceHash);
    bytes.text(writeStudy(study));
    for (const auto& [path, file] : inputs) {
        if (!isInputKey(path)) {
            bytes.text(path);
            bytes.text(file->digest);
        }
    }
    return digestOf(bytes.take());
}

} // namespace accelscope
