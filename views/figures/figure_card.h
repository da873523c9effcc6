#pragma once

#include "views/figures/plot_view.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QLineEdit;

namespace accelscope {

class ChoiceChips;

/// One figure in the window, with its title, its notes and its buttons. A click on its title, or on a label or an axis,
/// opens a field in that place.
class FigureCard final : public QFrame {
    Q_OBJECT

public:
    explicit FigureCard(QWidget* parent = nullptr);

    void setPlot(const std::shared_ptr<const Plot>& plot);
    void setCurrent(bool isCurrent);

    [[nodiscard]] const std::shared_ptr<const Plot>& plot() const { return m_plot; }
    [[nodiscard]] PlotView* view() const { return m_view; }
    /// Whether it needs the whole width of the page.
    [[nodiscard]] bool isWide() const;
    /// Sets its least height for that width.
    void fitTo(int width);

signals:
    void editRequested();
    void edited(const accelscope::Figure& figure);
    void exportRequested();
    void subjectChosen(const std::string& subject);

private:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

    /// The part's place is in the card's pixels.
    void openField(const FigurePart& part);
    void fitInvitation();
    void editTitle();
    void takeField();
    void offerLegendPlaces(QPoint where);

    std::shared_ptr<const Plot> m_plot;
    QLabel* m_title;
    ChoiceChips* m_choices;
    QComboBox* m_subjects;
    QLineEdit* m_search;
    PlotView* m_view;
    QLabel* m_notes;
    QLabel* m_report;
    QLabel* m_invitation;
    QLineEdit* m_field;
    std::optional<FigurePart> m_part; ///< the one that the field is open for
};

} // namespace accelscope
