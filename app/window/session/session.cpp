#include "app/window/session/session.h"

#include "app/workbench/execution.h"
#include "app/workbench/exports/exporting.h"
#include "app/workbench/stored_results.h"
#include "app/workbench/word_widths.h"
#include "core/run/shared_values.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/history.h"
#include "views/text.h"

#include <QElapsedTimer>
#include <QScopedValueRollback>

#include <filesystem>
#include <utility>

namespace accelscope {

class Session::Change final : public QUndoCommand {
public:
    Change(Session& session, State next, const QString& what)
        : QUndoCommand(what), m_session(session), m_other(std::move(next))
    {
    }

    void redo() override { m_session.apply(std::exchange(m_other, m_session.m_state)); }
    void undo() override { redo(); }

private:
    Session& m_session;
    State m_other;
};

/// Gathers an execution's runs on the queue's thread, and shows them now and then.
class Session::Progress {
public:
    Progress(Session& session, const WorkQueue::Task& task, const Study& study) : m_session(session), m_task(task)
    {
        m_experiment.study = study;
        m_sinceShown.start();
    }

    [[nodiscard]] ExecutionObserver observer()
    {
        return {.planned = [this](const Experiment& header) { m_experiment = header; },
                .stored = [this](const std::vector<Run>& runs) { add(runs); },
                .progress = [this](const std::vector<Run>& underWay, double done,
                                   std::int64_t total) { report(underWay, done, total); }};
    }

    [[nodiscard]] Experiment take() { return std::move(m_experiment); }

private:
    void add(const std::vector<Run>& runs)
    {
        constexpr std::size_t mostKeptWhole = 300; // the others' tables are read back when they are needed
        for (const Run& run : runs) {
            m_experiment.runs.push_back(run);
            if (m_experiment.runs.size() > mostKeptWhole) {
                m_experiment.runs.back().whole.reset();
            }
        }
    }

    void report(const std::vector<Run>& underWay, double done, std::int64_t total)
    {
        m_task.post([&session = m_session, done, total] { emit session.progressed(done, total); });
        // Showing copies every run, so it grows rarer as they grow many.
        const qint64 intervalMs = 300 + static_cast<qint64>(m_experiment.runs.size() / 20);
        if (m_sinceShown.elapsed() > intervalMs && m_experiment.runs.size() + underWay.size() > 0) {
            Experiment soFar = m_experiment;
            soFar.runs.insert(soFar.runs.end(), underWay.begin(), underWay.end());
            m_session.show(m_task, std::move(soFar), std::nullopt);
            m_sinceShown.start();
        }
    }

    Session& m_session;
    const WorkQueue::Task& m_task;
    Experiment m_experiment;
    QElapsedTimer m_sinceShown;
};

Session::Session(const Catalog& catalog, const std::string& databasePath)
    : m_catalog(catalog), m_shared(std::make_shared<SharedValues>()), m_queue(databasePath)
{
    connect(&m_queue, &WorkQueue::busyChanged, this, &Session::dropAbandonedDraft);
    connect(&m_queue, &WorkQueue::stopped, this, [this] { emit finished("Stopped."); });
}

std::int64_t Session::experiment() const
{
    return m_stored && !m_isDraft ? m_stored->experiment().summary.id : 0;
}

std::int64_t Session::lastRevision() const
{
    return m_state.experiment == 0 && m_lineageInView == m_state.lineage ? m_lastRevision : m_state.experiment;
}

void Session::startWith(const Study& study, InputFiles storedInputs)
{
    push({.study = study, .storedInputs = std::move(storedInputs), .origin = study},
         "open " + toQt(study.title.empty() ? study.simulator : study.title));
}

void Session::openWith(const std::string& reference, bool asFork, const std::optional<Study>& edited)
{
    m_queue.supersede([this, reference, asFork, edited](const WorkQueue::Task& task) {
        Database& database = task.database();
        const std::int64_t id = findExperimentOrFigure(database, reference);
        const auto read = std::make_shared<Experiment>(asFork ? ExperimentReader(database).loadHeader(id)
                                                              : ExperimentReader(database).load(id));
        State state{.study = asFork ? studyToRepeat(*read) : read->study,
                    .storedInputs = asFork ? ExperimentReader(database).loadInputs(id)
                                           : ExperimentReader(database).loadInputs(read->runs)};
        if (asFork) {
            state.study.title = read->summary.shownName() + " (fork)";
        } else {
            *state.lineage = read->summary.lineage;
            state.experiment = id;
        }
        state.origin = state.study;
        task.post([this, state, read, asFork, edited] {
            m_justRead = asFork ? nullptr : read;
            push(state, "open " + toQt(read->summary.shownName()));
            if (edited) {
                edit(*edited, "the last changes");
            }
        });
    });
}

void Session::edit(const Study& study, const QString& what)
{
    if (m_isChanging) {
        return;
    }
    if (study != m_state.study) {
        push({study, m_state.storedInputs, m_state.lineage, 0, m_state.origin}, what);
    } else if (m_drafter) {
        apply(m_state);
    }
}

void Session::runAgain(bool isFresh)
{
    std::erase_if(m_state.storedInputs, [](const auto& input) {
        std::error_code error;
        return std::filesystem::exists(input.first.c_str(), error);
    });
    m_state.experiment = 0;
    if (m_comparison) {
        m_state.study = studyToRepeat({.summary = m_comparison->experiment().summary, .study = m_state.study});
    }
    endDrafts();
    execute(isFresh);
}

void Session::push(State state, const QString& what)
{
    if (m_state.study == Study()) {
        apply(std::move(state)); // there is nothing to go back to
    } else {
        m_undo.push(new Change(*this, std::move(state), what));
    }
}

void Session::apply(State state)
{
    m_state = std::move(state);
    endDrafts();
    {
        const QScopedValueRollback changing(m_isChanging, true);
        emit studyChanged();
    }
    if (m_stored && m_lineageInView == m_state.lineage && haveSameRuns(m_state.study, m_stored->experiment().study)) {
        updatePresentation();
    } else if (m_state.experiment != 0) {
        load();
    } else {
        execute(false);
    }
}

void Session::findSettings(const WorkQueue::Task& task, const Study& study, InputLibrary& inputs)
{
    task.post([this, settings = effectiveSettings(study, m_catalog, inputs)] { emit settingsFound(settings); });
}

/// With a summary, the experiment is final.
void Session::show(const WorkQueue::Task& task, Experiment experiment, std::optional<QString> summary)
{
    auto comparison =
        std::make_shared<const Comparison>(std::make_shared<const Experiment>(std::move(experiment)), m_catalog);
    if (summary) {
        StoredResults source(task.database(), m_catalog, comparison->experiment().summary.id);
        task.post([this, bits = wordWidths(*comparison, source)] { emit wordWidthsFound(bits); });
    }
    task.post([this, comparison = std::move(comparison), summary = std::move(summary)] {
        if (!summary && m_isDraft && m_lineageInView == m_state.lineage) {
            return; // a whole draft says more than the first few runs
        }
        m_comparison = comparison;
        m_stored = summary ? comparison : nullptr;
        if (summary || m_lineageInView != m_state.lineage) {
            m_lastRevision = summary ? comparison->experiment().summary.id : 0;
        }
        m_lineageInView = m_state.lineage;
        m_isDraft = false;
        noteDraft({});
        emit comparisonChanged();
        if (summary) {
            emit finished(*summary);
        }
    });
}

void Session::execute(bool isFresh)
{
    m_queue.supersede([this, state = m_state, isFresh, drafter = firstDrafter()](const WorkQueue::Task& task) {
        QElapsedTimer clock;
        clock.start();
        InputLibrary inputs(state.storedInputs);
        findSettings(task, state.study, inputs);
        if (drafter) {
            draftFirst(task, state.study, *drafter);
        }
        Progress progress(*this, task, state.study);
        const ExecutionOutcome outcome = accelscope::execute(task.database(), m_catalog,
                                                             {.study = state.study,
                                                              .knownInputs = inputs.files(),
                                                              .lineage = *state.lineage,
                                                              .isFresh = isFresh,
                                                              .runner = {.cancel = task.cancel(), .shared = m_shared},
                                                              .wantsPictures = true},
                                                             progress.observer());
        if (outcome.experiment == 0) {
            task.post([this] { emit finished("Stopped before any run had finished."); });
            return;
        }
        Experiment experiment = progress.take();
        experiment.summary = History(task.database()).summary(outcome.experiment);
        *state.lineage = experiment.summary.lineage;
        QString summary = QString("%1 as experiment %2: %3 computed and %4 reused in %5 s.")
                              .arg(outcome.isComplete ? "Stored" : "Stopped, and stored so far")
                              .arg(outcome.experiment)
                              .arg(outcome.runs - outcome.reused)
                              .arg(outcome.reused)
                              .arg(static_cast<double>(clock.elapsed()) / 1000, 0, 'f', 2);
        for (const std::string& warning : outcome.warnings) {
            summary += "  Note: " + toQt(warning) + ".";
        }
        show(task, std::move(experiment), summary);
    });
}

void Session::updatePresentation()
{
    m_queue.supersede([this, state = m_state, shown = m_stored](const WorkQueue::Task& task) {
        const Experiment& experiment = shown->experiment();
        // A bad baseline or derived metric is refused here, before it is stored.
        static_cast<void>(
            Comparison(std::make_shared<const Experiment>(Experiment{
                           .study = state.study, .cases = experiment.cases, .runs = oneOfEachShape(experiment.runs)}),
                       m_catalog));
        present(task, state, experiment, false);
    });
}

void Session::load()
{
    m_queue.supersede([this, state = m_state, read = std::exchange(m_justRead, nullptr)](const WorkQueue::Task& task) {
        present(task, state, read ? std::move(*read) : ExperimentReader(task.database()).load(state.experiment), true);
    });
}

/// Shows a stored experiment with the state's study, whose figures or baseline an edit or an undo may have changed.
void Session::present(const WorkQueue::Task& task, const State& state, Experiment experiment, bool isOpened)
{
    // The database may hold an edit that was stored, and then superseded before it was shown.
    const Experiment stored = ExperimentReader(task.database()).loadHeader(experiment.summary.id);
    experiment.study = state.study;
    experiment.summary = stored.summary;
    if (writeStudy(stored.study) != writeStudy(state.study)) {
        const std::int64_t id = ExperimentWriter(task.database()).replaceStudy(stored.summary.id, state.study);
        experiment.summary = History(task.database()).summary(id);
    }
    const std::string number = std::to_string(experiment.summary.id);
    const std::string status(stateName(experiment.summary.state));
    show(task, std::move(experiment),
         toQt(isOpened ? "Experiment " + number + ", " + status + "." : "Stored as experiment " + number + "."));
    InputLibrary inputs(state.storedInputs);
    findSettings(task, state.study, inputs);
}

} // namespace accelscope
