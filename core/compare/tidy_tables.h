#pragma once

#include "core/compare/answer/answer.h"

namespace accelscope {

/// The narrowest type that holds all of a column's values.
enum class ColumnType { Empty, Flag, Integer, Real, Text, Mixed };

[[nodiscard]] ColumnType widened(ColumnType type, const Value& value);

struct TidyTable {
    std::string name;
    std::vector<std::string> columns;
};

/// An experiment as plain tables for other programs: `experiment`, `runs`, `columns`, and each of its simulators' own,
/// with the rows of all runs under one another. Those end with the column `run`, which joins them to `runs`.
class TidyTables {
public:
    /// Takes the index of a table and one of its rows.
    using RowTaker = std::function<void(std::size_t, const std::vector<Value>&)>;

    /// `wanted` names the tables; empty stands for all. Throws InputError for one that the experiment cannot have.
    TidyTables(const Comparison& comparison, TableSource source, const std::vector<std::string>& wanted);

    [[nodiscard]] const std::vector<TidyTable>& tables() const { return m_tables; }
    /// It holds one run's tables at a time.
    void forEachRow(const RowTaker& take) const;

private:
    void giveExperiment(std::size_t index, const RowTaker& take) const;
    void giveRuns(std::size_t index, const RowTaker& take) const;
    void giveColumns(std::size_t index, const RowTaker& take) const;

    const Comparison& m_comparison;
    TableSource m_source;
    std::vector<TidyTable> m_possible;
    std::vector<TidyTable> m_tables;
};

/// An object with a list of columns under each table's name. A column has `name`, `type` and `values`. With `repeats`,
/// each value stands for that many rows, which keeps a large sweep short.
[[nodiscard]] std::string columnsAsJson(const TidyTables& tidy);

} // namespace accelscope
