#pragma once

#include "views/figures/figure_card.h"

#include <map>

class QVBoxLayout;
class QScrollArea;

namespace accelscope {

/// An experiment's figures, one of their tabs at a time.
class FigureBoard final : public QWidget {
    Q_OBJECT

public:
    explicit FigureBoard(QWidget* parent = nullptr);

    /// One plot for each figure, or null for one that is not built yet. A figure with nothing to draw is left out,
    /// unless it is the one being edited, or is in view and an edit has left no run for its filter.
    void setPlots(std::vector<Figure> figures, std::vector<std::shared_ptr<const Plot>> plots);
    void setSelection(const std::vector<bool>& selected);
    void setSubject(const std::string& subject);
    void setEdited(const std::string& figure);
    void showTab(const std::string& tab);

    /// Those that have something to show.
    [[nodiscard]] const QStringList& tabs() const { return m_tabs; }
    [[nodiscard]] const std::string& currentTab() const { return m_tab; }
    /// The figure that was edited or used last, or else the first in view. Null if there is none.
    [[nodiscard]] std::shared_ptr<const Plot> currentPlot() const;
    /// Gives a plot with the zoom and the moment that its card has now.
    [[nodiscard]] std::shared_ptr<const Plot> asZoomed(Plot plot) const;

signals:
    void tabShown();
    void tabsChanged();
    void editRequested(const std::string& figure);
    /// The user changed a figure by clicking on it. `shown` is the figure as its card drew it, which may lag behind
    /// the study.
    void figureEdited(const accelscope::Figure& figure, const accelscope::Figure& shown);
    void exportRequested(const std::shared_ptr<const accelscope::Plot>& plot);
    void subjectChosen(const std::string& subject);
    void runsPicked(const std::vector<std::size_t>& runs, bool adds);
    void runOpened(std::size_t run);
    void blockClicked(const accelscope::Hit& hit, accelscope::PlotView* view);
    void editChosen(const accelscope::DiagramEdit& edit, std::size_t run);

private:
    void resizeEvent(QResizeEvent* event) override;

    [[nodiscard]] bool isOffered(std::size_t index) const;
    [[nodiscard]] FigureCard* cardFor(const std::string& name);
    void updateTabs();
    void updateCards();
    void arrange();
    void revealEdited();

    std::vector<Figure> m_figures;
    std::vector<std::shared_ptr<const Plot>> m_plots;
    std::vector<bool> m_selected;
    std::string m_subject;
    std::string m_tab;
    std::string m_edited;
    std::map<std::string, FigureCard*> m_cards;
    std::vector<FigureCard*> m_shown;
    std::vector<std::vector<FigureCard*>> m_arranged; ///< by row
    QStringList m_tabs;
    QScrollArea* m_scroll;
    QVBoxLayout* m_rows;
};

} // namespace accelscope
