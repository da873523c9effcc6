#include "core/plot/output/table_formats.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/latex_text.h"
#include "core/formats/table_writers.h"
#include "core/plot/kind_traits.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/paper/table.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace accelscope {
namespace {

/// Escapes text so that Markdown shows it as typed.
std::string markdownText(std::string_view text)
{
    std::string escaped;
    for (const char letter : text) {
        escaped += std::string_view("\\`*_[]<>|~&$#!@").find(letter) != std::string_view::npos ? "\\" : "";
        escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return escaped;
}

/// Gives a width in ems, rounded up from Computer Modern's, which is wider than Times and Libertine.
double typesetWidth(std::string_view text)
{
    double width = 0;
    while (!text.empty()) {
        const char32_t code = takeLetter(text).code;
        const auto isIn = [code](std::u32string_view letters) {
            return letters.find(code) != std::u32string_view::npos;
        };
        if (isIn(U" .,:;!'()-fijlrstI")) {
            width += 0.38;
        } else if (isIn(U"mwMW%&#@+=<>") || code > U'~') {
            width += 0.95;
        } else {
            width += code >= U'A' && code <= U'Z' ? 0.78 : 0.55;
        }
    }
    return width;
}

/// Gives the width in ems without the gaps between columns.
double typesetWidth(const TablePanel& table)
{
    constexpr double boldFactor = 1.15;
    std::vector<double> widths(table.columns.size());
    double widestGroup = 0;
    for (std::size_t index = 0; index < widths.size(); ++index) {
        for (const std::string& line : table.columns[index].lines()) {
            widths[index] = std::max(widths[index], typesetWidth(line));
        }
        for (const TableRow& row : table.rows) {
            const TableCell& cell = row.cells[index];
            widths[index] = std::max(widths[index], typesetWidth(cell.text + cell.padding(table.columns[index])) *
                                                        (cell.isBest ? boldFactor : 1));
            widestGroup = std::max(widestGroup, typesetWidth(row.group));
        }
    }
    for (std::size_t index = 0; index < widths.size(); ++index) {
        const auto beneath = sumOf<double>(std::span(widths).subspan(index, table.headingSpan(index)));
        widths[index] += beneath > 0 ? std::max(0.0, typesetWidth(table.columns[index].heading) - beneath) : 0;
    }
    return std::max(sumOf<double>(widths), widestGroup);
}

std::string latexRow(const std::vector<std::string>& cells)
{
    return joined(cells, " & ") + " \\\\\n";
}

std::string latexHead(const TablePanel& table)
{
    std::vector<std::string> headings;
    std::vector<std::string> labels;
    std::string rules;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const TableColumn& column = table.columns[index];
        if (const std::size_t span = table.headingSpan(index); span > 0) {
            headings.push_back(fmt::format("\\multicolumn{{{}}}{{c}}{{{}}}", span, latexText(column.heading)));
            rules += fmt::format("\\cmidrule(l){{{}-{}}}", index + 1, index + span);
        } else if (column.heading.empty()) {
            headings.emplace_back();
        }
        const auto lines = mapped<std::string>(column.lines(), latexText);
        labels.push_back(lines.size() == 1 ? lines[0]
                                           : fmt::format("\\begin{{tabular}}[b]{{@{{}}{}@{{}}}}{}\\end{{tabular}}",
                                                         column.isNumeric ? 'r' : 'l', joined(lines, "\\\\")));
    }
    return (rules.empty() ? "" : latexRow(headings) + rules + "\n") + latexRow(labels);
}

std::string latexBody(const TablePanel& table)
{
    std::string text;
    for (std::size_t at = 0; at < table.rows.size(); ++at) {
        const TableRow& row = table.rows[at];
        text += at == 0 || row.isMean || table.startsGroup(at) ? "\\midrule\n" : "";
        if (table.startsGroup(at)) {
            text += fmt::format("\\multicolumn{{{}}}{{@{{}}l@{{}}}}{{\\textit{{{}}}}} \\\\\n", table.columns.size(),
                                latexText(row.group));
        }
        std::vector<std::string> cells;
        for (const TableCell& cell : row.cells) {
            const std::string padding = cell.padding(table.columns[cells.size()]);
            const std::string shown = cell.number < 0 ? "$-$" + latexText(cell.text.substr(1)) : latexText(cell.text);
            const std::string padded = padding.empty() ? shown : shown + "\\phantom{" + padding + "}";
            cells.push_back(cell.isBest ? "\\textbf{" + padded + "}" : padded);
        }
        text += latexRow(cells);
    }
    return text;
}

/// Gives any plot's numbers as a table, without the refinements that only the kind `table` has.
TablePanel plainTableOf(const Plot& plot)
{
    const Table numbers = pivotedNumbers(plot);
    TablePanel table{.rows = std::vector<TableRow>(numbers.rowCount())};
    for (std::size_t index = 0; index < numbers.columns().size(); ++index) {
        TableColumn& column = table.columns.emplace_back(TableColumn{.label = numbers.columns()[index]});
        for (std::size_t row = 0; row < numbers.rowCount(); ++row) {
            column.isNumeric = column.isNumeric || numbers.at(row, index).isNumber();
            table.rows[row].cells.push_back({readableValue(numbers.at(row, index))});
        }
    }
    return table;
}

} // namespace

std::string tableAsLatex(const Plot& plot, const PageSize& size)
{
    constexpr double leastGap = 2; // points on each side of a column
    const auto& table = plot.panels.front().as<TablePanel>();
    const double ems = typesetWidth(table);
    const double sides = 2 * std::max(1.0, static_cast<double>(table.columns.size()) - 1);
    const auto gapAt = [&](double font) {
        return std::min(0.75 * font, std::floor((size.width - ems * font) / sides));
    };
    const double font = gapAt(size.fontSize) >= leastGap ? size.fontSize : size.fontSize * 7 / 8;
    if (gapAt(font) < leastGap) {
        throw InputError(
            fmt::format("the table {} does not fit that size: it needs {:.0f} pt, and has {}. Choose a wider "
                        "size, or fewer columns, or shorten names with rename",
                        inQuotes(plot.figure.name), ems * font + leastGap * sides, size.width));
    }
    std::string alignment;
    for (const TableColumn& column : table.columns) {
        alignment += column.isNumeric ? 'r' : 'l';
    }
    std::string text =
        fmt::format("% Needs \\usepackage{{booktabs}}\n\\begingroup\\centering\\fontsize{{{}}}{{{:.1f}}}"
                    "\\selectfont\\setlength{{\\tabcolsep}}{{{}pt}}%\n"
                    "\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{}{}\\bottomrule\n\\end{{tabular}}\\par\n",
                    font, 1.2 * font, gapAt(font), alignment, latexHead(table), latexBody(table));
    if (plot.figure.notes && !plot.footnote().empty()) {
        text += "\\smallskip{}" + latexText(plot.footnote()) + "\\par\n";
    }
    return text + "\\endgroup\n";
}

std::string plotAsMarkdown(const Plot& plot)
{
    const TablePanel table =
        plot.figure.kind == FigureKind::Table ? plot.panels.front().as<TablePanel>() : plainTableOf(plot);
    const bool hasGroups = !table.groupLabel.empty();
    const auto heading = traitsOf(plot.figure.kind).paperHeading;
    std::string text = heading != nullptr && !heading(plot).empty() ? "*" + markdownText(heading(plot)) + "*\n\n" : "";
    std::string rule = hasGroups ? "| --- " : "";
    text += hasGroups ? "| " + markdownText(table.groupLabel) + " " : "";
    for (const TableColumn& column : table.columns) {
        text += "| " + markdownText(column.title()) + " ";
        rule += column.isNumeric ? "| ---: " : "| --- ";
    }
    text += "|\n" + rule + "|\n";
    for (const TableRow& row : table.rows) {
        text += hasGroups ? "| " + markdownText(row.group) + " " : "";
        for (const TableCell& cell : row.cells) {
            text += fmt::format("| {0}{1}{0} ", cell.isBest ? "**" : "", markdownText(cell.text));
        }
        text += "|\n";
    }
    const bool hasNotes = plot.figure.notes && !plot.footnote().empty();
    return hasNotes ? text + "\n*" + markdownText(plot.footnote()) + "*\n" : text;
}

} // namespace accelscope
