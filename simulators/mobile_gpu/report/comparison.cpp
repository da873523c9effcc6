#include "simulators/mobile_gpu/report/comparison.h"

#include "core/base/error.h"
#include "simulators/mobile_gpu/launch/flush_plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::mobile_gpu {
namespace {

FlushSchedule ownSchedule(const std::vector<std::int64_t>& given, std::size_t kernelCount)
{
    FlushSchedule schedule{{kernelCount}};
    for (const std::int64_t point : given) {
        if (static_cast<std::size_t>(point) > kernelCount) {
            throw InputError::inParameter(
                "flush_after",
                fmt::format("{} is past the last kernel. Give numbers from 1 to {}", point, kernelCount));
        }
        schedule.points.push_back(static_cast<std::size_t>(point));
    }
    std::ranges::sort(schedule.points);
    schedule.points.erase(std::unique(schedule.points.begin(), schedule.points.end()), schedule.points.end());
    return schedule;
}

} // namespace

FlushComparison compareAlternatives(const Config& config, RunContext& context)
{
    const std::vector<Kernel>& kernels = config.list->kernels;
    FlushComparison all{Inference(kernels, config.costs), studySensitivity(kernels, config.costs, config.scenarios)};
    const auto add = [&](std::string name, std::string label, FlushSchedule schedule) {
        const std::size_t first = schedule.points.front();
        const bool isPeriodic = !schedule.blocks && schedule.points == periodicSchedule(kernels.size(), first).points;
        const Latency latency = simulateInference(all.inference, schedule);
        all.alternatives.push_back(
            {std::move(name), std::move(label), std::move(schedule), latency, isPeriodic ? first : 0});
        all.alternatives.back().speedup = ratio(all.engine().latency.totalNs, latency.totalNs);
    };

    const FlushRule& engineRule = *std::ranges::find(config.rules, config.engine, &FlushRule::name);
    add("engine", "Engine's rule", scheduleOf(engineRule, kernels).value());
    add("best", "Best period", periodicSchedule(kernels.size(), all.curve().bestPeriod()));
    add("planned", "Planned", planFlushes(all.inference, [&] { context.throwIfCancelled(); }));
    add("end", "At the end", periodicSchedule(kernels.size(), kernels.size()));
    for (const FlushRule& rule : config.rules) {
        if (std::optional<FlushSchedule> schedule = scheduleOf(rule, kernels)) {
            add(rule.name, rule.label, std::move(*schedule));
        }
    }
    return all;
}

std::optional<FlushSchedule> chosenSchedule(const FlushChoice& choice, const FlushComparison& comparison)
{
    const std::size_t kernelCount = comparison.inference.kernelCount();
    if (const auto* points = std::get_if<std::vector<std::int64_t>>(&choice)) {
        return ownSchedule(*points, kernelCount);
    }
    if (const auto* period = std::get_if<std::int64_t>(&choice)) {
        return periodicSchedule(kernelCount, static_cast<std::size_t>(*period));
    }
    const auto found = std::ranges::find(comparison.alternatives, std::get<std::string>(choice), &Alternative::name);
    return found == comparison.alternatives.end() ? std::nullopt : std::optional(found->schedule);
}

} // namespace accelscope::mobile_gpu
