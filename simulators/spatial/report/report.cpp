#include "simulators/spatial/report/report.h"

#include "core/base/checked.h"
#include "core/io/files.h"
#include "simulators/spatial/report/diagrams.h"
#include "simulators/spatial/report/progress.h"
#include "simulators/spatial/spatial_descriptor.h"
#include "simulators/spatial/timeloop/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace accelscope::spatial {
namespace {

constexpr std::size_t maxDrawnTasks = 256;
constexpr std::size_t maxExportedLayers = 4096;

std::int64_t outermostWords(const Cost& cost)
{
    std::int64_t words = 0;
    for (const TensorCost& tensor : cost.levels.back().tensors) {
        words += (tensor.reads + tensor.updates) * cost.levels.back().instances;
    }
    return words;
}

double gapOf(double value, double bound)
{
    return value <= bound ? 0 : value / bound - 1;
}

class Reporter {
public:
    Reporter(const NetworkPlan& plan, const std::vector<SearchOutcome>& outcomes)
        : m_plan(plan), m_architecture(plan.hardware.architecture), m_outcomes(outcomes)
    {
        for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
            m_plan.checkpoint();
            CostModel model(m_architecture, plan.tasks[index].space.problem(), plan.hasLinks);
            m_costs.push_back(model.evaluate(schedule(index)));
        }
    }

    [[nodiscard]] Result make(bool wantsDetails) const
    {
        Result result{.warnings = m_plan.warnings};
        for (std::size_t index = 0; index < m_costs.size(); ++index) {
            m_plan.checkpoint();
            const std::string prefix = m_plan.prefix(m_plan.tasks[index]);
            if (!m_costs[index].isValid()) {
                return Result::infeasible(prefix + explainViolation(subject(index)));
            }
            for (const std::string& quirk : explainQuirks(subject(index))) {
                result.warnings.push_back(prefix + quirk);
            }
        }
        result.metrics = metrics();
        result.tables.push_back(layersTable());
        result.tables.push_back(levelsTable());
        result.tables.push_back(energyTable());
        result.tables.push_back(roofTable(result.tables.front()));
        if (m_plan.isSearched) {
            addProgress(m_plan, m_outcomes, result);
        }
        if (wantsDetails) {
            addDiagrams(result.details);
            addFiles(result.details);
        }
        return result;
    }

private:
    [[nodiscard]] const Schedule& schedule(std::size_t task) const { return m_outcomes[task].best.value(); }

    [[nodiscard]] ScheduledProblem subject(std::size_t task) const
    {
        const SearchSpace& space = m_plan.tasks[task].space;
        return {m_architecture, space.problem(), space.names(), schedule(task), m_costs[task]};
    }

    [[nodiscard]] double utilization(std::int64_t macs, std::int64_t cycles) const
    {
        return static_cast<double>(macs) /
               (static_cast<double>(m_architecture.arithmetic.instances) * static_cast<double>(cycles));
    }

    /// Layer by layer, so that the last bits do not depend on which layers share a schedule.
    template <typename EnergyOf>
    [[nodiscard]] double total(const EnergyOf& energyOf) const
    {
        m_plan.checkpoint();
        double sum = 0;
        for (std::size_t index = 0; index < m_plan.taskOfLayer.size(); ++index) {
            sum += energyOf(m_costs[m_plan.taskOfLayer[index]]) *
                   static_cast<double>(m_plan.network->layers[index].repeats);
        }
        return sum;
    }

    [[nodiscard]] Record metrics() const
    {
        std::int64_t cycles = 0;
        std::int64_t macs = 0;
        std::int64_t words = 0;
        std::int64_t evaluations = 0;
        const double energyPj = total([](const Cost& cost) { return cost.energyPj; });
        double value = 0;
        double bound = 0;
        bool hasBound = true;
        for (std::size_t index = 0; index < m_costs.size(); ++index) {
            const Task& task = m_plan.tasks[index];
            const auto repeats = static_cast<double>(task.repeats);
            cycles = checkedAdd(cycles, checkedMultiply(m_costs[index].cycles, task.repeats));
            macs = checkedAdd(macs, checkedMultiply(task.space.problem().macs(), task.repeats));
            words = checkedAdd(words, checkedMultiply(outermostWords(m_costs[index]), task.repeats));
            evaluations += task.isGiven ? 1 : m_outcomes[index].steps;
            value += valueOf(m_plan.objective, m_outcomes[index].performance) * repeats;
            bound += m_outcomes[index].bound * repeats;
            hasBound = hasBound && !task.isGiven;
        }
        Record record;
        record.set("latency_ms", static_cast<double>(cycles) / (m_plan.clockMhz * 1e3));
        record.set("cycles", cycles);
        record.set("energy_pj", energyPj);
        record.set("edp", energyPj * static_cast<double>(cycles));
        record.set("utilization", utilization(macs, cycles));
        record.set("macs", macs);
        record.set("dram_words", words);
        record.set("evaluations", evaluations);
        record.set("optimality_gap", hasBound ? Value(gapOf(value, bound)) : Value());
        return record;
    }

    [[nodiscard]] Table layersTable() const
    {
        Table table = emptyTable("layers");
        std::vector<std::string> shortForms;
        for (std::size_t task = 0; task < m_costs.size(); ++task) {
            m_plan.checkpoint();
            shortForms.push_back(shortForm(m_architecture, m_plan.tasks[task].space.names(), schedule(task)));
        }
        for (std::size_t index = 0; index < m_plan.taskOfLayer.size(); ++index) {
            m_plan.checkpoint();
            const NetworkLayer& layer = m_plan.network->layers[index];
            const std::size_t task = m_plan.taskOfLayer[index];
            const Cost& cost = m_costs[task];
            const SearchOutcome& outcome = m_outcomes[task];
            const std::int64_t macs = layer.shape.problem.macs();
            const std::int64_t cycles = cost.cycles * layer.repeats;
            const double energyPj = cost.energyPj * static_cast<double>(layer.repeats);
            table.addRow(
                {layer.name, macs * layer.repeats, cycles, energyPj, energyPj * static_cast<double>(cycles),
                 utilization(macs, cost.cycles),
                 cost.limitingLevel ? m_architecture.levels[*cost.limitingLevel].name : m_architecture.arithmetic.name,
                 static_cast<double>(macs) / static_cast<double>(outermostWords(cost)),
                 static_cast<double>(macs) / static_cast<double>(cost.cycles),
                 m_plan.tasks[task].isGiven
                     ? Value()
                     : Value(gapOf(valueOf(m_plan.objective, outcome.performance), outcome.bound)),
                 m_plan.tasks[task].layers.front() == &layer, shortForms[task]});
        }
        return table;
    }

    [[nodiscard]] Table levelsTable() const
    {
        Table table = emptyTable("levels");
        for (std::size_t index = 0; index < m_plan.taskOfLayer.size(); ++index) {
            m_plan.checkpoint();
            const NetworkLayer& layer = m_plan.network->layers[index];
            const std::size_t task = m_plan.taskOfLayer[index];
            for (std::size_t level = 0; level < m_architecture.levels.size(); ++level) {
                const LevelCost& cost = m_costs[task].levels[level];
                for (const Tensor tensor : allTensors) {
                    const TensorCost& words = cost.tensors[tensor];
                    if (contains(schedule(task)[level].kept, tensor)) {
                        table.addRow({layer.name, m_architecture.levels[level].name, tensorNames[tensor], words.tile,
                                      cost.instances, checkedMultiply(words.reads, layer.repeats),
                                      checkedMultiply(words.fills, layer.repeats),
                                      checkedMultiply(words.updates, layer.repeats),
                                      words.energyPj * static_cast<double>(layer.repeats)});
                    }
                }
            }
        }
        return table;
    }

    [[nodiscard]] Table energyTable() const
    {
        Table table = emptyTable("energy");
        table.addRow({m_architecture.arithmetic.name, "Arithmetic",
                      total([](const Cost& cost) { return cost.macEnergyPj; }),
                      m_architecture.arithmetic.isEnergyEstimated});
        for (std::size_t level = 0; level < m_architecture.levels.size(); ++level) {
            for (const Tensor tensor : allTensors) {
                const double energyPj =
                    total([&](const Cost& cost) { return cost.levels[level].tensors[tensor].energyPj; });
                if (energyPj > 0) {
                    table.addRow({m_architecture.levels[level].name, tensorNames[tensor], energyPj,
                                  m_architecture.levels[level].isEnergyEstimated});
                }
            }
        }
        return table;
    }

    /// The roofline's corner, and an end beyond the layers on each side.
    [[nodiscard]] Table roofTable(const Table& layers) const
    {
        const Level& top = m_architecture.levels.back();
        double bandwidth = top.readBandwidth > 0 && top.writeBandwidth > 0 ? top.readBandwidth + top.writeBandwidth : 0;
        if (top.sharedBandwidth > 0) {
            bandwidth = bandwidth > 0 ? std::min(bandwidth, top.sharedBandwidth) : top.sharedBandwidth;
        }
        bandwidth *= static_cast<double>(top.instances);
        const auto peak = static_cast<double>(m_architecture.arithmetic.instances);
        std::set<double> intensities;
        for (std::size_t row = 0; row < layers.rowCount(); ++row) {
            intensities.insert(layers.at(row, "intensity").number());
        }
        const double corner = bandwidth > 0 ? peak / bandwidth : *intensities.begin();
        Table table = emptyTable("roof");
        for (const double intensity :
             {std::min(corner, *intensities.begin()) / 2, corner, std::max(corner, *intensities.rbegin()) * 2}) {
            table.addRow({intensity, bandwidth > 0 ? std::min(peak, intensity * bandwidth) : peak});
        }
        return table;
    }

    void addDiagrams(Details& details) const
    {
        for (std::size_t task = 0; task < std::min(m_costs.size(), maxDrawnTasks); ++task) {
            const std::string& name = m_plan.tasks[task].name();
            details.diagrams.push_back(loopNestDiagram(name, subject(task), m_plan.hasLinks));
            details.diagrams.push_back(hierarchyDiagram(name, subject(task)));
            details.diagrams.push_back(arrayDiagram(name, subject(task)));
        }
    }

    void addFiles(Details& details) const
    {
        std::set<std::string> taken;
        for (std::size_t index = 0; index < m_plan.taskOfLayer.size(); ++index) {
            m_plan.checkpoint();
            const NetworkLayer& layer = m_plan.network->layers[index];
            const std::size_t task = m_plan.taskOfLayer[index];
            if (index >= maxExportedLayers && m_plan.tasks[task].layers.front() != &layer) {
                continue;
            }
            std::vector<std::string> comments{fmt::format("Layer {}: {} cycles and {:.2f} pJ by accelscope.",
                                                          layer.name, m_costs[task].cycles, m_costs[task].energyPj)};
            if (!m_plan.hasLinks) {
                comments.emplace_back("That is with links off. Timeloop has them on, and so may count less traffic.");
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
        }
    }

    const NetworkPlan& m_plan;
    const Architecture& m_architecture;
    const std::vector<SearchOutcome>& m_outcomes;
    std::vector<Cost> m_costs;
};

} // namespace

Result report(const NetworkPlan& plan, const std::vector<SearchOutcome>& outcomes, bool wantsDetails)
{
    return Reporter(plan, outcomes).make(wantsDetails);
}

} // namespace accelscope::spatial
