#include "app/window/workspace/workspace.h"

#include "app/window/workspace/machine_editing.h"
#include "app/window/workspace/session_widgets.h"
#include "app/workbench/exports/exporter.h"
#include "core/base/collections.h"
#include "core/base/units.h"
#include "core/study/question.h"
#include "views/answer/answer_line.h"
#include "views/answer/side_by_side_page.h"
#include "views/answer/why_page.h"
#include "views/browse/deck.h"
#include "views/browse/notice.h"
#include "views/browse/page_stack.h"
#include "views/export/export_dialog.h"
#include "views/figures/figure_board.h"
#include "views/figures/figure_editor.h"
#include "views/figures/playhead.h"
#include "views/tables/results_pane.h"
#include "views/text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include <utility>

namespace accelscope {

Workspace::Workspace(Session& session, const Catalog& catalog, const std::string& databasePath)
    : m_session(session), m_catalog(catalog), m_databasePath(databasePath), m_board(new FigureBoard),
      m_results(new ResultsPane), m_answer(new AnswerLine), m_sideBySide(new SideBySidePage), m_why(new WhyPage),
      m_editor(new FigureEditor), m_feed(catalog, databasePath),
      m_resultsFeed(catalog, databasePath, *m_answer, *m_results, *m_sideBySide),
      m_whyFeed(session, catalog, databasePath, *m_answer, *m_why)
{
    layOutPages();
    followStates();
    connectMachineEditing();

    connect(&session, &Session::comparisonChanged, this, &Workspace::showComparison);
    connect(&session, &Session::studyChanged, this, &Workspace::updateEditor);
    connect(&m_feed, &FigureFeed::plotsChanged, this, &Workspace::showPlots);
    connect(this, &Workspace::plotsShown, &session, &Session::acknowledgeDrawing);

    connect(m_board, &FigureBoard::tabShown, this, [this] { m_feed.setTab(m_board->currentTab()); });
    connect(m_board, &FigureBoard::runsPicked, this, &Workspace::select);
    connect(m_board, &FigureBoard::runOpened, this, [this](std::size_t run) {
        select({run}, false);
        m_results->showSelectedRuns();
    });
    const auto chooseSubject = [this](const std::string& subject) {
        m_focus.subject = subject;
        m_board->setSubject(subject);
        m_results->setSubject(subject);
        m_feed.setFocus(m_focus);
        m_resultsFeed.setSubject(subject);
        m_whyFeed.setFocus(m_focus);
    };
    connect(m_board, &FigureBoard::subjectChosen, this, chooseSubject);
    connect(m_board, &FigureBoard::editChosen, this, &Workspace::applyDiagramEdit);
    connect(m_board, &FigureBoard::exportRequested, this, &Workspace::exportFigure);
    connect(m_board, &FigureBoard::editRequested, this, &Workspace::editFigure);
    connect(m_board, &FigureBoard::figureEdited, this, &Workspace::changeInPlace);

    connect(m_editor, &FigureEditor::edited, this, &Workspace::changeFigure);
    connect(m_editor, &FigureEditor::duplicateRequested, this, [this] { addFigure(m_editor->figure()); });
    connect(m_editor, &FigureEditor::removeRequested, this, &Workspace::removeFigure);

    const auto pin = [this](const std::string& selector) {
        Study study = m_session.study();
        study.baseline = selector;
        m_session.edit(study, "pin the baseline");
    };
    connect(m_results, &ResultsPane::runsPicked, this, &Workspace::select);
    connect(m_results, &ResultsPane::subjectChosen, this, chooseSubject);
    connect(m_results, &ResultsPane::baselinePinned, this, pin);
    connect(m_sideBySide, &SideBySidePage::runsPicked, this, &Workspace::select);
    connect(m_sideBySide, &SideBySidePage::baselinePinned, this, pin);
    connect(m_answer, &AnswerLine::explanationWanted, this, [this] { m_pages->showPage(m_why); });
    connect(m_why, &WhyPage::subjectChosen, this, chooseSubject);
    connect(m_why->board(), &FigureBoard::exportRequested, this, &Workspace::exportFigure);
    connect(&m_whyFeed, &WhyFeed::figureWanted, this, &Workspace::addFigure);
    connect(m_sideBySide, &SideBySidePage::subjectChosen, this, chooseSubject);
    connect(m_sideBySide, &SideBySidePage::editChosen, this, &Workspace::applyDiagramEdit);
}

void Workspace::connectMachineEditing()
{
    auto* editing = new MachineEditing(m_session, m_catalog, m_databasePath, *this);
    connect(m_board, &FigureBoard::blockClicked, editing, &MachineEditing::open);
    connect(m_sideBySide, &SideBySidePage::blockClicked, editing, &MachineEditing::open);
    connect(m_pages, &PageStack::pageShown, editing, &MachineEditing::close);
    connect(m_pages, &PageStack::figureTabChosen, editing, &MachineEditing::close);
    connect(editing, &MachineEditing::reported, this, &Workspace::reported);
}

std::vector<WorkQueue*> Workspace::queues()
{
    std::vector<WorkQueue*> all = m_resultsFeed.queues();
    all.insert(all.end(), {&m_feed.queue(), &m_whyFeed.queue(), &m_whyFeed.trialQueue()});
    return all;
}

void Workspace::layOutPages()
{
    m_noResults = new Notice;
    m_noFigures = new Notice;
    m_figures = new Deck;
    m_figures->addWidget(m_board);
    m_figures->addWidget(m_noFigures);
    m_pages = new PageStack(m_figures);
    m_pages->addPage("Side by side", m_sideBySide, PageStack::Place::AfterOverview);
    m_pages->addPage("Why", m_why, PageStack::Place::Last);
    m_pages->addPage("Table", m_results, PageStack::Place::Last);
    QToolButton* add = makeIconButton("plus-lg", "addFigure", "Add a figure");
    m_pages->addToRow(add, Qt::AlignLeft);
    m_pages->addToRow(makeDraftBadge(m_session), Qt::AlignRight);
    m_pages->addToRow(makeSelectionBar(), Qt::AlignRight);

    auto* results = new QWidget;
    m_column = new QVBoxLayout(results);
    m_column->setContentsMargins({});
    m_column->setSpacing(space::tight);
    m_column->addWidget(m_answer);
    m_column->addWidget(m_pages, 1);
    m_playhead = new Playhead;
    m_column->addWidget(m_playhead);
    m_whole = new Deck;
    m_whole->addWidget(results);
    m_whole->addWidget(m_noResults);
    auto* around = new QVBoxLayout(this);
    around->setContentsMargins(space::large, space::medium, space::large, space::medium);
    around->addWidget(m_whole);

    connect(add, &QToolButton::clicked, this, [this] { addFigure(std::nullopt); });
    const auto followPage = [this] { m_playhead->follow(*m_pages->currentPage()); };
    connect(m_pages, &PageStack::pageShown, this, followPage);
    connect(m_board, &FigureBoard::tabShown, this, followPage);
    connect(m_sideBySide, &SideBySidePage::picturesChanged, this, followPage);
    connect(this, &Workspace::plotsShown, this, followPage);
    connect(m_pages, &PageStack::figureTabChosen, this,
            [this](const QString& tab) { m_board->showTab(tab.toStdString()); });
    connect(m_board, &FigureBoard::tabsChanged, this,
            [this] { m_pages->setFigureTabs(m_board->tabs(), toQt(m_board->currentTab())); });
}

QWidget* Workspace::makeSelectionBar()
{
    m_selection = makeLabel({}, "quiet");
    m_selection->setObjectName("selection");
    m_selection->setWordWrap(false);
    QToolButton* details = makeFlatButton("Details", "selectionDetails", "All numbers of the selected runs");
    setRole(details, "link");
    QToolButton* clear = makeIconButton("x-lg", "clearSelection", "Select nothing");
    connect(details, &QToolButton::clicked, this, [this] {
        m_results->showSelectedRuns();
        m_pages->showPage(m_results);
    });
    connect(clear, &QToolButton::clicked, this, [this] { select({}, false); });
    auto* bar = new QWidget;
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins({});
    row->addWidget(m_selection);
    row->addWidget(details);
    row->addWidget(clear);
    bar->hide();
    return bar;
}

void Workspace::updateSelectionBar()
{
    const std::vector<std::size_t>& runs = m_focus.runs;
    const QString label = runs.size() == 1 ? toQt(m_shown->runLabel(runs[0])) : QString("%1 runs").arg(runs.size());
    m_selection->setText(fontMetrics().elidedText("Selected: " + label, Qt::ElideRight, width() / 3));
    m_selection->parentWidget()->setVisible(!runs.empty());
}

void Workspace::showComparison()
{
    const std::shared_ptr<const Comparison> before = std::exchange(m_shown, m_session.comparison());
    // The selection holds for as long as its numbers still mean the same points.
    const auto isSamePoint = [&](std::size_t run) {
        return run < m_shown->runs().size() && before->selectorOf(run) == m_shown->selectorOf(run);
    };
    if (!std::ranges::all_of(m_focus.runs, isSamePoint)) {
        m_focus.runs.clear();
        m_selected.clear();
    }
    m_feed.setComparison(m_shown, m_focus, m_board->currentTab());
    m_resultsFeed.setComparison(m_shown, m_focus, m_shownIdentity == m_session.identity());
    m_whyFeed.setComparison(m_shown, m_focus, m_shownIdentity == m_session.identity());
    if (m_shown->experiment().study.included.size() >
        (before && m_shownIdentity == m_session.identity() ? before->experiment().study.included.size() : 0)) {
        m_pages->showPage(m_sideBySide);
    }
    m_results->setSelection(m_selected);
    m_board->setSelection(m_selected);
    if (std::exchange(m_shownIdentity, m_session.identity()) != m_session.identity()) {
        showOpening(before == nullptr);
    }
    updateSelectionBar();
}

void Workspace::returnTo(const QString& tab)
{
    m_board->showTab(tab.toStdString());
    m_openingTab = tab;
}

void Workspace::showOpening(bool isFirst)
{
    const Question question = readQuestion(m_shown->experiment().study.answer);
    m_playhead->setMoment(question.atMs ? std::optional(*question.atMs * nsPerMs) : std::nullopt);
    if (!isFirst || m_openingTab.isEmpty()) {
        m_openingTab = toQt(question.opensOn);
    }
    turnToOpeningTab();
}

void Workspace::turnToOpeningTab()
{
    if (m_pages->titles().contains(m_openingTab)) {
        m_pages->showTab(std::exchange(m_openingTab, {}));
    }
}

void Workspace::showPlots()
{
    m_board->setPlots(m_shown->figures(), m_feed.plots());
    turnToOpeningTab();
    updateEditor();
    updateState();
    emit plotsShown();
}

void Workspace::select(const std::vector<std::size_t>& runs, bool adds)
{
    if (!adds) {
        m_selected.clear();
    }
    m_selected.resize(m_shown->runs().size());
    for (const std::size_t run : runs) {
        if (run < m_selected.size()) { // a plot of the last experiment may still be in view
            m_selected[run] = !(adds && runs.size() == 1 && m_selected[run]);
        }
    }
    m_focus.runs.clear();
    for (std::size_t run = 0; run < m_selected.size(); ++run) {
        if (m_selected[run]) {
            m_focus.runs.push_back(run);
        }
    }
    m_board->setSelection(m_selected);
    m_results->setSelection(m_selected);
    m_feed.setFocus(m_focus);
    updateSelectionBar();
    m_resultsFeed.setFocus(m_focus);
    m_whyFeed.setFocus(m_focus);
    emit runsSelected();
}

std::vector<Figure> Workspace::figuresInView() const
{
    std::vector<Figure> found;
    for (const std::shared_ptr<const Plot>& plot : m_feed.plots()) {
        if (plot && plot->problem.empty() && plot->figure.tab == m_board->currentTab()) {
            found.push_back(plot->figure);
        }
    }
    return found;
}

void Workspace::exportNamed(const std::string& figure)
{
    for (const std::shared_ptr<const Plot>& plot : m_feed.plots()) {
        if (plot && plot->figure.name == figure) {
            exportFigure(plot);
        }
    }
}

void Workspace::exportFigure(std::shared_ptr<const Plot> plot)
{
    if (!plot) {
        plot = (m_why->isVisible() ? m_why->board() : m_board)->currentPlot();
    }
    const std::int64_t experiment = m_session.experiment();
    const bool isCurrent = (contains(m_feed.plots(), plot) || m_whyFeed.holds(plot)) && !m_session.queue().isBusy();
    if (!plot || !plot->problem.empty() || experiment == 0 || !isCurrent) {
        emit reported(plot && plot->problem.empty() ? "Wait for the study to finish, or stop it, before exporting."
                                                    : "There is no figure to export.");
        return;
    }
    const auto write = [this, experiment](const Plot& chosen, const PageSize& size, const std::string& path) {
        Database database(m_databasePath);
        QString remarks;
        const Warn warn = [&](const std::string& remark) { remarks += ", but " + toQt(remark); };
        Exporter(database, experiment, Replace::Anything, warn).figure(chosen, size, path); // the dialog has asked
        emit reported("Wrote " + toQt(path) + remarks);
    };
    auto* dialog = new ExportDialog(m_whyFeed.holds(plot) ? plot : m_board->asZoomed(*plot), write, this);
    const auto offerOthers = [this, dialog] {
        for (const std::shared_ptr<const Plot>& other : m_feed.plots()) {
            if (other && other->problem.empty()) {
                dialog->offer(m_board->asZoomed(*other));
            }
        }
    };
    offerOthers();
    connect(&m_feed, &FigureFeed::plotsChanged, dialog, offerOthers);
    connect(dialog, &ExportDialog::paperWanted, this, &Workspace::paperWanted);
    m_feed.buildAll();
    dialog->open();
}

} // namespace accelscope
