#include "app/window/history_pane.h"

#include "app/workbench/exports/exporting.h"
#include "app/workbench/paper/paper_sources.h"
#include "app/workbench/replay.h"
#include "core/base/collections.h"
#include "database/history.h"
#include "database/transfer.h"
#include "views/browse/history_list.h"
#include "views/text.h"

#include <QAction>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPlainTextEdit>

namespace accelscope {
namespace {

class Deletion final : public QUndoCommand {
public:
    Deletion(HistoryPane& pane, std::vector<std::int64_t> ids)
        : QUndoCommand("delete"), m_pane(pane), m_ids(std::move(ids))
    {
    }

    void redo() override { set(true); }
    void undo() override { set(false); }

private:
    void set(bool isDeleted)
    {
        m_pane.change([ids = m_ids, isDeleted](Database& database) {
            for (const std::int64_t id : ids) {
                History(database).setDeleted(id, isDeleted);
            }
            return isDeleted ? "Deleted. Undo brings it back." : "Restored.";
        });
    }

    HistoryPane& m_pane;
    std::vector<std::int64_t> m_ids;
};

QString verdictOf(std::int64_t experiment, const ReplayReport& report)
{
    constexpr std::size_t mostListed = 8;
    QString text = QString("Experiment %1: %2 runs came out the same to the bit, %3 were only checked against their "
                           "digests, and %4 differ.")
                       .arg(experiment)
                       .arg(report.identical)
                       .arg(report.onlyChecked)
                       .arg(report.discrepancies.size());
    for (std::size_t index = 0; index < std::min(report.discrepancies.size(), mostListed); ++index) {
        const Discrepancy& one = report.discrepancies[index];
        text += (one.run > 0 ? QString("\nRun %1: ").arg(one.run) : "\n") + toQt(one.what).left(300);
    }
    return text;
}

} // namespace

HistoryPane::HistoryPane(Session& session, const Catalog& catalog, const std::string& databasePath)
    : m_session(session), m_catalog(catalog), m_list(new HistoryList), m_reader(databasePath), m_writer(databasePath),
      m_replays(databasePath)
{
    addCommand("&Fork", "fork", {}, &HistoryPane::fork);
    addCommand("&Compare Side by Side", "compare", {}, &HistoryPane::compare);
    addCommand("&Name and Notes…", "annotate", Qt::Key_F2, &HistoryPane::annotate);
    addCommand("&Replay and Verify", "replay", {}, &HistoryPane::replayChosen);
    addCommand("&Bundle…", "bundle", {}, &HistoryPane::bundle);
    addCommand("&Delete", "delete", QKeySequence::Delete, &HistoryPane::remove);
    m_commands.back()->setShortcutContext(Qt::WidgetShortcut);
    m_list->addCommands(m_commands);

    connect(m_list, &HistoryList::searchChanged, this, &HistoryPane::refresh);
    connect(m_list, &HistoryList::opened, this, [this](std::int64_t id) { m_session.open(std::to_string(id)); });
    connect(&session, &Session::finished, this, [this] {
        m_list->setCurrent(m_session.experiment());
        refresh();
    });
    refresh();
}

void HistoryPane::addCommand(const QString& text, const char* name, const QKeySequence& key,
                             void (HistoryPane::*command)())
{
    auto* action = new QAction(text, m_list);
    action->setObjectName(name);
    action->setShortcut(key);
    connect(action, &QAction::triggered, this, [this, command] {
        m_list->chosen().empty() ? emit reported("Select an experiment in the history first.") : (this->*command)();
    });
    m_commands << action;
}

void HistoryPane::refresh()
{
    constexpr std::int64_t mostListed = 1000; // older ones are found by searching
    m_reader.supersede([this, search = m_list->search()](const WorkQueue::Task& task) {
        const std::vector<ExperimentSummary> newest = History(task.database()).list({.limit = mostListed});
        task.post([this, newest] { emit listed(newest); });
        task.post([this, found = search.empty()
                                     ? newest
                                     : History(task.database()).list({.search = search, .limit = mostListed})] {
            m_list->setExperiments(found);
        });
    });
}

void HistoryPane::change(std::function<QString(Database&)> change)
{
    m_writer.append([this, change = std::move(change)](const WorkQueue::Task& task) {
        task.post([this, message = change(task.database())] {
            emit reported(message);
            refresh();
        });
    });
}

std::vector<std::int64_t> HistoryPane::chosenIds(bool revisions) const
{
    auto ids = mapped<std::int64_t>(m_list->chosen(revisions), &ExperimentSummary::id);
    std::ranges::sort(ids);
    return ids;
}

void HistoryPane::fork()
{
    m_session.open(std::to_string(chosenIds().back()), true);
}

/// Several become a new study; one is set beside the study in the window, whose figures then take it in.
void HistoryPane::compare()
{
    const std::vector<ExperimentSummary> chosen = m_list->chosen();
    if (chosen.size() == 1 && (!m_session.comparison() || chosen[0].id == m_session.experiment())) {
        emit reported("Select two experiments or more with Ctrl, or right-click one that is not open.");
        return;
    }
    const bool joins = chosen.size() == 1;
    Study study =
        joins ? studyToRepeat({.summary = m_session.comparison()->experiment().summary, .study = m_session.study()})
              : Study();
    for (const ExperimentSummary& one : chosen) {
        study.included.push_back(one.digest);
    }
    joins ? m_session.edit(study, "compare") : m_session.start(study);
}

void HistoryPane::annotate()
{
    const ExperimentSummary about = m_list->chosen().front();
    auto* dialog = new QDialog(m_list);
    dialog->setObjectName("annotation");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QString("Experiment %1").arg(about.id));
    auto* name = new QLineEdit(toQt(about.name));
    name->setPlaceholderText(toQt(about.title));
    auto* notes = new QPlainTextEdit(toQt(about.notes));
    notes->setTabChangesFocus(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(dialog);
    form->addRow("&Name", name);
    form->addRow("No&tes", notes);
    form->addRow(buttons);
    connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, id = about.id, name, notes] {
        change([id, newName = name->text().trimmed().toStdString(),
                newNotes = notes->toPlainText().toStdString()](Database& database) {
            History(database).annotate(id, newName, newNotes);
            return "Saved.";
        });
    });
    dialog->open();
}

void HistoryPane::replayChosen()
{
    emit reported("Replaying…");
    m_replays.supersede([this, ids = chosenIds()](const WorkQueue::Task& task) {
        QStringList verdicts;
        bool isVerified = true;
        for (const std::int64_t id : ids) {
            const ReplayReport report = replay(task.database(), m_catalog, id, {.cancel = task.cancel()});
            isVerified = isVerified && report.isComplete && report.discrepancies.empty();
            verdicts << (report.isComplete ? verdictOf(id, report) : "The replay was stopped.");
        }
        task.post([this, verdicts, isVerified] {
            emit reported(isVerified ? "Verified." : "Not verified.");
            auto* box = new QMessageBox(isVerified ? QMessageBox::Information : QMessageBox::Warning, "Replay", {},
                                        QMessageBox::Ok, m_list);
            box->setAttribute(Qt::WA_DeleteOnClose);
            box->setTextFormat(Qt::PlainText);
            box->setText(verdicts.join("\n\n"));
            box->open();
        });
    });
}

void HistoryPane::bundle()
{
    const QString path = QFileDialog::getSaveFileName(m_list, "Bundle", "experiments.db", "Databases (*.db)");
    if (!path.isEmpty()) {
        change([ids = chosenIds(), path](Database& database) {
            Transfer(database).bundle(withSourcesOfExports(database, ids), path.toStdString());
            return "Wrote " + path;
        });
    }
}

void HistoryPane::remove()
{
    m_session.undoStack().push(new Deletion(*this, chosenIds(true)));
}

} // namespace accelscope
