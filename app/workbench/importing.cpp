#include "app/workbench/importing.h"

#include "core/base/build_info.h"
#include "core/base/text.h"
#include "core/compare/comparison.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "database/experiment_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

namespace accelscope {
namespace {

struct Column {
    std::string name;
    bool isParameter = false;
    bool isNumeric = false;
    const Parameter* declared = nullptr;
};

/// A few words among numbers are slips, and reading them as numbers reports their line.
bool isMostlyNumbers(const TextTable& table, std::size_t column)
{
    std::size_t numbers = 0;
    std::size_t words = 0;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (!table.isMissing(row, column)) {
            ++(table.isNumber(row, column) ? numbers : words);
        }
    }
    return numbers > 0 && numbers >= words;
}

/// Declared names win over the file's spelling, so that imported runs line up with simulated ones.
void adoptDeclaredNames(const TextTable& table, const Descriptor& descriptor, std::vector<Column>& columns)
{
    for (const Parameter& parameter : descriptor.parameters) {
        if (const auto index = table.findColumn(parameter.name); index && columns[*index].declared == nullptr) {
            columns[*index] = {parameter.name, true, columns[*index].isNumeric, &parameter};
        }
    }
    for (const Metric& metric : descriptor.metrics) {
        if (const auto index = table.findColumn(metric.name)) {
            columns[*index].name = metric.name;
        }
    }
}

std::vector<Column> readColumns(const TextTable& table, const Catalog& catalog,
                                const std::vector<std::string>& parameters)
{
    std::vector<Column> columns;
    for (const std::string& name : table.columns()) {
        const bool isNumeric = isMostlyNumbers(table, columns.size());
        columns.push_back({name.empty() ? fmt::format("column_{}", columns.size() + 1) : name, !isNumeric, isNumeric});
    }
    for (const auto& simulator : catalog.simulators()) {
        adoptDeclaredNames(table, simulator->descriptor(), columns);
    }
    for (const std::string& name : parameters) {
        columns[table.column(name)].isParameter = true;
    }
    std::set<std::string> names;
    for (const Column& column : columns) {
        if (!names.insert(column.name).second) {
            throw InputError::inFile(table.fileName(), table.headerLine(),
                                     "two columns are named " + inQuotes(column.name) + "; rename one");
        }
    }
    if (std::all_of(columns.begin(), columns.end(), [](const Column& column) { return column.isParameter; })) {
        throw InputError::inFile(table.fileName(), table.headerLine(), "has no column of numbers to take as a metric");
    }
    return columns;
}

Value cellValue(const TextTable& table, std::size_t row, std::size_t index, const Column& column)
{
    const std::string_view text = table.cell(row, index);
    if (column.isNumeric && (!column.isParameter || table.isNumber(row, index))) {
        const std::optional<double> number = table.optionalNumber(row, index);
        const bool isCount = number && *number == std::floor(*number) && std::abs(*number) < 0x1p53;
        return isCount ? Value(static_cast<std::int64_t>(*number)) : Value(number.value_or(NAN));
    }
    for (const Choice& choice : column.declared != nullptr ? column.declared->choices : std::vector<Choice>()) {
        if (!text.empty() && (equalIgnoringCase(choice.name, text) || equalIgnoringCase(choice.label, text))) {
            return choice.name;
        }
    }
    return text.empty() ? Value() : Value(text);
}

/// A record in the making. Record::set would search all earlier names for each cell of a wide table.
struct Fields {
    Record::Names names = std::make_shared<std::vector<std::string>>();
    std::vector<Value> values;
};

Run readRun(const TextTable& table, std::size_t row, const std::vector<Column>& columns, bool needsNumber)
{
    if (table.cellCount(row) > columns.size()) {
        throw table.error(row,
                          fmt::format("has {} cells, but the header has {}", table.cellCount(row), columns.size()));
    }
    Run run{.simulator = std::string(externalSimulator),
            .programVersion = std::string(buildInfo().version),
            .programCommit = std::string(buildInfo().commit)};
    Fields parameters;
    Fields metrics;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        if (Value value = cellValue(table, row, index, columns[index]); !value.isMissing()) {
            Fields& fields = columns[index].isParameter ? parameters : metrics;
            fields.names->push_back(columns[index].name);
            fields.values.push_back(std::move(value));
        }
    }
    run.parameters = {std::move(parameters.names), std::move(parameters.values)};
    if (needsNumber) {
        run.parameters.set("row", row + 1);
    }
    run.setResult({.metrics = {std::move(metrics.names), std::move(metrics.values)}});
    return run;
}

} // namespace

std::int64_t importRuns(Database& database, const Catalog& catalog, const std::string& path,
                        const std::vector<std::string>& parameterColumns, const std::string& name)
{
    const TextTable table = readTable(path, readFile(path));
    if (table.rowCount() == 0) {
        throw InputError::inFile(path, 0, "has no rows under its header");
    }
    const std::vector<Column> columns = readColumns(table, catalog, parameterColumns);
    CaseSummary only{.simulator = std::string(externalSimulator)};
    for (const Column& column : columns) {
        if (column.isParameter) {
            only.axes.push_back(column.name);
        }
    }
    const bool needsNumbers = only.axes.empty() && table.rowCount() > 1;
    if (needsNumbers) {
        only.axes.emplace_back("row");
    }
    const std::string title = std::filesystem::path(path).stem().string();
    Experiment experiment{.summary = {.name = name, .title = title}, .study = {.title = title}, .cases = {only}};
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        Run run = readRun(table, row, columns, needsNumbers);
        if (row > 0) {
            run.parameters.shareNamesWith(experiment.runs.back().parameters);
            run.metrics.shareNamesWith(experiment.runs.back().metrics);
        }
        experiment.runs.push_back(std::move(run));
    }
    experiment.defaultFigures = defaultFiguresFor(experiment, catalog);
    const std::int64_t id = ExperimentWriter(database).begin(experiment);
    ExperimentWriter(database).addRuns(id, experiment.runs, {});
    ExperimentWriter(database).finish(id, ExperimentState::Complete);
    return id;
}

} // namespace accelscope
