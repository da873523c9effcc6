#pragma once

#include "core/compare/alternatives.h"

#include <QAbstractTableModel>

class QTableView;

namespace accelscope {

/// A table with what its columns mean.
struct AnnotatedTable {
    Table table{"", {}};
    std::vector<FieldInfo> columns;
    std::string remark; ///< shown above it
    std::string filterProblem;
};

/// Any table of values, sortable by any column. A column named "difference" is coloured by what is better.
class PlainTableModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(AnnotatedTable table);
    /// It is empty unless the table has the column `layer`.
    [[nodiscard]] std::string layerAt(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    AnnotatedTable m_content;
    std::vector<std::size_t> m_order;
};

/// A cell's value; its unit is in the header, except where it is scaled to suit the value.
[[nodiscard]] QString cellText(const Value& value, const std::string& unit);
/// "± 31" in the unit of cellText, or nothing if the seeds agree.
[[nodiscard]] QString intervalText(const Estimate& estimate, const std::string& unit);
[[nodiscard]] QString headerText(const FieldInfo& info);

/// Dense rows, sorting by a click, and Copy as text that a spreadsheet takes.
[[nodiscard]] QTableView* makeTableView(QAbstractItemModel* model);
void fitColumns(QTableView& view);

} // namespace accelscope
