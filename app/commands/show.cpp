#include "app/commands/run_printer.h"
#include "app/workbench/exporting.h"
#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/compare/run_tables.h"
#include "core/study/study_file.h"

namespace accelscope {
namespace {

/// Every run's rows of one table; or with a column, that column lined up across the runs.
Table tableOf(const Comparison& comparison, ResultSource& source, const std::string& name, const std::string& column)
{
    checkFigure(comparison, {.name = "--table", .table = name, .y = {column.empty() ? "run" : column}});
    std::vector<std::shared_ptr<const Result>> results;
    std::vector<std::pair<std::string, const Table*>> tables;
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        results.push_back(source.withTables(comparison.runs()[run]));
        if (const Table* table = results.back()->findTable(name)) {
            tables.emplace_back(comparison.runLabel(run), table);
        }
    }
    const TableDeclaration& declared = *comparison.findTable(name);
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
        say(writeStudy(study));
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
