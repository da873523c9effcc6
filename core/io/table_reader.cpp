#include "core/io/table_reader.h"

#include "core/base/text.h"
#include "core/io/table/cell_numbers.h"
#include "core/io/table/date_time.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace accelscope {
namespace {

bool isDigits(std::string_view cell)
{
    return !cell.empty() && std::ranges::all_of(cell, [](char letter) { return letter >= '0' && letter <= '9'; });
}

/// Short digits, perhaps with a point that cannot be a thousands mark. Most cells are such, and need no closer look.
bool isPlainNumber(std::string_view cell)
{
    constexpr std::size_t longest = 18;
    const auto point = static_cast<std::size_t>(std::ranges::find(cell, '.') - cell.begin());
    return cell.size() <= longest && isDigits(cell.substr(0, point)) &&
           (point == cell.size() || (cell.size() - point != 4 && isDigits(cell.substr(point + 1))));
}

/// Stops at the first cell that is no date or time.
std::vector<std::int64_t> leadingTimes(const TextTable& table, std::size_t column, DateOrder order)
{
    DateTimeReader reader(order);
    std::vector<std::int64_t> times;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const std::optional<std::int64_t> time = reader.readNs(table.cell(row, column));
        if (!time) {
            break;
        }
        times.push_back(*time);
    }
    return times;
}

void countFromEarliest(const TextTable& table, std::size_t column, std::vector<std::int64_t>& times)
{
    const std::int64_t earliest = times.empty() ? 0 : std::ranges::min(times);
    for (std::size_t row = 0; row < times.size(); ++row) {
        if (__builtin_sub_overflow(times[row], earliest, &times[row])) {
            throw table.error(row, column, "is more than 292 years after the earliest time");
        }
    }
}

} // namespace

TextTable readTable(std::string_view fileName, std::string_view bytes, const TableOptions& options)
{
    const std::string text = decodeText(fileName, bytes);
    SplitText cells = looksLikeJson(text) ? splitJson(fileName, text) : splitDelimitedText(fileName, text);
    if (cells.grid.rows.empty() && cells.keys.empty()) {
        throw InputError::inFile(fileName, 0, "the file is empty; expected a table");
    }
    TableHeader header = takeHeader(cells, options.expectedColumns, options.headerIsOptional);
    if (header.names.empty() && !options.headerIsOptional) {
        throw InputError::inFile(fileName, cells.grid.rows.front().line,
                                 "the table has no header; add a row above this one that names the columns");
    }
    TextTable table;
    table.m_fileName = fileName;
    table.m_columns = std::move(header.names);
    table.m_headerLine = header.line;
    table.m_grid = std::move(cells.grid);
    table.m_separator = cells.separator;
    table.gatherMarks();
    return table;
}

void TextTable::gatherMarks()
{
    m_marks.resize(m_columns.size());
    for (const CellGrid::Row& row : m_grid.rows) {
        m_marks.resize(std::max<std::size_t>(m_marks.size(), row.cellCount));
        for (std::size_t column = 0; column < row.cellCount; ++column) {
            Marks& marks = m_marks[column];
            const std::string_view whole = m_grid.cell(row, column);
            if (isDigits(whole)) {
                marks.bareInteger = true;
                continue;
            }
            const bool isWord = !whole.empty() && whole.front() >= 'A' && whole.front() <= 'z';
            if (isWord || (marks.point && isPlainNumber(whole))) {
                continue;
            }
            const auto [text, unit] = splitUnit(whole);
            const bool hasComma = text.find(',') != std::string_view::npos;
            const bool hasPoint = text.find('.') != std::string_view::npos;
            const bool mayTellMore = hasComma || (hasPoint && (!marks.point || text.find('.') != text.rfind('.')));
            if (mayTellMore && text.find(':') == std::string_view::npos) {
                const NumberCell number = readNumberCell(text);
                marks.point = marks.point || (number.withPoint && !number.withComma);
                marks.comma = marks.comma || (number.withComma && !number.withPoint);
                marks.bindsTable = marks.bindsTable || (unit.empty() && number.isNumber());
            }
        }
    }
    for (const Marks& marks : m_marks) {
        m_tableMarks.point = m_tableMarks.point || (marks.point && marks.bindsTable);
        m_tableMarks.comma = m_tableMarks.comma || (marks.comma && marks.bindsTable);
    }
}

std::optional<std::size_t> TextTable::findColumn(std::string_view name) const
{
    auto found = std::ranges::find(m_columns, name);
    if (found == m_columns.end()) {
        found = std::ranges::find(m_columns, columnKey(name), columnKey);
    }
    return found == m_columns.end() ? std::nullopt : std::optional<std::size_t>(found - m_columns.begin());
}

std::size_t TextTable::column(std::string_view name) const
{
    const std::optional<std::size_t> found = findColumn(name);
    if (!found) {
        std::string message =
            "there is no column " + inQuotes(name) +
            (hasHeader() ? " in the header " + inQuotes(joined(m_columns, ", ")) : ", as the table has no header");
        if (const std::string nearest = nearestWord(name, m_columns); !nearest.empty()) {
            message += ". Did you mean " + inQuotes(nearest) + "?";
        }
        throw InputError::inFile(m_fileName, m_headerLine, message);
    }
    if (std::ranges::count(m_columns, m_columns[*found]) > 1) {
        throw InputError::inFile(m_fileName, m_headerLine, "two columns are named " + inQuotes(name) + "; rename one");
    }
    return *found;
}

bool TextTable::isMissing(std::size_t row, std::size_t column) const
{
    constexpr std::array<std::string_view, 10> words{"",     "na",   "n/a", "#n/a",   "nan",
                                                     "null", "none", "-",   "\u2013", "\u2014"};
    const std::string_view text = cell(row, column);
    return std::ranges::any_of(
        words, [text](std::string_view word) { return text.size() == word.size() && equalIgnoringCase(text, word); });
}

bool TextTable::isNumber(std::size_t row, std::size_t column) const
{
    return isDigits(cell(row, column)) || isPlainNumber(cell(row, column)) ||
           readNumberCell(withoutOwnUnit(row, column)).isNumber();
}

std::string_view TextTable::withoutOwnUnit(std::size_t row, std::size_t column) const
{
    const auto [digits, unit] = splitUnit(cell(row, column));
    if (unit.empty() || column >= m_columns.size()) {
        return cell(row, column);
    }
    std::string_view name = m_columns[column];
    name.remove_suffix(name.ends_with(')') || name.ends_with(']') ? 1 : 0);
    const std::size_t start = name.find_last_of("_ ([") + 1;
    const bool isRate = columnKey(name.substr(0, start)).ends_with("per");
    return start > 0 && !isRate && equalIgnoringCase(name.substr(start), unit) ? digits : cell(row, column);
}

std::string TextTable::plainNumber(std::size_t row, std::size_t column, std::string_view text, bool wantsInteger) const
{
    if (isPlainNumber(text)) {
        return std::string(text);
    }
    if (text.empty()) {
        throw error(row, column, "is empty; expected a number");
    }
    const NumberCell number = readNumberCell(text);
    if (!number.isNumber()) {
        throw error(row, column, "is not a number");
    }
    if (!number.isAmbiguous()) {
        return number.withPoint ? *number.withPoint : *number.withComma;
    }
    const Marks& own = m_marks[column];
    if (own.point != own.comma) {
        return own.point ? *number.withPoint : *number.withComma;
    }
    const bool hasComma = text.find(',') != std::string_view::npos;
    if (!own.point) {
        // Cells such as "3,3" may be lists, so elsewhere than between semicolons they do not overturn a point.
        if (m_tableMarks.point != m_tableMarks.comma && (hasComma || m_tableMarks.point || m_separator == ';')) {
            return m_tableMarks.point ? *number.withPoint : *number.withComma;
        }
        if (!hasComma && m_separator != ';' && (!m_tableMarks.comma || m_separator == ',')) {
            return *number.withPoint;
        }
        // Only "1,000" is whole either way. Its mark groups thousands among whole numbers, and between commas.
        if (wantsInteger && (!text.ends_with("000") || own.bareInteger || m_separator == ',')) {
            return hasComma ? *number.withPoint : *number.withComma;
        }
    }
    throw error(row, column,
                fmt::format("may mean {} or {}, and the other numbers do not tell which; save the file with decimal "
                            "points, commas between cells and no thousands separators",
                            *number.withPoint, *number.withComma));
}

double TextTable::number(std::size_t row, std::size_t column) const
{
    if (const std::string_view text = cell(row, column); isPlainNumber(text)) {
        return parseNumber(text).value();
    }
    return parseNumber(plainNumber(row, column, withoutOwnUnit(row, column), false)).value();
}

double TextTable::numberBeforeUnit(std::size_t row, std::size_t column) const
{
    return parseNumber(plainNumber(row, column, splitUnit(cell(row, column)).first, false)).value();
}

std::int64_t TextTable::integer(std::size_t row, std::size_t column) const
{
    const std::optional<std::int64_t> value = parseInteger(plainNumber(row, column, withoutOwnUnit(row, column), true));
    if (!value) {
        throw error(row, column, "is not a whole number of at most 18 digits");
    }
    return *value;
}

std::optional<double> TextTable::optionalNumber(std::size_t row, std::size_t column) const
{
    return isMissing(row, column) ? std::nullopt : std::optional(number(row, column));
}

std::vector<std::int64_t> TextTable::readTimes(std::size_t column, bool fromEarliest) const
{
    std::vector<std::int64_t> times = leadingTimes(*this, column, DateOrder::DayFirst);
    std::vector<std::int64_t> others = leadingTimes(*this, column, DateOrder::MonthFirst);
    if (others.size() > times.size()) {
        times.swap(others);
    }
    if (times.size() < rowCount()) {
        throw error(times.size(), column,
                    "is not a valid date or time in the column's form, such as 2024-01-31 18:15:46.68");
    }
    if (fromEarliest) {
        countFromEarliest(*this, column, times);
        countFromEarliest(*this, column, others);
    }
    if (others.size() == times.size() && others != times) {
        const auto row = static_cast<std::size_t>(std::ranges::mismatch(times, others).in1 - times.begin());
        throw error(row, column,
                    "may have its day or its month first, and no row tells which; write dates as 2024-01-31");
    }
    return times;
}

InputError TextTable::error(std::size_t row, std::string_view message) const
{
    return InputError::inFile(m_fileName, line(row), message);
}

InputError TextTable::error(std::size_t row, std::size_t column, std::string_view complaint) const
{
    const bool isNamed = column < m_columns.size() && !m_columns[column].empty();
    const std::string name = isNamed ? inQuotes(m_columns[column]) : std::to_string(column + 1);
    const std::string_view text = cell(row, column);
    return error(row, fmt::format("column {}: {} {}", name, text.empty() ? "the cell" : inQuotes(text), complaint));
}

} // namespace accelscope
