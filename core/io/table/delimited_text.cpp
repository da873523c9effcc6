#include "core/base/error.h"
#include "core/base/text.h"
#include "core/io/table/cell_grid.h"
#include "core/io/table/cell_numbers.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>

namespace accelscope {
namespace {

constexpr std::size_t sampleLines = 200;

std::string_view firstLine(std::string_view text)
{
    return text.substr(0, text.find('\n'));
}

std::string_view afterFirstLine(std::string_view text)
{
    return text.substr(std::min(text.size(), firstLine(text).size() + 1));
}

/// A spreadsheet's error, such as #N/A or #DIV/0!, is a bad value, and must not vanish as a comment.
bool isComment(std::string_view line)
{
    line = trimmedCell(line);
    if (!line.starts_with('#')) {
        return line.starts_with("//") || line.starts_with("```");
    }
    return std::ranges::none_of(
        std::initializer_list<std::string_view>{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"},
        [line](std::string_view error) { return line.starts_with(error); });
}

/// Cuts one record at a time into cells. A quoted cell may hold separators, line ends and doubled quotes.
class RecordSplitter {
public:
    /// Cuts at either separator; "\n" stands for none. Returns the characters used, or npos if a quote stays open.
    std::size_t split(std::string_view text, char separator, char other)
    {
        cells.clear();
        if (!m_unescaped.empty()) {
            m_unescaped.clear();
        }
        for (std::size_t at = 0;; ++at) {
            if (separator == ' ') { // a run of spaces is one separator
                at = std::min(text.find_first_not_of(' ', at), text.size());
            }
            std::size_t end = cellEnd(text, at, separator, other);
            std::string_view cell = trimmedCell(text.substr(at, end - at));
            if (cell.starts_with('"')) {
                const auto open = static_cast<std::size_t>(cell.data() - text.data());
                const std::size_t close = closingQuote(text, open);
                if (close == text.npos) {
                    return close;
                }
                end = cellEnd(text, close + 1, separator, other);
                const bool endsAtQuote = trimmedCell(text.substr(close + 1, end - close - 1)).empty();
                cell = endsAtQuote ? unescaped(text.substr(open + 1, close - open - 1)) : text.substr(open, end - open);
            }
            add(trimmedCell(cell));
            at = end;
            if (at == text.size() || text[at] == '\n') {
                return std::min(at + 1, text.size());
            }
        }
    }

    /// Without the blank cells at the end.
    [[nodiscard]] std::size_t width() const
    {
        std::size_t count = cells.size();
        while (count > 0 && cells[count - 1].empty()) {
            --count;
        }
        return count;
    }

    std::vector<std::string_view> cells;

private:
    static std::size_t cellEnd(std::string_view text, std::size_t at, char separator, char other)
    {
        while (at < text.size() && text[at] != separator && text[at] != other && text[at] != '\n') {
            ++at;
        }
        return at;
    }

    static std::size_t closingQuote(std::string_view text, std::size_t open)
    {
        std::size_t at = text.find('"', open + 1);
        while (at != text.npos && text.substr(at).starts_with("\"\"")) {
            at = text.find('"', at + 2);
        }
        return at;
    }

    /// Past the limit, it keeps just enough for the row to be refused.
    void add(std::string_view cell)
    {
        if (cells.size() < maxTableColumns || (cells.size() == maxTableColumns && !cell.empty())) {
            cells.push_back(cell);
        }
    }

    std::string_view unescaped(std::string_view inner)
    {
        return inner.find('"') == inner.npos ? inner : m_unescaped.emplace_back(replacedAll(inner, "\"\"", "\""));
    }

    std::deque<std::string> m_unescaped;
};

/// A way to cut a file, and how well it fits the first lines.
struct Dialect {
    char separator = '\n';
    std::size_t width = 1; ///< the commonest, among lines of several cells
    std::size_t votes = 0; ///< lines of that width
};

std::vector<std::string_view> sampleOf(std::string_view text)
{
    std::vector<std::string_view> lines;
    for (; !text.empty() && lines.size() < sampleLines; text = afterFirstLine(text)) {
        const std::string_view line = firstLine(text);
        if (!trimmedCell(line).empty() && !isComment(line)) {
            lines.push_back(line);
        }
    }
    return lines;
}

/// The lines are views of one text.
Dialect tryDialect(const std::vector<std::string_view>& lines, char separator)
{
    RecordSplitter splitter;
    std::map<std::size_t, std::size_t> votes;
    const char* nextRecord = nullptr;
    for (const std::string_view line : lines) {
        // Tabs beside commas or semicolons only line the columns up.
        const bool isPadding =
            separator == '\t' && std::ranges::any_of(std::array{",\t", ", \t", "\t,", ";\t"},
                                                     [line](const char* pair) { return line.find(pair) != line.npos; });
        if (isPadding || (nextRecord != nullptr && line.begin() < nextRecord)) {
            continue;
        }
        // A quoted cell may run on into the next lines, which then have no vote of their own.
        if (const std::size_t used = splitter.split({line.begin(), lines.back().end()}, separator, separator);
            used != line.npos && splitter.cells.size() > 1) {
            ++votes[std::max<std::size_t>(splitter.width(), 1)];
            nextRecord = line.begin() + used;
        }
    }
    Dialect best{.separator = separator};
    for (const auto& [width, count] : votes) {
        if (count >= best.votes) {
            best.width = width;
            best.votes = count;
        }
    }
    return best;
}

bool isOneNumber(std::string_view cell)
{
    return readNumberCell(trimmedCell(cell)).isNumber();
}

/// As NumPy and awk write them: after the first line, nothing but numbers, and as many on every line.
bool isSpacedNumbers(const std::vector<std::string_view>& lines, const Dialect& spaces)
{
    RecordSplitter splitter;
    return spaces.width > 1 && lines.size() > 1 && spaces.votes == lines.size() &&
           std::all_of(lines.begin() + 1, lines.end(), [&](std::string_view line) {
               splitter.split(trimmedCell(line), ' ', ' ');
               return std::ranges::all_of(splitter.cells, isOneNumber);
           });
}

Dialect detectDialect(const std::vector<std::string_view>& lines)
{
    Dialect best;
    for (const char separator : {'\t', ';', ','}) {
        if (const Dialect dialect = tryDialect(lines, separator); dialect.votes > best.votes) {
            best = dialect;
        }
    }
    if (best.votes == 0) {
        const Dialect spaces = tryDialect(lines, ' ');
        return isSpacedNumbers(lines, spaces) ? spaces : best;
    }
    // One name above lines that are each one number: any commas belong to the numbers, or to a title.
    const auto firstNumber = std::ranges::find_if(lines, isOneNumber);
    const bool isOneColumn = best.separator == ',' && firstNumber != lines.begin() && firstNumber != lines.end() &&
                             (firstNumber - 1)->find(',') == std::string_view::npos &&
                             std::all_of(firstNumber, lines.end(), isOneNumber);
    return isOneColumn ? Dialect{} : best;
}

/// Excel's "sep=;" line, or 0.
char declaredSeparator(std::string_view line)
{
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
    return line.size() >= 5 && equalIgnoringCase(line.substr(0, 4), "sep=") ? line[4] : '\0';
}

/// A file edited by hand may have tabs in some places where its other lines have commas, or the reverse.
std::size_t splitRecord(RecordSplitter& splitter, std::string_view text, const Dialect& dialect)
{
    const std::size_t used = splitter.split(text, dialect.separator, dialect.separator);
    const char other = dialect.separator == ',' ? '\t' : ',';
    const bool mayMix = dialect.separator == ',' || dialect.separator == '\t';
    if (!mayMix || splitter.cells.size() > dialect.width || splitter.width() == dialect.width ||
        firstLine(text).find(other) == text.npos) {
        return used;
    }
    if (splitter.split(text, dialect.separator, other) == used && splitter.width() == dialect.width) {
        return used;
    }
    return splitter.split(text, dialect.separator, dialect.separator);
}

} // namespace

SplitText splitDelimitedText(std::string_view fileName, std::string_view text)
{
    std::size_t line = 1;
    const char declared = declaredSeparator(firstLine(text));
    if (declared != 0) {
        text = afterFirstLine(text);
        ++line;
    }
    const std::vector<std::string_view> sample = sampleOf(text);
    const Dialect dialect = declared != 0 ? tryDialect(sample, declared) : detectDialect(sample);

    SplitText result{.separator = dialect.separator == '\n' ? '\0' : dialect.separator};
    result.grid.reserveText(text.size());
    RecordSplitter splitter;
    while (!text.empty()) {
        const std::string_view first = firstLine(text);
        if (isComment(first)) {
            if (result.grid.rows.empty() && first.starts_with('#')) {
                splitter.split(first.substr(1), dialect.separator, dialect.separator);
                splitter.cells.resize(splitter.width());
                result.lastComment.assign(splitter.cells.begin(), splitter.cells.end());
            }
            text = afterFirstLine(text);
            ++line;
            continue;
        }
        const std::size_t used = splitRecord(splitter, text, dialect);
        if (used == text.npos) {
            throw InputError::inFile(fileName, line, "a quotation mark opens here and is never closed");
        }
        result.grid.addRow(fileName, line, splitter.cells);
        line += static_cast<std::size_t>(
            std::ranges::count(text.substr(0, used).substr(std::min(first.size(), used)), '\n'));
        text.remove_prefix(used);
    }
    return result;
}

} // namespace accelscope
