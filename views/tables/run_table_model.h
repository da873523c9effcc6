#pragma once

#include "core/compare/run_sheet.h"
#include "core/plot/styles.h"

#include <QAbstractTableModel>

namespace accelscope {

/// The marker that figures give to runs of this style.
[[nodiscard]] QPixmap markerOf(Style style);

/// A sheet and its colours, which are both made off the window's thread.
struct StyledSheet {
    StyledSheet(std::shared_ptr<const Comparison> comparison, RunSheet::Options options)
        : sheet(std::move(comparison), std::move(options)), styles(sheet.comparison())
    {
    }

    RunSheet sheet;
    StyleBook styles;
};

/// A row for each alternative or run. Cells are worked out when they are shown, so a hundred thousand rows cost little.
/// A metric's text is its mean, its interval and its change, which the roles below give apart. The foreground colour
/// is that of the change.
class RunTableModel final : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The bar's length is from 0 to 1. Only metrics have these.
    enum PartRole { MeanRole = Qt::UserRole, IntervalRole, ChangeRole, BarRole };

    using QAbstractTableModel::QAbstractTableModel;

    void setSheet(std::shared_ptr<const StyledSheet> sheet);
    /// Null until there is one.
    [[nodiscard]] const RunSheet* sheet() const { return m_content ? &m_content->sheet : nullptr; }
    [[nodiscard]] std::size_t alternativeAt(int row) const { return m_rows[static_cast<std::size_t>(row)]; }
    [[nodiscard]] bool holdsAny(int row, const std::vector<bool>& runs) const;
    /// Moves the rows of these runs to the top, keeping their order.
    void gather(const std::vector<bool>& runs);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Only asks for a sorted sheet.
    void sort(int column, Qt::SortOrder order) override;

signals:
    void sortWanted(const std::string& field, bool isDescending);

private:
    [[nodiscard]] QString textOf(std::size_t alternative, const RunSheet::Column& column) const;
    [[nodiscard]] QPixmap badgeOf(std::size_t alternative) const;
    [[nodiscard]] QString changeText(std::size_t alternative, const RunSheet::Column& column) const;
    [[nodiscard]] QString tipOf(std::size_t alternative, const RunSheet::Column& column) const;
    [[nodiscard]] QVariant ofMetric(std::size_t alternative, const RunSheet::Column& column, int role) const;

    std::shared_ptr<const StyledSheet> m_content;
    std::vector<std::size_t> m_rows;
};

} // namespace accelscope
