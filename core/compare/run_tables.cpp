#include "core/compare/run_tables.h"

#include "core/base/collections.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace accelscope {
namespace {

/// A ratio as people read it, as in "1.85×"; empty if it is missing.
std::string ratioText(const Value& ratio)
{
    if (!ratio.isNumber()) {
        return {};
    }
    const double size = std::abs(ratio.number());
    return (size >= 0.1 && size < 10 ? fmt::format("{:.2f}", ratio.number()) : readableNumber(ratio.number(), 3)) + "×";
}

/// For a paper, a column is rescaled to the unit that suits its largest number.
ScaledUnit unitOf(const Comparison& comparison, const std::string& name)
{
    FieldReader field(comparison, name);
    double largest = 0;
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        const Value& value = field(run);
        largest = std::max(largest, value.isNumber() ? std::abs(value.number()) : 0);
    }
    return readableUnit(comparison.info(name).unit, largest);
}

struct SummaryColumn {
    FieldReader field;
    bool isRatio = false;
    ScaledUnit unit;
};

Value summaryCell(const Comparison& comparison, std::size_t run, SummaryColumn& column, Headings headings)
{
    if (column.isRatio) {
        return comparison.baselineOf(run) == run ? "base" : ratioText(comparison.ratio(run, column.field.name()));
    }
    const Value& cell = column.field(run);
    if ((cell.isText() || cell.isBoolean()) && headings == Headings::Labels) {
        return comparison.valueLabel(column.field.name(), cell);
    }
    return cell.isNumber() && column.unit.factor != 1 ? Value(cell.number() * column.unit.factor) : cell;
}

bool anyRun(const Comparison& comparison, const std::function<bool(std::size_t)>& holds)
{
    return std::ranges::any_of(std::views::iota(std::size_t{0}, comparison.runs().size()), holds);
}

/// The axes on which runs of the two experiments are matched: those that both sweep, over at least one common value.
std::vector<std::string> commonAxes(const Comparison& a, const Comparison& b)
{
    std::vector<std::string> axes = a.axes();
    axes.insert(axes.end(), b.axes().begin(), b.axes().end());
    std::erase_if(axes, [&](const std::string& axis) {
        std::vector<Value> values;
        for (std::size_t run = 0; run < a.runs().size(); ++run) {
            values.push_back(a.field(run, axis));
        }
        std::ranges::sort(values, std::less());
        return !contains(a.axes(), axis) || !contains(b.axes(), axis) || !anyRun(b, [&](std::size_t run) {
            return std::ranges::binary_search(values, b.field(run, axis), std::less());
        });
    });
    return axes;
}

/// Two runs that are compared. The number of one that has no match is missing.
struct ComparedRuns {
    std::string label;
    Value numberInA;
    Value numberInB;

    void addRow(Table& table, const char* kind, const std::string& name, const Value& a, const Value& b) const
    {
        const Value ratio = a.isNumber() && b.isNumber() ? b.number() / a.number() : Value();
        std::vector<Value> cells{label, kind, name, a, b, ratio, numberInA, numberInB};
        cells.resize(table.columns().size());
        table.addRow(std::move(cells));
    }
};

void addDifferences(Table& table, const ComparedRuns& runs, const char* kind, const Record& a, const Record& b)
{
    const auto add = [&](const std::string& name, const Value& left, const Value& right) {
        if (left != right) {
            runs.addRow(table, kind, name, left, right);
        }
    };
    // The names mostly agree, and a search for each would be slow in an imported table of thousands of columns.
    std::size_t alike = 0;
    for (; alike < std::min(a.size(), b.size()) && a.nameAt(alike) == b.nameAt(alike); ++alike) {
        add(a.nameAt(alike), a.valueAt(alike), b.valueAt(alike));
    }
    for (std::size_t index = alike; index < a.size(); ++index) {
        add(a.nameAt(index), a.valueAt(index), b[a.nameAt(index)]);
    }
    for (std::size_t index = alike; index < b.size(); ++index) {
        if (!a.has(b.nameAt(index))) {
            add(b.nameAt(index), {}, b.valueAt(index));
        }
    }
}

Record about(const Run& run)
{
    Record record;
    record.set("simulator", run.simulator);
    record.set("model_version", run.modelVersion);
    record.set("status", statusName(run.status));
    return record;
}

} // namespace

Table summaryTable(const Comparison& comparison, const std::vector<std::string>& metrics, Headings headings)
{
    std::vector<SummaryColumn> columns;
    if (headings == Headings::Names) {
        columns.push_back({{comparison, "run"}});
    }
    for (const std::string& axis : comparison.axes()) {
        columns.push_back({{comparison, axis}});
    }
    if (anyRun(comparison, [&](std::size_t run) { return comparison.runs()[run].status != Status::Ok; })) {
        columns.push_back({{comparison, "status"}});
    }
    for (const std::string& metric : metrics) {
        if (anyRun(comparison, [&](std::size_t run) { return !comparison.field(run, metric).isMissing(); })) {
            columns.push_back({{comparison, metric}});
        }
        if (comparison.info(metric).better != Better::Neither &&
            anyRun(comparison, [&](std::size_t run) { return comparison.ratio(run, metric).isNumber(); })) {
            columns.push_back({{comparison, metric}, true});
        }
    }
    std::vector<std::string> names;
    for (SummaryColumn& column : columns) {
        const std::string& field = column.field.name();
        column.unit = headings == Headings::Names ? ScaledUnit() : unitOf(comparison, field);
        const std::string label =
            comparison.info(field).label + (column.unit.unit.empty() ? "" : " (" + column.unit.unit + ")");
        const std::string& name = headings == Headings::Names ? field : label;
        names.push_back(column.isRatio ? "ratio" : name);
    }
    Table table("runs", std::move(names));
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        std::vector<Value> cells;
        for (SummaryColumn& column : columns) {
            cells.push_back(summaryCell(comparison, run, column, headings));
        }
        table.addRow(std::move(cells));
    }
    return table;
}

Table differences(const Comparison& a, const Comparison& b, bool isNumbered)
{
    const std::vector<std::string> axes = commonAxes(a, b);
    std::map<std::vector<Value>, std::pair<std::vector<std::size_t>, std::size_t>> candidates;
    for (std::size_t run = 0; run < a.runs().size(); ++run) {
        candidates[a.fields(run, axes)].first.push_back(run);
    }
    std::vector<std::string> columns{"run", "kind", "name", "a", "b", "ratio"};
    if (isNumbered) {
        columns.insert(columns.end(), {"run_number_a", "run_number_b"});
    }
    Table table("differences", std::move(columns));
    std::vector<bool> isMatched(a.runs().size());
    for (std::size_t run = 0; run < b.runs().size(); ++run) {
        ComparedRuns pair{.label = b.runLabel(run), .numberInB = run + 1};
        const auto found = candidates.find(b.fields(run, axes));
        if (found == candidates.end()) {
            pair.addRow(table, "run", "present", false, true);
            continue;
        }
        // A twin is the best match. Failing that, runs pair off in their order, and a lone one serves for all.
        const std::vector<std::size_t>& runs = found->second.first;
        const auto twin = std::ranges::find_if(
            runs, [&](std::size_t other) { return a.runs()[other].parameters == b.runs()[run].parameters; });
        const std::size_t match = twin != runs.end() ? *twin : runs[found->second.second++ % runs.size()];
        isMatched[match] = true;
        pair.numberInA = match + 1;
        const Run& left = a.runs()[match];
        const Run& right = b.runs()[run];
        addDifferences(table, pair, "run", about(left), about(right));
        addDifferences(table, pair, "parameter", left.parameters, right.parameters);
        addDifferences(table, pair, "file", left.inputs, right.inputs);
        addDifferences(table, pair, "metric", left.metrics, right.metrics);
    }
    for (std::size_t run = 0; run < a.runs().size(); ++run) {
        if (!isMatched[run]) {
            ComparedRuns{.label = a.runLabel(run), .numberInA = run + 1}.addRow(table, "run", "present", true, false);
        }
    }
    return table;
}

LineUp::LineUp(const TableDeclaration& declared, std::string column)
    : m_name(declared.name), m_column(std::move(column)),
      m_keyCount(std::min(declared.keyColumns, declared.columns.size()))
{
    for (std::size_t index = 0; index < m_keyCount; ++index) {
        m_headings.push_back(declared.columns[index].name);
    }
}

void LineUp::add(std::string label, const Table& table)
{
    const std::optional<std::size_t> column = table.findColumn(m_column);
    std::map<std::vector<Value>, std::size_t> seen;
    for (std::size_t row = 0; column && row < table.rowCount(); ++row) {
        std::vector<Value> key;
        for (std::size_t index = 0; index < m_keyCount; ++index) {
            key.push_back(table.findColumn(m_headings[index]) ? table.at(row, m_headings[index]) : Value());
        }
        // Rows of one key pair off in their order.
        const auto [found, isNew] = m_rowOf.try_emplace({key, seen[key]++}, m_rows.size());
        if (isNew) {
            m_rows.push_back(std::move(key));
        }
        std::vector<Value>& cells = m_rows[found->second];
        cells.resize(m_headings.size());
        cells.push_back(table.at(row, *column));
    }
    m_headings.push_back(std::move(label));
}

Table LineUp::finish() &&
{
    for (std::vector<Value>& cells : m_rows) {
        cells.resize(m_headings.size());
    }
    if (m_headings.size() > m_keyCount + 1) {
        const auto amount = [](const Value& value) { return value.isNumber() ? value.number() : 0; };
        const auto difference = [&](const std::vector<Value>& cells) {
            return amount(cells.back()) - amount(cells[m_keyCount]);
        };
        double total = 0;
        for (const std::vector<Value>& cells : m_rows) {
            total += std::abs(difference(cells));
        }
        std::ranges::stable_sort(m_rows, std::greater(),
                                 [&](const auto& cells) { return std::abs(difference(cells)); });
        for (std::vector<Value>& cells : m_rows) {
            cells.insert(cells.end(), {difference(cells), std::abs(difference(cells)) / total});
        }
        m_headings.insert(m_headings.end(), {"difference", "share"});
    }
    Table table(m_name, std::move(m_headings));
    table.reserveRows(m_rows.size());
    for (std::vector<Value>& cells : m_rows) {
        table.addRow(std::move(cells));
    }
    return table;
}

Table stacked(const TableDeclaration& declared, const std::vector<std::pair<std::string, const Table*>>& runs,
              const std::vector<std::size_t>* numbers)
{
    std::vector<std::string> names(runs.size() > 1 ? 1 : 0, "run");
    for (const Metric& column : declared.columns) {
        if (std::ranges::any_of(runs,
                                [&](const auto& run) { return run.second->findColumn(column.name).has_value(); })) {
            names.push_back(column.name);
        }
    }
    std::vector<std::string> headings = names;
    if (numbers != nullptr) {
        headings.emplace_back("run_number");
    }
    Table all(declared.name, std::move(headings));
    for (std::size_t index = 0; index < runs.size(); ++index) {
        const auto& [label, table] = runs[index];
        for (std::size_t row = 0; row < table->rowCount(); ++row) {
            std::vector<Value> cells(runs.size() > 1 ? 1 : 0, label);
            while (cells.size() < names.size()) {
                const std::optional<std::size_t> column = table->findColumn(names[cells.size()]);
                cells.push_back(column ? table->at(row, *column) : Value());
            }
            if (numbers != nullptr) {
                cells.emplace_back((*numbers)[index]);
            }
            all.addRow(std::move(cells));
        }
    }
    return all;
}

Table metricsOfRun(const Comparison& comparison, std::size_t run)
{
    Table table("metrics", {"metric", "value", "unit", "meaning"});
    for (const std::string& name : comparison.metricNames()) {
        if (const Value value = comparison.field(run, name); !value.isMissing()) {
            table.addRow({name, value, comparison.info(name).unit, comparison.info(name).label});
        }
    }
    return table;
}

std::vector<std::string> everyColumn(const Comparison& comparison)
{
    std::vector<std::string> columns;
    for (const auto& names : {{"run", "case", "simulator", "status"},
                              comparison.parameterNames(),
                              comparison.metricNames(),
                              {"reason", "warnings", "digest"}}) {
        std::ranges::for_each(names, [&](const std::string& name) { addUnique(columns, name); });
    }
    return columns;
}

RowReader::RowReader(const Comparison& comparison, const std::vector<std::string>& columns) : m_comparison(&comparison)
{
    for (const std::string& name : columns) {
        m_fields.emplace_back(comparison, name);
    }
}

std::vector<Value> RowReader::operator()(std::size_t run)
{
    const Run& one = m_comparison->runs()[run];
    Record remarks;
    remarks.set("reason", one.reason);
    remarks.set("warnings", joined(one.warnings, " "));
    remarks.set("digest", one.digest);
    std::vector<Value> cells;
    for (FieldReader& field : m_fields) {
        const Value& value = field(run);
        cells.push_back(value.isMissing() ? remarks[field.name()] : value);
    }
    return cells;
}

} // namespace accelscope
