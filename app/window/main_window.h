#pragma once

#include "app/window/history_pane.h"
#include "app/workbench/exports/exporter.h"

#include <QMainWindow>

class QLabel;
class QProgressBar;
class QSplitter;
class QStackedWidget;

namespace accelscope {

class Drawer;
class FileEditor;
class FilePage;
class Gallery;
class StudyForm;
class TitleBar;
class Workspace;

/// Puts the panes in their places, and connects them. Its other parts are in the files window_*.cpp.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(const Catalog& catalog, std::string databasePath);
    ~MainWindow() override;

    /// Opens the database, making it if need be. If it cannot be used, a dialog says why, and then this throws.
    static void requireDatabase(const std::string& path);

    /// Returns to the experiment that was open last, if this database has it, and to any edits of it that had not been
    /// stored.
    void resume();
    /// Opens a study or an exported figure, merges a database, gives a file to a parameter that takes it, or imports a
    /// table, as its kind suggests.
    void openFile(const QString& path);

    [[nodiscard]] Session& session() { return m_session; }
    [[nodiscard]] Workspace& workspace() { return *m_workspace; }
    /// Whether any work is under way off the window's thread.
    [[nodiscard]] bool isBusy() const;
    /// Waits for the work that closing must not drop: imports, merges, bundles and changes to the history.
    void finishChanges();

private:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

    void makeCentre();
    [[nodiscard]] TitleBar* makeToolBar();
    void connectDrawer();
    void makeStatusBar();
    void connectSession();
    /// The gallery, the page of a file, or the workspace.
    void showPage(QWidget* page);
    [[nodiscard]] bool isStudyShown() const;
    void showTitle();
    void showError(const QString& message, const QString& parameter = {});
    void report(const QString& message);

    void makeFileMenu();
    void makeEditMenu();
    void makeViewMenu();
    void makeHelpMenu();
    void openPalette();
    void findBestDesign();

    void connectGallery();
    void offerSavedDesigns();
    void chooseModel();
    void chooseFigure();
    void chooseFile(const QString& title, const QString& filter);
    /// Shows what the file holds, and the simulators that can run it.
    void offerFile(const QString& path);

    void connectFileEditor();
    /// In a new study.
    void startWriting(const Parameter& parameter);
    void writeInOpenStudy();
    void openFileEditor();

    void saveStudy();
    void importTable(const QString& path);
    /// Asks for its bundle, if the history lacks its experiment.
    void openExport(const QString& path);
    void mergeBundle(const QString& path);
    bool giveToOpenStudy(const QString& path);
    void measureModels();
    void exportAll(const QString& folder);
    /// An export of the stored experiment that is shown. It runs in the background, and what it returns is then run on
    /// the window's thread, and gives the report.
    using Export = std::function<std::function<QString(Exporter&)>(const Comparison&, ResultSource&, Exporter&)>;
    /// If a file is in the way, it asks, and then runs the export again.
    void exportWith(const Export& write, Replace replace);
    void askToReplace(const FileInTheWay& file, const Export& write);
    /// Asks for a file to write, but refuses a database. Empty if there is none.
    [[nodiscard]] QString chooseOutput(const QString& title, const QString& suggested, const QString& filter = {});

    const Catalog& m_catalog;
    std::string m_databasePath;
    Session m_session;
    HistoryPane m_history;
    Workspace* m_workspace;
    StudyForm* m_form;
    Gallery* m_gallery;
    FilePage* m_filePage;
    Drawer* m_drawer;
    WorkQueue m_files;
    WorkQueue m_paper;
    std::vector<WorkQueue*> m_queues;
    FileEditor* m_fileEditor = nullptr;
    QSplitter* m_panes = nullptr;
    QStackedWidget* m_pages = nullptr;
    TitleBar* m_toolBar = nullptr;
    QWidget* m_sideBar = nullptr;
    QLabel* m_banner = nullptr;
    QLabel* m_status = nullptr;
    QProgressBar* m_progress = nullptr;
    QAction* m_stop = nullptr;
    QAction* m_showHistory = nullptr;
    QAction* m_showSettings = nullptr;
    std::vector<EffectiveSettings> m_settings; ///< of the study
    QList<QAction*> m_studyActions;            ///< those that need a study in view
};

} // namespace accelscope
