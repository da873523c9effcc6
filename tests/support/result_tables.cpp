#include "tests/support/result_tables.h"

#include <stdexcept>

namespace accelscope::testing {

double metric(const Result& result, std::string_view name)
{
    return result.metrics[name].number();
}

double columnSum(const Result& result, std::string_view table, std::string_view column)
{
    const Table& rows = *result.findTable(table);
    double total = 0;
    for (std::size_t row = 0; row < rows.rowCount(); ++row) {
        const Value& cell = rows.at(row, column);
        total += cell.isMissing() ? 0 : cell.number();
    }
    return total;
}

Value ofBlock(const Result& result, std::string_view block, std::string_view column)
{
    const Table& blocks = *result.findTable("blocks");
    for (std::size_t row = 0; row < blocks.rowCount(); ++row) {
        if (blocks.at(row, "block").text() == block) {
            return blocks.at(row, column);
        }
    }
    throw std::logic_error("there is no block " + std::string(block));
}

double flowBytes(const Result& result, std::string_view from, std::string_view to)
{
    const Table& flows = *result.findTable("flows");
    for (std::size_t row = 0; row < flows.rowCount(); ++row) {
        if (flows.at(row, "from").text() == from && flows.at(row, "to").text() == to) {
            return flows.at(row, "bytes").number();
        }
    }
    return 0;
}

} // namespace accelscope::testing
