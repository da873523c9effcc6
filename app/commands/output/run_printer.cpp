#include "app/commands/output/run_printer.h"

#include "core/base/text.h"
#include "core/compare/designs.h"
#include "core/compare/run_tables.h"
#include "core/formats/json.h"
#include "core/model/declarations.h"
#include "database/experiment_reader.h"
#include "database/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace accelscope {

std::string runJson(const Run& run, const Record& metrics, const Result& whole, const std::string& caseName)
{
    std::string out = "{}";
    addJsonField(out, "simulator", Value(run.simulator));
    addJsonField(out, "model_version", Value(run.modelVersion));
    addJsonField(out, "status", Value(statusName(run.status)));
    if (!run.reason.empty()) {
        addJsonField(out, "reason", Value(run.reason));
    }
    if (!caseName.empty()) {
        addJsonField(out, "case", Value(caseName));
    }
    addJsonField(out, "digest", Value(run.digest));
    addJsonField(out, "warnings", run.warnings);
    addJsonField(out, "parameters", run.parameters);
    addJsonField(out, "metrics", metrics);
    addJsonField(out, "tables", whole.tables);
    if (!whole.timings.empty()) {
        addJsonField(out, "timings", whole.timings);
    }
    return out;
}

RunPrinter::RunPrinter(const Invocation& invocation, Database& database, Experiment header)
    : m_invocation(invocation), m_database(database), m_held(std::move(header)), m_answer(m_held)
{
    if (invocation.format == Format::Json) {
        writeStdout(fmt::format("{{\"experiment\":{},\"runs\":[", m_held.summary.id));
    }
}

void RunPrinter::add(const std::vector<Run>& runs)
{
    if (m_held.study.search && m_invocation.format == Format::Table) {
        return;
    }
    for (const Run& run : runs) {
        if (!m_held.study.search) {
            m_warnings.add(run);
        }
        m_held.runs.push_back(run);
        if (m_invocation.format != Format::Json) {
            m_held.runs.back().whole.reset();
        }
    }
    // The columns of imported runs are known only from the runs themselves.
    const bool hasImports = std::any_of(m_held.cases.begin(), m_held.cases.end(),
                                        [](const CaseSummary& one) { return one.simulator == externalSimulator; });
    const bool isLong = m_printed > 0 || m_held.runs.size() > RunningAnswer::mostHeld;
    if (m_invocation.format == Format::Json || (!hasImports && (m_invocation.format == Format::Csv || isLong))) {
        flush(false);
    }
}

/// Only the chosen design's warnings are passed on, since a search tries many that nobody would build.
Answer RunPrinter::printBestDesigns(const TableSource& tables, std::string& jsonFields)
{
    const Comparison comparison = m_invocation.compare(m_database, m_held.summary.id);
    const Table best = bestDesignsTable(comparison);
    if (m_invocation.format == Format::Json) {
        addJsonField(jsonFields, "designs", best);
    } else {
        writeStdout(fmt::format("Experiment {}: {}\n", m_held.summary.id, m_held.summary.shownName()));
        writeStdout(best.rowCount() > 0 ? "\n" + m_layout.format(best) : "");
    }
    const Design* chosen = comparison.designs()->chosen();
    for (std::size_t index = 0; chosen != nullptr && index < chosen->runCount; ++index) {
        for (const std::string& warning : comparison.runs()[chosen->firstRun + index].warnings) {
            warn(fmt::format("run {}: {}", chosen->firstRun + index + 1, warning));
        }
    }
    return answerOf(comparison, tables);
}

void RunPrinter::printAnswer(bool isComplete)
{
    const TableSource tables = [this](const Run& run) { return ExperimentReader(m_database).withTables(run); };
    std::string fields = "{}";
    Answer answer = m_held.study.search ? printBestDesigns(tables, fields)
                                        : std::move(m_answer).finish(*m_invocation.catalog, tables);
    if (!isComplete) {
        answer.conditions += answer.conditions.empty() ? "Runs are missing." : " Runs are missing.";
    }
    if (m_invocation.format == Format::Json) {
        addJsonField(fields, "answer", Value(answer.sentence));
        addJsonField(fields, "answer_conditions", Value(answer.conditions));
        writeStdout("\n]," + fields.substr(1) + "\n");
    } else if (!answer.sentence.empty()) {
        writeStdout("\n" + answer.sentence + "\n" + answer.conditions + (answer.conditions.empty() ? "" : "\n"));
    }
    if (!answer.problem.empty()) {
        warn(answer.problem);
    }
}

void RunPrinter::finish(bool isComplete)
{
    flush(m_printed == 0);
    if (m_invocation.format != Format::Csv) {
        printAnswer(isComplete);
    }
    for (const std::string& line : m_warnings.lines()) {
        warn(line);
    }
}

void RunPrinter::flush(bool isWhole)
{
    if (m_held.runs.empty()) {
        return;
    }
    Experiment part{m_held.summary, m_held.study, {}, m_held.cases, std::exchange(m_held.runs, {})};
    if (!isWhole) {
        part.study.baseline = "none"; // the baseline runs may be in another part
    }
    const Comparison comparison(std::make_shared<const Experiment>(std::move(part)), *m_invocation.catalog);
    m_warnings.addDerived(comparison);
    if (m_invocation.format != Format::Csv && !m_held.study.search) {
        m_answer.add(comparison);
    }
    if (m_invocation.format == Format::Json) {
        printJson(comparison);
    } else if (m_invocation.format == Format::Csv || !isWhole) {
        printRows(comparison);
    } else {
        printSummary(comparison);
    }
    m_printed += comparison.runs().size();
}

void RunPrinter::printJson(const Comparison& comparison)
{
    for (std::size_t index = 0; index < comparison.runs().size(); ++index) {
        const Run& run = comparison.runs()[index];
        Record metrics = run.metrics;
        for (const Assignment& derived : m_held.study.derived) {
            metrics.set(derived.name, comparison.field(index, derived.name));
        }
        const auto whole = ExperimentReader(m_database).withTables(run);
        writeStdout(m_printed + index == 0 ? "\n" : ",\n");
        writeStdout(runJson(run, metrics, *whole, m_held.cases[run.caseIndex].name));
    }
}

void RunPrinter::printRows(const Comparison& comparison)
{
    using namespace std::string_literals;
    const bool isCsv = m_invocation.format == Format::Csv;
    if (m_printed == 0) {
        m_columns = isCsv ? everyColumn(comparison)
                          : concatenated({std::vector{"run"s}, comparison.axes(), std::vector{"status"s},
                                          comparison.headlineMetrics()});
    }
    std::string csv = m_printed == 0 ? csvLine({m_columns.begin(), m_columns.end()}) : "";
    Table table("runs", m_columns);
    RowReader row(comparison, m_columns);
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        std::vector<Value> cells = row(run);
        cells.front() = m_printed + run + 1;
        if (isCsv) {
            csv += csvLine(cells);
        } else {
            table.addRow(std::move(cells));
        }
    }
    writeStdout(isCsv ? csv : m_layout.format(table, m_printed == 0));
}

void RunPrinter::printSummary(const Comparison& comparison)
{
    writeStdout(fmt::format("Experiment {}: {}\n\n", m_held.summary.id, m_held.summary.shownName()));
    if (comparison.runs().size() == 1 && comparison.runs()[0].status != Status::Infeasible) {
        writeStdout(m_layout.format(metricsOfRun(comparison, 0)));
        return;
    }
    const Table summary = summaryTable(comparison, comparison.headlineMetrics(), Headings::Names);
    writeStdout(m_layout.format(summary));
    if (summary.findColumn("ratio")) {
        explainRatios(comparison);
    } else if (comparison.baselineLabel().empty() && !m_held.study.baseline.empty() &&
               m_held.study.baseline != "none") {
        warn(fmt::format("no run matches the baseline {}", m_held.study.baseline));
    }
    constexpr std::size_t mostReasons = 10;
    std::set<std::string> reasons;
    for (std::size_t run = 0; run < comparison.runs().size() && reasons.size() < mostReasons; ++run) {
        if (const Run& one = comparison.runs()[run]; !one.reason.empty() && reasons.insert(one.reason).second) {
            writeStdout(fmt::format("Run {} is {}: {}\n", run + 1, statusName(one.status), one.reason));
        }
    }
}

void explainRatios(const Comparison& comparison)
{
    writeStdout(fmt::format("\nEach ratio is to the run with {} that matches on the other axes.\n",
                            comparison.baselineSelector()));
}

void printStored(const Invocation& invocation, Database& database, std::int64_t experiment)
{
    constexpr std::int64_t batchSize = 1000;
    const Experiment header = ExperimentReader(database).loadHeader(experiment);
    RunPrinter printer(invocation, database, header);
    for (std::int64_t first = 0; first < header.summary.runCount; first += batchSize) {
        printer.add(ExperimentReader(database).loadRuns(experiment, first, batchSize));
    }
    printer.finish(header.summary.state == ExperimentState::Complete);
    if (header.summary.state != ExperimentState::Complete) {
        const HeldShards shards = Shards(database).held(experiment);
        const std::string held = fmt::format(" (shard{} {} of {})", shards.numbers.size() > 1 ? "s" : "",
                                             asRanges({shards.numbers.begin(), shards.numbers.end()}), shards.count);
        warn(fmt::format("experiment {} is {}{}, so runs are missing", experiment, stateName(header.summary.state),
                         shards.numbers.empty() ? "" : held));
    }
}

void reportOutcome(const ExecutionOutcome& outcome, const std::optional<Shard>& shard)
{
    if (!outcome.isComplete) {
        writeStderr(fmt::format("Stopped with {} runs stored. The same command takes up the rest.", outcome.runs));
        return;
    }
    const std::string what = shard ? fmt::format("shard {}/{} ", shard->number, shard->count) : "";
    writeStderr(fmt::format("Stored {}as experiment {}: {} computed, {} reused.", what, outcome.experiment,
                            outcome.runs - outcome.reused, outcome.reused));
}

} // namespace accelscope
