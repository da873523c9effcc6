#include "simulators/spatial/search/network_search.h"

#include "core/base/text.h"
#include "simulators/spatial/report/report.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/lower_bound.h"
#include "simulators/spatial/search/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace accelscope::spatial {
namespace {

std::string namedConstraints(const SearchSpace& space)
{
    const std::vector<std::string>& statements = space.constraints().statements;
    return statements.empty() ? "" : ". The constraints are: " + joined(statements, "; ");
}

/// Stands in for a layer that its search has not reached, or has failed on.
SearchOutcome fallbackOutcome(const SearchSpace& space, Objective objective)
{
    constexpr int attempts = 200;
    CostModel model(space.architecture(), space.problem());
    Draft draft(space);
    Random random(1);
    SearchOutcome outcome{.bound = valueOf(objective, simpleBound(space))};
    for (int attempt = 0; attempt < attempts && !outcome.best; ++attempt) {
        const Schedule schedule = attempt == 0 ? greedySchedule(space) : randomSchedule(space, draft, random);
        if (const Cost& cost = model.evaluate(schedule); cost.isBuildable() && space.findBreach(schedule).empty()) {
            outcome.best = schedule;
            outcome.performance = {static_cast<double>(cost.cycles), cost.energyPj};
        }
    }
    return outcome;
}

/// All that a layer's search depends on, but for the layer.
std::string settingsKey(const RunSpec& spec)
{
    std::string key = "spatial search";
    for (std::size_t index = 0; index < spec.parameters.size(); ++index) {
        const std::string& name = spec.parameters.nameAt(index);
        if (const InputFile* file = spec.file(name); !name.starts_with("schedule.")) {
            key += fmt::format("\n{}={}", name,
                               file != nullptr ? file->digest : spec.parameters.valueAt(index).toString());
        }
    }
    return key;
}

class NetworkSearch {
public:
    NetworkSearch(NetworkPlan& plan, const RunSpec& spec, RunContext& context)
        : m_plan(plan), m_spec(spec), m_context(context), m_scheduler(schedulerNamed(spec.text("scheduler"))),
          m_seconds(spec.has("seconds") ? spec.number("seconds") : 0), m_shares(plan.tasks.size())
    {
        m_steps = m_seconds > 0 ? std::numeric_limits<std::int64_t>::max() : m_scheduler.defaultSteps;
        m_steps = spec.has("steps") ? spec.integer("steps") : m_steps;
        for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
            m_shares[index] = plan.tasks[index].isGiven ? 1 : 0;
            if (!plan.tasks[index].isGiven) {
                m_open.push_back(index);
            }
        }
    }

    void run()
    {
        if (m_scheduler.passesLessons && m_scheduler.passesLessons(m_spec)) {
            runInWaves();
            return;
        }
        m_context.parallelFor(m_open.size(), [&](std::size_t at) { searchOrRecall(m_open[at]); });
    }

private:
    /// What a layer learns from must not depend on the number of threads. So layers run in waves of 1, 2, 4 and then 8,
    /// and each starts from the lesson of the last layer in the wave before.
    void runInWaves()
    {
        constexpr std::size_t widestWave = 8;
        std::vector<std::any> lessons(1);
        for (std::size_t first = 0, width = 1; first < m_open.size();
             first += width, width = std::min(2 * width, widestWave)) {
            const std::any inherited = std::move(lessons.back());
            lessons.assign(std::min(width, m_open.size() - first), inherited);
            m_context.parallelFor(lessons.size(), [&](std::size_t at) {
                store(m_open[first + at], search(m_open[first + at], lessons[at]), 1);
            });
        }
    }

    /// Editing one layer's schedule runs the study again, and the other layers should not keep the user waiting.
    void searchOrRecall(std::size_t index)
    {
        std::any lesson;
        if (m_seconds > 0 || !m_context.wantsDetails()) {
            store(index, search(index, lesson), 1);
            return;
        }
        std::string key = settingsKey(m_spec);
        const Problem& problem = m_plan.tasks[index].space.problem();
        for (const Dimension dimension : allDimensions) {
            key += fmt::format(" {}/{}", problem.sizes[dimension], problem.pitch[dimension]);
        }
        SearchOutcome outcome;
        try {
            outcome = *m_context.shared<SearchOutcome>(key, [&] {
                outcome = search(index, lesson);
                m_context.throwIfCancelled(); // so that a cut search is not remembered
                return outcome;
            });
        } catch (const Cancelled&) {
            m_plan.checkpoint();
            store(index, outcome, 1);
            return;
        }
        store(index, outcome, 1);
    }

    SearchOutcome search(std::size_t index, std::any& lesson)
    {
        m_plan.checkpoint();
        const Task& task = m_plan.tasks[index];
        Budget budget(m_context, task.name(), m_steps, m_seconds);
        const auto onProgress = [&](const SearchOutcome& outcome) {
            const double share = std::max(static_cast<double>(outcome.steps) / static_cast<double>(m_steps),
                                          m_seconds > 0 ? outcome.seconds / m_seconds : 0);
            store(index, outcome, std::min(share, 1.0));
        };
        Search search(task.space, budget,
                      {.objective = m_plan.objective,
                       .seed = m_spec.has("seed") ? static_cast<std::uint64_t>(m_spec.integer("seed")) : 1,
                       .onProgress = onProgress});
        search.lesson = std::move(lesson);
        m_scheduler.run(search, m_spec);
        lesson = std::move(search.lesson);
        return search.finish();
    }

    void store(std::size_t index, const SearchOutcome& outcome, double share)
    {
        const std::lock_guard lock(m_mutex);
        m_plan.tasks[index].outcome = outcome;
        m_sharesDone += share - m_shares[index];
        m_shares[index] = share;
        m_context.publish(m_sharesDone / static_cast<double>(m_open.size()), [&] { return resultSoFar(); });
    }

    [[nodiscard]] Result resultSoFar() const
    {
        std::vector<SearchOutcome> outcomes;
        for (const Task& task : m_plan.tasks) {
            m_plan.checkpoint();
            outcomes.push_back(task.outcome.best ? task.outcome : fallbackOutcome(task.space, m_plan.objective));
            if (!outcomes.back().best) {
                return {.status = Status::Partial};
            }
        }
        Result result = report(m_plan, outcomes, false);
        result.status = Status::Partial;
        return result;
    }

    NetworkPlan& m_plan;
    const RunSpec& m_spec;
    RunContext& m_context;
    const Scheduler& m_scheduler;
    double m_seconds;
    std::int64_t m_steps = 1;
    std::vector<std::size_t> m_open; ///< the tasks to search
    std::mutex m_mutex;              ///< guards the tasks' outcomes and what follows
    std::vector<double> m_shares;    ///< of each task's budget that is spent
    double m_sharesDone = 0;
};

} // namespace

void searchNetwork(NetworkPlan& plan, const RunSpec& spec, RunContext& context)
{
    for (const Task& task : plan.tasks) {
        if (!task.isGiven && !task.space.obstacle().empty()) {
            plan.obstacle = plan.prefix(task) + task.space.obstacle() + namedConstraints(task.space);
            return;
        }
    }
    NetworkSearch(plan, spec, context).run();
    for (Task& task : plan.tasks) {
        if (task.outcome.best) {
            continue;
        }
        plan.checkpoint();
        const SearchOutcome other = fallbackOutcome(task.space, plan.objective);
        if (!other.best) {
            context.throwIfCancelled();
            plan.obstacle =
                plan.prefix(task) +
                (task.outcome.isExhausted ? "no buildable schedule satisfies the constraints"
                                          : "the search found no buildable schedule that satisfies the constraints") +
                namedConstraints(task.space);
            return;
        }
        task.outcome.best = other.best;
        task.outcome.performance = other.performance;
        plan.warnings.push_back(plan.prefix(task) +
                                "the scheduler found no valid schedule within its budget, so a greedy one stands in");
    }
}

} // namespace accelscope::spatial
