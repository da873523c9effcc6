#include "app/window/main_window.h"

#include "app/window/workspace.h"
#include "database/history.h"
#include "views/browse/gallery.h"
#include "views/browse/history_list.h"
#include "views/figures/figure_board.h"
#include "views/figures/figure_editor.h"
#include "views/form/study_form.h"
#include "views/line_label.h"
#include "views/look.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QLabel>
#include <QMessageBox>
#include <QProgressBar>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QStatusBar>
#include <QTimer>
#include <QToolButton>

namespace accelscope {

MainWindow::MainWindow(const Catalog& catalog, std::string databasePath)
    : m_catalog(catalog), m_databasePath(std::move(databasePath)), m_session(catalog, m_databasePath),
      m_history(m_session, catalog, m_databasePath), m_workspace(new Workspace(m_session, catalog, m_databasePath)),
      m_form(new StudyForm(catalog)), m_queues(m_history.queues())
{
    for (WorkQueue* queue : m_workspace->queues()) {
        m_queues.push_back(queue);
    }
    m_queues.push_back(&m_session.queue());
    setWindowTitle("accelscope");
    setWindowIcon(QIcon(":/accelscope/icon.svg"));
    setAcceptDrops(true);
    makeCentre();
    makeDocks();
    makeStatusBar();
    makeFileMenu();
    makeOtherMenus();
    connectSession();

    const QSettings settings;
    resize(QSize(1500, 920).boundedTo(screen()->availableSize() - QSize(8, 36)) /* its frame */);
    restoreGeometry(settings.value("window/geometry").toByteArray());
    restoreState(settings.value("window/docks").toByteArray());
    m_editorDock->hide();
    showGallery(true);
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
    auto* gallery = new Gallery(m_catalog);
    connect(gallery, &Gallery::chosen, &m_session, &Session::start);
    m_question = makeLabel({}, "title");
    m_question->setObjectName("question");
    QToolButton* back = makeFlatButton("‹ Gallery", "gallery");
    connect(back, &QToolButton::clicked, this, [this] { showGallery(true); });
    auto* header = new QHBoxLayout;
    header->setContentsMargins(10, 6, 8, 4);
    header->addWidget(m_question, 1);
    header->addWidget(back, 0, Qt::AlignTop);
    auto* work = new QWidget;
    auto* workColumn = new QVBoxLayout(work);
    workColumn->setContentsMargins({});
    workColumn->setSpacing(0);
    workColumn->addLayout(header);
    workColumn->addWidget(m_workspace, 1);

    m_pages = new QStackedWidget;
    m_pages->addWidget(gallery);
    m_pages->addWidget(work);
    m_banner = makeLabel({}, "banner");
    m_banner->setObjectName("banner");
    m_banner->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_banner->hide();
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addWidget(m_banner);
    column->addWidget(m_pages, 1);
}

QDockWidget* MainWindow::makeDock(const QString& title, QWidget* content, Qt::DockWidgetArea area)
{
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setWidget(content);
    addDockWidget(area, dock);
    return dock;
}

void MainWindow::makeDocks()
{
    m_studyDock = makeDock("Study", m_form, Qt::LeftDockWidgetArea);
    m_historyDock = makeDock("History", m_history.list(), Qt::RightDockWidgetArea);
    m_editorDock = makeDock("Figure", m_workspace->editor(), Qt::RightDockWidgetArea);
    tabifyDockWidget(m_historyDock, m_editorDock);
    const int em = fontInfo().pixelSize();
    resizeDocks({m_studyDock, m_historyDock}, {28 * em, 16 * em}, Qt::Horizontal);

    connect(m_workspace, &Workspace::editorWanted, this, [this](bool isWanted) {
        m_editorDock->setVisible(isWanted);
        m_editorDock->raise();
        resizeDocks({isWanted ? m_editorDock : m_historyDock}, {(isWanted ? 23 : 16) * fontInfo().pixelSize()},
                    Qt::Horizontal);
    });
    connect(m_editorDock->toggleViewAction(), &QAction::toggled, this, [this](bool isShown) {
        if (!isShown) {
            m_workspace->stopEditing();
        }
    });
}

void MainWindow::makeStatusBar()
{
    constexpr int quietMs = 150; // work that ends sooner shows no progress
    m_status = new LineLabel("status", Qt::AlignLeft);
    m_status->setContentsMargins(6, 0, 0, 0);
    m_progress = new QProgressBar;
    m_progress->setFixedSize(200, fontMetrics().height() + 2);
    m_stop = new QAction("&Stop", this);
    m_stop->setObjectName("stop");
    m_stop->setShortcut(Qt::Key_Escape);
    QToolButton* stop = makeFlatButton({}, "stopButton");
    stop->setDefaultAction(m_stop);
    stop->setFixedHeight(m_progress->height());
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
        connect(queue, &WorkQueue::failed, this, &MainWindow::showError);
        connect(m_stop, &QAction::triggered, queue, &WorkQueue::cancel);
        connect(queue, &WorkQueue::busyChanged, this, [this, delay, showProgress] {
            m_stop->setEnabled(isBusy());
            if (!isBusy()) {
                showProgress();
            } else if (!delay->isActive()) {
                delay->start(quietMs);
            }
        });
    }
}

void MainWindow::connectSession()
{
    connect(m_form, &StudyForm::edited, &m_session, &Session::edit);
    connect(&m_session, &Session::settingsFound, m_form, &StudyForm::setSettings);
    connect(&m_session, &Session::studyChanged, this, [this] {
        m_form->setStudy(m_session.study());
        showError({});
        showGallery(false);
    });
    connect(&m_session, &Session::comparisonChanged, this, [this] {
        const Experiment& experiment = m_session.comparison()->experiment();
        const bool hasQuestion = !experiment.study.question.empty() && experiment.summary.name.empty();
        m_question->setText(toQt(hasQuestion ? experiment.study.question : experiment.summary.shownName()));
        m_question->setToolTip(experiment.study.description.empty() ? QString()
                                                                    : tooltipText(experiment.study.description));
        setWindowTitle(toQt(experiment.summary.shownName()).simplified() + " – accelscope");
    });
    connect(&m_session, &Session::progressed, this, [this](double done, qint64 total) {
        constexpr int steps = 1000;
        m_progress->setMaximum(done > 0 ? steps : 0);
        m_progress->setValue(qRound(steps * done / static_cast<double>(std::max<qint64>(total, 1))));
        report(QString("Running: %1 of %2 runs").arg(std::floor(done)).arg(total));
    });
    connect(&m_session, &Session::finished, this, &MainWindow::report);
    connect(&m_history, &HistoryPane::reported, this, &MainWindow::report);
    connect(m_workspace, &Workspace::galleryWanted, this, [this] { showGallery(true); });
    connect(&m_session.queue(), &WorkQueue::failed, m_workspace, &Workspace::showFailure);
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

void MainWindow::showGallery(bool isShown)
{
    if (isShown || m_pages->currentIndex() == 0) {
        m_studyDock->setVisible(!isShown);
    }
    m_pages->setCurrentIndex(isShown ? 0 : 1);
    if (isShown) {
        m_editorDock->hide();
        m_history.list()->setCurrent(0);
    }
}

void MainWindow::showError(const QString& message, const QString& parameter)
{
    const bool isAtField = m_form->showError(parameter.toStdString(), message) && m_studyDock->isVisible();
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

void MainWindow::resume()
{
    const QSettings settings;
    const std::string digest = settings.value("window/experiment").toString().toStdString();
    if (Database database(m_databasePath);
        !digest.empty() && !History(database).list({.search = digest, .limit = 1}).empty()) {
        m_workspace->board()->showTab(settings.value("window/tab").toString().toStdString());
        m_session.open(digest);
    }
}

void MainWindow::closeEvent(QCloseEvent* /*event*/)
{
    for (WorkQueue* queue : m_queues) {
        queue->cancel();
    }
    QSettings settings;
    settings.setValue("window/geometry", saveGeometry());
    settings.setValue("window/docks", saveState());
    settings.setValue("window/tab", toQt(m_workspace->board()->currentTab()));
    if (m_pages->currentIndex() == 0 || m_session.experiment() != 0) {
        settings.setValue("window/experiment", m_pages->currentIndex() == 0
                                                   ? ""
                                                   : toQt(m_session.comparison()->experiment().summary.digest));
    }
}

} // namespace accelscope
