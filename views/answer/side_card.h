#pragma once

#include "core/plot/columns/side_by_side.h"

#include <QFrame>

class QLabel;
class QToolButton;
class QVBoxLayout;

namespace accelscope {

class NumberGroupView;
class PlotView;

/// One alternative's column of the page Side by side.
class SideCard final : public QFrame {
    Q_OBJECT

public:
    explicit SideCard(QWidget* parent = nullptr);

    void setColumn(const SideBySide& page, std::size_t index);
    /// Shows new numbers, and leaves what lies beneath them until the next setColumn.
    void setNumbers(const SideBySide& page, std::size_t index);
    [[nodiscard]] PlotView* view() const { return m_view; }
    /// It stands under the first view, while that shows a machine.
    [[nodiscard]] PlotView* timeline() const { return m_timeline; }
    /// The button that opens the column's menu.
    [[nodiscard]] QToolButton* button() const { return m_button; }

private:
    void changeEvent(QEvent* event) override;

    Style m_style;
    QLabel* m_marker;
    QLabel* m_title;
    QLabel* m_role;
    QToolButton* m_button;
    NumberGroupView* m_whole;
    NumberGroupView* m_layer;
    QLabel* m_pictureTitle;
    PlotView* m_view;
    PlotView* m_timeline;
    QVBoxLayout* m_parts;
    std::vector<NumberGroupView*> m_breakdowns;
    QLabel* m_notes;
};

} // namespace accelscope
