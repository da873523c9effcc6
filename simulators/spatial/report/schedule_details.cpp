#include "simulators/spatial/report/schedule_details.h"

#include "core/base/collections.h"
#include "core/io/files.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/model/uneven/remainders.h"
#include "simulators/spatial/report/diagrams.h"
#include "simulators/spatial/report/loop_nest.h"
#include "simulators/spatial/timeloop/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace accelscope::spatial {
namespace {

constexpr std::size_t maxDrawnTasks = 256; ///< in diagrams, and with edits
constexpr std::size_t maxPicturedNests = 4096;
constexpr std::size_t maxExportedLayers = 4096; ///< after them, only the first layer of each task is exported
constexpr std::size_t maxExportedFiles = 10'000;

/// A picture gets the edits that were left out by running the design again, and must not wait for a long search. The
/// time of a search for groups is not known here.
bool isQuickToRepeat(const NetworkPlan& plan)
{
    constexpr double mostSeconds = 0.5;
    return std::ranges::all_of(plan.tasks, [](const Task& task) { return task.execution == nullptr; }) &&
           sumOf<double>(plan.tasks, [](const Task& task) { return task.outcome.seconds; }) <= mostSeconds;
}

class ScheduleDetailer {
public:
    ScheduleDetailer(const NetworkPlan& plan, std::span<const Cost> costs, const std::string& mapspace)
        : m_plan(plan), m_architecture(plan.config.hardware.architecture), m_layers(plan.config.network->layers),
          m_mapspace(mapspace), m_costs(costs)
    {
    }

    void addTo(Details& details) const
    {
        addSchedules(details);
        addDiagrams(details);
        addFiles(details);
        addTrace(details);
    }

private:
    [[nodiscard]] const Schedule& schedule(std::size_t task) const { return m_plan.tasks[task].outcome.best.value(); }

    [[nodiscard]] ScheduledProblem subject(std::size_t task) const
    {
        return m_plan.subjectOf(m_plan.tasks[task], m_costs[task]);
    }

    /// A tile offers no edits, since a given schedule is that of a whole layer.
    [[nodiscard]] LoopNest picturedNest(std::size_t index, bool hasEdits) const
    {
        const Task& task = m_plan.tasks[index];
        if (task.isTile()) {
            LoopNest nest = loopNestOf(subject(index));
            nest.remark = "The loops of one fused tile, with the costs of all";
            return nest;
        }
        CostModel model(m_architecture, task.problem(), m_plan.config.hasLinks());
        const ScheduledProblem own{m_architecture, task.problem(), task.names(), schedule(index),
                                   task.execution != nullptr ? model.evaluate(schedule(index)) : m_costs[index]};
        LoopNest nest = loopNestOf(own);
        if (hasEdits) {
            offerEdits(nest, own, m_plan.spaceOf(task), {m_plan.config.hasLinks(), m_plan.config.wantsRemainders});
        }
        if (!task.isGiven && m_plan.objectiveOf(task) <= task.outcome.bound) {
            constexpr std::array objectives{"latency", "energy", "EDP"};
            nest.remark =
                fmt::format("Proved best for {} with {}",
                            objectives.at(static_cast<std::size_t>(m_plan.config.search.objective)), m_mapspace);
        }
        return nest;
    }

    void addSchedules(Details& details) const
    {
        ScheduleDetails schedules{.cycleNs = 1e3 / m_plan.config.clockMhz,
                                  .parameter = "schedule.",
                                  .lacksEdits = !m_plan.wantsPictures() && isQuickToRepeat(m_plan)};
        std::vector<int> nestOfTask(m_costs.size(), -1);
        for (std::size_t index = 0; index < std::min(m_costs.size(), maxPicturedNests); ++index) {
            if (m_plan.tasks[index].macs() > 0) {
                nestOfTask[index] = static_cast<int>(schedules.nests.size());
                schedules.nests.push_back(picturedNest(index, !schedules.lacksEdits && index < maxDrawnTasks));
            }
        }
        for (std::size_t index = 0; index < m_layers.size(); ++index) {
            if (const int nest = nestOfTask[m_plan.taskOfLayer[index]]; nest >= 0) {
                schedules.layers.push_back({m_layers[index].name, nest, m_layers[index].repeats});
            }
        }
        details.schedules = std::make_shared<const ScheduleDetails>(std::move(schedules));
    }

    void addDiagrams(Details& details) const
    {
        for (std::size_t task = 0; task < std::min(m_costs.size(), maxDrawnTasks); ++task) {
            const std::string& name = m_plan.tasks[task].name();
            if (m_plan.tasks[task].macs() == 0) {
                continue;
            }
            details.diagrams.push_back(hierarchyDiagram(name, subject(task)));
            details.diagrams.push_back(arrayDiagram(name, subject(task)));
        }
    }

    void addFiles(Details& details) const
    {
        std::set<std::string> taken;
        for (std::size_t index = 0; index < m_layers.size(); ++index) {
            m_plan.checkpoint();
            const NetworkLayer& layer = m_layers[index];
            const std::size_t task = m_plan.taskOfLayer[index];
            if (m_plan.tasks[task].macs() == 0 ||
                (index >= maxExportedLayers && m_plan.tasks[task].layers.front() != &layer)) {
                continue;
            }
            if (details.files.size() == maxExportedFiles) {
                details.files.push_back(
                    {"README.txt", fmt::format("Only the first {} different layers have a file. The column "
                                               "loop_nest of the table layers has the schedules of all.\n",
                                               maxExportedFiles)});
                return;
            }
            std::vector<std::string> comments{fmt::format("Layer {}: {} cycles and {:.2f} pJ by accelscope.",
                                                          layer.name, m_costs[task].cycles, m_costs[task].energyPj)};
            if (!m_plan.config.hasLinks() || isUneven(schedule(task))) {
                comments.emplace_back("That is with links off. Timeloop has them on, and so may count less traffic.");
            }
            if (m_architecture.dram) {
                comments.emplace_back(
                    "That is with a DRAM device. Timeloop takes its peak rate, and so may count fewer cycles.");
            }
            if (std::ranges::any_of(m_architecture.levels, &Level::packsValues)) {
                comments.emplace_back(
                    "That is with weight_bits or activation_bits. Timeloop gives each value one word.");
            }
            if (m_costs[task].sparse) {
                comments.emplace_back("That is with sparsity. This file has the same schedule for the dense layer.");
            } else if (m_plan.tasks[task].isTile()) {
                comments.emplace_back("That is for all its tiles in a fused group. This nest is one of them.");
            } else if (m_plan.vectorUnit) {
                comments.emplace_back("That is with a vector unit, which Timeloop lacks.");
            }
            if (layer.repeats > 1) {
                comments.push_back(fmt::format("The layer runs this nest {} times.", layer.repeats));
            }
            std::string name = safeFileName(layer.name);
            while (!taken.insert(name).second) {
                name += fmt::format("-{}", index);
            }
            details.files.push_back(
                {name + ".yaml", timeloopInput(m_architecture, layer.shape.problem, schedule(task), comments)});
            details.files.back().content.shrink_to_fit();
        }
    }

    void addTrace(Details& details) const
    {
        if (const Dram& memory = m_plan.config.dram; memory.device) {
            const std::size_t task = m_plan.taskOfLayer.at(memory.tracedLayer);
            const DramTraffic traffic(m_architecture, m_plan.tasks[task].problem());
            details.files.push_back(traceFile(memory, traffic.streams(schedule(task), m_costs[task])));
        }
    }

    const NetworkPlan& m_plan;
    const Architecture& m_architecture;
    const std::vector<NetworkLayer>& m_layers;
    const std::string& m_mapspace;
    std::span<const Cost> m_costs;
};

} // namespace

void addScheduleDetails(const NetworkPlan& plan, std::span<const Cost> costs, const std::string& mapspace,
                        Details& details)
{
    ScheduleDetailer(plan, costs, mapspace).addTo(details);
}

} // namespace accelscope::spatial
