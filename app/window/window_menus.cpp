#include "app/window/main_window.h"
#include "app/window/workspace.h"
#include "app/workbench/exporting.h"
#include "core/base/build_info.h"
#include "views/browse/history_list.h"
#include "views/look.h"
#include "views/text.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QFileDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>

namespace accelscope {
namespace {

QAction* add(QMenu& menu, const QString& text, const char* name, const QKeySequence& key,
             const std::function<void()>& act)
{
    QAction* action = menu.addAction(text, key, &menu, act);
    action->setObjectName(name);
    return action;
}

/// Calls `use` with the path, unless the dialog was cancelled.
void ifChosen(const QString& path, const std::function<void(const QString&)>& use)
{
    if (!path.isEmpty()) {
        use(path);
    }
}

void addAppearances(QMenu& menu)
{
    auto* group = new QActionGroup(&menu);
    for (const auto& [text, appearance] : {std::pair("As the &Desktop", Appearance::System),
                                           {"&Light", Appearance::Light},
                                           {"Dar&k", Appearance::Dark}}) {
        QAction* action = add(menu, text, "appearance", {}, [chosen = appearance] {
            QSettings().setValue("window/appearance", static_cast<int>(chosen));
            applyAppearance(chosen);
        });
        action->setCheckable(true);
        action->setChecked(QSettings().value("window/appearance").toInt() == static_cast<int>(appearance));
        group->addAction(action);
    }
}

} // namespace

void MainWindow::makeFileMenu()
{
    QMenu& file = *menuBar()->addMenu("&File");
    add(file, "&New from the Gallery", "new", QKeySequence::New, [this] { showGallery(true); });
    add(file, "&Open…", "open", QKeySequence::Open, [this] {
        ifChosen(QFileDialog::getOpenFileName(this, "Open a study, a network, an exported figure or a bundle"),
                 [this](const QString& path) { openFile(path); });
    });
    add(file, "&Save Study As…", "saveStudy", QKeySequence::Save, [this] { saveStudy(); });
    file.addSeparator();
    add(file, "&Import Your Own Numbers…", "import", {}, [this] {
        ifChosen(QFileDialog::getOpenFileName(this, "Import a table as runs"),
                 [this](const QString& path) { importTable(path); });
    });
    add(file, "&Measure ONNX Models…", "measure", {}, [this] {
        measureModels();
    })->setVisible(m_catalog.find("edge") != nullptr);
    file.addSeparator();
    add(file, "&Export Figure…", "export", Qt::CTRL | Qt::Key_E, [this] { m_workspace->exportFigure(); });
    add(file, "Export &All Figures…", "exportAll", {}, [this] {
        ifChosen(QFileDialog::getExistingDirectory(this, "Folder for the figures"),
                 [this](const QString& folder) { exportAll(folder); });
    });
    add(file, "Export &Table of Runs…", "exportRuns", {}, [this] {
        ifChosen(chooseOutput("Export the runs", "runs.csv", "Tables (*.csv *.tex)"), [this](const QString& path) {
            const auto write = [path](const Comparison& comparison, ResultSource& /*source*/, Exporter& exporter) {
                exporter.runTable(comparison, path.toStdString());
                return [path](Exporter& /*exporter*/) { return QString("Wrote " + path); };
            };
            exportWith(write, Replace::Anything); // the dialog has asked
        });
    });
    add(file, "Export &Files for Other Tools…", "exportFiles", {}, [this] {
        ifChosen(QFileDialog::getExistingDirectory(this, "Folder for the files"), [this](const QString& folder) {
            const auto write = [folder](const Comparison& comparison, ResultSource& source, Exporter& exporter) {
                const std::size_t count = exporter.files(comparison, source, folder.toStdString()).size();
                return [count, folder](Exporter& /*exporter*/) {
                    return QString(QString("Wrote %1 files to ").arg(count) + folder);
                };
            };
            exportWith(write, Replace::Nothing);
        });
    });
    file.addSeparator();
    add(file, "&Quit", "quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
}

void MainWindow::makeOtherMenus()
{
    QMenu& edit = *menuBar()->addMenu("&Edit");
    QAction* undo = m_session.undoStack().createUndoAction(this, "&Undo");
    QAction* redo = m_session.undoStack().createRedoAction(this, "&Redo");
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    edit.addActions({undo, redo});
    edit.addSeparator();
    add(edit, "&Find in the History", "find", QKeySequence::Find, [this] {
        m_historyDock->show();
        m_historyDock->raise();
        m_history.list()->focusSearch();
    });

    QMenu& experiment = *menuBar()->addMenu("E&xperiment");
    add(experiment, "Run &Again", "runAgain", QKeySequence::Refresh, [this] { m_session.runAgain(false); });
    add(experiment, "Compute Afres&h", "runFresh", Qt::SHIFT | Qt::Key_F5, [this] { m_session.runAgain(true); });
    experiment.addAction(m_stop);
    experiment.addSeparator();
    experiment.addActions(m_history.commands());

    QMenu& view = *menuBar()->addMenu("&View");
    view.addActions({m_studyDock->toggleViewAction(), m_historyDock->toggleViewAction()});
    view.addSeparator();
    addAppearances(view);

    QMenu& help = *menuBar()->addMenu("&Help");
    add(help, "&Mouse and Keys", "keys", QKeySequence::HelpContents, [this] {
        QMessageBox::about(this, "Mouse and keys",
                           "In the study\nWrite 8,16,32 or 1..9:2 or 8..256:x2 to compare values. Up and Down double "
                           "and halve a number. "
                           "Click a chip to add or remove it; double-click to have it alone.\n\n"
                           "In a figure\nClick or drag to select runs, with Ctrl to add. Ctrl+wheel zooms, and the "
                           "middle button pans. "
                           "Double-click to see all again.\n\n"
                           "In a timeline\nThe wheel, + and − zoom. Drag or the arrow keys pan. Shift+drag measures. "
                           "Click for details.\n\n"
                           "In the runs\nRight-click to pin a baseline. Ctrl+C copies rows.");
    });
    add(help, "&About", "about", {}, [this] {
        QMessageBox::about(
            this, "About accelscope",
            tooltipText(
                "accelscope " + std::string(buildInfo().version) + " (" + std::string(buildInfo().commit) +
                ")\nA workbench for studying ML accelerators.\nFree software under the GNU GPL, version 3 or later.\n\n"
                "Experiments are stored in " +
                m_databasePath));
    });
}

} // namespace accelscope
