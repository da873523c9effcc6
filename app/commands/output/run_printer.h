#pragma once

#include "app/commands/command.h"
#include "app/commands/output/run_warnings.h"
#include "app/workbench/execution.h"
#include "core/compare/answer/running_answer.h"
#include "core/formats/table_writers.h"

namespace accelscope {

/// One run as the JSON object of `run`, `show` and `evaluate`. `metrics` may add derived ones to the run's own.
[[nodiscard]] std::string runJson(const Run& run, const Record& metrics, const Result& whole,
                                  const std::string& caseName);

/// Prints an experiment's runs as they come, holding only a few. A table is held back while it is short, so that it
/// can show ratios to the baseline. The table of a search has only its best designs.
class RunPrinter {
public:
    RunPrinter(const Invocation& invocation, Database& database, Experiment header);

    void add(const std::vector<Run>& runs);
    /// Ends with the answer.
    void finish(bool isComplete);

private:
    void printJson(const Comparison& comparison);
    void printRows(const Comparison& comparison);
    void printSummary(const Comparison& comparison);
    [[nodiscard]] Answer printBestDesigns(const TableSource& tables, std::string& jsonFields);
    void printAnswer(bool isComplete);
    void flush(bool isWhole);

    const Invocation& m_invocation;
    Database& m_database;
    Experiment m_held;
    RunningAnswer m_answer;
    std::size_t m_printed = 0;
    std::vector<std::string> m_columns;
    TextLayout m_layout;
    RunWarnings m_warnings;
};

/// The line under a table that has ratios.
void explainRatios(const Comparison& comparison);

void printStored(const Invocation& invocation, Database& database, std::int64_t experiment);

/// Says on standard error what was stored. The Python package reads the experiment's number from that line.
void reportOutcome(const ExecutionOutcome& outcome, const std::optional<Shard>& shard = {});

} // namespace accelscope
