#pragma once

#include <QStyledItemDelegate>

namespace accelscope {

class RunTableModel;

/// Paints a metric's cell: its mean and interval over a bar, and then its change. Each part lines up down the column.
class MetricDelegate final : public QStyledItemDelegate {
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    /// Measures the parts of each column in a sample of the rows.
    void measure(const RunTableModel& model);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    struct Widths {
        int mean = 0;
        int interval = 0;
        int change = 0;
    };

    [[nodiscard]] const Widths* widthsOf(const QModelIndex& index) const;

    QHash<int, Widths> m_widths; ///< of the columns that hold metrics
};

} // namespace accelscope
