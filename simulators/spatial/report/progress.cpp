#include "simulators/spatial/report/progress.h"

#include "simulators/spatial/report/tables.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// Lists 1, 2, 3, 5, 7, 10, 20, ... below `end`. The last is `end` itself, or else the next round number.
std::vector<std::int64_t> roundNumbers(std::int64_t end, bool endsExactly)
{
    std::vector<std::int64_t> numbers;
    for (std::int64_t decade = 1;; decade *= 10) {
        for (const std::int64_t digit : {1, 2, 3, 5, 7}) {
            if (digit * decade >= end) {
                numbers.push_back(endsExactly ? end : digit * decade);
                return numbers;
            }
            numbers.push_back(digit * decade);
        }
    }
}

/// Adds a row if every searched layer had a schedule by then.
template <typename Axis>
void addSample(const NetworkPlan& plan, Axis Milestone::* axis, Axis until, std::vector<ProgressRow>& rows)
{
    plan.checkpoint();
    ProgressRow row{until};
    for (const Task& task : plan.tasks) {
        if (task.isGiven) {
            continue;
        }
        const auto after = std::ranges::upper_bound(task.outcome.milestones, until, {}, axis);
        if (after == task.outcome.milestones.begin()) {
            return;
        }
        row.best += std::prev(after)->best * static_cast<double>(task.repeats);
        row.bound += std::prev(after)->bound * static_cast<double>(task.repeats);
    }
    rows.push_back(row);
}

} // namespace

void addProgress(const NetworkPlan& plan, Result& result)
{
    std::int64_t steps = 0;
    double seconds = 0;
    for (const Task& task : plan.tasks) {
        steps = std::max(steps, task.outcome.steps);
        seconds = std::max(seconds, task.outcome.seconds);
    }
    if (steps == 0) {
        return;
    }
    std::vector<ProgressRow> bySteps;
    for (const std::int64_t until : roundNumbers(steps, true)) {
        addSample(plan, &Milestone::steps, until, bySteps);
    }
    result.tables.push_back(resultSchema().progress.of(bySteps));

    constexpr double ticksPerSecond = 1e4;
    std::vector<ProgressRow> bySeconds;
    for (const std::int64_t ticks : roundNumbers(static_cast<std::int64_t>(seconds * ticksPerSecond) + 1, false)) {
        addSample(plan, &Milestone::seconds, static_cast<double>(ticks) / ticksPerSecond, bySeconds);
    }
    result.timings.push_back(resultSchema().progressTime.of(bySeconds));
}

} // namespace accelscope::spatial
