#include "core/plot/paper/table.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/phrases.h"
#include "core/model/declarations.h"
#include "core/plot/chart/combining.h"
#include "core/plot/notes.h"
#include "core/plot/paper/number_form.h"
#include "core/plot/wording.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace accelscope {
namespace {

std::size_t decimalsIn(const std::string& number)
{
    const std::size_t point = number.find('.');
    return point == std::string::npos ? 0 : number.size() - point - 1;
}

} // namespace

std::vector<std::string> TableColumn::lines() const
{
    constexpr std::size_t longest = 10;
    std::vector<std::string> all{label};
    const std::size_t middle = label.size() / 2;
    const std::size_t before = label.rfind(' ', middle);
    const std::size_t after = label.find(' ', middle);
    const std::size_t space = before == std::string::npos || after - middle < middle - before ? after : before;
    if (label.size() > longest && space != std::string::npos) {
        all = {label.substr(0, space), label.substr(space + 1)};
    }
    if (!unit.empty() && heading.empty()) {
        all.push_back("(" + unit + ")");
    }
    return all;
}

std::string TableColumn::title() const
{
    if (!heading.empty()) {
        return heading + ", " + label;
    }
    return unit.empty() ? label : label + " (" + unit + ")";
}

std::string TableCell::padding(const TableColumn& column) const
{
    const std::size_t own = decimalsIn(text);
    return std::isnan(number) || own >= column.decimals
               ? ""
               : (own == 0 ? "." : "") + std::string(column.decimals - own, '0');
}

std::size_t TablePanel::headingSpan(std::size_t column) const
{
    const std::string& heading = columns[column].heading;
    if (heading.empty() || (column > 0 && columns[column - 1].heading == heading)) {
        return 0;
    }
    std::size_t end = column;
    while (end < columns.size() && columns[end].heading == heading) {
        ++end;
    }
    return end - column;
}

namespace plot {
namespace {

void markBest(const std::vector<TableCell*>& rivals, Better better)
{
    double low = noNumber;
    double high = noNumber;
    for (const TableCell* cell : rivals) {
        low = std::fmin(low, cell->number);
        high = std::fmax(high, cell->number);
    }
    if (better == Better::Neither || !(low < high)) {
        return;
    }
    // A reader cannot tell apart numbers that are printed alike, so they are equally good.
    const double best = better == Better::Lower ? low : high;
    const std::string text = (*std::ranges::find(rivals, best, &TableCell::number))->text;
    for (TableCell* cell : rivals) {
        cell->isBest = cell->text == text;
    }
}

class TableBuilder {
public:
    TableBuilder(const PlotInput& input, Plot& plot)
        : m_comparison(input.comparison), m_plot(plot), m_figure(plot.figure), m_rename(plot.figure)
    {
        chooseRoles(input.runs);
        Figure asked = m_figure; // A field that is not among the series is blank in the cases that do not sweep it.
        asked.series = concatenated({m_figure.series, m_roles.x});
        m_cells = gatherCells(m_comparison, asked, m_roles, input.runs, input.source);
        if (m_cells.all.empty()) {
            throw NothingToDraw("no run has numbers in its columns");
        }
        nameRuns(m_comparison, m_cells.drawn, plot);
        noteUndrawnRuns(m_comparison, m_cells.runs, m_cells.drawn, plot);
    }

    TablePanel build()
    {
        std::vector<std::vector<Line>> groups = linesByGroup();
        const auto count = [&] { return sumOf<std::size_t>(groups, [](const auto& lines) { return lines.size(); }); };
        const std::size_t all = count();
        for (std::vector<Line>& lines : groups) {
            arrange(lines);
        }
        if (constexpr std::size_t mostRows = 200; count() > mostRows) {
            throw NothingToDraw(fmt::format("a table has at most {} rows, and this would have {}. Filter them, or keep "
                                            "the best with top",
                                            mostRows, count()));
        }
        addColumns(groups);
        for (std::size_t group = 0; group < groups.size(); ++group) {
            addGroup(group, groups[group]);
        }
        addNotes(all, count());
        return std::move(m_table);
    }

private:
    /// The numbers of one row, by value and then by series, in their declared units.
    struct Line {
        std::size_t place = 0;
        std::vector<double> numbers;
        std::size_t run = noRun;
    };

    void chooseRoles(const std::vector<std::size_t>& runs)
    {
        m_roles = {.x = m_figure.rows, .values = m_figure.y, .series = m_figure.series};
        m_roles.values.push_back(m_figure.sort.empty() ? m_figure.y.front() : m_figure.sort);
        if (!m_figure.panels.empty()) {
            m_roles.panels = {m_figure.panels};
        }
        const Names used = concatenated({m_roles.x, m_roles.series, m_roles.panels});
        for (const std::string& axis : varyingAxes(m_comparison, runs)) {
            if (m_comparison.isReplicate(axis) && !contains(used, axis)) {
                m_roles.replicates.push_back(axis);
            }
        }
        for (const std::string& axis : spareAxes(m_comparison, m_figure, runs, used)) {
            if (!contains(m_roles.replicates, axis)) {
                addUnique(m_roles.x, axis);
            }
        }
        const TableDeclaration* table = m_comparison.findTable(m_figure.table);
        for (std::size_t key = 0; table != nullptr && m_figure.rows.empty() && key < table->keyColumns; ++key) {
            if (!contains(used, table->columns[key].name)) {
                m_roles.x.push_back(table->columns[key].name);
            }
        }
    }

    [[nodiscard]] std::vector<std::vector<Line>> linesByGroup() const
    {
        const std::size_t series = m_cells.series.size();
        if (constexpr std::size_t mostColumns = 40; series * m_figure.y.size() > mostColumns) {
            throw NothingToDraw(fmt::format("a table has at most {} columns of numbers", mostColumns));
        }
        const bool combines = !m_roles.replicates.empty() || !m_figure.over.empty();
        std::map<std::pair<std::size_t, std::size_t>, Line> lines;
        for (const Cell& cell : m_cells.all) {
            Line& line = lines[{cell.panel, cell.place}];
            if (line.numbers.empty()) {
                line = {cell.place, std::vector(m_roles.values.size() * series, noNumber), cell.point.run};
            }
            line.numbers[cell.value * series + cell.series] = cell.point.y;
            line.run = combines || line.run != cell.point.run ? noRun : line.run;
        }
        std::vector<std::vector<Line>> groups(m_cells.panels.size());
        for (auto& [position, line] : lines) {
            groups[position.first].push_back(std::move(line));
        }
        return groups;
    }

    [[nodiscard]] NumberForm sortForm() const
    {
        return numberForm(m_comparison,
                          {.table = m_figure.table, .y = {m_roles.values.back()}, .normalize = m_figure.normalize}, 0,
                          {});
    }

    /// Without `order`, a table that is sorted or cut has its best row first.
    [[nodiscard]] std::string order() const
    {
        const Names words{"given", "name", "ascending", "descending"};
        if (m_figure.order.empty()) {
            const char* best = sortForm().better == Better::Higher ? "descending" : "ascending";
            return m_figure.top || !m_figure.sort.empty() ? best : "given";
        }
        if (m_figure.order.size() > 1 || !contains(words, m_figure.order[0])) {
            throw InputError(unknownWord("order", joined(m_figure.order, ", "), words));
        }
        return m_figure.order[0];
    }

    void arrange(std::vector<Line>& lines) const
    {
        const std::string how = order();
        if (how == "name") {
            std::ranges::stable_sort(lines, {}, [&](const Line& line) { return m_cells.places[line.place]; });
        } else if (how != "given") {
            const double sign = how == "descending" ? -1 : 1;
            std::ranges::stable_sort(lines, {}, [&](const Line& line) {
                double least = std::numeric_limits<double>::infinity();
                for (const double number : std::span(line.numbers).last(m_cells.series.size())) {
                    least = std::fmin(least, sign * number);
                }
                return least;
            });
        }
        if (m_figure.top && *m_figure.top < static_cast<double>(lines.size())) {
            lines.resize(static_cast<std::size_t>(std::max(1.0, *m_figure.top)));
        }
    }

    [[nodiscard]] std::string renamed(std::string label) const
    {
        m_rename(label);
        return label;
    }

    [[nodiscard]] std::string labelOf(const std::string& field) const
    {
        return renamed(describeField(m_comparison, m_figure.table, field).label);
    }

    void addColumns(const std::vector<std::vector<Line>>& groups)
    {
        const std::size_t series = m_cells.series.size();
        m_table.groupLabel = m_roles.panels.empty() ? "" : labelOf(m_figure.panels);
        for (std::size_t index = 0; index < m_roles.x.size(); ++index) {
            const FieldInfo about = describeField(m_comparison, m_figure.table, m_roles.x[index]);
            const bool isNumeric = m_cells.places[m_cells.places.size() - 1][index].isNumber();
            const bool needsUnit = isNumeric && !isSizeUnit(about.unit) && about.unit != "share";
            m_table.columns.push_back({{}, renamed(about.label), needsUnit ? about.unit : "", isNumeric});
        }
        if (m_roles.x.empty() && m_figure.summary) {
            m_table.columns.emplace_back();
        }
        m_table.nameColumns = m_table.columns.size();
        for (std::size_t value = 0; value < m_figure.y.size(); ++value) {
            std::vector<double> numbers;
            for (const std::vector<Line>& lines : groups) {
                for (const Line& line : lines) {
                    std::ranges::copy_if(std::span(line.numbers).subspan(value * series, series),
                                         std::back_inserter(numbers), [](double one) { return !std::isnan(one); });
                }
            }
            const NumberForm& form = m_forms.emplace_back(numberForm(m_comparison, m_figure, value, numbers));
            const bool repeatsLabel = form.unit.size() > 2 && lowerCase(form.label).ends_with(lowerCase(form.unit));
            const TableColumn plain{{}, renamed(form.label), repeatsLabel ? "" : form.unit, true};
            for (std::size_t one = 0; one < series; ++one) {
                const std::string name =
                    keyLabel(m_comparison, m_figure.table, m_roles.series, m_cells.series[one], true);
                m_table.columns.push_back(
                    m_roles.series.empty() ? plain : TableColumn{plain.title(), renamed(name), plain.unit, true});
            }
        }
    }

    void addNumber(TableRow& row, double number)
    {
        NumberForm form = m_forms[(row.cells.size() - m_table.nameColumns) / m_cells.series.size()];
        form.digits = form.digits == 0 && number != std::floor(number) ? 3 : form.digits;
        TableColumn& column = m_table.columns[row.cells.size()];
        row.cells.push_back({std::isnan(number) ? "–" : form(number), number * form.factor});
        column.decimals = std::max(column.decimals, decimalsIn(row.cells.back().text));
    }

    [[nodiscard]] TableRow meanRow(const std::vector<Line>& lines)
    {
        const bool isGeometric = m_figure.normalize != Normalize::None || m_figure.aggregate == Aggregate::Geomean;
        TableRow row{.cells = std::vector<TableCell>(m_table.nameColumns), .isMean = true};
        row.cells[0].text = renamed(isGeometric ? "Geomean" : "Mean");
        for (std::size_t index = 0; row.cells.size() < m_table.columns.size(); ++index) {
            auto cells =
                mapped<Cell>(lines, [&](const Line& line) { return Cell{.point = {.y = line.numbers[index]}}; });
            // A mean over fewer rows could not be compared with its neighbours.
            const bool isWhole = std::ranges::all_of(
                cells, [&](const Cell& cell) { return isGeometric ? cell.point.y > 0 : !std::isnan(cell.point.y); });
            if (isWhole) {
                combineCells(cells, isGeometric ? Aggregate::Geomean : Aggregate::Mean, Interval::None, samePosition);
            }
            addNumber(row, isWhole ? cells.front().point.y : noNumber);
        }
        return row;
    }

    void addGroup(std::size_t group, const std::vector<Line>& lines)
    {
        const std::size_t first = m_table.rows.size();
        for (const Line& line : lines) {
            TableRow row{.run = line.run};
            for (std::size_t index = 0; index < m_roles.x.size(); ++index) {
                const Value& value = m_cells.places[line.place][index];
                row.cells.push_back(
                    {renamed(valueInWords(m_comparison, m_figure.table, m_roles.x[index], value, false))});
            }
            row.cells.resize(m_table.nameColumns);
            for (std::size_t index = 0; row.cells.size() < m_table.columns.size(); ++index) {
                addNumber(row, line.numbers[index]);
            }
            m_table.rows.push_back(std::move(row));
        }
        if (m_figure.summary && !lines.empty()) {
            m_table.rows.push_back(meanRow(lines));
        }
        const std::span rows = std::span(m_table.rows).subspan(first);
        for (TableRow& row : rows) {
            row.group = renamed(keyLabel(m_comparison, m_figure.table, m_roles.panels, m_cells.panels[group], true));
        }
        for (std::size_t value = 0; m_figure.bold && value < m_forms.size(); ++value) {
            embolden(rows, value);
        }
    }

    /// Series compete within each row. Without them, the rows of a group do.
    void embolden(std::span<TableRow> rows, std::size_t value) const
    {
        const std::size_t series = m_cells.series.size();
        std::vector<TableCell*> rivals;
        for (TableRow& row : rows) {
            for (std::size_t one = 0; one < series && (series > 1 || !row.isMean); ++one) {
                rivals.push_back(&row.cells[m_table.nameColumns + value * series + one]);
            }
            if (series > 1 || &row == &rows.back()) {
                markBest(rivals, m_forms[value].better);
                rivals.clear();
            }
        }
    }

    void addNotes(std::size_t all, std::size_t shown)
    {
        if (m_figure.normalize != Normalize::None) {
            const char* relation = m_figure.normalize == Normalize::Speedup ? "Speed-up over" : "Relative to";
            m_plot.scope.push_back(fmt::format("{} {}.", relation, renamed(m_comparison.baselineLabel())));
        }
        if (const Names over = concatenated({m_figure.over, m_roles.replicates}); !over.empty()) {
            const Names ways{"Mean", "Geometric mean", "Median", "Minimum", "Maximum", "Sum"};
            const auto labels = mapped<std::string>(m_figure.over.empty() ? over : m_figure.over,
                                                    [&](const std::string& field) { return labelOf(field); });
            const bool isMean = m_figure.over.empty() && m_figure.aggregate > Aggregate::Median;
            m_plot.notes.push_back(fmt::format(
                "{} over: {}.", ways[isMean ? 0 : static_cast<std::size_t>(m_figure.aggregate)], joined(labels, ", ")));
        }
        if (shown < all) {
            const std::string how = order();
            const bool isByValue = how.ends_with("scending");
            m_plot.notes.push_back(fmt::format("Shows {} of {} rows{}{}.", shown, all,
                                               isByValue ? ", by " + how + " " : "",
                                               isByValue ? midSentence(sortForm().label) : ""));
        }
    }

    const Comparison& m_comparison;
    Plot& m_plot;
    const Figure& m_figure;
    Renamer m_rename;
    Roles m_roles; ///< the last value is what the rows are sorted by
    Cells m_cells;
    std::vector<NumberForm> m_forms;
    TablePanel m_table;
};

void buildTable(const PlotInput& input, Plot& plot)
{
    plot.panels.push_back({.content = std::make_shared<TablePanel>(TableBuilder(input, plot).build())});
}

Table exactRows(const Plot& plot)
{
    const auto& panel = plot.panels.front().as<TablePanel>();
    const bool hasGroups = !panel.groupLabel.empty();
    Table table("table", concatenated({hasGroups ? Names{panel.groupLabel} : Names(),
                                       mapped<std::string>(panel.columns, &TableColumn::title),
                                       {"run"}}));
    for (const TableRow& row : panel.rows) {
        std::vector<Value> values(hasGroups ? 1 : 0, row.group);
        for (std::size_t index = 0; index < row.cells.size(); ++index) {
            values.push_back(index < panel.nameColumns ? Value(row.cells[index].text) : Value(row.cells[index].number));
        }
        values.push_back(row.run == noRun ? Value() : Value(row.run + 1));
        table.addRow(values);
    }
    return table;
}

} // namespace

const KindTraits tableTraits{
    .build = buildTable,
    .rows = exactRows,
    .requiredKeys = "y",
    .optionalKeys = "rows series panels over aggregate normalize sort order top units digits bold summary"};

} // namespace plot
} // namespace accelscope
