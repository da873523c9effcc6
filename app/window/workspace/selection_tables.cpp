#include "app/window/workspace/selection_tables.h"

#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/run_tables.h"
#include "core/formats/table_writers.h"
#include "core/plot/selection.h"
#include "core/study/resolver.h"
#include "core/workload/workload_report.h"
#include "database/experiment_reader.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

using Runs = std::vector<std::size_t>;

/// As in "+2 ms (+50%)"; empty unless both are numbers, and differ.
std::string differenceText(const Value& own, const Value& first, const FieldInfo& info)
{
    if (!own.isNumber() || !first.isNumber() || own == first) {
        return {};
    }
    const Estimate a{.values = {own.number()}};
    const Estimate b{.values = {first.number()}};
    const std::string difference = changeOf(a, b, info, true).text;
    const std::string ratio = changeOf(a, b, info).text;
    return ratio == difference ? difference : difference + " (" + ratio + ")";
}

/// A row for each field. Every run after the first is followed by its difference from the first.
AnnotatedTable inFull(const Comparison& comparison, const Runs& runs, bool hidesEqual)
{
    std::vector<std::string> headings{"field"};
    AnnotatedTable result{.columns = {{""}}, .remark = runs.size() > 1 ? "Differences are from the first run." : ""};
    const std::vector<std::string> axes = plot::varyingAxes(comparison, runs);
    for (const std::size_t run : runs) {
        const std::string label = plot::keyLabel(comparison, {}, axes, comparison.fields(run, axes), true);
        headings.push_back(fmt::format("run_{}", run + 1));
        result.columns.push_back(
            {.label = label.empty() ? comparison.runLabel(run) : label, .help = comparison.runLabel(run)});
        if (run != runs[0]) {
            headings.push_back(fmt::format("difference_{}", run + 1));
            result.columns.push_back({"Difference"});
        }
    }
    result.table = Table("selected", headings);
    const auto addRow = [&](const std::string& field, const FieldInfo& info,
                            const std::function<Value(std::size_t)>& valueOf) {
        const auto values = mapped<Value>(runs, valueOf);
        const bool isEqual = std::ranges::count(values, values[0]) == std::ssize(values);
        if (isEqual && (values[0].toString().empty() || (hidesEqual && runs.size() > 1))) {
            return;
        }
        result.table.addCell(info.label);
        for (std::size_t index = 0; index < values.size(); ++index) {
            const Value& value = values[index];
            result.table.addCell(value.isNumber() && !info.unit.empty() ? readableQuantity(value.number(), info.unit, 6)
                                                                        : comparison.valueLabel(field, value));
            if (index > 0) {
                result.table.addCell(
                    field == "run" || isSeedAxis(comparison, field) ? "" : differenceText(value, values[0], info));
            }
        }
    };
    addRow({}, {"Infeasible"}, [&](std::size_t run) { return comparison.runs()[run].reason; });
    addRow({}, {"Warnings"}, [&](std::size_t run) { return joined(comparison.runs()[run].warnings, " "); });
    for (const std::string& name : comparison.fieldNames()) {
        FieldInfo info = comparison.info(name);
        info.label = capitalised(info.label);
        addRow(name, info, [&](std::size_t run) { return comparison.field(run, name); });
    }
    addRow({}, {"Digest"}, [&](std::size_t run) { return comparison.runs()[run].digest; });
    return result;
}

AnnotatedTable filtered(AnnotatedTable whole, const std::string& text)
{
    const Table& table = whole.table;
    const RowFilter filter(text, table.columns());
    whole.filterProblem = filter.problem();
    if (filter.keepsAll()) {
        return whole;
    }
    Table kept(table.name(), table.columns());
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        const auto cells = mapped<Value>(table.columns(), [&](const std::string& name) { return table.at(row, name); });
        if (filter.keeps([&](const std::string& name) { return table.at(row, name); },
                         [&] { return joined(mapped<std::string>(cells, &Value::toString), " "); })) {
            kept.addRow(cells);
        }
    }
    whole.remark = fmt::format("{} of {}. {}", kept.rowCount(), counted(table.rowCount(), "row"), whole.remark);
    whole.table = std::move(kept);
    return whole;
}

/// The selected runs; or else the first few alternatives. One seed stands for each, unless only seeds are selected.
Runs runsToShow(const Comparison& comparison, const Runs& selected, std::size_t& wanted)
{
    constexpr std::size_t most = 8;
    const Alternatives all(comparison);
    std::vector<bool> isTaken(all.size());
    Runs runs;
    for (std::size_t index = 0; index < (selected.empty() ? comparison.runs().size() : selected.size()); ++index) {
        if (const std::size_t run = selected.empty() ? index : selected[index]; !isTaken[all.ofRun(run)]) {
            isTaken[all.ofRun(run)] = true;
            runs.push_back(run);
        }
    }
    runs = runs.size() == 1 && !selected.empty() ? selected : runs;
    wanted = runs.size();
    runs.resize(std::min(wanted, most));
    return runs;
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
    AnnotatedTable result{.table = request.column.empty() ? stacked(*declared, tables) : std::move(lined).finish(),
                          .remark = declared->help};
    for (const std::string& name : result.table.columns()) {
        FieldInfo info = name == "run" ? FieldInfo{"Run"} : comparison.info(name, request.table);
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

AnnotatedTable tableFor(const TableRequest& request, const Comparison& comparison,
                        const std::vector<std::size_t>& selected, Database& database, const Catalog& catalog)
{
    std::size_t wanted = 0;
    const Runs runs = runsToShow(comparison, selected, wanted);
    if (runs.empty()) {
        return {};
    }
    if (request.kind == TableRequest::Kind::Network) {
        try {
            return filtered(ofNetwork(comparison, comparison.runs()[runs.front()], database), request.filter);
        } catch (const InputError& error) {
            return {.remark = error.what()};
        }
    }
    StoredResults source(database, catalog, comparison.experiment().summary.id);
    AnnotatedTable table = request.kind == TableRequest::Kind::Selected ? inFull(comparison, runs, request.hidesEqual)
                                                                        : ofDeclared(request, comparison, runs, source);
    if (wanted > runs.size()) {
        table.remark +=
            fmt::format(" It shows the first {} of {}: select others under Alternatives.", runs.size(), wanted);
    }
    return filtered(std::move(table), request.filter);
}

} // namespace accelscope
