// The part of Workspace that says what happened, and what to do next, when there is nothing to show.

#include "app/window/workspace/workspace.h"
#include "views/browse/notice.h"
#include "views/browse/page_stack.h"
#include "views/figures/figure_board.h"
#include "views/tables/results_pane.h"
#include "views/text.h"

#include <QStackedWidget>

namespace accelscope {
namespace {

/// The first few that differ, one to a line.
QString reasonsOf(const std::vector<Run>& runs)
{
    constexpr qsizetype most = 3;
    QStringList reasons;
    for (auto run = runs.begin(); run != runs.end() && reasons.size() < most; ++run) {
        QString reason = toQt(run->reason);
        reason.replace(0, 1, reason.left(1).toUpper());
        if (reason += reason.endsWith('.') ? "" : "."; !reasons.contains(reason)) {
            reasons << reason;
        }
    }
    return reasons.join('\n');
}

Notice::Content runningNotice(Session& session, const QString& progress)
{
    return {"hourglass-split",
            Role::Accent,
            "Running the study",
            progress + "Figures appear with the first runs. You can go on changing settings.",
            {{"Stop", [&session] { session.queue().cancel(); }}}};
}

} // namespace

void Workspace::followStates()
{
    connect(&m_session, &Session::studyChanged, this, [this] {
        m_failure.clear();
        m_progress.clear();
        if (!showsOwnResults()) {
            m_pages->showPage(m_figures);
        }
    });
    connect(&m_session, &Session::progressed, this, [this](double done, qint64 total) {
        m_progress = QString("%1 of %2 runs are done. ").arg(std::floor(done)).arg(total);
        updateState();
    });
    connect(&m_session.queue(), &WorkQueue::busyChanged, this, &Workspace::updateState);
    connect(&m_feed.queue(), &WorkQueue::busyChanged, this, &Workspace::updateState);
}

bool Workspace::showFailure(const QString& message)
{
    m_failure = message;
    updateState();
    return !showsOwnResults();
}

void Workspace::updateState()
{
    const bool hasNoResults = explainNoResults();
    m_whole->setCurrentIndex(hasNoResults ? 1 : 0);
    m_figures->setCurrentIndex(!hasNoResults && explainNoFigures() ? 1 : 0);
}

/// Another study's results are never left under this one's settings.
bool Workspace::explainNoResults()
{
    if (showsOwnResults()) {
        return false;
    }
    const Notice::Step again{"Run again", [this] {
                                 m_failure.clear();
                                 m_session.runAgain(false);
                             }};
    const Notice::Step leave{"Back to the gallery", [this] { emit galleryWanted(); }};
    if (!m_failure.isEmpty()) {
        m_noResults->setContent({"exclamation-octagon",
                                 Role::Bad,
                                 "This study could not run",
                                 m_failure + "\n\nChange the setting, or mend the file and run again.",
                                 {again, leave}});
    } else if (m_session.queue().isBusy()) {
        m_noResults->setContent(runningNotice(m_session, m_progress));
    } else {
        m_noResults->setContent({"stop-fill",
                                 Role::Quiet,
                                 "Stopped before any run had finished",
                                 "Make the study smaller with the settings on the left, or run it again.",
                                 {again, leave}});
    }
    return true;
}

std::string Workspace::machineTab() const
{
    std::string tab;
    for (std::size_t index = 0; index < m_feed.plots().size(); ++index) {
        const Figure& figure = m_shown->figures()[index];
        const std::shared_ptr<const Plot>& plot = m_feed.plots()[index];
        if (figure.kind == FigureKind::Machine && (!plot || plot->problem.empty()) && tab != m_board->currentTab()) {
            tab = figure.tab;
        }
    }
    return tab;
}

bool Workspace::explainNoFigures()
{
    const std::vector<Run>& runs = m_shown->runs();
    const bool isInfeasible =
        !runs.empty() && std::ranges::all_of(runs, [](const Run& run) { return run.status == Status::Infeasible; });
    const std::string machine = isInfeasible ? machineTab() : "";
    const bool saysWhy = !machine.empty() && machine == m_board->currentTab();
    if (!m_edited.empty() || saysWhy || (!isInfeasible && (!m_board->tabs().empty() || m_feed.queue().isBusy()))) {
        return false;
    }
    const Notice::Step table{"Show the table", [this] { m_pages->showPage(m_results); }};
    if (m_session.experiment() == 0 && m_session.queue().isBusy()) {
        m_noFigures->setContent(runningNotice(m_session, m_progress));
    } else if (isInfeasible) {
        std::vector<Notice::Step> steps{table};
        if (!machine.empty()) {
            steps.insert(steps.begin(), {"Show the machine", [this, machine] { m_pages->showTab(toQt(machine)); }});
        }
        if (QUndoStack& undo = m_session.undoStack(); undo.canUndo()) {
            steps.insert(steps.begin(), {"Undo", [&undo] { undo.undo(); }});
        }
        m_noFigures->setContent(
            {"slash-circle", Role::Warning,
             runs.size() == 1 ? "This design cannot run" : QString("None of these %1 designs can run").arg(runs.size()),
             reasonsOf(runs) + "\n\nGive it more hardware or less work, with the settings on the left.", steps});
    } else {
        m_noFigures->setContent(
            {"bar-chart",
             Role::Quiet,
             "No figure has anything to draw",
             "This study's figures need other runs than these. Change its settings, or add a figure of your own.",
             {{"Add a figure", [this] { addFigure(std::nullopt); }}, table}});
    }
    return true;
}

} // namespace accelscope
