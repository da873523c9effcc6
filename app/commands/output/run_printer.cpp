#include "app/commands/output/run_printer.h"

#include "core/base/text.h"
#include "core/compare/run_tables.h"
#include "core/formats/json.h"
#include "database/experiment_reader.h"
#include "database/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace accelscope {
namespace {

void appendTables(std::string& out, const std::vector<Table>& tables)
{
    out += '{';
    for (const Table& table : tables) {
        out += (&table == tables.data() ? "" : ",") + toJson(Value(table.name())) + ':';
        appendJson(out, table);
    }
    out += '}';
}

} // namespace

std::string runJson(const Run& run, const Record& metrics, const Result& whole, const std::string& caseName)
{
    std::string out = fmt::format(R"({{"simulator":{},"model_version":{},"status":"{}",)", toJson(Value(run.simulator)),
                                  run.modelVersion, statusName(run.status));
    out += run.reason.empty() ? "" : fmt::format(R"("reason":{},)", toJson(Value(run.reason)));
    out += caseName.empty() ? "" : fmt::format(R"("case":{},)", toJson(Value(caseName)));
    out += fmt::format(R"("digest":{},"warnings":{},"parameters":{},"metrics":{},"tables":)", toJson(Value(run.digest)),
                       toJson(run.warnings), toJson(run.parameters), toJson(metrics));
    appendTables(out, whole.tables);
    if (!whole.timings.empty()) {
        out += R"(,"timings":)";
        appendTables(out, whole.timings);
    }
    out += '}';
    return out;
}

RunPrinter::RunPrinter(const Invocation& invocation, Database& database, Experiment header)
    : m_invocation(invocation), m_database(database), m_held(std::move(header))
{
    if (invocation.format == Format::Json) {
        say(fmt::format("{{\"experiment\":{},\"runs\":[", m_held.summary.id));
    }
}

void RunPrinter::add(const std::vector<Run>& runs)
{
    constexpr std::size_t longestHeldBack = 2000;
    for (const Run& run : runs) {
        m_warnings.add(run);
        m_held.runs.push_back(run);
        if (m_invocation.format != Format::Json) {
            m_held.runs.back().whole.reset();
        }
    }
    // The columns of imported runs are known only from the runs themselves.
    const bool hasImports = std::any_of(m_held.cases.begin(), m_held.cases.end(),
                                        [](const CaseSummary& one) { return one.simulator == externalSimulator; });
    const bool isLong = m_printed > 0 || m_held.runs.size() > longestHeldBack;
    if (m_invocation.format == Format::Json || (!hasImports && (m_invocation.format == Format::Csv || isLong))) {
        flush(false);
    }
}

void RunPrinter::finish()
{
    flush(m_printed == 0);
    if (m_invocation.format == Format::Json) {
        say("\n]}\n");
    }
    for (const std::string& line : m_warnings.lines()) {
        warn(line);
    }
    m_emptyMetrics.warn();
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
    const Comparison comparison = m_invocation.compare(std::move(part));
    m_emptyMetrics.update(comparison);
    if (m_invocation.format == Format::Json) {
        printJson(comparison);
    } else if (m_invocation.format == Format::Csv) {
        printCsv(comparison);
    } else {
        printTable(comparison, isWhole);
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
        const auto whole =
            run.whole ? run.whole : std::make_shared<const Result>(ExperimentReader(m_database).loadResult(run));
        say(m_printed + index == 0 ? "\n" : ",\n");
        say(runJson(run, metrics, *whole, m_held.cases[run.caseIndex].name));
    }
}

void RunPrinter::printCsv(const Comparison& comparison)
{
    std::string text;
    if (m_printed == 0) {
        m_columns = everyColumn(comparison);
        text = csvLine({m_columns.begin(), m_columns.end()});
    }
    RowReader row(comparison, m_columns);
    for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
        std::vector<Value> cells = row(run);
        cells.front() = m_printed + run + 1;
        text += csvLine(cells);
    }
    say(text);
}

void RunPrinter::printTable(const Comparison& comparison, bool isWhole)
{
    if (!isWhole) {
        if (m_printed == 0) {
            m_columns = comparison.axes();
            const std::vector<std::string> metrics = comparison.headlineMetrics();
            m_columns.insert(m_columns.begin(), "run");
            m_columns.emplace_back("status");
            m_columns.insert(m_columns.end(), metrics.begin(), metrics.end());
        }
        Table table("runs", m_columns);
        RowReader row(comparison, m_columns);
        for (std::size_t run = 0; run < comparison.runs().size(); ++run) {
            std::vector<Value> cells = row(run);
            cells.front() = m_printed + run + 1;
            table.addRow(std::move(cells));
        }
        say(m_layout.format(table, m_printed == 0));
        return;
    }
    say(fmt::format("Experiment {}: {}\n\n", m_held.summary.id, m_held.summary.shownName()));
    if (comparison.runs().size() == 1 && comparison.runs()[0].status != Status::Infeasible) {
        say(m_layout.format(metricsOfRun(comparison, 0)));
        return;
    }
    const Table summary = summaryTable(comparison, comparison.headlineMetrics(), Headings::Names);
    say(m_layout.format(summary));
    if (summary.findColumn("ratio")) {
        say(fmt::format("\nEach ratio is to the run with {} that matches on the other axes.\n",
                        comparison.baselineSelector()));
    } else if (comparison.baselineLabel().empty() && !m_held.study.baseline.empty() &&
               m_held.study.baseline != "none") {
        note(fmt::format("warning: no run matches the baseline {}", m_held.study.baseline));
    }
    constexpr std::size_t mostReasons = 10;
    std::set<std::string> reasons;
    for (std::size_t run = 0; run < comparison.runs().size() && reasons.size() < mostReasons; ++run) {
        if (const Run& one = comparison.runs()[run]; !one.reason.empty() && reasons.insert(one.reason).second) {
            say(fmt::format("Run {} is {}: {}\n", run + 1, statusName(one.status), one.reason));
        }
    }
}

void printStored(const Invocation& invocation, Database& database, std::int64_t experiment)
{
    constexpr std::int64_t batchSize = 1000;
    const Experiment header = ExperimentReader(database).loadHeader(experiment);
    RunPrinter printer(invocation, database, header);
    for (std::int64_t first = 0; first < header.summary.runCount; first += batchSize) {
        printer.add(ExperimentReader(database).loadRuns(experiment, first, batchSize));
    }
    printer.finish();
    if (header.summary.state != ExperimentState::Complete) {
        const HeldShards shards = Shards(database).held(experiment);
        const std::string held = fmt::format(" (shard{} {} of {})", shards.numbers.size() > 1 ? "s" : "",
                                             asRanges({shards.numbers.begin(), shards.numbers.end()}), shards.count);
        note(fmt::format("warning: experiment {} is {}{}, so runs are missing", experiment,
                         stateName(header.summary.state), shards.numbers.empty() ? "" : held));
    }
}

} // namespace accelscope
