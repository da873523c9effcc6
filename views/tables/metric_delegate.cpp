#include "views/tables/metric_delegate.h"

#include "views/look.h"
#include "views/tables/run_table_model.h"

#include <QApplication>
#include <QPainter>

namespace accelscope {

void MetricDelegate::measure(const RunTableModel& model)
{
    constexpr int rowsMeasured = 64;
    const QFontMetrics body(fontOf(Type::Body));
    const QFontMetrics small(fontOf(Type::Small));
    m_widths.clear();
    for (int column = 0; column < model.columnCount(); ++column) {
        if (!model.sheet()->columns()[static_cast<std::size_t>(column)].isMetric) {
            continue;
        }
        Widths& widths = m_widths[column];
        const int rows = model.rowCount();
        const int measured = std::min(rows, rowsMeasured);
        for (int step = 0; step < measured; ++step) {
            // Odd steps come from the top, so that a sweep's period cannot hide a kind of row.
            const QModelIndex cell =
                model.index(rows == measured || step % 2 == 1 ? step : rows - 1 - step * (rows / measured), column);
            const auto widthOf = [&](int role, const QFontMetrics& metrics) {
                const QString text = cell.data(role).toString();
                return text.isEmpty() ? 0 : metrics.horizontalAdvance(text) + space::small;
            };
            widths = {std::max(widths.mean, widthOf(RunTableModel::MeanRole, body)),
                      std::max(widths.interval, widthOf(RunTableModel::IntervalRole, small)),
                      std::max(widths.change, widthOf(RunTableModel::ChangeRole, small))};
        }
    }
}

const MetricDelegate::Widths* MetricDelegate::widthsOf(const QModelIndex& index) const
{
    const auto found = m_widths.constFind(index.column());
    return found == m_widths.constEnd() ? nullptr : &*found;
}

QSize MetricDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Widths* widths = widthsOf(index);
    return widths == nullptr
               ? QStyledItemDelegate::sizeHint(option, index) + QSize(space::small, 0)
               : QSize(widths->mean + widths->interval + widths->change + space::large, option.fontMetrics.height());
}

void MetricDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Widths* widths = widthsOf(index);
    if (widths == nullptr) {
        QStyleOptionViewItem inset = option;
        QApplication::style()->drawPrimitive(QStyle::PE_PanelItemViewItem, &inset, painter, option.widget);
        inset.rect.setLeft(inset.rect.left() + space::tight + 1);
        QStyledItemDelegate::paint(painter, inset, index);
        return;
    }
    QApplication::style()->drawControl(QStyle::CE_ItemViewItem, &option, painter, option.widget);
    const QRect room = option.rect.adjusted(space::small, 3, -space::small, -3);
    const QRect track = room.adjusted(0, 0, -widths->change, 0);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setClipRect(option.rect);
    painter->setPen(Qt::NoPen);
    QColor tint = colourOf(Role::Accent);
    tint.setAlphaF(0.17F);
    painter->setBrush(tint);
    painter->drawRoundedRect(QRectF(track.left(), track.top(),
                                    track.width() * index.data(RunTableModel::BarRole).toDouble(), track.height()),
                             2, 2);
    const auto write = [&](const QRect& rect, Qt::Alignment side, int role, Type type, const QColor& colour) {
        painter->setFont(fontOf(type));
        painter->setPen(colour);
        painter->drawText(rect, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip,
                          index.data(role).toString());
    };
    const QRect mean = track.adjusted(0, 0, -widths->interval - space::tight, 0);
    write(mean, Qt::AlignRight, RunTableModel::MeanRole, Type::Body, colourOf(Role::Ink));
    write(track.adjusted(mean.width() + space::tight, 0, 0, 0), Qt::AlignLeft, RunTableModel::IntervalRole, Type::Small,
          colourOf(Role::Quiet));
    write(room.adjusted(track.width() + space::tight, 0, 0, 0), Qt::AlignLeft, RunTableModel::ChangeRole, Type::Small,
          index.data(Qt::ForegroundRole).value<QColor>());
    painter->restore();
}

} // namespace accelscope
