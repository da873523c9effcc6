// The part of MainWindow that remembers what was open, and returns to it.

#include "app/window/main_window.h"
#include "app/window/workspace/workspace.h"
#include "core/base/error.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/history.h"
#include "views/browse/page_stack.h"
#include "views/editor/file_editor.h"
#include "views/text.h"

#include <QCloseEvent>
#include <QFileInfo>
#include <QSettings>
#include <QSplitter>

namespace accelscope {
namespace {

/// Returns to a study that had failed, or was still running, when the window closed. False if it cannot be read.
bool resumeUnstored(Session& session, Database& database, std::int64_t revision, const std::string& text)
{
    try {
        const Study study = parseStudy("the last study", text);
        const std::vector<ExperimentSummary> newest = History(database).list({.limit = 1});
        if (!newest.empty() && ExperimentReader(database).loadHeader(newest[0].id).study == study) {
            session.open(std::to_string(newest[0].id)); // closing stopped it, and stored what was done
        } else if (std::ranges::count(History(database).list(), revision, &ExperimentSummary::id) > 0) {
            session.openEdited(revision, study);
        } else {
            session.start(study);
        }
        return true;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

void MainWindow::resume()
{
    const QSettings settings;
    Database database(m_databasePath);
    const QStringList unstored = settings.value("window/unstored").toStringList();
    const std::string digest = settings.value("window/experiment").toString().toStdString();
    if (unstored.size() == 3 && unstored[0] == QFileInfo(toQt(m_databasePath)).canonicalFilePath() &&
        resumeUnstored(m_session, database, unstored[1].toLongLong(), unstored[2].toStdString())) {
        m_workspace->returnTo(settings.value("window/tab").toString());
    } else if (!digest.empty() && !History(database).list({.search = digest, .limit = 1}).empty()) {
        m_workspace->returnTo(settings.value("window/tab").toString());
        m_session.open(digest);
    }
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (QWidget* field = focusWidget()) {
        field->clearFocus(); // which makes an edit of what is being typed
    }
    const std::shared_ptr<const Comparison> stored = m_session.experiment() != 0 ? m_session.comparison() : nullptr;
    const Study lastStored = stored ? stored->experiment().study : Study();
    if (!m_fileEditor->mayClose(isStudyShown() ? m_session.study() : lastStored)) {
        event->ignore();
        return;
    }
    for (WorkQueue* queue : m_queues) {
        queue->cancel();
    }
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/panes", m_panes->saveState());
    settings.setValue("window/tab", m_workspace->pages()->currentTitle());
    if (!isStudyShown() || stored) {
        settings.setValue("window/experiment",
                          stored && isStudyShown() ? toQt(stored->experiment().summary.digest) : "");
    }
    settings.remove("window/unstored");
    if (isStudyShown() && (m_session.queue().isBusy() || lastStored != m_session.study())) {
        settings.setValue("window/unstored",
                          QStringList{QFileInfo(toQt(m_databasePath)).canonicalFilePath(),
                                      QString::number(m_session.lastRevision()), toQt(writeStudy(m_session.study()))});
    }
}

} // namespace accelscope
