#pragma once

#include "core/base/collections.h"
#include "core/model/descriptor.h"
#include "core/model/result.h"

// A metric or a table's column is declared together with how to read it from the model's own type. The descriptor and
// the result are both made from that list, so they cannot disagree.
namespace accelscope {

template <typename Row>
struct Column {
    /// `Read` is a lambda that captures nothing, and gives anything that makes a Value.
    template <typename Read>
    Column(Metric declared, Read /*read*/)
        : metric(std::move(declared)), read([](const Row& row) -> Value { return Read{}(row); })
    {
    }

    Metric metric;
    Value (*read)(const Row&);
};

template <typename Row>
using Columns = std::vector<Column<Row>>;

template <typename Row>
[[nodiscard]] std::vector<Metric> declaredMetrics(const Columns<Row>& columns)
{
    return mapped<Metric>(columns, &Column<Row>::metric);
}

/// Whether a metric that reads as missing is recorded as such, or left out of the run.
enum class IfMissing { Keep, Omit };

template <typename Row>
void setMetrics(Record& metrics, const Columns<Row>& columns, const Row& row, IfMissing ifMissing = IfMissing::Keep)
{
    for (const Column<Row>& column : columns) {
        if (Value value = column.read(row); ifMissing == IfMissing::Keep || !value.isMissing()) {
            metrics.set(column.metric.name, std::move(value));
        }
    }
}

/// A table whose rows are read from values of one type.
template <typename Row>
struct TableOf {
    std::string name;
    std::string label;
    std::string help;
    Columns<Row> columns;
    std::size_t keyColumns = 1;

    [[nodiscard]] TableDeclaration declaration() const
    {
        return {name, label, help, declaredMetrics(columns), keyColumns};
    }

    [[nodiscard]] Table empty() const
    {
        return {name, mapped<std::string>(columns, [](const Column<Row>& column) { return column.metric.name; })};
    }

    /// `table` came from empty().
    void addRow(Table& table, const Row& row) const
    {
        for (const Column<Row>& column : columns) {
            table.addCell(column.read(row));
        }
    }

    [[nodiscard]] Table of(const std::vector<Row>& rows) const
    {
        Table table = empty();
        table.reserveRows(rows.size());
        for (const Row& row : rows) {
            addRow(table, row);
        }
        return table;
    }
};

} // namespace accelscope
