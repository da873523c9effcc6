
#include "core/base/units.h"
#include "simulators/shared/machine/machine_report.h"
#include "simulators/spatial/report/machine.h"

namespace accelscope::spatial {
namespace {

/// Each takes about 4 KiB while it is stored.
constexpr std::size_t mostPicturedTasks = 20'000;

/// The schedule's share of the fan-outs that lie between two numbers of instances.
FanOut spreadBetween(const Architecture& architecture, const Schedule& schedule, std::int64_t fewest, std::int64_t most)
{
    FanOut spread;
    for (std::size_t level = 0; level < schedule.size(); ++level) {
        if (architecture.levels[level].instances >= fewest && architecture.childOf(level).instances <= most) {
            spread = {spread.x * schedule[level].spatialX(), spread.y * schedule[level].spatialY()};
        }
    }
    return spread;
}

void addUnitsInUse(const Architecture& architecture, const Schedule& schedule, const Ledger& ledger,
                   const MachineReport& report, MachineWork& work)
{
    std::map<std::string, std::int64_t> instances{{"", 1}};
    for (Ledger::Id id = 0; id < ledger.size(); ++id) {
        const Block& block = ledger[id];
        const int index = report.indexOf(block.name);
        const std::int64_t parents = instances[block.parent];
        instances[block.name] = block.instances;
        if (index < 0 || block.instances == 1 || block.kind == BlockKind::Vector ||
            (block.kind == BlockKind::Group && block.parameters == "art")) {
            continue;
        }
        BlockUse& use = work.blocks[static_cast<std::size_t>(index)];
        use.inUse = std::min(static_cast<double>(spreadBetween(architecture, schedule, 1, block.instances).total()) /
                                 static_cast<double>(block.instances),
                             1.0);
        // Timeloop lets a schedule spread further than the mesh does, and then no unit has a place of its own.
        if (const FanOut own = spreadBetween(architecture, schedule, parents, block.instances);
            own.y <= block.rows && own.x <= block.instances / parents / block.rows) {
            use.usedRows = static_cast<int>(own.y);
            use.usedColumns = static_cast<int>(own.x);
        }
    }
}

MachineWork workOfTask(const NetworkPlan& plan, const Task& task, const Cost& cost, std::int64_t repeats,
                       const MachineReport& report)
{
    const Architecture& architecture = plan.config.hardware.architecture;
    const Schedule& schedule = task.outcome.best.value();
    const auto [ledger, energy] = accountFor(plan, task, cost, repeats);
    MachineWork work = report.workOf(ledger);
    work.shares = sharesOf(plan, task, cost, repeats, energy, report);
    work.durationNs = static_cast<double>(cost.cycles) * static_cast<double>(repeats) * nsPerUs / plan.config.clockMhz;
    work.limit = report.indexOf(plan.limitOf(task, cost).name);
    addUnitsInUse(architecture, schedule, ledger, report, work);
    for (BlockUse& use : work.blocks) {
        use = task.macs() == 0 && use.inUse > 0 ? BlockUse{use.busy, use.energyPj, 0} : use;
    }
    for (std::size_t index = 0; index < schedule.size(); ++index) {
        const Level& level = architecture.levels[index];
        const int block = report.indexOf(level.name);
        if (block >= 0 && level.entries != unlimitedWords && level.capacity() > 0 && !level.isDram()) {
            std::int64_t words = 0;
            for (const Tensor tensor : allTensors) {
                words += level.wordsOf(tensor, cost.levels[index].tensors[tensor].tile);
            }
            work.blocks[static_cast<std::size_t>(block)].fill =
                std::min(1.0, static_cast<double>(words) / static_cast<double>(level.capacity()));
        }
    }
    return work;
}

/// The run's limit is the part that sets the pace for the longest.
void nameLimit(const Table& blocks, MachineReport& report)
{
    struct Pace {
        double ns = 0;
        std::size_t layers = 0;
    };
    std::map<int, Pace> paces;
    for (const LayerTurn& turn : report.layers) {
        const MachineWork& work = report.works[static_cast<std::size_t>(turn.work)];
        paces[work.limit] = {paces[work.limit].ns + work.durationNs, paces[work.limit].layers + 1};
    }
    const auto [block, pace] = *std::ranges::max_element(paces, {}, [](const auto& entry) { return entry.second.ns; });
    report.whole.limit = block;
    if (block >= 0 && report.layers.size() > 1) {
        const std::string all = std::to_string(report.layers.size());
        report.whole.reason = blocks.at(static_cast<std::size_t>(block), "block").text() + " in " +
                              (pace.layers == report.layers.size() ? "all " : std::to_string(pace.layers) + " of ") +
                              all + " layers";
    }
}

} // namespace

void addMachineDetails(const NetworkPlan& plan, std::span<const Cost> costs, Result& result)
{
    const Config& config = plan.config;
    const Table& blocks = *result.findTable("blocks");
    MachineReport report(result);
    report.noteChip(blocks.at(0, "block").text(), 0, config.clockMhz); // Each part may have a node of its own.
    if (const Level& top = config.hardware.architecture.levels.back(); top.isDram()) {
        const double words = top.sharedBandwidth > 0 ? top.sharedBandwidth : top.readBandwidth;
        report.noteDram(top.name, config.dram,
                        words * static_cast<double>(top.wordBits * top.instances) / 8 * config.clockMhz / 1e3);
    }
    if (plan.tasks.size() > mostPicturedTasks) {
        report.addTo(result);
        return;
    }
    std::map<std::pair<std::size_t, std::int64_t>, int> known;
    for (std::size_t index = 0; index < config.network->layers.size(); ++index) {
        plan.checkpoint();
        const NetworkLayer& layer = config.network->layers[index];
        const std::size_t task = plan.taskOfLayer[index];
        const auto [work, isNew] = known.try_emplace({task, layer.repeats}, std::ssize(known));
        if (isNew) {
            report.works.push_back(workOfTask(plan, plan.tasks[task], costs[task], layer.repeats, report));
        }
        report.layers.push_back({layer.name, work->second});
        report.addShares(report.works[static_cast<std::size_t>(work->second)].shares);
    }
    report.averageUse();
    report.connectLayers(config.network->workload.get(), blocks);
    report.network.markParameter = config.network->workload ? "fusion_groups" : "";
    if (const std::int64_t count = plan.layersLeftOut(); count > 0) {
        report.network.remark =
            std::to_string(count) + (count > 1 ? " layers without MACs are" : " layer without MACs is") + " left out.";
    }
    nameLimit(blocks, report);
    report.addTo(result);
}

} // namespace accelscope::spatial
