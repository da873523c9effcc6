#include "app/window/selection_tables.h"

#include "app/workbench/stored_results.h"
#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/run_tables.h"
#include "core/formats/table_writers.h"
#include "core/study/resolver.h"
#include "core/workload/workload_report.h"
#include "database/experiment_reader.h"

#include <numeric>

namespace accelscope {
namespace {

using Runs = std::vector<std::size_t>;

AnnotatedTable sideBySide(const Comparison& comparison, const Runs& runs, bool hidesEqual)
{
    std::vector<std::string> headings{""};
    for (const std::size_t run : runs) {
        headings.push_back(comparison.runLabel(run));
    }
    AnnotatedTable result{Table("selected", headings)};
    for (const std::string& heading : headings) {
        result.columns.push_back({heading});
    }
    const auto addRow = [&](const std::string& label, const std::function<std::string(std::size_t)>& textOf) {
        std::vector<Value> cells{label};
        std::ranges::transform(runs, std::back_inserter(cells), textOf);
        const bool isEqual = std::equal(cells.begin() + 2, cells.end(), cells.begin() + 1);
        if (!isEqual || (cells[1] != "" && !(hidesEqual && runs.size() > 1))) {
            result.table.addRow(std::move(cells));
        }
    };
    addRow("Infeasible", [&](std::size_t run) { return comparison.runs()[run].reason; });
    addRow("Warnings", [&](std::size_t run) { return joined(comparison.runs()[run].warnings, " "); });
    for (const std::string& name : comparison.fieldNames()) {
        const FieldInfo info = comparison.info(name);
        addRow(info.label, [&](std::size_t run) {
            const Value value = comparison.field(run, name);
            return value.isNumber() && !info.unit.empty() ? readableQuantity(value.number(), info.unit, 6)
                                                          : comparison.valueLabel(name, value);
        });
    }
    addRow("digest", [&](std::size_t run) { return comparison.runs()[run].digest; });
    return result;
}

AnnotatedTable ofDeclared(const TableRequest& request, const Comparison& comparison, const Runs& runs,
                          ResultSource& source)
{
    std::vector<std::shared_ptr<const Result>> results;
    std::vector<std::pair<std::string, const Table*>> tables;
    for (const std::size_t run : runs) {
        results.push_back(source.withTables(comparison.runs()[run]));
        if (const Table* table = results.back()->findTable(request.table)) {
            tables.emplace_back(comparison.runLabel(run), table);
        }
    }
    const TableDeclaration* declared = comparison.findTable(request.table);
    if (declared == nullptr || tables.empty()) {
        return {.remark = "These runs have no such table."};
    }
    LineUp lined(*declared, request.column);
    for (const auto& [label, table] : tables) {
        lined.add(label, *table);
    }
    AnnotatedTable result{request.column.empty() ? stacked(*declared, tables) : std::move(lined).finish()};
    for (const std::string& name : result.table.columns()) {
        FieldInfo info = comparison.info(name, request.table);
        if (!request.column.empty() && result.columns.size() >= declared->keyColumns) {
            info = comparison.info(request.column, request.table);
            info.label = name == "difference" ? "Last less first" : name;
        }
        result.columns.push_back(name == "share" && !request.column.empty() ? FieldInfo{"Share of difference", "share"}
                                                                            : info);
    }
    return result;
}

/// The layers that compute, then the others, under the columns of the first table.
AnnotatedTable ofNetwork(const Comparison& comparison, const Run& run, Database& database)
{
    const std::unique_ptr<Simulator> report = makeWorkloadReport();
    const Descriptor& descriptor = report->descriptor();
    Record given;
    for (std::size_t index = 0; index < run.parameters.size(); ++index) {
        if (descriptor.findParameter(run.parameters.nameAt(index)) != nullptr) {
            given.set(run.parameters.nameAt(index), run.parameters.valueAt(index));
        }
    }
    const bool isBuiltIn = descriptor.findParameter("workload")->findChoice(given["workload"].toString()) != nullptr;
    if (!isBuiltIn && !run.inputs.has("workload")) {
        return {.remark = "This run's layers are in its simulator's own tables."};
    }
    InputLibrary inputs(ExperimentReader(database).loadInputs(comparison.runs()));
    const Run described = runJob(Job(*report, Resolver(descriptor, inputs).resolve(given), false), {});
    std::vector<std::pair<std::string, const Table*>> parts;
    for (const Table& table : described.whole->tables) {
        parts.emplace_back(descriptor.findTable(table.name())->label, &table);
    }
    AnnotatedTable result{stacked(descriptor.tables.front(), parts)};
    result.columns.resize(parts.size() > 1 ? 1 : 0);
    for (const Metric& column : descriptor.tables.front().columns) {
        if (result.table.findColumn(column.name)) {
            result.columns.push_back({column.label, column.unit, column.help});
        }
    }
    result.remark = comparison.valueLabel("workload", given["workload"]) + ": " +
                    readableValue(described.metrics["macs"]) + " MACs";
    return result;
}

} // namespace

AnnotatedTable tableFor(const TableRequest& request, const Comparison& comparison, std::vector<std::size_t> runs,
                        Database& database, const Catalog& catalog)
{
    constexpr std::size_t most = 8;
    const std::size_t wanted = runs.empty() ? comparison.runs().size() : runs.size();
    if (runs.empty()) {
        runs.resize(std::min(wanted, most));
        std::iota(runs.begin(), runs.end(), 0);
    }
    runs.resize(std::min(runs.size(), most));
    if (runs.empty()) {
        return {};
    }
    if (request.kind == TableRequest::Kind::Network) {
        try {
            return ofNetwork(comparison, comparison.runs()[runs.front()], database);
        } catch (const InputError& error) {
            return {.remark = error.what()};
        }
    }
    StoredResults source(database, catalog, comparison.experiment().summary.id);
    AnnotatedTable table = request.kind == TableRequest::Kind::Selected
                               ? sideBySide(comparison, runs, request.hidesEqual)
                               : ofDeclared(request, comparison, runs, source);
    if (wanted > most && table.remark.empty()) {
        table.remark = "The first " + std::to_string(most) + " of " + std::to_string(wanted) + " runs";
    }
    return table;
}

} // namespace accelscope
