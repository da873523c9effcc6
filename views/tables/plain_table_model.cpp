#include "views/tables/plain_table_model.h"

#include "core/base/readable_units.h"
#include "core/compare/phrases.h"
#include "core/formats/table_writers.h"
#include "views/look.h"
#include "views/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QSet>
#include <QShortcut>
#include <QTableView>

#include <numeric>

namespace accelscope {
namespace {

bool isScaledInCells(const std::string& unit)
{
    return unit == "share" || unit == "pJ" || unit == "B" || unit == "ns";
}

void copyRows(const QTableView& view)
{
    const QAbstractItemModel& model = *view.model();
    const auto lineOf = [&](int row) {
        QStringList cells;
        for (int column = 0; column < model.columnCount(); ++column) {
            const QString text =
                (row < 0 ? model.headerData(column, Qt::Horizontal) : model.index(row, column).data()).toString();
            cells << toQt(csvLine({text.simplified().toStdString()})).trimmed();
        }
        return cells.join('\t') + '\n';
    };
    QString text = lineOf(-1);
    for (const QModelIndex& row : view.selectionModel()->selectedRows()) {
        text += lineOf(row.row());
    }
    QGuiApplication::clipboard()->setText(text);
}

/// Fits a column to the rows in view and the last. Measuring is slow, so cells that differ only in digits count once.
class SampledTableView final : public QTableView {
protected:
    [[nodiscard]] int sizeHintForColumn(int column) const override
    {
        constexpr int rowsMeasured = 60;
        ensurePolished();
        const int rows = model()->rowCount();
        const int first = std::clamp(rowAt(0), 0, std::max(rows - rowsMeasured, 0));
        QSet<QString> shapes;
        int widest = 0;
        for (int step = 0; step <= rowsMeasured && first + step < rows; ++step) {
            const QModelIndex cell = model()->index(step < rowsMeasured ? first + step : rows - 1, column);
            QString shape = cell.data().toString();
            std::ranges::replace_if(shape, [](QChar letter) { return letter.isDigit(); }, u'0');
            if (!shapes.contains(shape)) {
                shapes.insert(shape);
                widest = std::max(widest, sizeHintForIndex(cell).width());
            }
        }
        return widest;
    }
};

} // namespace

QString cellText(const Value& value, const std::string& unit)
{
    return toQt(value.isNumber() && isScaledInCells(unit)
                    ? readableQuantity(value.number(), unit, unit == "share" ? 3 : 4)
                    : readableValue(value));
}

QString intervalText(const Estimate& estimate, const std::string& unit)
{
    return toQt(spokenInterval(estimate, isScaledInCells(unit) ? unit : ""));
}

QString headerText(const FieldInfo& info)
{
    constexpr qsizetype longestLine = 20;
    QString text = toQt(info.label);
    const QString unit = isScaledInCells(info.unit) ? "" : toQt(readableUnit(info.unit, 0).unit);
    if (!unit.isEmpty() && text.size() <= longestLine) {
        return text + "\n" + unit;
    }
    const qsizetype space = text.size() > 10 ? text.indexOf(' ', text.size() / (unit.isEmpty() ? 4 : 2)) : -1;
    return (space < 0 ? text : text.replace(space, 1, '\n')) + (unit.isEmpty() ? "" : ", " + unit);
}

void PlainTableModel::setTable(AnnotatedTable table)
{
    beginResetModel();
    m_content = std::move(table);
    m_order.resize(m_content.table.rowCount());
    std::iota(m_order.begin(), m_order.end(), 0);
    endResetModel();
}

int PlainTableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_order.size());
}

int PlainTableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_content.columns.size());
}

std::string PlainTableModel::layerAt(int row) const
{
    const std::optional<std::size_t> column = m_content.table.findColumn("layer");
    return column ? m_content.table.at(m_order.at(static_cast<std::size_t>(row)), *column).toString() : "";
}

QVariant PlainTableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid()) {
        return {};
    }
    const auto column = static_cast<std::size_t>(index.column());
    const Value& value = m_content.table.at(m_order[static_cast<std::size_t>(index.row())], column);
    const FieldInfo& info = m_content.columns[column];
    if (role == Qt::ForegroundRole && m_content.table.columns()[column] == "difference" && value.isNumber() &&
        value != 0 && info.better != Better::Neither) {
        return colourOf((value.number() > 0) == (info.better == Better::Higher) ? Role::Good : Role::Bad);
    }
    switch (role) {
    case Qt::DisplayRole:
        return cellText(value, info.unit);
    case Qt::ToolTipRole:
        return tooltipText(value.toString() + " " + info.unit);
    case Qt::TextAlignmentRole:
        return static_cast<int>(Qt::AlignVCenter | (value.isNumber() ? Qt::AlignRight : Qt::AlignLeft));
    default:
        return {};
    }
}

QVariant PlainTableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    if (role == Qt::TextAlignmentRole) {
        const bool isNumber = !m_order.empty() && m_content.table.at(0, static_cast<std::size_t>(section)).isNumber();
        return static_cast<int>(Qt::AlignBottom | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
    }
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) {
        return {};
    }
    const FieldInfo& info = m_content.columns[static_cast<std::size_t>(section)];
    return role == Qt::DisplayRole
               ? headerText(info)
               : tooltipText(m_content.table.columns()[static_cast<std::size_t>(section)] + "\n" + info.help);
}

void PlainTableModel::sort(int column, Qt::SortOrder order)
{
    if (column < 0 || column >= columnCount()) {
        return;
    }
    const auto cell = [&](std::size_t row) -> const Value& {
        return m_content.table.at(row, static_cast<std::size_t>(column));
    };
    beginResetModel();
    std::ranges::stable_sort(m_order, [&](std::size_t a, std::size_t b) {
        return order == Qt::AscendingOrder ? cell(a) < cell(b) : cell(b) < cell(a);
    });
    endResetModel();
}

QTableView* makeTableView(QAbstractItemModel* model)
{
    auto* view = new SampledTableView;
    model->setParent(view);
    view->setModel(model);
    view->setFrameShape(QFrame::NoFrame);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setShowGrid(false);
    view->setAlternatingRowColors(true);
    view->setWordWrap(false);
    view->setTabKeyNavigation(false);
    view->verticalHeader()->hide();
    view->verticalHeader()->setMinimumSectionSize(1);
    view->verticalHeader()->setDefaultSectionSize(view->fontMetrics().height() + space::medium);
    view->horizontalHeader()->setHighlightSections(false);
    view->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    view->setSortingEnabled(true);
    new QShortcut(QKeySequence::Copy, view, [view] { copyRows(*view); }, Qt::WidgetShortcut);
    return view;
}

void fitColumns(QTableView& view)
{
    QHeaderView& header = *view.horizontalHeader();
    header.setSortIndicatorShown(false); // or every column would leave room for it
    view.resizeColumnsToContents();
    header.setSortIndicatorShown(true);
    for (int column = 0; column < header.count(); ++column) {
        header.resizeSection(column, std::min(header.sectionSize(column) + 6, 40 * view.fontInfo().pixelSize()));
    }
}

} // namespace accelscope
