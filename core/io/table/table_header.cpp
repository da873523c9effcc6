#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/io/table/cell_grid.h"
#include "core/io/table/cell_numbers.h"
#include "core/io/table/date_time.h"

#include <algorithm>
#include <map>
#include <span>

namespace accelscope {
namespace {

using Row = CellGrid::Row;

constexpr std::size_t sampleRows = 200;

struct RowShape {
    std::size_t width = 0;
    std::size_t filled = 0;
    std::size_t values = 0;   ///< numbers and dates
    std::size_t expected = 0; ///< names that the caller expects
};

/// A failed number is a value too, so that it is reported as one and not taken for a name.
bool isValue(std::string_view cell)
{
    static const std::vector<std::string_view> failures = split("nan inf infinity n/a null #n/a", ' ');
    const bool isFailure = (cell.starts_with('#') && cell.ends_with('!')) || contains(failures, lowerCase(cell));
    return isFailure || readNumberCell(cell).isNumber() || parseDateTimeNs(cell, DateOrder::DayFirst) ||
           parseDateTimeNs(cell, DateOrder::MonthFirst);
}

std::vector<std::string> cellsOf(const CellGrid& grid, const Row& row)
{
    std::vector<std::string> cells;
    for (std::size_t column = 0; column < row.cellCount; ++column) {
        cells.emplace_back(grid.cell(row, column));
    }
    return cells;
}

RowShape shapeOf(const std::vector<std::string>& cells, const std::vector<std::string>& expectedKeys)
{
    RowShape shape{.width = cells.size()};
    for (const std::string& cell : cells) {
        if (cell.empty()) {
            continue;
        }
        ++shape.filled;
        if (isValue(cell)) {
            ++shape.values;
        } else if (contains(expectedKeys, columnKey(cell))) {
            ++shape.expected;
        }
    }
    return shape;
}

std::size_t commonestWidth(const std::vector<RowShape>& shapes)
{
    std::map<std::size_t, std::size_t> votes;
    std::size_t best = 0;
    for (const RowShape& shape : shapes) {
        // Rows with values count double, so that titles do not outvote a short table.
        votes[shape.width] += shape.values > 0 ? 2 : 1;
        if (std::pair(votes[shape.width], shape.width) > std::pair(votes[best], best)) {
            best = shape.width;
        }
    }
    return best;
}

/// As in "ms", "[B]" or "(pJ)".
bool isUnit(std::string_view cell)
{
    static const std::vector<std::string_view> units =
        split("- % s sec seconds ms us \u00B5s \u03BCs ns min h hz mhz ghz b kb kib mb mib gb gib bytes bits w mw j mj "
              "uj nj pj kg m mm mm2 cycles steps tokens frames words count unit units",
              ' ');
    return cell.empty() || (cell.starts_with('[') && cell.ends_with(']')) ||
           (cell.starts_with('(') && cell.ends_with(')')) || contains(units, lowerCase(cell));
}

bool isUnitsRow(const CellGrid& grid, const Row& row)
{
    return std::ranges::all_of(cellsOf(grid, row), isUnit);
}

/// A quoted cell may hold line ends.
std::size_t lastLineOf(const CellGrid& grid, const Row& row)
{
    return row.line + static_cast<std::size_t>(std::ranges::count(joined(cellsOf(grid, row), ""), '\n'));
}

/// The row that names most of the expected columns. Failing that, the fullest row of words above the data; among
/// equals, one after a gap, or for a single column the last.
std::optional<std::size_t> findHeaderRow(const CellGrid& grid, const std::vector<RowShape>& shapes, std::size_t width)
{
    const auto named = std::ranges::max_element(shapes, {}, [](const RowShape& shape) {
        return std::pair(shape.expected, shape.expected > 0 && shape.values == 0 ? shape.filled : 0);
    });
    if (named->expected > 0 && (named->values == 0 || named->expected > 1)) {
        return static_cast<std::size_t>(named - shapes.begin());
    }
    const bool hasValues = std::ranges::any_of(shapes, [](const RowShape& shape) { return shape.values > 0; });
    std::optional<std::size_t> best;
    for (std::size_t index = 0; index < shapes.size(); ++index) {
        const RowShape& shape = shapes[index];
        if (shape.values > 0 && shape.width >= width) {
            break;
        }
        const bool followsGap = index > 0 && grid.rows[index].line > lastLineOf(grid, grid.rows[index - 1]) + 1;
        if (shape.values > 0 || shape.filled * 2 < width ||
            (best && !followsGap && isUnitsRow(grid, grid.rows[index]))) {
            continue;
        }
        const bool winsTies = hasValues && (width == 1 || followsGap);
        if (!best || std::min(shape.filled, width) + (winsTies ? 1 : 0) > std::min(shapes[*best].filled, width)) {
            best = index;
        }
    }
    return best;
}

bool isTotalRow(const CellGrid& grid, const Row& row)
{
    const std::vector<std::string> cells = cellsOf(grid, row);
    const std::string label = columnKey(*std::ranges::find_if(cells, [](const auto& cell) { return !cell.empty(); }));
    return label == "total" || label == "totals" || label == "total:" || label == "grandtotal";
}

void dropRowsThatAreNotData(CellGrid& grid, const std::vector<std::string>& names)
{
    if (grid.rows.size() > 1 && isTotalRow(grid, grid.rows.back())) {
        grid.rows.pop_back();
    }
    if (names.empty()) {
        return;
    }
    if (grid.rows.size() > 1 && isUnitsRow(grid, grid.rows[0]) &&
        std::ranges::any_of(cellsOf(grid, grid.rows[1]), isValue)) {
        grid.rows.erase(grid.rows.begin());
    }
    std::erase_if(grid.rows, [&](const Row& row) {
        for (std::size_t column = 0; column < names.size(); ++column) {
            if (!equalIgnoringCase(grid.cell(row, column), names[column])) {
                return false;
            }
        }
        return true;
    });
}

} // namespace

std::string columnKey(std::string_view name)
{
    std::string key = replacedAll(lowerCase(name), "\u00A0", "");
    std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_' || letter == '-' || letter == '\n'; });
    return key;
}

TableHeader takeHeader(SplitText& text, const std::vector<std::string>& expectedColumns, bool isOptional)
{
    CellGrid& grid = text.grid;
    if (!text.keys.empty() || grid.rows.empty()) {
        return {.names = text.keys};
    }
    std::vector<std::string> expectedKeys;
    std::ranges::transform(expectedColumns, std::back_inserter(expectedKeys), columnKey);
    std::vector<RowShape> shapes;
    for (const Row& row : std::span(grid.rows).first(std::min(grid.rows.size(), sampleRows))) {
        shapes.push_back(shapeOf(cellsOf(grid, row), expectedKeys));
    }
    const std::size_t width = commonestWidth(shapes);
    std::optional<std::size_t> headerRow = findHeaderRow(grid, shapes, width);

    TableHeader header;
    const RowShape comment = shapeOf(text.lastComment, expectedKeys);
    if (!headerRow && comment.values == 0 && (comment.expected > 0 || (comment.width == width && width > 1))) {
        header = {.names = text.lastComment, .line = grid.rows[0].line - std::size_t{1}};
    }
    // Titles are rows of words alone, which are narrower than the table.
    auto first = static_cast<std::size_t>(
        std::ranges::find_if(shapes, [width](const RowShape& row) { return row.values > 0 || row.width >= width; }) -
        shapes.begin());
    if (!headerRow && header.names.empty() && !isOptional && shapes[first].values < shapes[first].filled) {
        headerRow = first; // some of its names are numbers
    }
    if (headerRow) {
        header = {.names = cellsOf(grid, grid.rows[*headerRow]), .line = grid.rows[*headerRow].line};
        first = *headerRow + 1;
    }
    grid.rows.erase(grid.rows.begin(), grid.rows.begin() + static_cast<std::ptrdiff_t>(first));
    dropRowsThatAreNotData(grid, header.names);
    return header;
}

} // namespace accelscope
