#include "core/io/table/cell_grid.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <limits>

namespace accelscope {

void CellGrid::addRow(std::string_view fileName, std::size_t line, const std::vector<std::string_view>& cells)
{
    std::size_t count = cells.size();
    while (count > 0 && cells[count - 1].empty()) {
        --count;
    }
    if (count == 0) {
        return;
    }
    if (count > maxTableColumns) {
        throw InputError::inFile(fileName, line, fmt::format("a table may have at most {} columns", maxTableColumns));
    }
    rows.push_back({static_cast<std::uint32_t>(m_starts.size() - 1), static_cast<std::uint32_t>(count),
                    static_cast<std::uint32_t>(line)});
    for (std::size_t column = 0; column < count; ++column) {
        m_text += cells[column];
        m_starts.push_back(static_cast<std::uint32_t>(m_text.size()));
    }
    if (m_starts.size() > maxTableCells || m_text.size() > std::numeric_limits<std::uint32_t>::max()) {
        throw InputError::inFile(fileName, line,
                                 fmt::format("a table may have at most {} million cells", maxTableCells / 1'000'000));
    }
}

std::string_view trimmedCell(std::string_view cell)
{
    constexpr std::string_view noBreakSpace = "\xC2\xA0";
    while (!cell.empty()) {
        if (cell.front() == ' ' || cell.front() == '\t') {
            cell.remove_prefix(1);
        } else if (cell.back() == ' ' || cell.back() == '\t') {
            cell.remove_suffix(1);
        } else if (cell.starts_with(noBreakSpace)) {
            cell.remove_prefix(noBreakSpace.size());
        } else if (cell.ends_with(noBreakSpace)) {
            cell.remove_suffix(noBreakSpace.size());
        } else {
            break;
        }
    }
    return cell;
}

} // namespace accelscope
