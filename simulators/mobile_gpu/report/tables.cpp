#include "core/model/columns.h"
#include "core/model/declarations.h"
#include "simulators/mobile_gpu/report/report.h"

namespace accelscope::mobile_gpu {
namespace {

constexpr auto periodColumn = [] {
    return Metric{"flush_period", "Flush period", "kernels", "Kernels between flushes."};
};

struct CurveRow {
    const PeriodCurve& curve;
    std::size_t period;
    std::int64_t simulatedNs;
};

const TableOf<CurveRow>& curveRows()
{
    static const TableOf<CurveRow> declared{
        "curve",
        "Latency by period",
        "Every period up to 512, and from there in steps of about 2%.",
        {{periodColumn(), [](auto& row) { return row.period; }},
         {{"simulated_ms", "Latency", "ms", "From the event simulation.", Better::Lower},
          [](auto& row) { return milliseconds(row.simulatedNs); }},
         {{"predicted_ms", "Latency, closed form", "ms",
           "The same model as a formula: it equals the simulation, and validates nothing.", Better::Lower},
          [](auto& row) { return milliseconds(row.curve.latencyNs(row.period)); }},
         {{"loss", "Loss", "share", "By how much it is slower than the best period.", Better::Lower},
          [](auto& row) { return row.curve.loss(row.period); }}}};
    return declared;
}

/// Simulating every period takes quadratic time, so those of a long network thin out.
Table curveTable(const FlushComparison& all)
{
    constexpr std::size_t everyPeriodUpTo = 512;
    const std::size_t count = all.inference.kernelCount();
    Table table = curveRows().empty();
    std::size_t next = 1;
    for (std::size_t period = 1; period <= count; ++period) {
        if (period == next) {
            next += period < everyPeriodUpTo ? 1 : period / 50;
        } else if (period != count && period != all.curve().bestPeriod()) {
            continue;
        }
        curveRows().addRow(
            table, {all.curve(), period, simulateInference(all.inference, periodicSchedule(count, period)).totalNs});
    }
    return table;
}

const TableOf<Alternative>& ruleRows()
{
    static const TableOf<Alternative> declared{
        "rules",
        "Flush rules",
        "The engine's rule beside the best period, the plan and other engines' rules, all at this engine's costs.",
        {{{"rule", "Rule", "", "As a value of period."}, [](auto& row) { return row.name; }},
         {{"rule_label", "Flush rule", "", "Its name in words."}, [](auto& row) { return row.label; }},
         {{"flush_period", "Flush period", "kernels", "Missing where the flushes are uneven, or block."},
          [](auto& row) { return row.period > 0 ? Value(row.period) : Value(); }},
         {{"rule_flushes", "Flushes", "", "In one inference."}, [](auto& row) { return row.schedule.points.size(); }},
         {{"simulated_ms", "Latency", "ms", "Under this rule.", Better::Lower},
          [](auto& row) { return milliseconds(row.latency.totalNs); }},
         {{"rule_speedup", "Speed-up", "", "Over the engine's own rule.", Better::Higher},
          [](auto& row) { return row.speedup; }}}};
    return declared;
}

/// Flushes and kernels count from 1.
struct KernelRow {
    std::size_t number;
    const Kernel& kernel;
    std::size_t flush;
    std::size_t batchKernels = 0;
};

const TableOf<KernelRow>& planRows()
{
    static const TableOf<KernelRow> declared{
        "plan",
        "Planned flushes",
        "The best uneven flush points. 'export --files' writes them as a list.",
        {{{"flush", "Flush", "", "Counted from 1."}, [](auto& row) { return row.flush; }},
         {{"after_kernel", "After kernel", "", "Counted from 1."}, [](auto& row) { return row.number; }},
         {{"kernel_name", "Kernel", "", "The last of the batch."}, [](auto& row) { return row.kernel.name; }},
         {{"batch_kernels", "Kernels", "", "In the batch."}, [](auto& row) { return row.batchKernels; }}}};
    return declared;
}

Table planTable(const std::vector<Kernel>& kernels, const FlushSchedule& plan)
{
    Table table = planRows().empty();
    std::size_t previous = 0;
    for (const std::size_t point : plan.points) {
        planRows().addRow(table, {point, kernels[point - 1], table.rowCount() + 1, point - previous});
        previous = point;
    }
    return table;
}

const TableOf<KernelRow>& kernelRows()
{
    static const TableOf<KernelRow> declared{
        "kernels",
        "Kernels",
        "In the order of launch.",
        {{{"kernel", "Kernel", "", "Counted from 1, as in flush_after."}, [](auto& row) { return row.number; }},
         {{"kernel_name", "Name", "", "From the profile, or of the layer."}, [](auto& row) { return row.kernel.name; }},
         {{"time_us", "Kernel time", "us", "As profiled or predicted, without the kernel factor.", Better::Lower},
          [](auto& row) { return static_cast<double>(row.kernel.timeNs) / nsPerUs; }},
         {{"flush", "Flush", "", "The one that submits it, counted from 1."}, [](auto& row) { return row.flush; }}}};
    return declared;
}

Table kernelTable(const std::vector<Kernel>& kernels, const FlushSchedule& schedule)
{
    Table table = kernelRows().empty();
    table.reserveRows(kernels.size());
    std::size_t flush = 0;
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        flush += index == schedule.points[flush] ? 1 : 0;
        kernelRows().addRow(table, {index + 1, kernels[index], flush + 1});
    }
    return table;
}

struct ScenarioRow {
    const FlushComparison& all;
    const std::string& name;
    const PeriodCurve& curve;
};

const TableOf<ScenarioRow>& scenarioRows()
{
    static const TableOf<ScenarioRow> declared{
        "sensitivity",
        "Plausible costs",
        "How the best period and the range within 1% of it move with the costs that are not known.",
        {{{"scenario", "Costs", "", "Which cost differs, and how."}, [](auto& row) { return row.name; }},
         {{"best", "Best period", "kernels", "At these costs."}, [](auto& row) { return row.curve.bestPeriod(); }},
         {{"good_from", "Within 1% from", "kernels", "The start of the unbroken range within 1% of the best."},
          [](auto& row) { return row.curve.goodPeriods().first; }},
         {{"good_to", "Within 1% to", "kernels", "The end of that range."},
          [](auto& row) { return row.curve.goodPeriods().second; }},
         {{"predicted_ms", "Latency", "ms", "At that best period.", Better::Lower},
          [](auto& row) { return milliseconds(row.curve.latencyNs(row.curve.bestPeriod())); }},
         {{"best_speedup", "Speed-up", "", "Of that best period over the engine's rule.", Better::Higher},
          [](auto& row) { return 1 + row.curve.loss(row.all.engine().period); }},
         {{"loss", "Loss", "share", "Of the run's own best period, if these costs are the true ones.", Better::Lower},
          [](auto& row) { return row.curve.loss(row.all.curve().bestPeriod()); }}}};
    return declared;
}

Table sensitivityTable(const FlushComparison& all)
{
    Table table = scenarioRows().empty();
    for (const auto& [scenario, curve] : all.sensitivity.outcomes) {
        scenarioRows().addRow(table, {all, scenario, curve});
    }
    return table;
}

using OverheadRow = std::pair<const char*, std::int64_t>;

const TableOf<OverheadRow>& overheadRows()
{
    static const TableOf<OverheadRow> declared{
        "overheads",
        "Overhead by cause",
        "These add up to overhead_ms. The host's work counts only while the GPU idles for it.",
        {{{"cause", "Cause", "", "What the time goes to."}, [](auto& row) { return row.first; }},
         {{"time_ms", "Overhead", "ms", "Of this cause.", Better::Lower},
          [](auto& row) { return milliseconds(row.second); }}}};
    return declared;
}

Table overheadTable(const Latency& latency)
{
    return overheadRows().of({{"Fixed cost", latency.fixedNs},
                              {"Kernel factor", latency.slowdownNs},
                              {"Copies", latency.copyNs},
                              {"Submit latency", latency.submitNs},
                              {"Wait", latency.waitNs},
                              {"Enqueue", latency.enqueueNs},
                              {"Flush", latency.flushNs},
                              {"Batch start", latency.batchNs}});
}

const TableOf<Residual>& residualRows()
{
    static const TableOf<Residual> declared{
        "calibration",
        "Calibration",
        "The measured sweep beside the fitted model.",
        {{{"sweep", "Sweep", "", "The kernels that were measured: the network's, or those that the file describes."},
          [](auto& row) { return row.sweep; }},
         {periodColumn(), [](auto& row) { return row.period; }},
         {{"measured_ms", "Latency", "ms", "The median of the period's rows."},
          [](auto& row) { return row.measuredNs / nsPerMs; }},
         {{"fitted_ms", "Fitted latency", "ms", "With the fitted costs."},
          [](auto& row) { return row.fittedNs / nsPerMs; }},
         {{"residual", "Residual", "share", "Fitted over measured, less 1."},
          [](auto& row) { return row.fittedNs / row.measuredNs - 1; }}},
        2};
    return declared;
}

const TableOf<CostEstimate>& costRows()
{
    static const TableOf<CostEstimate> declared{
        "costs",
        "Fitted costs",
        "No sweep can split per_kernel_us (enqueue, and flush per kernel) or once_us (fixed cost, copies, submit "
        "latency and wait).",
        {{{"cost", "Cost", "", "Its name holds its unit."}, [](auto& row) { return row.name; }},
         {{"given", "Before", "", "Where the fit started."}, [](auto& row) { return row.given; }},
         {{"fitted", "Fitted", "", "By least squares on relative error."}, [](auto& row) { return row.fitted; }},
         {{"low", "Lowest", "", "The start of its 95% interval."}, [](auto& row) { return row.low; }},
         {{"high", "Highest", "", "The end of that interval."}, [](auto& row) { return row.high; }},
         {{"verdict", "Verdict", "", "Pinned by the data, left open by them, or kept as given."},
          [](auto& row) { return row.verdict; }}}};
    return declared;
}

} // namespace

std::vector<TableDeclaration> declareTables()
{
    return concatenated<TableDeclaration>(
        {{curveRows().declaration(), ruleRows().declaration(), planRows().declaration(), scenarioRows().declaration(),
          overheadRows().declaration(), kernelRows().declaration(), residualRows().declaration(),
          costRows().declaration()},
         Ledger::declaredTables()});
}

std::vector<Table> tablesOf(const Config& config, const FlushComparison& all, const FlushSchedule& schedule,
                            const Latency& latency)
{
    std::vector<Table> tables;
    tables.push_back(ruleRows().of(all.alternatives));
    tables.push_back(overheadTable(latency));
    tables.push_back(planTable(config.list->kernels, all.planned().schedule));
    tables.push_back(sensitivityTable(all));
    tables.push_back(curveTable(all));
    tables.push_back(kernelTable(config.list->kernels, schedule));
    if (config.calibration) {
        tables.push_back(residualRows().of(config.calibration->residuals));
        tables.push_back(costRows().of(config.calibration->estimates));
    }
    return tables;
}

} // namespace accelscope::mobile_gpu
