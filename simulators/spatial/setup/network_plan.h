#pragma once

#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/setup/config.h"

namespace accelscope::spatial {

/// What a layer does in a group or beside a vector unit, where its nest and schedule alone do not give its cost.
struct Execution {
    Cost cost; ///< of all its tiles, with the vector unit's cycles and energy
    std::int64_t macs = 0;
    double vectorOperations = 0;
    std::int64_t vectorCycles = 0;
    bool isVectorLimited = false;
    bool isTile = false; ///< the nest is that of one tile
};

/// A task is the layers of one shape and density that share a schedule, so that it is searched and costed once.
struct Task {
    std::vector<const NetworkLayer*> layers;
    std::int64_t repeats = 0; ///< how often the nest runs in all of them
    bool isGiven = false;
    SearchOutcome outcome; ///< a given schedule stands here as the best
    const Execution* execution = nullptr;
    Densities densities{};

    /// Without any, the vector unit runs it, and its schedule only names the levels in use.
    [[nodiscard]] std::int64_t macs() const { return execution != nullptr ? execution->macs : problem().macs(); }
    /// Those that occupy a MAC unit for a cycle.
    [[nodiscard]] std::int64_t timedMacs(const Cost& cost) const
    {
        return cost.sparse ? cost.sparse->timedMacs : macs();
    }
    [[nodiscard]] bool isTile() const { return execution != nullptr && execution->isTile; }
    [[nodiscard]] const std::string& name() const { return layers.front()->name; }
    [[nodiscard]] const Problem& problem() const { return layers.front()->shape.problem; }
    [[nodiscard]] const ProblemNames& names() const { return layers.front()->shape.names; }
};

/// Groups a network's layers into tasks, and holds their schedules. The configuration must outlive it.
struct NetworkPlan {
    NetworkPlan(const Config& configuration, const RunContext& context);

    /// A space takes several KiB, so it is made when it is needed and not kept.
    [[nodiscard]] SearchSpace spaceOf(const Task& task) const;
    /// The same for a layer that is rounded up from the task's.
    [[nodiscard]] SearchSpace spaceOf(const Task& task, const Problem& problem) const;
    /// Null if the dense model holds.
    [[nodiscard]] std::shared_ptr<const Sparsity> sparsityOf(const Task& task) const;
    /// Returns "layer 'NAME': " for a message, or nothing if there is only one layer.
    [[nodiscard]] std::string prefix(const Task& task) const;
    /// The part that sets a task's cycles.
    [[nodiscard]] const Units& limitOf(const Task& task, const Cost& cost) const;
    /// The task must have a schedule.
    [[nodiscard]] ScheduledProblem subjectOf(const Task& task, const Cost& cost) const
    {
        return {config.hardware.architecture, task.problem(), task.names(), task.outcome.best.value(), cost};
    }
    [[nodiscard]] double objectiveOf(const Task& task) const
    {
        return valueOf(config.search.objective, task.outcome.performance);
    }
    [[nodiscard]] bool wantsPictures() const { return m_context.wantsPictures(); }
    /// Counts the layers without MACs, views aside, unless a vector unit runs them.
    [[nodiscard]] std::int64_t layersLeftOut() const;
    /// A cancelled run still reports its best schedules, unless it has so many layers that this would take long. Then
    /// this throws Cancelled. Every loop over the layers or tasks calls it.
    void checkpoint() const;

    const Config& config;
    std::vector<Task> tasks;
    std::vector<std::size_t> taskOfLayer;
    std::vector<std::string> warnings;
    std::string obstacle;            ///< why the tasks cannot be costed, if the cost model would not tell
    std::optional<Units> vectorUnit; ///< with one, every task has an execution

private:
    void bind(const Mapping& mapping, Task& task);

    const RunContext& m_context;
};

} // namespace accelscope::spatial
