#pragma once

#include "app/window/session/session.h"
#include "app/window/workspace/figure_feed.h"
#include "app/window/workspace/results_feed.h"
#include "app/window/workspace/why_feed.h"

#include <QWidget>

class QLabel;
class QStackedWidget;
class QVBoxLayout;

namespace accelscope {

class FigureBoard;
class FigureEditor;
class Notice;
class PageStack;
class Playhead;
class ResultsPane;

/// The pages of the session's experiment, with the one selection of runs that they share. What stands in their place
/// when there is nothing to show is in workspace_states.cpp.
class Workspace final : public QWidget {
    Q_OBJECT

public:
    Workspace(Session& session, const Catalog& catalog, const std::string& databasePath);

    /// The window gives it a place.
    [[nodiscard]] FigureEditor* editor() const { return m_editor; }
    [[nodiscard]] FigureBoard* board() const { return m_board; }
    [[nodiscard]] PageStack* pages() const { return m_pages; }
    [[nodiscard]] const std::vector<std::size_t>& selectedRuns() const { return m_focus.runs; }
    [[nodiscard]] WhyFeed& why() { return m_whyFeed; }
    [[nodiscard]] std::vector<WorkQueue*> queues();

    /// The first experiment opens on that tab, whichever its study names.
    void returnTo(const QString& tab);
    /// Opens the export dialog; for null, on the current figure.
    void exportFigure(std::shared_ptr<const Plot> plot = nullptr);
    void exportNamed(const std::string& figure);
    [[nodiscard]] std::vector<Figure> figuresInView() const;
    /// Adds a copy, or without one a suggestion, and opens the editor on it.
    void addFigure(std::optional<Figure> original);
    void editFigure(const std::string& name);
    void stopEditing();
    /// False until the study that is being edited has given any.
    [[nodiscard]] bool showsOwnResults() const { return m_shownIdentity == m_session.identity(); }
    /// Says that the study failed, unless an earlier revision of it has results to leave in view. Then it returns
    /// false.
    bool showFailure(const QString& message);

signals:
    void editorWanted(bool isWanted);
    void galleryWanted();
    void plotsShown();
    void runsSelected();
    void paperWanted(const accelscope::Plot& plot, const std::string& size);
    void reported(const QString& message);

private:
    void layOutPages();
    void connectMachineEditing();
    [[nodiscard]] QWidget* makeSelectionBar();
    void updateSelectionBar();

    void followStates();
    void updateState();
    [[nodiscard]] bool explainNoResults();
    [[nodiscard]] bool explainNoFigures();
    /// The tab of a machine that has something to draw, or has yet to be built. Empty if there is none.
    [[nodiscard]] std::string machineTab() const;

    void showComparison();
    void showPlots();
    /// Turns to the page and the moment that a study opens on.
    void showOpening(bool isFirst);
    void turnToOpeningTab();
    void select(const std::vector<std::size_t>& runs, bool adds);

    // These are in workspace_edits.cpp.
    void updateEditor();
    [[nodiscard]] std::vector<Figure> figures() const;
    void setFigures(std::vector<Figure> figures, const std::string& edited, const QString& what);
    void changeFigure(const Figure& figure);
    void changeInPlace(const Figure& changed, const Figure& shown);
    void removeFigure();
    void applyDiagramEdit(const DiagramEdit& edit, std::size_t run);

    Session& m_session;
    const Catalog& m_catalog;
    std::string m_databasePath;
    FigureBoard* m_board;
    ResultsPane* m_results;
    AnswerLine* m_answer;
    SideBySidePage* m_sideBySide;
    WhyPage* m_why;
    FigureEditor* m_editor;
    QVBoxLayout* m_column = nullptr; ///< of all that shows results, from the top down
    PageStack* m_pages = nullptr;
    Playhead* m_playhead = nullptr;
    QStackedWidget* m_whole = nullptr;   ///< the results, or m_noResults
    QStackedWidget* m_figures = nullptr; ///< the board, or m_noFigures
    Notice* m_noResults = nullptr;
    Notice* m_noFigures = nullptr;
    QLabel* m_selection = nullptr;
    QString m_progress;
    QString m_failure;
    std::shared_ptr<const void> m_shownIdentity;
    std::shared_ptr<const Comparison> m_shown;
    std::vector<bool> m_selected;
    PlotFocus m_focus;
    std::string m_edited;
    QString m_openingTab; ///< until there is such a tab
    FigureFeed m_feed;
    ResultsFeed m_resultsFeed;
    WhyFeed m_whyFeed;
};

} // namespace accelscope
