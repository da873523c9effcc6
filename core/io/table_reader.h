#pragma once

#include "core/base/error.h"
#include "core/io/table/cell_grid.h"

#include <optional>

namespace accelscope {

struct TableOptions {
    /// Names that the header may hold. They only help to tell it from the titles above it; none is required.
    std::vector<std::string> expectedColumns;
    /// Whether a file may start with its data. A row that holds a number or a date is then never taken for a header.
    bool headerIsOptional = false;
};

/// The data rows of a table file, as text. Rows and columns count from 0. A row may be shorter or longer than the
/// header. Every InputError from here names the file, the line, the column and the value.
class TextTable {
public:
    [[nodiscard]] const std::string& fileName() const { return m_fileName; }

    /// The header's names as written; empty if there is no header.
    [[nodiscard]] const std::vector<std::string>& columns() const { return m_columns; }
    [[nodiscard]] bool hasHeader() const { return !m_columns.empty(); }
    [[nodiscard]] std::size_t headerLine() const { return m_headerLine; }
    /// Of the header or the widest row.
    [[nodiscard]] std::size_t columnCount() const { return m_marks.size(); }
    /// The first of that name. Letter case, spaces, underscores and hyphens are ignored, unless a name matches exactly.
    [[nodiscard]] std::optional<std::size_t> findColumn(std::string_view name) const;
    /// Throws, with a suggestion, if there is none; and also if there are two.
    [[nodiscard]] std::size_t column(std::string_view name) const;

    [[nodiscard]] std::size_t rowCount() const { return m_grid.rows.size(); }
    /// In the file, from 1.
    [[nodiscard]] std::size_t line(std::size_t row) const { return m_grid.rows[row].line; }
    /// Up to the last cell that is not blank; at least 1.
    [[nodiscard]] std::size_t cellCount(std::size_t row) const { return m_grid.rows[row].cellCount; }
    /// Trimmed and unquoted; empty past the row's end. It lives as long as this table stays where it is.
    [[nodiscard]] std::string_view cell(std::size_t row, std::size_t column) const
    {
        return m_grid.cell(m_grid.rows[row], column);
    }

    /// Blank, or a word for no value: NA, N/A, NaN, null, none or a dash.
    [[nodiscard]] bool isMissing(std::size_t row, std::size_t column) const;
    /// In any convention. A cell may repeat the unit that ends its column's name, as "1.5 ms" does under latency_ms.
    [[nodiscard]] bool isNumber(std::size_t row, std::size_t column) const;
    /// Whether "1,234" or "1.234" has decimals or thousands is decided by the other numbers of its column, then by
    /// those of the table. If they do not tell, it throws; but a point is decimal unless semicolons separate the cells.
    [[nodiscard]] double number(std::size_t row, std::size_t column) const;
    /// The same for a cell that ends in any unit, which is the caller's to read.
    [[nodiscard]] double numberBeforeUnit(std::size_t row, std::size_t column) const;
    /// Takes "12.0" and "1e3" too. "1,024" is 1024, unless other numbers show that the comma is decimal.
    [[nodiscard]] std::int64_t integer(std::size_t row, std::size_t column) const;
    /// Empty if the cell isMissing.
    [[nodiscard]] std::optional<double> optionalNumber(std::size_t row, std::size_t column) const;

    /// A whole column of dates and times (see DateTimeReader), in nanoseconds since 1970. Throws if no row tells
    /// whether the day or the month comes first.
    [[nodiscard]] std::vector<std::int64_t> timesNs(std::size_t column) const { return readTimes(column, false); }
    /// The same, counted from the earliest. The order of day and month may then stay open if it makes no difference.
    [[nodiscard]] std::vector<std::int64_t> elapsedNs(std::size_t column) const { return readTimes(column, true); }

    /// "FILE:LINE: message"
    [[nodiscard]] InputError error(std::size_t row, std::string_view message) const;
    /// "FILE:LINE: column 'NAME': 'VALUE' complaint", as in "is not positive".
    [[nodiscard]] InputError error(std::size_t row, std::size_t column, std::string_view complaint) const;

private:
    friend TextTable readTable(std::string_view fileName, std::string_view bytes, const TableOptions& options);

    /// What the numbers that can be read in only one way say of the decimal mark.
    struct Marks {
        bool point = false;
        bool comma = false;
        bool bareInteger = false;
        bool bindsTable = false; ///< false if they all have letters after them: "1.5x" may be a name, typed by hand
    };

    void gatherMarks();
    [[nodiscard]] std::string_view withoutOwnUnit(std::size_t row, std::size_t column) const;
    [[nodiscard]] std::string plainNumber(std::size_t row, std::size_t column, std::string_view text,
                                          bool wantsInteger) const;
    [[nodiscard]] std::vector<std::int64_t> readTimes(std::size_t column, bool fromEarliest) const;

    std::string m_fileName;
    std::vector<std::string> m_columns;
    std::size_t m_headerLine = 0;
    CellGrid m_grid;
    char m_separator = 0;
    std::vector<Marks> m_marks;
    Marks m_tableMarks;
};

/// Reads a table as people really save it: in any encoding of decodeText; separated by commas, semicolons, tabs or a
/// mix of commas and tabs, or as a "sep=" line says; numbers between spaces; a single column; JSON Lines; or a JSON
/// array of objects. It leaves out blank rows, comments (# and //), titles above the header, a row of units below it,
/// repeated headers, and a last row labelled "Total". It may have no rows, but an empty file is an InputError.
[[nodiscard]] TextTable readTable(std::string_view fileName, std::string_view bytes, const TableOptions& options = {});

} // namespace accelscope
