#pragma once

#include "core/plot/styles.h"

#include <QAbstractTableModel>

namespace accelscope {

/// The runs of an experiment, each metric followed by its change from the baseline. Cells are worked out when they are
/// shown, so a hundred thousand runs cost little.
class RunTableModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    struct Options {
        bool showsDifferences = false; ///< instead of ratios
        bool showsEverything = false;  ///< every parameter and metric, not just axes and headlines
        bool hidesEqual = false;       ///< columns that are the same in all runs
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setComparison(std::shared_ptr<const Comparison> comparison, Options options);

    [[nodiscard]] std::size_t runAt(int row) const { return m_order[static_cast<std::size_t>(row)]; }
    /// Moves these runs to the top, keeping their order.
    void gather(const std::vector<bool>& runs);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Missing values go last in either order.
    void sort(int column, Qt::SortOrder order) override;

private:
    struct Column {
        std::string field;
        FieldInfo info;
        bool isChange = false;
    };

    void addColumn(const std::string& field, bool isMetric);
    void sortRows();
    [[nodiscard]] Value changeOf(const Value& own, const Value& base) const;
    [[nodiscard]] Value valueOf(std::size_t run, const Column& column) const;
    [[nodiscard]] QString textOf(std::size_t run, const Column& column) const;
    [[nodiscard]] QVariant colourOf(std::size_t run, const Column& column) const;
    [[nodiscard]] QString tipOf(std::size_t run, const Column& column) const;

    std::shared_ptr<const Comparison> m_comparison;
    std::unique_ptr<StyleBook> m_styles;
    Options m_options;
    std::vector<Column> m_columns;
    std::vector<std::size_t> m_order;
    Column m_sortedBy{"run"};
    Qt::SortOrder m_sortOrder = Qt::AscendingOrder;
};

} // namespace accelscope
