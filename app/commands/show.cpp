#include "app/commands/run_printer.h"
#include "app/workbench/exporting.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/compare/run_tables.h"

namespace accelscope {
namespace {

/// Every run's rows of one table; or with a column, that column lined up across the runs.
Table tableOf(const Comparison& comparison, ResultSource& source, const std::string& name, const std::string& column)
{
    std::vector<std::string> names;
    for (const Descriptor* descriptor : comparison.descriptors()) {
        for (const TableDeclaration& table : descriptor->tables) {
            names.push_back(table.name);
        }
    }
    if (comparison.findTable(name) == nullptr) {
        throw InputError(unknownWord("table", name, names));
    }
    const TableDeclaration& declared = *comparison.findTable(name);
    names.clear();
    for (const Metric& one : declared.columns) {
        names.push_back(one.name);
    }
    if (!column.empty() && std::count(names.begin(), names.end(), column) == 0) {
        throw InputError(unknownWord("column", column, names));
    }
    std::vector<std::shared_ptr<const Result>> results;
    std::vector<std::pair<std::string, const Table*>> tables;
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        results.push_back(source.withTables(comparison.runs()[run]));
        if (const Table* table = results.back()->findTable(name)) {
            tables.emplace_back(comparison.runLabel(run), table);
        }
    }
    return column.empty() ? stacked(declared, tables) : linedUp(declared, column, tables);
}

int show(const Invocation& invocation)
{
    Database database(invocation.databasePath(), Database::Open::Existing);
    const std::int64_t id = findExperimentOrFigure(database, invocation.arguments[0]);
    if (invocation.has("--study")) {
        const Experiment header = database.loadHeader(id);
        Study study = studyToRepeat(header);
        study.figures = study.figures.empty() ? header.defaultFigures : study.figures;
        invocation.print(study);
    } else if (!invocation.value("--table").empty()) {
        StoredResults results(database, *invocation.catalog, id);
        invocation.print({tableOf(invocation.compare(database.load(id)), results, invocation.value("--table"),
                                  invocation.value("--column"))});
    } else if (invocation.has("--column")) {
        throw InputError("--column needs --table");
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
            1,
            1,
            {{"--table", "NAME", "Print this table of each run instead"},
             {"--column", "NAME", "Line this column of the table up across the runs"},
             {"--study", "", "Print its study, with its figures, as YAML"}},
            show};
}

} // namespace accelscope
