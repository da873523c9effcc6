#include "views/tables/run_table_model.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "views/answer/number_groups.h"
#include "views/look.h"
#include "views/plot/primitives.h"
#include "views/tables/plain_table_model.h"
#include "views/text.h"

#include <QGuiApplication>
#include <QIcon>
#include <QPalette>
#include <QPixmap>

namespace accelscope {
namespace {

bool rowHoldsAny(const RunSheet& sheet, std::size_t alternative, const std::vector<bool>& runs)
{
    return std::ranges::any_of(sheet.alternatives().runsOf(alternative),
                               [&](std::size_t run) { return run < runs.size() && runs[run]; });
}

} // namespace

QPixmap markerOf(Style style)
{
    constexpr int side = 14;
    QPixmap pixmap(QSize(side, side) * 2);
    pixmap.setDevicePixelRatio(2);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    drawMarker(painter, Theme::forScreen(QGuiApplication::palette(), side), {side / 2.0, side / 2.0}, style, false,
               1.3);
    return pixmap;
}

void RunTableModel::setSheet(std::shared_ptr<const StyledSheet> sheet)
{
    beginResetModel();
    m_content = std::move(sheet);
    m_rows = m_content->sheet.rows();
    endResetModel();
}

bool RunTableModel::holdsAny(int row, const std::vector<bool>& runs) const
{
    return row < rowCount() && rowHoldsAny(*sheet(), alternativeAt(row), runs);
}

void RunTableModel::gather(const std::vector<bool>& runs)
{
    beginResetModel();
    std::ranges::stable_partition(m_rows,
                                  [&](std::size_t alternative) { return rowHoldsAny(*sheet(), alternative, runs); });
    endResetModel();
}

int RunTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int RunTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() || !m_content ? 0 : static_cast<int>(sheet()->columns().size());
}

QString RunTableModel::textOf(std::size_t alternative, const RunSheet::Column& column) const
{
    if (column.field == "status") {
        return toQt(joined(sheet()->notesOf(alternative), " · "));
    }
    if (column.field == "run" && sheet()->mostSeeds() > 1) {
        return "All seeds";
    }
    const Value value = sheet()->valueOf(alternative, column.field);
    return value.isText() || value.isBoolean() ? toQt(sheet()->comparison().valueLabel(column.field, value))
                                               : cellText(value, column.info.unit);
}

/// The warning sign stands here because the column that spells it out may be scrolled out of view.
QPixmap RunTableModel::badgeOf(std::size_t alternative) const
{
    QPixmap marker = markerOf(m_content->styles.ofRun(sheet()->alternatives().firstRun(alternative)));
    if (sheet()->notes().empty()) {
        return marker;
    }
    const int side = qRound(marker.deviceIndependentSize().height());
    QPixmap badge(2 * marker.width() + space::tight, marker.height());
    badge.setDevicePixelRatio(marker.devicePixelRatio());
    badge.fill(Qt::transparent);
    QPainter painter(&badge);
    painter.drawPixmap(side + 2, 0, marker);
    if (!sheet()->notesOf(alternative).empty()) {
        icon("exclamation-triangle", Role::Warning).paint(&painter, 0, 1, side - 2, side - 2);
    }
    return badge;
}

QString RunTableModel::changeText(std::size_t alternative, const RunSheet::Column& column) const
{
    const bool isBaseline = sheet()->alternatives().baselineOf(alternative) == alternative;
    return isBaseline && sheet()->valueOf(alternative, column.field).isNumber()
               ? "base"
               : toQt(sheet()->changeOf(alternative, column).text);
}

QString RunTableModel::tipOf(std::size_t alternative, const RunSheet::Column& column) const
{
    const Alternatives& all = sheet()->alternatives();
    if (column.field == "status" || &column == sheet()->columns().data()) {
        return tooltipText(trimmed(all.label(alternative) + "\n" + joined(sheet()->notesOf(alternative), "\n")));
    }
    std::string tip = sheet()->valueOf(alternative, column.field).toString() + " " + column.info.unit;
    if (const Estimate estimate = all.estimate(alternative, column.field); estimate.interval() > 0) {
        const auto [low, high] = std::ranges::minmax(estimate.values);
        tip += "\nThe mean of " + counted(estimate.values.size(), "seed") + ", from " + readableNumber(low) + " to " +
               readableNumber(high);
    }
    if (const std::string change = sheet()->changeOf(alternative, column).text; !change.empty()) {
        tip += "\nAgainst " + all.label(all.baselineOf(alternative).value_or(alternative)) +
               (change.starts_with("≈") ? ": within the seeds' noise" : "");
    }
    return tooltipText(tip);
}

QVariant RunTableModel::ofMetric(std::size_t alternative, const RunSheet::Column& column, int role) const
{
    const auto interval = [&] {
        return intervalText(sheet()->alternatives().estimate(alternative, column.field), column.info.unit);
    };
    switch (role) {
    case Qt::DisplayRole:
        return (textOf(alternative, column) + " " + interval() + " " + changeText(alternative, column)).simplified();
    case Qt::ForegroundRole:
        return verdictColour(sheet()->changeOf(alternative, column).verdict);
    case MeanRole:
        return textOf(alternative, column);
    case IntervalRole:
        return interval();
    case ChangeRole:
        return changeText(alternative, column);
    case BarRole:
        return sheet()->shareOf(alternative, column);
    default:
        return {};
    }
}

QVariant RunTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const std::size_t alternative = alternativeAt(index.row());
    const RunSheet::Column& column = sheet()->columns()[static_cast<std::size_t>(index.column())];
    if (role == Qt::ToolTipRole) {
        return tipOf(alternative, column);
    }
    if (column.isMetric) {
        return ofMetric(alternative, column, role);
    }
    switch (role) {
    case Qt::DisplayRole:
        return textOf(alternative, column);
    case Qt::ForegroundRole:
        return column.field == "status" ? QVariant(colourOf(Role::Warning)) : QVariant();
    case Qt::DecorationRole:
        return index.column() == 0 ? QVariant(badgeOf(alternative)) : QVariant();
    default:
        return {};
    }
}

QVariant RunTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const RunSheet::Column& column = sheet()->columns()[static_cast<std::size_t>(section)];
    switch (role) {
    case Qt::DisplayRole:
        return headerText(column.info);
    case Qt::ToolTipRole:
        return tooltipText(column.field + "\n" + column.info.help);
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignLeft | Qt::AlignBottom);
    default:
        return {};
    }
}

void RunTableModel::sort(int column, Qt::SortOrder order)
{
    if (column >= 0 && column < columnCount()) {
        emit sortWanted(sheet()->columns()[static_cast<std::size_t>(column)].field, order == Qt::DescendingOrder);
    }
}

} // namespace accelscope
