#include "core/compare/tidy_tables.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/compare/run_tables.h"
#include "core/formats/json.h"

#include <algorithm>
#include <array>
#include <set>

namespace accelscope {
namespace {

/// Leaves out the parameters that apply to no run.
std::vector<std::string> tidyRunColumns(const Comparison& comparison)
{
    std::set<std::string> idle(comparison.parameterNames().begin(), comparison.parameterNames().end());
    Record::Names last;
    for (const Run& run : comparison.runs()) {
        for (std::size_t index = 0; run.parameters.names() != last && index < run.parameters.size(); ++index) {
            idle.erase(run.parameters.nameAt(index));
        }
        last = run.parameters.names();
    }
    std::vector<std::string> columns = everyColumn(comparison);
    std::erase_if(columns, [&](const std::string& name) {
        return idle.contains(name) && !contains(comparison.metricNames(), name);
    });
    return columns;
}

/// Tables of one name in several simulators become one, with the columns of all.
std::vector<TidyTable> simulatorsTables(const Comparison& comparison)
{
    std::vector<TidyTable> tables;
    for (const Descriptor* descriptor : comparison.descriptors()) {
        for (const TableDeclaration& declared : descriptor->tables) {
            auto found = std::ranges::find(tables, declared.name, &TidyTable::name);
            TidyTable& table = found != tables.end() ? *found : tables.emplace_back(TidyTable{.name = declared.name});
            for (const Metric& column : declared.columns) {
                addUnique(table.columns, column.name);
            }
        }
    }
    for (TidyTable& table : tables) {
        table.columns.emplace_back(contains(table.columns, std::string("run")) ? "run_number" : "run");
    }
    return tables;
}

void giveRowsOfRun(const Table& table, std::size_t run, const TidyTable& layout, std::size_t index,
                   const TidyTables::RowTaker& take)
{
    std::vector<std::optional<std::size_t>> places;
    for (std::size_t column = 0; column + 1 < layout.columns.size(); ++column) {
        places.push_back(table.findColumn(layout.columns[column]));
    }
    std::vector<Value> cells(layout.columns.size());
    cells.back() = run + 1;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        for (std::size_t column = 0; column < places.size(); ++column) {
            if (const std::optional<std::size_t> place = places[column]) {
                cells[column] = table.at(row, *place);
            }
        }
        take(index, cells);
    }
}

/// The JSON of one column, as its cells come.
class JsonColumn {
public:
    void add(const Value& value)
    {
        if (!m_repeats.empty() && value == m_last && value.isInteger() == m_last.isInteger()) {
            ++m_repeats.back();
            return;
        }
        m_values += m_repeats.empty() ? "" : ",";
        appendJson(m_values, value);
        m_repeats.push_back(1);
        m_type = widened(m_type, value);
        m_last = value;
    }

    void appendTo(std::string& out, const std::string& name) const
    {
        constexpr std::array typeNames{"empty", "flag", "integer", "real", "text", "mixed"};
        out += R"({"name":)" + toJson(Value(name)) + R"(,"type":")" + typeNames.at(static_cast<std::size_t>(m_type));
        out.append(R"(","values":[)").append(m_values).append("]");
        if (std::ranges::any_of(m_repeats, [](std::size_t count) { return count > 1; })) {
            out += R"(,"repeats":[)";
            for (const std::size_t count : m_repeats) {
                out.append(std::to_string(count)).push_back(',');
            }
            out.back() = ']';
        }
        out += '}';
    }

private:
    std::string m_values;
    std::vector<std::size_t> m_repeats;
    Value m_last;
    ColumnType m_type = ColumnType::Empty;
};

} // namespace

ColumnType widened(ColumnType type, const Value& value)
{
    if (value.isMissing()) {
        return type;
    }
    ColumnType own = value.isText() ? ColumnType::Text : ColumnType::Flag;
    if (value.isNumber()) {
        own = value.isInteger() ? ColumnType::Integer : ColumnType::Real;
    }
    if (type == ColumnType::Empty || type == own) {
        return own;
    }
    return value.isNumber() && (type == ColumnType::Integer || type == ColumnType::Real) ? ColumnType::Real
                                                                                         : ColumnType::Mixed;
}

TidyTables::TidyTables(const Comparison& comparison, TableSource source, const std::vector<std::string>& wanted)
    : m_comparison(comparison), m_source(std::move(source)),
      m_possible{{"experiment",
                  {"experiment", "name", "title", "notes", "state", "digest", "created", "run_count", "answer",
                   "answer_conditions"}},
                 {"runs", tidyRunColumns(comparison)},
                 {"columns", {"table_name", "name", "label", "unit", "help"}}}
{
    for (TidyTable& table : simulatorsTables(comparison)) {
        if (findBy(m_possible, table.name, &TidyTable::name) != nullptr) {
            table.name += '_'; // a simulator's table may have the name of one of ours
        }
        m_possible.push_back(std::move(table));
    }
    const auto names = mapped<std::string>(m_possible, [](const TidyTable& table) { return table.name; });
    for (const std::string& name : wanted) {
        if (!contains(names, name)) {
            throw InputError(unknownWord("table", name, names));
        }
    }
    m_tables = m_possible;
    std::erase_if(m_tables, [&](const TidyTable& table) { return !wanted.empty() && !contains(wanted, table.name); });
}

void TidyTables::forEachRow(const RowTaker& take) const
{
    std::vector<std::pair<std::size_t, std::string>> ofRuns;
    for (std::size_t index = 0; index < m_tables.size(); ++index) {
        std::string name = m_tables[index].name;
        if (name == "experiment") {
            giveExperiment(index, take);
        } else if (name == "runs") {
            giveRuns(index, take);
        } else if (name == "columns") {
            giveColumns(index, take);
        } else {
            name.resize(name.size() - (m_comparison.findTable(name) == nullptr ? 1 : 0));
            ofRuns.emplace_back(index, name);
        }
    }
    for (std::size_t run = 0; !ofRuns.empty() && run < m_comparison.runs().size(); ++run) {
        const std::shared_ptr<const Result> result = m_source(m_comparison.runs()[run]);
        for (const auto& [index, name] : ofRuns) {
            if (const Table* table = result->findTable(name)) {
                giveRowsOfRun(*table, run, m_tables[index], index, take);
            }
        }
    }
}

void TidyTables::giveExperiment(std::size_t index, const RowTaker& take) const
{
    const ExperimentSummary& about = m_comparison.experiment().summary;
    const Answer answer = answerOf(m_comparison, m_source);
    take(index, {about.id, about.name, about.title, about.notes, stateName(about.state), about.digest, about.created,
                 about.runCount, answer.sentence, answer.conditions});
}

void TidyTables::giveRuns(std::size_t index, const RowTaker& take) const
{
    RowReader row(m_comparison, m_tables[index].columns);
    for (std::size_t run = 0; run < m_comparison.runs().size(); ++run) {
        std::vector<Value> cells = row(run);
        cells.front() = run + 1; // whatever an imported column of that name holds
        take(index, cells);
    }
}

void TidyTables::giveColumns(std::size_t index, const RowTaker& take) const
{
    for (const TidyTable& table : m_possible) {
        if (table.name == "experiment" || table.name == "columns") {
            continue;
        }
        for (const std::string& column : table.columns) {
            const FieldInfo info = m_comparison.info(column, table.name);
            take(index, {table.name, column, info.label, info.unit, info.help});
        }
    }
}

std::string columnsAsJson(const TidyTables& tidy)
{
    auto columns = mapped<std::vector<JsonColumn>>(
        tidy.tables(), [](const TidyTable& table) { return std::vector<JsonColumn>(table.columns.size()); });
    tidy.forEachRow([&](std::size_t table, const std::vector<Value>& cells) {
        for (std::size_t column = 0; column < cells.size(); ++column) {
            columns[table][column].add(cells[column]);
        }
    });
    std::string out = "{";
    for (std::size_t table = 0; table < columns.size(); ++table) {
        out += (table > 0 ? ",\n" : "") + toJson(Value(tidy.tables()[table].name)) + ":[";
        for (std::size_t column = 0; column < columns[table].size(); ++column) {
            out += column > 0 ? ",\n" : "\n";
            columns[table][column].appendTo(out, tidy.tables()[table].columns[column]);
        }
        out += ']';
    }
    out += "}\n";
    return out;
}

} // namespace accelscope
