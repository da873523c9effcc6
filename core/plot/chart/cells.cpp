#include "core/plot/chart/cells.h"

#include "core/base/collections.h"
#include "core/compare/baseline.h"
#include "core/compare/field_reader.h"
#include "core/plot/chart/combining.h"
#include "core/plot/chart/layer_groups.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace accelscope::plot {
namespace {

Interval rangesOf(const Figure& figure)
{
    return figure.yRange.empty() ? Interval::None : Interval::Ranges;
}

Interval intervalOverSeeds(const Figure& figure)
{
    if (!figure.yRange.empty() || figure.errors == ErrorStyle::None) {
        return rangesOf(figure);
    }
    return figure.errors == ErrorStyle::Spread ? Interval::Extremes : Interval::Confidence;
}

class Gatherer {
public:
    Gatherer(const Comparison& comparison, const Figure& figure, const Roles& roles, ResultSource& source, Cells& cells)
        : m_comparison(comparison), m_figure(figure), m_roles(roles), m_source(source), m_cells(cells),
          m_fields(comparison), m_known(fieldsOffered(comparison, figure.table)), m_x(compile(roles.x)),
          m_values(compile(roles.values)), m_series(compile(roles.series)), m_panels(compile(roles.panels)),
          m_along(compile({figure.along})), m_filter(compile({figure.filter})), m_hollow(compile({figure.hollow})),
          m_label(compile({figure.pointLabels})), m_range(compile(figure.yRange)),
          m_baselines(selectBaselines(comparison, figure.baseline))
    {
        cells.baselineLabel = figure.baseline.empty() ? comparison.baselineLabel() : m_baselines.label;
        if (const TableDeclaration* table = comparison.findTable(figure.table); table != nullptr && !m_filter.empty()) {
            for (std::size_t index = 0; index < std::min(table->keyColumns, table->columns.size()); ++index) {
                cells.keyColumns.push_back({table->columns[index].name});
            }
        }
    }

    /// The cells of one run, normalised if the figure asks for it.
    std::vector<Cell> ofRun(std::size_t run)
    {
        m_rowsRead = m_rowsKept = 0;
        std::vector<Cell> own = read(run, run);
        if (m_rowsKept > 0 || m_rowsRead == 0) {
            m_cells.runs.push_back(run);
        }
        if (m_figure.normalize == Normalize::None) {
            return own;
        }
        const std::optional<std::size_t> baseline =
            m_baselines.ofRun.empty() ? m_comparison.baselineOf(run) : m_baselines.ofRun[run];
        // A stack is divided by the baseline's whole stack, so that its parts still add up.
        const auto matching = [&](const Cell& cell) {
            return m_figure.kind == FigureKind::Stacked
                       ? std::tuple(cell.panel, std::size_t{0}, std::size_t{0}, cell.place)
                       : position(cell);
        };
        std::map<decltype(position(Cell())), double> bases;
        for (const Cell& cell : baseline ? read(run, *baseline) : std::vector<Cell>()) {
            bases[matching(cell)] += cell.point.y;
        }
        for (Cell& cell : own) {
            const auto base = bases.find(matching(cell));
            const double divisor = base == bases.end() ? noNumber : base->second;
            for (double* number : {&cell.point.y, &cell.point.low, &cell.point.high}) {
                *number = m_figure.normalize == Normalize::Speedup ? divisor / *number : *number / divisor;
            }
            if (cell.point.low > cell.point.high) {
                std::swap(cell.point.low, cell.point.high);
            }
        }
        std::erase_if(own, [](const Cell& cell) { return !std::isfinite(cell.point.y); });
        return own;
    }

private:
    struct Row {
        std::size_t run = 0;
        const Table* table = nullptr;
        std::size_t index = 0;
    };

    [[nodiscard]] std::vector<Expression> compile(const Names& texts) const
    {
        std::vector<Expression> expressions;
        for (const std::string& text : texts) {
            if (!text.empty()) {
                expressions.emplace_back(text, m_known);
            }
        }
        return expressions;
    }

    [[nodiscard]] Expression::Fields fieldsOf(const Row& row)
    {
        return [this, &row](const std::string& name) {
            const std::optional<std::size_t> column = row.table != nullptr ? row.table->findColumn(name) : std::nullopt;
            return column ? row.table->at(row.index, *column) : m_fields(row.run, name);
        };
    }

    static Key evaluated(const std::vector<Expression>& expressions, const Expression::Fields& fields)
    {
        return mapped<Value>(expressions, [&](const Expression& expression) { return expression.evaluate(fields); });
    }

    /// An axis that was added to a role names a series only in the cases that sweep it.
    [[nodiscard]] Key keyOf(const std::vector<Expression>& expressions, const Names& names, const Row& row)
    {
        Key key = evaluated(expressions, fieldsOf(row));
        for (std::size_t index = 0; key.size() > 1 && index < key.size(); ++index) {
            const std::string& name = names[index];
            const bool isAsked = name == m_figure.x || name == m_figure.panels ||
                                 m_figure.kind == FigureKind::HeatMap || contains(m_figure.series, name);
            if (!isAsked && !m_comparison.isAxisOf(row.run, name)) {
                key[index] = {};
            }
        }
        return key;
    }

    std::size_t groupOf(std::size_t run, const Names& ignored)
    {
        Key key;
        for (const std::string& axis : m_comparison.axes()) {
            const bool counts = !contains(m_roles.replicates, axis) && !contains(ignored, axis);
            key.push_back(counts ? m_fields(run, axis) : Value());
        }
        return m_groups.indexOf(key);
    }

    std::size_t placeOf(const Row& row, const Key& x)
    {
        constexpr int rowBits = 32;
        if (m_figure.kind == FigureKind::Scatter) {
            const bool isAlone = m_roles.replicates.empty() && m_figure.over.empty();
            return (isAlone ? row.run : groupOf(row.run, m_figure.over)) << rowBits | row.index;
        }
        if (m_figure.kind == FigureKind::Distribution) {
            return row.index;
        }
        return m_cells.places.indexOf(m_along.empty() ? x : evaluated(m_along, fieldsOf(row)));
    }

    /// Applies the filter, and records what it drops.
    bool keeps(const Expression::Fields& fields)
    {
        const bool isKept = m_filter.empty() || m_filter[0].holds(fields);
        ++m_rowsRead;
        m_rowsKept += isKept ? 1 : 0;
        for (KeyColumn& column : m_cells.keyColumns) {
            if (const Value word = fields(column.name); word.isText()) {
                column.all.insert(word);
                if (isKept) {
                    column.kept.insert(word);
                }
            }
        }
        return isKept;
    }

    void addRow(const Row& row, const Row& measured, std::size_t group, std::vector<Cell>& cells)
    {
        const Expression::Fields fields = fieldsOf(row);
        const auto seriesOfRow = [&] { return m_cells.series.indexOf(keyOf(m_series, m_roles.series, row)); };
        // A part of a stack keeps its place even if it is filtered out.
        const bool isPart = row.table != nullptr && m_figure.kind == FigureKind::Stacked;
        const std::size_t part = isPart ? seriesOfRow() : 0;
        if (!keeps(fields)) {
            return;
        }
        Key x = keyOf(m_x, m_roles.x, row);
        if (!m_layerGroups.empty() && x[0].isText()) {
            x[0] = m_layerGroups.at(x[0].text());
        }
        const Key values = evaluated(m_values, fieldsOf(measured));
        if ((x.size() == 1 && x[0].isMissing()) ||
            std::ranges::none_of(values, [](const Value& value) { return value.isNumber(); })) {
            return;
        }
        Cell cell{.panel = m_cells.panels.indexOf(keyOf(m_panels, m_roles.panels, row)),
                  .series = isPart ? part : seriesOfRow(),
                  .place = placeOf(row, x),
                  .group = group,
                  .x = x.empty() ? Value() : x[0],
                  .point = {.run = row.run, .isHollow = !m_hollow.empty() && m_hollow[0].holds(fields)}};
        if (!m_label.empty()) {
            cell.label = m_comparison.valueLabel(m_figure.pointLabels, m_label[0].evaluate(fields));
        }
        if (const Key ends = evaluated(m_range, fieldsOf(measured));
            ends.size() == 2 && ends[0].isNumber() && ends[1].isNumber()) {
            cell.point.low = ends[0].number();
            cell.point.high = ends[1].number();
        }
        for (; cell.value < values.size(); ++cell.value) {
            if (values[cell.value].isNumber()) {
                cell.point.y = values[cell.value].number();
                cells.push_back(cell);
            }
        }
    }

    void findLayerGroups(std::size_t run, const Table& table)
    {
        Names layers;
        for (std::size_t index = 0; index < table.rowCount(); ++index) {
            const Row row{run, &table, index};
            if (const Value layer = m_x[0].evaluate(fieldsOf(row)); layer.isText()) {
                layers.push_back(layer.text());
            }
        }
        m_layerGroups = groupLayers(layers, m_figure.group);
    }

    /// Places cells as `run` would, with the numbers and the table of `measured`.
    std::vector<Cell> read(std::size_t run, std::size_t measured)
    {
        std::vector<Cell> cells;
        const std::size_t group = m_roles.replicates.empty() ? run : groupOf(run, {});
        if (m_figure.table.empty()) {
            addRow({run}, {measured}, group, cells);
            return cells;
        }
        const std::shared_ptr<const Result> result = m_source.withTables(m_comparison.runs()[measured]);
        const Table* table = result->findTable(m_figure.table);
        if (table != nullptr && m_figure.group != LayerGroup::None && !m_x.empty()) {
            findLayerGroups(run, *table);
        }
        for (std::size_t index = 0; table != nullptr && index < table->rowCount(); ++index) {
            addRow({run, table, index}, {measured, table, index}, group, cells);
        }
        sortByPosition(cells);
        combineCells(cells, m_figure.aggregate, rangesOf(m_figure), samePosition);
        return cells;
    }

    const Comparison& m_comparison;
    const Figure& m_figure;
    const Roles& m_roles;
    ResultSource& m_source;
    Cells& m_cells;
    FieldReaders m_fields;
    Names m_known;
    std::vector<Expression> m_x;
    std::vector<Expression> m_values;
    std::vector<Expression> m_series;
    std::vector<Expression> m_panels;
    std::vector<Expression> m_along;
    std::vector<Expression> m_filter;
    std::vector<Expression> m_hollow;
    std::vector<Expression> m_label;
    std::vector<Expression> m_range;
    Baselines m_baselines;                            ///< the figure's own
    std::map<std::string, std::string> m_layerGroups; ///< of the present table
    KeyList m_groups;
    std::size_t m_rowsRead = 0; ///< of the present run
    std::size_t m_rowsKept = 0;
};

} // namespace

Cells gatherCells(const Comparison& comparison, const Figure& figure, const Roles& roles,
                  const std::vector<std::size_t>& runs, ResultSource& source)
{
    Cells cells;
    Gatherer gatherer(comparison, figure, roles, source, cells);
    cells.all.reserve(runs.size());
    for (const std::size_t run : runs) {
        std::vector<Cell> own = gatherer.ofRun(run);
        if (!own.empty()) {
            cells.drawn.push_back(run);
        }
        cells.all.insert(cells.all.end(), std::make_move_iterator(own.begin()), std::make_move_iterator(own.end()));
    }
    std::ranges::sort(cells.drawn);
    if (figure.steps && figure.kind == FigureKind::Line && !figure.table.empty() &&
        !(roles.replicates.empty() && figure.over.empty())) {
        alignStaircases(cells);
    }
    sortByPosition(cells.all);
    if (!roles.replicates.empty()) {
        const bool isAverage = figure.aggregate == Aggregate::Geomean || figure.aggregate == Aggregate::Median;
        combineCells(cells.all, isAverage ? figure.aggregate : Aggregate::Mean, intervalOverSeeds(figure),
                     [](const Cell& a, const Cell& b) { return samePosition(a, b) && a.group == b.group; });
    }
    const auto differ = [](const Cell& a, const Cell& b) { return samePosition(a, b) && a.point.y != b.point.y; };
    cells.mixesRuns = std::ranges::adjacent_find(cells.all, differ) != cells.all.end();
    combineCells(cells.all, figure.aggregate, rangesOf(figure), samePosition);
    return cells;
}

} // namespace accelscope::plot
