#pragma once

#include "core/model/details.h"
#include "core/model/value.h"

#include <initializer_list>
#include <optional>

namespace accelscope {

class Table {
public:
    Table(std::string name, std::vector<std::string> columns);

    /// One cell for each column.
    void addRow(std::initializer_list<Value> cells);
    void addRow(std::vector<Value> cells);
    /// Fills the rows a cell at a time. The caller completes each row.
    void addCell(Value cell) { m_cells.push_back(std::move(cell)); }
    void reserveRows(std::size_t rows) { m_cells.reserve(rows * m_columns.size()); }

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] const std::vector<std::string>& columns() const { return m_columns; }
    [[nodiscard]] std::optional<std::size_t> findColumn(std::string_view column) const;
    [[nodiscard]] std::size_t rowCount() const { return m_columns.empty() ? 0 : m_cells.size() / m_columns.size(); }
    [[nodiscard]] const Value& at(std::size_t row, std::size_t column) const
    {
        return m_cells[row * m_columns.size() + column];
    }
    /// Throws std::logic_error if there is no such column.
    [[nodiscard]] const Value& at(std::size_t row, std::string_view column) const;

private:
    std::string m_name;
    std::vector<std::string> m_columns;
    std::vector<Value> m_cells;
};

enum class Status {
    Ok,
    Infeasible, ///< the design cannot be built or run; that is an answer, and is stored
    Partial,    ///< cancelled: the best so far
};

struct Result {
    // The digest covers these, so they must be the same to the bit on every machine.
    Status status = Status::Ok;
    std::string reason; ///< why it is infeasible: the need, the limit, and what would help
    Record metrics;
    std::vector<Table> tables;
    std::vector<std::string> warnings;

    // The digest does not cover these.
    std::vector<Table> timings; ///< tables that hold clock readings; declared and plotted like the others
    Details details;            ///< filled only if RunContext::wantsDetails

    [[nodiscard]] static Result infeasible(std::string reason);

    /// Looks in `tables`, then in `timings`.
    [[nodiscard]] const Table* findTable(std::string_view name) const;
};

[[nodiscard]] std::string_view statusName(Status status);

} // namespace accelscope
