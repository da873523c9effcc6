#include "app/window/main_window.h"

#include "app/window/workspace/session_widgets.h"
#include "app/window/workspace/workspace.h"
#include "views/browse/deck.h"
#include "views/browse/drawer.h"
#include "views/browse/history_list.h"
#include "views/browse/title_bar.h"
#include "views/editor/file_editor.h"
#include "views/figures/figure_board.h"
#include "views/figures/figure_editor.h"
#include "views/form/study_form.h"
#include "views/gallery/file_page.h"
#include "views/gallery/gallery.h"
#include "views/line_label.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMessageBox>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStatusBar>
#include <QTimer>
#include <QToolButton>

namespace accelscope {

MainWindow::MainWindow(const Catalog& catalog, std::string databasePath)
    : m_catalog(catalog), m_databasePath(std::move(databasePath)), m_session(catalog, m_databasePath),
      m_history(m_session, catalog, m_databasePath), m_workspace(new Workspace(m_session, catalog, m_databasePath)),
      m_form(new StudyForm(catalog)), m_gallery(new Gallery(catalog)), m_filePage(new FilePage), m_drawer(new Drawer),
      m_files(m_databasePath), m_paper(m_databasePath), m_queues(m_history.queues())
{
    for (WorkQueue* queue : m_workspace->queues()) {
        m_queues.push_back(queue);
    }
    m_queues.insert(m_queues.end(), {&m_files, &m_paper, &m_session.queue()});
    setWindowTitle("accelscope");
    setWindowIcon(QIcon(":/accelscope/icon.svg"));
    setAcceptDrops(true);
    makeStatusBar();
    makeFileMenu();
    makeEditMenu();
    makeViewMenu();
    makeHelpMenu();
    makeCentre();
    connectDrawer();
    connectGallery();
    connectSession();
    connectFileEditor();

    const QSettings settings;
    resize(QSize(1600, 950).boundedTo(screen()->availableSize() - QSize(8, 36)) /* its frame */);
    restoreGeometry(settings.value("window/geometry").toByteArray());
    m_panes->restoreState(settings.value("window/panes").toByteArray());
    showPage(m_gallery);
}

MainWindow::~MainWindow()
{
    // Child widgets outlive the members that their signals would reach.
    for (QObject* child : findChildren<QObject*>()) {
        child->disconnect(this);
    }
    m_session.undoStack().disconnect();
    delete m_workspace;
}

void MainWindow::requireDatabase(const std::string& path)
{
    try {
        static_cast<void>(Database(path));
    } catch (const std::runtime_error& error) {
        QMessageBox box(QMessageBox::Critical, "accelscope", error.what(), QMessageBox::Close);
        box.setTextFormat(Qt::PlainText);
        box.exec();
        throw;
    }
}

void MainWindow::makeCentre()
{
    m_pages = new Deck;
    for (QWidget* page : std::initializer_list<QWidget*>{m_gallery, m_filePage, m_workspace}) {
        m_pages->addWidget(page);
    }
    m_banner = makeLabel({}, "banner");
    m_banner->setObjectName("banner");
    m_banner->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_banner->setContentsMargins({});
    m_banner->hide();
    auto* middle = new QWidget;
    auto* middleColumn = new QVBoxLayout(middle);
    middleColumn->setContentsMargins({});
    middleColumn->setSpacing(0);
    middleColumn->addWidget(m_banner);
    middleColumn->addWidget(m_pages, 1);

    m_sideBar = new QFrame;
    m_sideBar->setObjectName("sideBar");
    setRole(m_sideBar, "panel");
    (new QVBoxLayout(m_sideBar))->addWidget(m_form);
    m_sideBar->layout()->setContentsMargins(0, 0, 1, 0);
    m_panes = new QSplitter;
    m_panes->setChildrenCollapsible(false);
    m_panes->setHandleWidth(1);
    m_panes->addWidget(m_sideBar);
    m_panes->addWidget(middle);
    m_panes->addWidget(m_drawer);
    m_panes->setStretchFactor(1, 1);
    const int em = QFontInfo(fontOf(Type::Body)).pixelSize();
    m_panes->setSizes({23 * em, 1, 25 * em});

    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_toolBar = makeToolBar());
    column->addWidget(m_panes, 1);
}

TitleBar* MainWindow::makeToolBar()
{
    QList<QAction*> tools;
    for (const char* name : {"undo", "redo", "findBest", "showHistory", "commandPalette"}) {
        tools << findChild<QAction*>(name);
    }
    auto* bar = new TitleBar(tools, findChild<QAction*>("export"));
    connect(bar, &TitleBar::backWanted, this, [this] { showPage(m_gallery); });
    for (const char* name : {"backToStudy", "showHistory", "commandPalette"}) {
        m_gallery->addToSideBar(findChild<QAction*>(name));
    }
    return bar;
}

void MainWindow::connectDrawer()
{
    m_drawer->addPane("History", m_history.list());
    m_drawer->addPane("Edit the figure", m_workspace->editor());
    connect(m_showHistory, &QAction::toggled, this, [this](bool isOn) { m_drawer->setOpen(m_history.list(), isOn); });
    connect(m_workspace, &Workspace::editorWanted, this,
            [this](bool isWanted) { m_drawer->setOpen(m_workspace->editor(), isWanted); });
    connect(m_drawer, &Drawer::changed, this, [this] {
        m_showHistory->setChecked(m_drawer->openPane() == m_history.list());
        if (m_drawer->openPane() != m_workspace->editor()) {
            m_workspace->stopEditing();
        }
    });
}

void MainWindow::makeStatusBar()
{
    constexpr int quietMs = 150; // work that ends sooner shows no progress
    m_status = new LineLabel("status", Qt::AlignLeft);
    m_status->setContentsMargins(space::large, 0, 0, 0);
    m_status->setFont(fontOf(Type::Small));
    setRole(m_status, "quiet");
    statusBar()->setSizeGripEnabled(false);
    m_progress = new QProgressBar;
    m_progress->setAccessibleName("Progress");
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(200, space::tight);
    m_stop = new QAction("&Stop", this);
    m_stop->setObjectName("stop");
    m_stop->setShortcut(Qt::Key_Escape);
    QToolButton* stop = makeFlatButton({}, "stopButton");
    stop->setDefaultAction(m_stop);
    setRole(stop, "link");
    stop->setFixedHeight(fontMetrics().height() + space::tight);
    m_status->setFixedHeight(stop->height());
    statusBar()->addWidget(m_status, 1);
    statusBar()->addPermanentWidget(m_progress);
    statusBar()->addPermanentWidget(stop);

    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    const auto showProgress = [this, stop] {
        m_progress->setVisible(isBusy());
        stop->setVisible(isBusy());
        m_progress->setMaximum(isBusy() ? m_progress->maximum() : 0);
    };
    m_progress->hide();
    stop->hide();
    m_progress->setMaximum(0);
    connect(delay, &QTimer::timeout, this, showProgress);
    for (WorkQueue* queue : m_queues) {
        connect(queue, &WorkQueue::failed, this, [this, queue](const QString& message, const QString& parameter) {
            const bool isAtLine =
                queue == &m_session.queue() && m_fileEditor->showError(message) && m_fileEditor->isVisible();
            isAtLine ? report("That did not work. The figures show the last script that did.")
                     : showError(message, parameter);
            if (queue == &m_session.queue() && isStudyShown() && m_workspace->showFailure(message)) {
                m_banner->hide(); // it is said in place of the results
                report({});
            }
        });
        connect(m_stop, &QAction::triggered, queue, &WorkQueue::cancel);
        connect(queue, &WorkQueue::busyChanged, this, [this, delay, showProgress] {
            m_stop->setEnabled(isBusy());
            if (!isBusy()) {
                delay->stop();
                showProgress();
            } else if (!delay->isActive()) {
                delay->start(quietMs);
            }
        });
    }
}

void MainWindow::connectSession()
{
    connectForm(*m_form, m_session, m_catalog, m_databasePath);
    connect(&m_session, &Session::settingsFound, this,
            [this](const std::vector<EffectiveSettings>& settings) { m_settings = settings; });
    connect(&m_session, &Session::studyChanged, this, [this] {
        showError({});
        showPage(m_workspace);
    });
    connect(&m_session, &Session::comparisonChanged, this, &MainWindow::showTitle);
    connect(&m_session, &Session::progressed, this, [this](double done, qint64 total) {
        constexpr int steps = 1000;
        m_progress->setMaximum(done > 0 ? steps : 0);
        m_progress->setValue(qRound(steps * done / static_cast<double>(std::max<qint64>(total, 1))));
        report(QString("Running: %1 of %2 runs").arg(std::floor(done)).arg(total));
    });
    connect(&m_session, &Session::finished, this, &MainWindow::report);
    connect(&m_history, &HistoryPane::reported, this, &MainWindow::report);
    connect(m_workspace, &Workspace::galleryWanted, this, [this] { showPage(m_gallery); });
    connect(m_workspace, &Workspace::reported, this, &MainWindow::report);
}

bool MainWindow::isBusy() const
{
    return std::ranges::any_of(m_queues, [](const WorkQueue* queue) { return queue->isBusy(); });
}

void MainWindow::finishChanges()
{
    for (WorkQueue* queue : m_queues) {
        queue->finishAppended();
    }
}

void MainWindow::showPage(QWidget* page)
{
    const bool isChange = m_pages->currentWidget() != page;
    m_pages->setCurrentWidget(page);
    m_toolBar->setVisible(isStudyShown());
    m_sideBar->setVisible(isStudyShown() && m_showSettings->isChecked());
    for (QAction* action : m_studyActions) {
        action->setEnabled(isStudyShown());
    }
    findChild<QAction*>("backToStudy")->setEnabled(!isStudyShown() && m_session.study() != Study());
    if (!isStudyShown()) {
        m_drawer->setOpen(m_workspace->editor(), false);
        m_drawer->setOpen(m_fileEditor, false);
        m_history.list()->setCurrent(0);
        m_banner->hide();
    }
    if (isChange || page == m_gallery) {
        page->setFocus();
    }
    showTitle();
}

bool MainWindow::isStudyShown() const
{
    return m_pages->currentWidget() == m_workspace;
}

/// Until a study has results, the last ones are another study's, and so is their name.
void MainWindow::showTitle()
{
    const Study& study = m_session.study();
    const Simulator* simulator = m_catalog.find(study.simulator);
    ExperimentSummary about{.title = study.title.empty() && simulator != nullptr ? simulator->descriptor().title
                                                                                 : study.title};
    if (m_workspace->showsOwnResults()) {
        about = m_session.comparison()->experiment().summary;
    }
    m_toolBar->setTitle(toQt(about.name.empty() && !study.question.empty() ? study.question : about.shownName()),
                        toQt(study.description));
    setWindowTitle(isStudyShown() ? QString(toQt(about.shownName()).simplified() + " – accelscope") : "accelscope");
}

void MainWindow::showError(const QString& message, const QString& parameter)
{
    const bool isAtField = m_form->showError(parameter.toStdString(), message) && m_sideBar->isVisible();
    m_banner->setText(message);
    m_banner->setVisible(!message.isEmpty() && !isAtField);
    if (!message.isEmpty()) {
        report(m_session.comparison() ? "That did not work. The figures show the last study that did."
                                      : "That did not work.");
    }
}

void MainWindow::report(const QString& message)
{
    m_status->setText(message);
}

} // namespace accelscope
