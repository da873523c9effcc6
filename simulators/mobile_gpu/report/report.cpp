#include "simulators/mobile_gpu/report/report.h"

#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/model/columns.h"
#include "core/model/declarations.h"

#include <fmt/core.h>

namespace accelscope::mobile_gpu {
namespace {

/// The schedule that the run asks for, beside all the others.
struct ChosenRun {
    const FlushComparison& all;
    const PeriodCurve& curve;
    const Latency& latency;
    std::size_t flushes;
};

const Columns<ChosenRun>& runMetrics()
{
    static const Columns<ChosenRun> declared{
        {{"latency_ms", "Latency", "ms", "Of one inference, from the call until the output is back.", Better::Lower,
          true},
         [](auto& run) { return milliseconds(run.latency.totalNs); }},
        {{"kernel_ms", "Kernel time", "ms", "The kernels' times summed, as profiled or predicted.", Better::Lower,
          true},
         [](auto& run) { return milliseconds(run.latency.kernelNs); }},
        {{"overhead_ms", "Overhead", "ms", "Latency beyond the kernel time, which a kernel factor below 1 shortens.",
          Better::Lower, true},
         [](auto& run) { return milliseconds(run.latency.overheadNs); }},
        {{"overhead_share", "Overhead share", "share", "Of the latency.", Better::Lower},
         [](auto& run) { return ratio(run.latency.overheadNs, run.latency.totalNs); }},
        {{"speedup_over_engine", "Speed-up over the engine", "",
          "The latency under the engine's own rule, over this run's.", Better::Higher, true},
         [](auto& run) { return ratio(run.all.engine().latency.totalNs, run.latency.totalNs); }},
        {{"kernels", "Kernels", "", "Launched in one inference."},
         [](auto& run) { return run.all.inference.kernelCount(); }},
        {{"flushes", "Flushes", "", "In one inference, the last included."}, [](auto& run) { return run.flushes; }},
        {{"best_period", "Best period", "kernels",
          "The fastest fixed period, from the model's closed form. If it equals the number of kernels, flush "
          "only "
          "at the end.",
          Better::Neither, true},
         [](auto& run) { return run.curve.bestPeriod(); }},
        {{"good_period_min", "Good periods from", "kernels",
          "The start of the unbroken range of periods within 1% of the best.", Better::Neither, true},
         [](auto& run) { return run.curve.goodPeriods().first; }},
        {{"good_period_max", "Good periods to", "kernels", "The end of that range.", Better::Neither, true},
         [](auto& run) { return run.curve.goodPeriods().second; }},
        {{"period_effect", "Effect of the period", "share", "By how much the worst period is slower than the best."},
         [](auto& run) { return run.curve.worstLoss(); }},
        {{"best_period_min", "Best period, lowest", "kernels", "Across the plausible costs."},
         [](auto& run) { return run.all.sensitivity.lowestBestPeriod; }},
        {{"best_period_max", "Best period, highest", "kernels", "Across the plausible costs."},
         [](auto& run) { return run.all.sensitivity.highestBestPeriod; }},
        {{"safest_period", "Safest period", "kernels",
          "The period whose worst loss across the plausible costs is least."},
         [](auto& run) { return run.all.sensitivity.safestPeriod; }},
        {{"safest_period_loss", "Safest period's loss", "share", "That worst loss, against each case's best period.",
          Better::Lower},
         [](auto& run) { return run.all.sensitivity.safestLoss; }},
        {{"engine_latency_ms", "Latency, engine's rule", "ms", "As the engine flushes by itself.", Better::Lower},
         [](auto& run) { return milliseconds(run.all.engine().latency.totalNs); }},
        {{"best_latency_ms", "Latency, best period", "ms", "Simulated at the predicted best period.", Better::Lower},
         [](auto& run) { return milliseconds(run.all.best().latency.totalNs); }},
        {{"predicted_latency_ms", "Latency, closed form", "ms",
          "What the model's formula gives for the best period. It equals the simulation.", Better::Lower},
         [](auto& run) { return milliseconds(run.curve.latencyNs(run.curve.bestPeriod())); }},
        {{"planned_latency_ms", "Latency, planned", "ms", "With the best uneven flush points.", Better::Lower},
         [](auto& run) { return milliseconds(run.all.planned().latency.totalNs); }}};
    return declared;
}

const Columns<Calibration>& calibrationMetrics()
{
    static const Columns<Calibration> declared{
        {{"calibration_error", "Calibration error", "share", "The root mean square of the fit's relative residuals.",
          Better::Lower},
         [](auto& calibration) { return calibration.error; }}};
    return declared;
}

/// Empty unless there is little to lose or to gain. The bounds are about the spread of repeated runs on a phone.
std::string verdictOf(const FlushComparison& all)
{
    if (all.curve().worstLoss() <= 0.05) {
        return "The period hardly matters: every period is within 5% of the best.";
    }
    if (all.curve().loss(all.engine().period) <= 0.02) {
        return "Tuning the period hardly matters: the engine's own rule is within 2% of the best.";
    }
    return {};
}

} // namespace

std::vector<Metric> declareMetrics()
{
    return concatenated({declaredMetrics(runMetrics()), declaredMetrics(calibrationMetrics())});
}

Result report(const Config& config, const FlushComparison& comparison, const FlushSchedule& schedule)
{
    const Latency latency = simulateInference(comparison.inference, schedule);
    Result result{.tables = tablesOf(config, comparison, schedule, latency), .warnings = config.list->warnings};
    ledgerOf(config, comparison.inference, schedule, latency).addTablesTo(result);
    setMetrics(result.metrics, runMetrics(), {comparison, comparison.curve(), latency, schedule.points.size()});
    if (const Calibration* calibration = config.calibration.get()) {
        setMetrics(result.metrics, calibrationMetrics(), *calibration);
        result.warnings.insert(result.warnings.end(), calibration->warnings.begin(), calibration->warnings.end());
    }
    if (latency.totalNs < latency.kernelNs) {
        result.warnings.push_back(fmt::format(
            "The latency is below kernel_ms, because a kernel factor of {} makes kernels faster than in the profile. "
            "The overhead counts from their shortened time.",
            readableNumber(config.costs.kernelFactor, 3)));
    }
    if (std::string verdict = verdictOf(comparison); !verdict.empty()) {
        result.warnings.push_back(std::move(verdict));
    }
    return result;
}

std::vector<OutputFile> planFiles(const FlushComparison& comparison)
{
    const Alternative& plan = comparison.planned();
    const auto points =
        mapped<std::string>(plan.schedule.points, [](const std::size_t point) { return std::to_string(point); });
    const std::string code = fmt::format(
        "// Call clFlush after queueing each of these kernels. They count from 1, in an inference of {} kernels.\n"
        "// Simulated latency: {:.3f} ms, against {:.3f} ms under the engine's own rule.\n"
        "static const int kFlushAfter[] = {{{}}};\n",
        comparison.inference.kernelCount(), milliseconds(plan.latency.totalNs),
        milliseconds(comparison.engine().latency.totalNs), joined(points, ", "));
    return {{"flush_plan.txt", joined(points, " ") + "\n"}, {"flush_plan.h", code}};
}

} // namespace accelscope::mobile_gpu
