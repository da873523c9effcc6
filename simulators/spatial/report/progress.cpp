#include "simulators/spatial/report/progress.h"

#include "simulators/spatial/spatial_descriptor.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// 1, 2, 3, 5, 7, 10, 20, ... below `end`, and then `end`, or the next of them.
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
void addSample(const NetworkPlan& plan, const std::vector<SearchOutcome>& outcomes, Axis Milestone::* axis, Axis until,
               Table& table)
{
    plan.checkpoint();
    double best = 0;
    double bound = 0;
    for (std::size_t task = 0; task < outcomes.size(); ++task) {
        if (plan.tasks[task].isGiven) {
            continue;
        }
        const std::vector<Milestone>& milestones = outcomes[task].milestones;
        const auto after = std::ranges::upper_bound(milestones, until, {}, axis);
        if (after == milestones.begin()) {
            return;
        }
        best += std::prev(after)->best * static_cast<double>(plan.tasks[task].repeats);
        bound += std::prev(after)->bound * static_cast<double>(plan.tasks[task].repeats);
    }
    table.addRow({until, best, bound});
}

} // namespace

void addProgress(const NetworkPlan& plan, const std::vector<SearchOutcome>& outcomes, Result& result)
{
    std::int64_t steps = 0;
    double seconds = 0;
    for (const SearchOutcome& outcome : outcomes) {
        steps = std::max(steps, outcome.steps);
        seconds = std::max(seconds, outcome.seconds);
    }
    if (steps == 0) {
        return;
    }
    Table bySteps = emptyTable("progress");
    for (const std::int64_t until : roundNumbers(steps, true)) {
        addSample(plan, outcomes, &Milestone::steps, until, bySteps);
    }
    result.tables.push_back(std::move(bySteps));

    constexpr double ticksPerSecond = 1e4;
    Table bySeconds = emptyTable("progress_time");
    for (const std::int64_t ticks : roundNumbers(static_cast<std::int64_t>(seconds * ticksPerSecond) + 1, false)) {
        addSample(plan, outcomes, &Milestone::seconds, static_cast<double>(ticks) / ticksPerSecond, bySeconds);
    }
    result.timings.push_back(std::move(bySeconds));
}

} // namespace accelscope::spatial
