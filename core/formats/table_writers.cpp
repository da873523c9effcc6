#include "core/formats/table_writers.h"

#include "core/base/text.h"
#include "core/formats/latex_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace accelscope {
namespace {

std::string csvCell(const Value& value)
{
    std::string text = value.toString();
    if (!value.isText()) {
        return text;
    }
    const std::string_view start = trimmed(text).substr(0, 1);
    if (!start.empty() && std::string_view("=+-@").find(start) != std::string_view::npos && !parseNumber(text)) {
        text.insert(0, 1, '\'');
    }
    return text.find_first_of(",;\"\n\r\t") == std::string::npos ? text : '"' + replacedAll(text, "\"", "\"\"") + '"';
}

/// Counts a terminal's cells, by the main blocks of Unicode's East Asian Width. wcwidth() would depend on the locale.
std::size_t displayWidth(std::string_view text)
{
    std::size_t width = 0;
    while (!text.empty()) {
        const char32_t code = takeLetter(text).code;
        const auto isIn = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
        const bool isWide = isIn(0x2E80, 0xA4CF) || isIn(0xAC00, 0xD7A3) || isIn(0xF900, 0xFAFF) ||
                            isIn(0xFF01, 0xFF60) || isIn(0x1F300, 0x1FAFF) || isIn(0x20000, 0x3FFFD);
        const bool isAccent = isIn(0x0300, 0x036F);
        width += (isAccent ? 0 : 1) + (isWide ? 1 : 0);
    }
    return width;
}

/// Text that starts with a digit, such as "2.1x", counts as a number.
bool isNumericColumn(const Table& table, std::size_t column)
{
    bool hasNumber = false;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const Value& cell = table.at(row, column);
        const bool isNumeric = cell.isNumber() || cell.toString().find_first_of("0123456789") == 0;
        if (!isNumeric && cell.toString().size() > 8) {
            return false;
        }
        hasNumber = hasNumber || isNumeric;
    }
    return hasNumber;
}

std::vector<std::vector<std::string>> readableRows(const Table& table, bool withHeader)
{
    std::vector<std::vector<std::string>> rows;
    if (withHeader) {
        rows.push_back(table.columns());
    }
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        rows.emplace_back();
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
            rows.back().push_back(readableValue(table.at(row, column)));
        }
    }
    return rows;
}

/// Gives a column one number of decimals, so that its points line up: enough for two digits of the smallest and three
/// of the largest. A column that spans too many magnitudes is left alone, and so is one of whole numbers, unless they
/// are a baseline's ratios.
void alignDecimals(const Table& table, std::size_t column, std::vector<std::vector<std::string>>& rows)
{
    double smallest = std::numeric_limits<double>::max();
    double largest = 0;
    bool hasFraction = false;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const Value& cell = table.at(row, column);
        if (const double size = cell.isNumber() ? std::abs(cell.number()) : 0; size > 0 && std::isfinite(size)) {
            smallest = std::min(smallest, size);
            largest = std::max(largest, size);
            hasFraction = hasFraction || size != std::floor(size) || (column > 0 && size == 1 && !cell.isInteger());
        }
    }
    if (!hasFraction || largest >= 1e9 || smallest < 1e-4 || largest > smallest * 1e4) {
        return;
    }
    const auto wholeDigits = [](double size) { return static_cast<int>(std::floor(std::log10(size))) + 1; };
    const int decimals = std::max({0, 2 - wholeDigits(smallest), 3 - wholeDigits(largest)});
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (const Value& cell = table.at(row, column); cell.isNumber()) {
            rows[row + 1][column] = withDecimals(cell.number(), decimals);
        }
    }
}

} // namespace

std::string csvLine(const std::vector<Value>& cells)
{
    std::vector<std::string> texts;
    std::ranges::transform(cells, std::back_inserter(texts), csvCell);
    return joined(texts, ",") + "\n";
}

std::string toCsv(const Table& table)
{
    std::vector<Value> cells(table.columns().begin(), table.columns().end());
    std::string text = csvLine(cells);
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            cells[column] = table.at(row, column);
        }
        text += csvLine(cells);
    }
    return text;
}

std::string readableValue(const Value& value)
{
    if (value.isNumber()) {
        if (!value.isInteger() && std::abs(value.number()) >= 1e9) {
            return replacedAll(replacedAll(fmt::format("{:.3e}", value.number()), "e+0", "e"), "e+", "e");
        }
        const bool isShortCount = value.isInteger() && value.integer() > -10'000 && value.integer() < 10'000;
        return isShortCount ? value.toString() : readableNumber(value.number());
    }
    std::string text = value.toString();
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
    return text;
}

std::string TextLayout::format(const Table& table, bool withHeader)
{
    const std::vector<std::vector<std::string>> rows = readableRows(table, withHeader);
    m_widths.resize(table.columns().size());
    std::vector<bool> isNumeric;
    for (std::size_t column = 0; column < m_widths.size(); ++column) {
        isNumeric.push_back(isNumericColumn(table, column));
        for (const auto& row : rows) {
            m_widths[column] = std::max(m_widths[column], displayWidth(row[column]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        std::string line;
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string padding(m_widths[column] - displayWidth(row[column]), ' ');
            line += (isNumeric[column] ? padding + row[column] : row[column] + padding) + "  ";
        }
        text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    }
    return text;
}

std::string toLatex(const Table& table, const std::string& heading, const std::vector<std::string>& notes)
{
    std::string text = "% Needs \\usepackage{booktabs}\n\\begin{tabular}{";
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        text += isNumericColumn(table, column) ? 'r' : 'l';
    }
    text += "}\n\\toprule\n";
    const std::size_t width = table.columns().size();
    if (!heading.empty() && width > 1) {
        text += fmt::format(" & \\multicolumn{{{}}}{{c}}{{{}}} \\\\\n\\cmidrule(l){{2-{}}}\n", width - 1,
                            latexText(heading), width);
    }
    std::vector<std::vector<std::string>> rows = readableRows(table, true);
    for (std::size_t column = 0; column < table.columns().size(); ++column) {
        alignDecimals(table, column, rows);
    }
    for (auto& row : rows) {
        std::ranges::transform(row, row.begin(), latexText);
        text += joined(row, " & ") + (&row == rows.data() ? " \\\\\n\\midrule\n" : " \\\\\n");
    }
    text += "\\bottomrule\n";
    for (const std::string& note : notes) {
        text += fmt::format("\\multicolumn{{{}}}{{l}}{{\\footnotesize {}}} \\\\\n", width, latexText(note));
    }
    const std::string warning = latexWarning(text);
    return (warning.empty() ? "" : "% Warning: " + warning + "\n") + text + "\\end{tabular}\n";
}

} // namespace accelscope
