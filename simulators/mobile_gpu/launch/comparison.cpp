#include "simulators/mobile_gpu/launch/comparison.h"

#include "core/base/error.h"
#include "simulators/mobile_gpu/launch/flush_plan.h"
#include "simulators/mobile_gpu/setup/presets.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::mobile_gpu {
namespace {

Alternative simulated(const Inference& inference, std::string name, std::string label, FlushSchedule schedule)
{
    const std::size_t period = schedule.points.front();
    const bool isPeriodic =
        !schedule.blocks && schedule.points == periodicSchedule(inference.kernelCount(), period).points;
    const Latency latency = simulateInference(inference, schedule);
    return {std::move(name), std::move(label), std::move(schedule), latency, isPeriodic ? period : 0};
}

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

Comparison compareAlternatives(const RunSpec& spec, const Setup& setup, RunContext& context)
{
    const std::vector<Kernel>& kernels = setup.list->kernels;
    Comparison all{Inference(kernels, setup.costs),
                   studySensitivity(kernels, setup.costs,
                                    setup.calibration ? setup.calibration->scenarios
                                                      : scaledScenarios(setup.costs, spec.number("cost_uncertainty")))};
    const auto add = [&](std::string name, std::string label, FlushSchedule schedule) {
        all.alternatives.push_back(simulated(all.inference, std::move(name), std::move(label), std::move(schedule)));
    };

    const std::vector<FlushRule>& rules = flushRules(setup.family);
    const FlushRule& engineRule = *std::ranges::find(rules, spec.text("engine"), &FlushRule::name);
    add("engine", "Engine's rule", scheduleOf(engineRule, kernels).value());
    add("best", "Best period", periodicSchedule(kernels.size(), all.curve().bestPeriod()));
    add("planned", "Planned", planFlushes(all.inference, [&] { context.throwIfCancelled(); }));
    add("end", "At the end", periodicSchedule(kernels.size(), kernels.size()));
    for (FlushRule rule : rules) {
        if (spec.has("window") && spec.is("period", rule.name)) {
            rule.period = spec.integer("window");
        }
        if (std::optional<FlushSchedule> schedule = scheduleOf(rule, kernels)) {
            add(rule.name, rule.label, std::move(*schedule));
        }
    }
    return all;
}

std::optional<FlushSchedule> chosenSchedule(const RunSpec& spec, const Comparison& comparison)
{
    const std::size_t kernelCount = comparison.inference.kernelCount();
    if (!spec.has("period")) {
        return ownSchedule(spec.list("flush_after"), kernelCount);
    }
    if (spec.parameters["period"].isInteger()) {
        return periodicSchedule(kernelCount, static_cast<std::size_t>(spec.integer("period")));
    }
    const auto found = std::ranges::find(comparison.alternatives, spec.text("period"), &Alternative::name);
    return found == comparison.alternatives.end() ? std::nullopt : std::optional(found->schedule);
}

} // namespace accelscope::mobile_gpu
