#include "app/commands/output/run_printer.h"
#include "app/workbench/exports/exporting.h"
#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/compare/run_tables.h"
#include "core/model/declarations.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace accelscope {
namespace {

using RunNumbers = std::vector<std::size_t>;

/// The runs that --where, --sort and --top leave, in their order.
RunNumbers chosenRuns(const Invocation& invocation, const Comparison& comparison)
{
    const auto fieldsOf = [&](std::size_t run) {
        return [&comparison, run](const std::string& name) { return comparison.field(run, name); };
    };
    RunNumbers runs(comparison.runs().size());
    std::iota(runs.begin(), runs.end(), 0);
    for (const std::string& text : invocation.values("--where")) {
        const Expression condition(text, comparison.fieldNames());
        std::erase_if(runs, [&](std::size_t run) { return !condition.holds(fieldsOf(run)); });
    }
    if (invocation.has("--sort")) {
        const Expression key(invocation.value("--sort"), comparison.fieldNames());
        const double sign = comparison.info(invocation.value("--sort")).better == Better::Higher ? -1 : 1;
        std::vector<double> ranks(comparison.runs().size(), std::numeric_limits<double>::infinity());
        for (const std::size_t run : runs) {
            if (const Value value = key.evaluate(fieldsOf(run)); value.isNumber()) {
                ranks[run] = sign * value.number();
            }
        }
        std::ranges::stable_sort(runs, {}, [&](std::size_t run) { return ranks[run]; });
        if (!runs.empty() && !key.evaluate(fieldsOf(runs.front())).isNumber()) {
            throw InputError::inParameter("--sort", "it is not a number in any of these runs");
        }
    }
    if (invocation.has("--top")) {
        runs.resize(std::min(runs.size(), static_cast<std::size_t>(invocation.count("--top"))));
    }
    return runs;
}

/// The headline metrics, and those that the runs were chosen by.
std::vector<std::string> shownMetrics(const Invocation& invocation, const Comparison& comparison)
{
    std::vector<std::string> metrics = comparison.headlineMetrics();
    for (const std::string& text : concatenated({invocation.values("--sort"), invocation.values("--where")})) {
        for (const std::string& name : Expression(text, comparison.fieldNames()).fields()) {
            if (contains(comparison.metricNames(), name)) {
                addUnique(metrics, name);
            }
        }
    }
    return metrics;
}

/// Each run keeps its number, and its ratios to a baseline that may not be among them.
void printChosen(const Invocation& invocation, Database& database, const Comparison& comparison)
{
    const RunNumbers runs = chosenRuns(invocation, comparison);
    if (invocation.format == Format::Json) {
        RunPrinter printer(invocation, database,
                           ExperimentReader(database).loadHeader(comparison.experiment().summary.id));
        for (const std::size_t run : runs) {
            printer.add({comparison.runs()[run]});
        }
        printer.finish(comparison.experiment().summary.state == ExperimentState::Complete);
    } else if (invocation.format == Format::Csv) {
        Table table("runs", everyColumn(comparison));
        RowReader row(comparison, table.columns());
        for (const std::size_t run : runs) {
            table.addRow(row(run));
        }
        invocation.print({table});
    } else {
        const Table all = summaryTable(comparison, shownMetrics(invocation, comparison), Headings::Names);
        Table table("runs", all.columns());
        for (const std::size_t run : runs) {
            for (std::size_t column = 0; column < all.columns().size(); ++column) {
                table.addCell(all.at(run, column));
            }
        }
        invocation.print({table});
        if (all.findColumn("ratio") && !runs.empty()) {
            explainRatios(comparison);
        }
    }
    writeStderr(fmt::format("{} of {} runs.", runs.size(), comparison.runs().size()));
}

/// The runs' rows of one table; or with --column, that column lined up across the runs.
Table tableOf(const Invocation& invocation, const Comparison& comparison, ResultSource& source)
{
    const std::string name = invocation.value("--table");
    const std::string column = invocation.value("--column");
    if (comparison.findTable(name) == nullptr) {
        throw InputError(unknownWord("table", name, comparison.tableNames()));
    }
    const TableDeclaration& declared = *comparison.findTable(name);
    if (const std::vector<std::string> names = declaredNames(declared.columns);
        !column.empty() && !contains(names, column)) {
        throw InputError(unknownWord("column", column, names));
    }
    LineUp lined(declared, column);
    std::vector<std::shared_ptr<const Result>> results;
    std::vector<std::pair<std::string, const Table*>> tables;
    RunNumbers numbers;
    for (const std::size_t run : chosenRuns(invocation, comparison)) {
        const std::shared_ptr<const Result> result = source.withTables(comparison.runs()[run]);
        const Table* table = result->findTable(name);
        if (table != nullptr && !column.empty()) {
            lined.add(comparison.runLabel(run), *table);
        } else if (table != nullptr) {
            results.push_back(result);
            tables.emplace_back(comparison.runLabel(run), table);
            numbers.push_back(run + 1);
        }
    }
    if (!column.empty()) {
        return std::move(lined).finish();
    }
    return stacked(declared, tables, invocation.format == Format::Csv ? &numbers : nullptr);
}

int show(const Invocation& invocation)
{
    Database database(invocation.databasePath(), Database::Open::Existing);
    const std::int64_t id = findExperimentOrFigure(database, invocation.arguments[0]);
    if (invocation.has("--study")) {
        const Experiment header = ExperimentReader(database).loadHeader(id);
        Study study = studyToRepeat(header);
        if (study.figures.empty()) {
            study.figures = header.defaultFigures;
        }
        invocation.print(study);
    } else if (!invocation.value("--table").empty()) {
        StoredResults results(database, *invocation.catalog, id);
        const Comparison comparison = invocation.compare(database, id);
        invocation.print({tableOf(invocation, comparison, results)});
    } else if (invocation.has("--where") || invocation.has("--sort") || invocation.has("--top")) {
        printChosen(invocation, database, invocation.compare(database, id));
    } else {
        printStored(invocation, database, id);
    }
    return 0;
}

} // namespace

Command showCommand()
{
    return {"show",
            "ID",
            "Print a stored experiment's runs",
            {1, 1},
            {{"--where", "CONDITION", "Only the runs that meet it, as in 'area_mm2<=20'"},
             {"--sort", "FIELD", "The best first; for a parameter or a formula, the lowest"},
             {"--top", "N", "Only the first N runs", maxSweepPoints},
             {"--table", "NAME", "Print this table of each run instead"},
             {"--column", "NAME", "Line this column of the table up across the runs", 0, {}, "--table"},
             {"--study", "", "Print its study, with its figures, as YAML"}},
            show};
}

} // namespace accelscope
