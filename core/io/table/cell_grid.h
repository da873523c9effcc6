#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace accelscope {

constexpr std::size_t maxTableColumns = 4096;
constexpr std::size_t maxTableCells = 64'000'000;

/// Rows of cells, whose text lies end to end in one buffer.
class CellGrid {
public:
    struct Row {
        std::uint32_t firstCell = 0;
        std::uint32_t cellCount = 0;
        std::uint32_t line = 0;
    };

    void reserveText(std::size_t bytes) { m_text.reserve(bytes); }
    /// Leaves out blank cells at the end, and a row that has no others. Throws InputError past the limits above.
    void addRow(std::string_view fileName, std::size_t line, const std::vector<std::string_view>& cells);

    /// Empty past the row's end.
    [[nodiscard]] std::string_view cell(const Row& row, std::size_t column) const
    {
        if (column >= row.cellCount) {
            return {};
        }
        const std::size_t index = row.firstCell + column;
        return {m_text.data() + m_starts[index], m_starts[index + 1] - m_starts[index]};
    }

    std::vector<Row> rows;

private:
    std::string m_text;
    std::vector<std::uint32_t> m_starts{0};
};

/// A file cut into cells, before its header is looked for.
struct SplitText {
    CellGrid grid;
    char separator = 0;                   ///< 0 if it has a single column, or is JSON
    std::vector<std::string> keys;        ///< of JSON: the columns' names
    std::vector<std::string> lastComment; ///< the cells of a comment just above the first row, which may be a header
};

/// Takes decoded text.
[[nodiscard]] SplitText splitDelimitedText(std::string_view fileName, std::string_view text);

[[nodiscard]] bool looksLikeJson(std::string_view text);
/// Takes one object to a line, or an array of objects. Nested keys are joined by points. Of an array, only the
/// whole numbers are kept, as in "[1 2]".
[[nodiscard]] SplitText splitJson(std::string_view fileName, std::string_view text);

struct TableHeader {
    std::vector<std::string> names; ///< empty if the table has no header
    std::size_t line = 0;
};

/// Finds the header, and leaves only data in the grid: no titles, header, units, repeated headers or final total.
[[nodiscard]] TableHeader takeHeader(SplitText& text, const std::vector<std::string>& expectedColumns, bool isOptional);

/// Column names are compared in this form: in lower case, and without spaces, underscores and hyphens.
[[nodiscard]] std::string columnKey(std::string_view name);

/// Without spaces, tabs and no-break spaces at either end.
[[nodiscard]] std::string_view trimmedCell(std::string_view cell);

} // namespace accelscope
