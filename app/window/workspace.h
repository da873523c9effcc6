#pragma once

#include "app/window/figure_feed.h"
#include "app/window/session.h"

#include <QSplitter>

namespace accelscope {

class FigureBoard;
class FigureEditor;
class ResultsPane;

/// The figures and tables of the session's experiment, with the one selection of runs that they share.
class Workspace final : public QSplitter {
    Q_OBJECT

public:
    Workspace(Session& session, const Catalog& catalog, const std::string& databasePath);

    /// The window gives it a place.
    [[nodiscard]] FigureEditor* editor() const { return m_editor; }
    [[nodiscard]] FigureBoard* board() const { return m_board; }
    [[nodiscard]] std::vector<WorkQueue*> queues() { return {&m_feed.queue(), &m_tables}; }

    /// Opens the export dialog; for null, on the current figure.
    void exportFigure(std::shared_ptr<const Plot> plot = nullptr);
    void stopEditing();

signals:
    void editorWanted(bool isWanted);
    void plotsShown();
    void reported(const QString& message);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void shareHeight();
    void showComparison();
    void showPlots();
    void select(const std::vector<std::size_t>& runs, bool adds);
    void requestTable();
    void applyDiagramEdit(const DiagramEdit& edit, std::size_t run);

    // These turn the figure editor's changes into edits of the study.
    void editFigure(const std::string& name);
    void updateEditor();
    [[nodiscard]] std::vector<Figure> figures() const;
    void setFigures(std::vector<Figure> figures, const std::string& edited, const QString& what);
    void addFigure(std::optional<Figure> original);
    void changeFigure(const Figure& figure);
    void removeFigure();

    Session& m_session;
    const Catalog& m_catalog;
    std::string m_databasePath;
    FigureBoard* m_board;
    ResultsPane* m_results;
    FigureEditor* m_editor;
    std::shared_ptr<const Comparison> m_shown;
    std::vector<bool> m_selected;
    PlotFocus m_focus;
    std::string m_edited;
    bool m_isSplitByUser = false;
    FigureFeed m_feed;
    WorkQueue m_tables;
};

} // namespace accelscope
