#include "core/model/result.h"

#include "core/base/collections.h"

#include <algorithm>
#include <iterator>
#include <stdexcept>

namespace accelscope {
namespace {

void checkWidth(const Table& table, std::size_t cells)
{
    if (cells != table.columns().size()) {
        throw std::logic_error("a row of the table '" + table.name() + "' does not have one cell for each column");
    }
}

} // namespace

Table::Table(std::string name, std::vector<std::string> columns)
    : m_name(std::move(name)), m_columns(std::move(columns))
{
}

void Table::addRow(std::initializer_list<Value> cells)
{
    checkWidth(*this, cells.size());
    m_cells.insert(m_cells.end(), cells);
}

void Table::addRow(std::vector<Value> cells)
{
    checkWidth(*this, cells.size());
    m_cells.insert(m_cells.end(), std::make_move_iterator(cells.begin()), std::make_move_iterator(cells.end()));
}

std::optional<std::size_t> Table::findColumn(std::string_view column) const
{
    const auto found = std::find(m_columns.begin(), m_columns.end(), column);
    return found == m_columns.end() ? std::nullopt : std::optional<std::size_t>(found - m_columns.begin());
}

const Value& Table::at(std::size_t row, std::string_view column) const
{
    const std::optional<std::size_t> index = findColumn(column);
    if (!index || row >= rowCount()) {
        throw std::logic_error("the table '" + m_name + "' has no cell '" + std::string(column) + "' in row " +
                               std::to_string(row));
    }
    return at(row, *index);
}

Result Result::infeasible(std::string reason)
{
    return {.status = Status::Infeasible, .reason = std::move(reason)};
}

const Table* Result::findTable(std::string_view name) const
{
    const Table* table = findBy(tables, name, &Table::name);
    return table != nullptr ? table : findBy(timings, name, &Table::name);
}

std::string_view statusName(Status status)
{
    switch (status) {
    case Status::Infeasible:
        return "infeasible";
    case Status::Partial:
        return "partial";
    case Status::Ok:
        break;
    }
    return "ok";
}

} // namespace accelscope
