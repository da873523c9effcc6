#include "app/window/main_window.h"
#include "app/window/paper_feed.h"
#include "app/window/workspace/workspace.h"
#include "app/workbench/exports/exporting.h"
#include "core/base/build_info.h"
#include "core/base/error.h"
#include "views/browse/history_list.h"
#include "views/browse/page_stack.h"
#include "views/gallery/gallery.h"
#include "views/look.h"
#include "views/search/search_dialog.h"
#include "views/text.h"

#include <QActionGroup>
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

/// For the action's button in the tool bar.
void dress(QAction& action, const char* iconName, const QString& shortText)
{
    action.setIcon(icon(iconName));
    action.setIconVisibleInMenu(false);
    action.setIconText(shortText);
    const auto explain = [&action] {
        const QString key = action.shortcut().toString(QKeySequence::NativeText);
        action.setToolTip(
            tooltipText(QString(action.text().remove('&') + (key.isEmpty() ? "" : " (" + key + ")")).toStdString()));
    };
    explain();
    QObject::connect(&action, &QAction::changed, &action, explain, Qt::QueuedConnection);
}

void addAppearances(QMenu& menu)
{
    auto* group = new QActionGroup(&menu);
    for (const auto& [text, appearance] : {std::pair("Theme of the &Desktop", Appearance::System),
                                           {"&Light Theme", Appearance::Light},
                                           {"Dar&k Theme", Appearance::Dark}}) {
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
    add(file, "New from the &Gallery", "new", QKeySequence::New, [this] { showPage(m_gallery); });
    add(file, "Run &My Model…", "chooseModel", {}, [this] { chooseModel(); });
    add(file, "&Reproduce a Figure…", "chooseFigure", {}, [this] { chooseFigure(); });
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
    add(file, "Measure O&NNX Models…", "measure", {}, [this] {
        measureModels();
    })->setVisible(m_catalog.find("edge") != nullptr);
    file.addSeparator();
    add(file, "&Export Figure…", "export", Qt::CTRL | Qt::Key_E, [this] {
        m_workspace->exportFigure();
    })->setIconText("Export");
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
    const auto paper = [this] {
        auto* feed = findChild<PaperFeed*>();
        return feed != nullptr ? feed
                               : new PaperFeed(m_session, *m_workspace, m_paper, m_catalog, m_databasePath, this);
    };
    add(file, "&Paper…", "openPaperDialog", Qt::CTRL | Qt::SHIFT | Qt::Key_E, [paper] { paper()->show(); });
    connect(m_workspace, &Workspace::paperWanted, this,
            [paper](const Plot& plot, const std::string& size) { paper()->add(plot, size); });
    file.addSeparator();
    add(file, "&Quit", "quit", Qt::CTRL | Qt::Key_Q, [this] { close(); });
    for (const char* name : {"saveStudy", "export", "exportAll", "exportRuns", "exportFiles"}) {
        m_studyActions << file.findChild<QAction*>(name);
    }
}

void MainWindow::makeEditMenu()
{
    QMenu& edit = *menuBar()->addMenu("&Edit");
    QAction* undo = m_session.undoStack().createUndoAction(this, "&Undo");
    QAction* redo = m_session.undoStack().createRedoAction(this, "&Redo");
    undo->setShortcuts(QKeySequence::Undo);
    redo->setShortcuts(QKeySequence::Redo);
    undo->setObjectName("undo");
    redo->setObjectName("redo");
    dress(*undo, "arrow-90deg-left", "Undo");
    dress(*redo, "arrow-90deg-right", "Redo");
    edit.addActions({undo, redo});
    edit.addSeparator();
    dress(*add(edit, "Find an &Action, Study or Setting…", "commandPalette", Qt::CTRL | Qt::Key_K,
               [this] { openPalette(); }),
          "search", "Find");
    add(edit, "&Find in the History", "find", QKeySequence::Find, [this] {
        m_showHistory->setChecked(true);
        m_history.list()->focusSearch();
    });
    m_studyActions << add(edit, "Add a Fi&gure", "newFigure", {}, [this] { m_workspace->addFigure(std::nullopt); });

    QMenu& experiment = *menuBar()->addMenu("E&xperiment");
    m_studyActions << add(experiment, "Run &Again", "runAgain", QKeySequence::Refresh, [this] {
        m_session.runAgain(false);
    }) << add(experiment, "Compute Afres&h", "runFresh", Qt::SHIFT | Qt::Key_F5, [this] { m_session.runAgain(true); });
    experiment.addAction(m_stop);
    m_studyActions << add(experiment, "Find the &Best Design…", "findBest", Qt::CTRL | Qt::Key_B,
                          [this] { findBestDesign(); });
    dress(*m_studyActions.back(), "bullseye", "Best design");
    m_studyActions << add(experiment, "What &Matters?", "whatMatters", {}, [this] { m_workspace->why().tryEffects(); })
                   << add(experiment, "Does the &Winner Survive?", "doesWinnerSurvive", {},
                          [this] { m_workspace->why().trySurvival(); });
    experiment.addSeparator();
    experiment.addActions(m_history.commands());
}

void MainWindow::findBestDesign()
{
    try {
        auto* dialog = new SearchDialog(m_session.study(), m_catalog, m_settings, m_session.comparison().get(), this);
        connect(dialog, &SearchDialog::chosen, this,
                [this](const Study& study) { m_session.edit(study, "find the best design"); });
        dialog->open();
    } catch (const InputError& error) {
        showError(error.what(), toQt(error.parameter()));
    }
}

void MainWindow::makeViewMenu()
{
    QMenu& view = *menuBar()->addMenu("&View");
    dress(
        *add(view, "&Back to the Open Study", "backToStudy", QKeySequence::Forward, [this] { showPage(m_workspace); }),
        "arrow-return-left", "Back to the study");
    m_showSettings = add(view, "&Settings", "showSettings", Qt::Key_F9, [] {});
    m_showSettings->setCheckable(true);
    m_showSettings->setChecked(true);
    connect(m_showSettings, &QAction::toggled, this,
            [this](bool isOn) { m_sideBar->setVisible(isOn && isStudyShown()); });
    m_showHistory = add(view, "&History", "showHistory", Qt::CTRL | Qt::Key_H, [] {});
    m_showHistory->setCheckable(true);
    dress(*m_showHistory, "clock-history", "History");
    const auto turn = [this](int step) {
        PageStack& pages = *m_workspace->pages();
        const QStringList titles = pages.titles();
        pages.showTab(titles[(titles.indexOf(pages.currentTitle()) + step + titles.size()) % titles.size()]);
    };
    m_studyActions << m_showSettings
                   << add(view, "&Next Page", "nextPage", Qt::CTRL | Qt::Key_PageDown, [turn] { turn(1); })
                   << add(view, "&Previous Page", "previousPage", Qt::CTRL | Qt::Key_PageUp, [turn] { turn(-1); });
    view.addSeparator();
    addAppearances(view);
}

void MainWindow::makeHelpMenu()
{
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
