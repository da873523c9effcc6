#include "core/base/text.h"
#include "simulators/spatial/report/report.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/search/lower_bound.h"
#include "simulators/spatial/search/uneven/uneven_search.h"
#include "simulators/spatial/spatial_simulator.h"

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

/// A layer gets this schedule if its search has not started, or has found none.
SearchOutcome fallbackOutcome(const SearchSpace& space, Objective objective)
{
    constexpr int attempts = 200;
    SparseModel model(space.architecture(), space.problem(), space.sparsity());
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

class NetworkSearch {
public:
    NetworkSearch(NetworkPlan& plan, RunContext& context)
        : m_plan(plan), m_config(plan.config.search), m_context(context), m_shares(plan.tasks.size())
    {
        for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
            if (!plan.tasks[index].isGiven) {
                m_open.push_back(index);
            }
        }
    }

    void run()
    {
        if (m_config.scheduler->passesLessons && m_config.scheduler->passesLessons(m_config.spec)) {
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

    void searchOrRecall(std::size_t index)
    {
        std::any lesson;
        if (m_config.seconds > 0 || m_config.cacheKey.empty() || !m_context.wantsDetails()) {
            store(index, search(index, lesson), 1);
            return;
        }
        const Problem& problem = m_plan.tasks[index].problem();
        std::string key = m_config.cacheKey + (problem.hasWeights ? "" : " pooling");
        for (const Dimension dimension : allDimensions) {
            key += fmt::format(" {}/{}", problem.sizes[dimension], problem.pitch[dimension]);
        }
        for (const Density& density : m_plan.tasks[index].densities) {
            key += fmt::format(" {}/{}", density.share, static_cast<int>(density.distribution));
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
        }
        store(index, outcome, 1);
    }

    SearchOutcome search(std::size_t index, std::any& lesson)
    {
        SearchOutcome even = searchDivisors(index, lesson);
        if (!m_plan.config.wantsRemainders) {
            return even;
        }
        const Task& task = m_plan.tasks[index];
        return searchUnevenTiles(m_plan.spaceOf(task), std::move(even),
                                 {.context = m_context,
                                  .name = task.name(),
                                  .objective = m_config.objective,
                                  .seed = m_config.seed,
                                  .steps = m_config.steps,
                                  .seconds = m_config.seconds,
                                  .spaceOf = [&](const Problem& problem) { return m_plan.spaceOf(task, problem); },
                                  .schedule = [&](Search& search) { m_config.scheduler->run(search, m_config.spec); }});
    }

    SearchOutcome searchDivisors(std::size_t index, std::any& lesson)
    {
        m_plan.checkpoint();
        const Task& task = m_plan.tasks[index];
        Budget budget(m_context, task.name(), m_config.steps, m_config.seconds);
        const auto onProgress = [&](const SearchOutcome& outcome) {
            const double share = std::max(static_cast<double>(outcome.steps) / static_cast<double>(m_config.steps),
                                          m_config.seconds > 0 ? outcome.seconds / m_config.seconds : 0);
            store(index, outcome, std::min(share, 1.0));
        };
        const SearchSpace space = m_plan.spaceOf(task);
        Search search(space, budget,
                      {.objective = m_config.objective,
                       .seed = m_config.seed,
                       .mostSteps = m_config.steps,
                       .onProgress = onProgress,
                       .isCancelled = [this] { return m_context.isCancelled(); }});
        search.lesson = std::move(lesson);
        m_config.scheduler->run(search, m_config.spec);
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
        // For a very large network, each result so far would take as long and as much memory as the last one.
        constexpr std::size_t mostTasks = 1000;
        if (m_plan.tasks.size() > mostTasks) {
            return {.status = Status::Partial};
        }
        NetworkPlan soFar = m_plan;
        for (Task& task : soFar.tasks) {
            m_plan.checkpoint();
            if (!task.outcome.best) {
                task.outcome = fallbackOutcome(m_plan.spaceOf(task), m_config.objective);
            }
            if (!task.outcome.best) {
                return {.status = Status::Partial};
            }
            if (m_plan.config.wantsRemainders) {
                widenBound(task.outcome, m_plan.spaceOf(task), m_config.objective);
            }
        }
        Result result = report(soFar, false);
        result.status = Status::Partial;
        return result;
    }

    NetworkPlan& m_plan;
    const SearchConfig& m_config;
    RunContext& m_context;
    std::vector<std::size_t> m_open; ///< the tasks to search
    std::mutex m_mutex;              ///< guards the tasks' outcomes and what follows
    std::vector<double> m_shares;    ///< of each task's budget that is spent
    double m_sharesDone = 0;
};

} // namespace

std::string searchNetwork(NetworkPlan& plan, RunContext& context)
{
    for (const Task& task : plan.tasks) {
        plan.checkpoint();
        if (const SearchSpace space = plan.spaceOf(task); !task.isGiven && !space.obstacle().empty()) {
            return plan.prefix(task) + space.obstacle() + namedConstraints(space);
        }
    }
    NetworkSearch(plan, context).run();
    for (Task& task : plan.tasks) {
        if (task.outcome.best) {
            continue;
        }
        plan.checkpoint();
        const SearchSpace space = plan.spaceOf(task);
        const SearchOutcome other = fallbackOutcome(space, plan.config.search.objective);
        if (!other.best) {
            context.throwIfCancelled();
            return plan.prefix(task) +
                   (task.outcome.isExhausted
                        ? "no buildable schedule satisfies the constraints"
                        : "the search found no buildable schedule that satisfies the constraints") +
                   namedConstraints(space);
        }
        task.outcome.best = other.best;
        task.outcome.performance = other.performance;
        plan.warnings.push_back(plan.prefix(task) +
                                "the scheduler found no valid schedule within its budget, so a greedy one stands in");
    }
    return {};
}

} // namespace accelscope::spatial
