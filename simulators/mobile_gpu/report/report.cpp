#include "simulators/mobile_gpu/report/report.h"

#include "core/base/text.h"

#include <fmt/core.h>

namespace accelscope::mobile_gpu {
namespace {

double ratio(std::int64_t a, std::int64_t b)
{
    return static_cast<double>(a) / static_cast<double>(b);
}

Record metricsOf(const Comparison& all, const FlushSchedule& schedule, const Latency& latency)
{
    const PeriodCurve& curve = all.curve();
    const auto [goodFrom, goodTo] = curve.goodPeriods();
    Record metrics;
    metrics.set("latency_ms", milliseconds(latency.totalNs));
    metrics.set("kernel_ms", milliseconds(latency.kernelNs));
    metrics.set("overhead_ms", milliseconds(latency.totalNs - latency.kernelNs));
    metrics.set("overhead_share", ratio(latency.totalNs - latency.kernelNs, latency.totalNs));
    metrics.set("speedup_over_engine", ratio(all.engine().latency.totalNs, latency.totalNs));
    metrics.set("kernels", all.inference.kernelCount());
    metrics.set("flushes", schedule.points.size());
    metrics.set("best_period", curve.bestPeriod());
    metrics.set("good_period_min", goodFrom);
    metrics.set("good_period_max", goodTo);
    metrics.set("period_effect", curve.worstLoss());
    metrics.set("best_period_min", all.sensitivity.lowestBestPeriod);
    metrics.set("best_period_max", all.sensitivity.highestBestPeriod);
    metrics.set("safest_period", all.sensitivity.safestPeriod);
    metrics.set("safest_period_loss", all.sensitivity.safestLoss);
    metrics.set("engine_latency_ms", milliseconds(all.engine().latency.totalNs));
    metrics.set("best_latency_ms", milliseconds(all.best().latency.totalNs));
    metrics.set("predicted_latency_ms", milliseconds(curve.latencyNs(curve.bestPeriod())));
    metrics.set("planned_latency_ms", milliseconds(all.planned().latency.totalNs));
    return metrics;
}

/// Simulating every period takes quadratic time, so those of a long network thin out.
Table curveTable(const Comparison& all)
{
    constexpr std::size_t everyPeriodUpTo = 512;
    const std::size_t count = all.inference.kernelCount();
    Table table("curve", {"flush_period", "simulated_ms", "predicted_ms", "loss"});
    std::size_t next = 1;
    for (std::size_t period = 1; period <= count; ++period) {
        if (period == next) {
            next += period < everyPeriodUpTo ? 1 : period / 50;
        } else if (period != count && period != all.curve().bestPeriod()) {
            continue;
        }
        table.addRow({period, milliseconds(simulateInference(all.inference, periodicSchedule(count, period)).totalNs),
                      milliseconds(all.curve().latencyNs(period)), all.curve().loss(period)});
    }
    return table;
}

Table rulesTable(const Comparison& all)
{
    Table table("rules", {"rule", "rule_label", "flush_period", "rule_flushes", "simulated_ms", "rule_speedup"});
    for (const Alternative& one : all.alternatives) {
        table.addRow({one.name, one.label, one.period > 0 ? Value(one.period) : Value(), one.schedule.points.size(),
                      milliseconds(one.latency.totalNs), ratio(all.engine().latency.totalNs, one.latency.totalNs)});
    }
    return table;
}

Table planTable(const FlushSchedule& plan, const std::vector<Kernel>& kernels)
{
    Table table("plan", {"flush", "after_kernel", "kernel_name", "batch_kernels"});
    std::size_t previous = 0;
    for (const std::size_t point : plan.points) {
        table.addRow({table.rowCount() + 1, point, kernels[point - 1].name, point - previous});
        previous = point;
    }
    return table;
}

Table sensitivityTable(const Comparison& all)
{
    Table table("sensitivity", {"scenario", "best", "good_from", "good_to", "predicted_ms", "best_speedup", "loss"});
    for (const auto& [scenario, curve] : all.sensitivity.outcomes) {
        const auto [goodFrom, goodTo] = curve.goodPeriods();
        table.addRow({scenario, curve.bestPeriod(), goodFrom, goodTo, milliseconds(curve.latencyNs(curve.bestPeriod())),
                      1 + curve.loss(all.engine().period), curve.loss(all.curve().bestPeriod())});
    }
    return table;
}

Table overheadTable(const Latency& latency)
{
    Table table("overheads", {"cause", "time_ms"});
    for (const auto& [cause, ns] : {std::pair{"Fixed cost", latency.fixedNs},
                                    {"Kernel factor", latency.slowdownNs},
                                    {"Copies", latency.copyNs},
                                    {"Submit latency", latency.submitNs},
                                    {"Wait", latency.waitNs},
                                    {"Enqueue", latency.enqueueNs},
                                    {"Flush", latency.flushNs},
                                    {"Batch start", latency.batchNs}}) {
        table.addRow({cause, milliseconds(ns)});
    }
    return table;
}

Table kernelTable(const std::vector<Kernel>& kernels, const FlushSchedule& schedule)
{
    Table table("kernels", {"kernel", "kernel_name", "time_us", "flush"});
    std::size_t flush = 0;
    for (std::size_t index = 0; index < kernels.size(); ++index) {
        flush += index == schedule.points[flush] ? 1 : 0;
        table.addRow({index + 1, kernels[index].name, static_cast<double>(kernels[index].timeNs) / 1e3, flush + 1});
    }
    return table;
}

/// Empty unless there is little to lose or to gain. The bounds are about the spread of repeated runs on a phone.
std::string verdictOf(const Comparison& all)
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

Result report(const Setup& setup, const Comparison& comparison, const FlushSchedule& schedule)
{
    const std::vector<Kernel>& kernels = setup.list->kernels;
    const Latency latency = simulateInference(comparison.inference, schedule);
    Result result{.metrics = metricsOf(comparison, schedule, latency), .warnings = setup.list->warnings};
    result.tables.push_back(rulesTable(comparison));
    result.tables.push_back(overheadTable(latency));
    result.tables.push_back(planTable(comparison.planned().schedule, kernels));
    result.tables.push_back(sensitivityTable(comparison));
    result.tables.push_back(curveTable(comparison));
    result.tables.push_back(kernelTable(kernels, schedule));
    if (const Calibration* calibration = setup.calibration.get()) {
        result.metrics.set("calibration_error", calibration->error);
        result.tables.insert(result.tables.end(), calibration->tables.begin(), calibration->tables.end());
        result.warnings.insert(result.warnings.end(), calibration->warnings.begin(), calibration->warnings.end());
    }
    if (std::string verdict = verdictOf(comparison); !verdict.empty()) {
        result.warnings.push_back(std::move(verdict));
    }
    return result;
}

std::vector<OutputFile> planFiles(const Comparison& comparison)
{
    const Alternative& plan = comparison.planned();
    std::vector<std::string> points;
    for (const std::size_t point : plan.schedule.points) {
        points.push_back(std::to_string(point));
    }
    const std::string code = fmt::format(
        "// Call clFlush after queueing each of these kernels. They count from 1, in an inference of {} kernels.\n"
        "// Simulated latency: {:.3f} ms, against {:.3f} ms under the engine's own rule.\n"
        "static const int kFlushAfter[] = {{{}}};\n",
        comparison.inference.kernelCount(), milliseconds(plan.latency.totalNs),
        milliseconds(comparison.engine().latency.totalNs), joined(points, ", "));
    return {{"flush_plan.txt", joined(points, " ") + "\n"}, {"flush_plan.h", code}};
}

} // namespace accelscope::mobile_gpu
