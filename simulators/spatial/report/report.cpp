#include "simulators/spatial/report/report.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/model/diagnosis.h"
#include "simulators/spatial/report/machine.h"
#include "simulators/spatial/report/schedule_details.h"
#include "simulators/spatial/report/sparse_report.h"
#include "simulators/spatial/report/tables.h"
#include "simulators/spatial/report/training_report.h"
#include "simulators/spatial/sparsity/sparse_model.h"
#include "simulators/spatial/timeloop/writer.h"

#include <algorithm>
#include <bit>
#include <set>

namespace accelscope::spatial {
namespace {

std::int64_t outermostWords(const Cost& cost)
{
    return sumOf<std::int64_t>(allTensors, [&](Tensor tensor) {
        const TensorCost& words = cost.levels.back().tensors[tensor];
        const SparseTensorCost& sparse = cost.sparseAt(cost.levels.size() - 1, tensor);
        return (words.reads + words.updates + countAbove(sparse.metadataDown + sparse.metadataUp)) *
               cost.levels.back().instances;
    });
}

TensorCost repeated(const TensorCost& cost, std::int64_t repeats)
{
    return {cost.tile, checkedMultiply(cost.reads, repeats), checkedMultiply(cost.fills, repeats),
            checkedMultiply(cost.updates, repeats)};
}

/// A bound, and so a proof, holds only for the schedules that the constraints allow.
const char* mapspaceInWords(const std::vector<Directive>& constraints)
{
    const auto bypasses = std::ranges::count(constraints, Directive::Kind::Datatype, &Directive::kind);
    if (bypasses == std::ssize(constraints)) {
        return bypasses > 0 ? "fixed bypasses" : "no constraints";
    }
    return bypasses > 0 ? "fixed bypasses and loops" : "fixed loops";
}

double gapOf(double value, double bound)
{
    return value <= bound ? 0 : value / bound - 1;
}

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

/// Adds the best so far, summed over the searched layers, against steps and (among the timings) against seconds. Both
/// are sampled at round numbers, so that runs with other seeds line up.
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

class Reporter {
public:
    explicit Reporter(const NetworkPlan& plan)
        : m_plan(plan), m_architecture(plan.config.hardware.architecture), m_layers(plan.config.network->layers),
          m_mapspace(mapspaceInWords(plan.config.hardware.constraints) +
                     std::string(plan.config.wantsRemainders ? ", uneven tiles" : ""))
    {
        for (std::size_t index = 0; index < plan.tasks.size(); ++index) {
            m_plan.checkpoint();
            const Task& task = plan.tasks[index];
            m_costs.push_back(task.execution != nullptr ? task.execution->cost
                                                        : SparseModel(m_architecture, task.problem(),
                                                                      plan.sparsityOf(task), plan.config.hasLinks())
                                                              .evaluate(schedule(index)));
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
        const MachineAccount account = accountFor(m_plan, m_costs);
        setMetrics(result.metrics, resultSchema().metrics, networkRow(account.ledger.areaMm2()));
        result.tables.push_back(layersTable());
        result.tables.push_back(levelsTable());
        result.tables.push_back(resultSchema().energy.of(account.energy));
        result.tables.push_back(roofTable(result.tables.front()));
        account.ledger.addTablesTo(result);
        addSparsity(m_plan, m_costs, result);
        if (m_plan.config.isSearched()) {
            addProgress(m_plan, result);
            addTraining(m_plan, wantsDetails, result);
        }
        if (wantsDetails) {
            addMachineDetails(m_plan, m_costs, result);
            addScheduleDetails(m_plan, m_costs, m_mapspace.text(), result.details);
        }
        return result;
    }

private:
    [[nodiscard]] const Schedule& schedule(std::size_t task) const { return m_plan.tasks[task].outcome.best.value(); }

    [[nodiscard]] ScheduledProblem subject(std::size_t task) const
    {
        return m_plan.subjectOf(m_plan.tasks[task], m_costs[task]);
    }

    [[nodiscard]] double utilization(std::int64_t macs, std::int64_t cycles) const
    {
        return static_cast<double>(macs) /
               (static_cast<double>(m_architecture.arithmetic.instances) * static_cast<double>(cycles));
    }

    [[nodiscard]] NetworkRow networkRow(double areaMm2) const
    {
        NetworkRow row;
        row.areaMm2 = areaMm2;
        row.layersLeftOut = m_plan.layersLeftOut();
        std::int64_t timedMacs = 0;
        double value = 0;
        double bound = 0;
        for (std::size_t index = 0; index < m_costs.size(); ++index) {
            const Task& task = m_plan.tasks[index];
            row.cycles = checkedAdd(row.cycles, checkedMultiply(m_costs[index].cycles, task.repeats));
            row.macs = checkedAdd(row.macs, checkedMultiply(task.macs(), task.repeats));
            timedMacs += task.timedMacs(m_costs[index]) * task.repeats;
            row.dramWords = checkedAdd(row.dramWords, checkedMultiply(outermostWords(m_costs[index]), task.repeats));
            row.evaluations += task.isGiven ? 1 : task.outcome.steps;
            value += m_plan.objectiveOf(task) * static_cast<double>(task.repeats);
            bound += task.outcome.bound * static_cast<double>(task.repeats);
        }
        row.latencyMs = static_cast<double>(row.cycles) / (m_plan.config.clockMhz * 1e3);
        // Layer by layer, so that the last bits do not depend on which layers share a schedule.
        for (std::size_t index = 0; index < m_layers.size(); ++index) {
            row.energyPj += m_costs[m_plan.taskOfLayer[index]].energyPj * static_cast<double>(m_layers[index].repeats);
        }
        row.utilization = utilization(timedMacs, row.cycles);
        if (std::ranges::none_of(m_plan.tasks, &Task::isGiven)) {
            row.gap = gapOf(value, bound);
            row.mapspace = m_mapspace;
        }
        return row;
    }

    [[nodiscard]] Table layersTable() const
    {
        Table table = resultSchema().layers.empty();
        std::vector<Value> loopNests(m_costs.size());
        for (std::size_t index = 0; index < m_layers.size(); ++index) {
            m_plan.checkpoint();
            const NetworkLayer& layer = m_layers[index];
            const std::size_t at = m_plan.taskOfLayer[index];
            const Task& task = m_plan.tasks[at];
            const Cost& cost = m_costs[at];
            const bool isDistinct = task.layers.front() == &layer;
            if (isDistinct && task.macs() > 0) {
                loopNests[at] = shortForm(m_architecture, task.names(), task.problem(), schedule(at));
            }
            const std::int64_t macs = task.timedMacs(cost);
            Totals totals{.macs = task.macs() * layer.repeats,
                          .cycles = cost.cycles * layer.repeats,
                          .energyPj = cost.energyPj * static_cast<double>(layer.repeats),
                          .utilization = utilization(macs, cost.cycles)};
            if (!task.isGiven && macs > 0) {
                totals.gap = gapOf(m_plan.objectiveOf(task), task.outcome.bound);
                totals.mapspace = m_mapspace;
            }
            const auto words = static_cast<double>(outermostWords(cost));
            const RooflinePoint point{words > 0 ? static_cast<double>(macs) / words : 0,
                                      static_cast<double>(macs) / static_cast<double>(cost.cycles)};
            const Units& limit = m_plan.limitOf(task, cost);
            resultSchema().layers.addRow(table, {totals, layer.name, limit.name, point, isDistinct, loopNests[at]});
        }
        return table;
    }

    [[nodiscard]] Table levelsTable() const
    {
        // Copies of a Value share its text, which matters with many layers.
        const std::vector<Value> tensors(tensorNames.begin(), tensorNames.end());
        const std::vector<Value> levels = mapped<Value>(m_architecture.levels, &Level::name);
        Table table = resultSchema().levels.empty();
        std::size_t rows = 0;
        for (const std::size_t task : m_plan.taskOfLayer) {
            for (const LevelSchedule& level : schedule(task)) {
                rows += static_cast<std::size_t>(std::popcount(level.kept));
            }
        }
        table.reserveRows(rows);
        for (std::size_t index = 0; index < m_layers.size(); ++index) {
            m_plan.checkpoint();
            const Value layer = m_layers[index].name;
            const std::size_t task = m_plan.taskOfLayer[index];
            for (std::size_t level = 0; level < levels.size(); ++level) {
                const LevelCost& cost = m_costs[task].levels[level];
                for (const Tensor tensor : tensorsIn(subject(task).kept(level))) {
                    const Level& hardware = m_architecture.levels[level];
                    const double energyPj = (accessEnergyPj(hardware, cost, tensor, hardware.ownPrices()) +
                                             m_costs[task].sparseAt(level, tensor).extraPj) *
                                            static_cast<double>(m_layers[index].repeats);
                    resultSchema().levels.addRow(table,
                                                 {layer, levels[level], tensors[tensor], cost.instances,
                                                  repeated(cost.tensors[tensor], m_layers[index].repeats), energyPj});
                }
            }
        }
        return table;
    }

    /// The roof has three points: its ridge, and an end beyond the layers on each side.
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
            if (const Value& intensity = layers.at(row, "intensity"); intensity.isNumber()) {
                intensities.insert(intensity.number());
            }
        }
        if (intensities.empty()) {
            return resultSchema().roof.empty();
        }
        const double ridge = bandwidth > 0 ? peak / bandwidth : *intensities.begin();
        std::vector<RooflinePoint> points;
        for (const double intensity :
             {std::min(ridge, *intensities.begin()) / 2, ridge, std::max(ridge, *intensities.rbegin()) * 2}) {
            points.push_back({intensity, bandwidth > 0 ? std::min(peak, intensity * bandwidth) : peak});
        }
        return resultSchema().roof.of(points);
    }

    const NetworkPlan& m_plan;
    const Architecture& m_architecture;
    const std::vector<NetworkLayer>& m_layers;
    Value m_mapspace;
    std::vector<Cost> m_costs;
};

} // namespace

Result report(const NetworkPlan& plan, bool wantsDetails)
{
    return Reporter(plan).make(wantsDetails);
}

} // namespace accelscope::spatial
