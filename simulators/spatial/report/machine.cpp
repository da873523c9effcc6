#include "simulators/spatial/report/machine.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "simulators/spatial/model/cost_model.h"
#include "simulators/spatial/timeloop/design_writer.h"

#include <fmt/core.h>

#include <map>
#include <set>

namespace accelscope::spatial {
namespace {

/// What one level does over the whole network, in all its instances.
struct LevelWork {
    std::array<double, tensorCount> accessPj{};
    double wiresPj = 0;
    double gatedCycles = 0; ///< of the instances in use
    double busyCycles = 0;
};

/// The words that go one way between a level and a part below it.
struct Exchange {
    double words = 0;
    double cycles = 0; ///< that they take of the level's bandwidth, over all its instances
};

/// From and to, each 0 for the arithmetic or a level counted from 1, and whether that arithmetic is the vector unit.
using Ends = std::tuple<std::size_t, std::size_t, bool>;

class Accountant {
public:
    explicit Accountant(const Config& config, std::optional<Units> vectorUnit = {})
        : m_config(config), m_architecture(m_config.hardware.architecture), m_vectorUnit(std::move(vectorUnit)),
          m_work(m_architecture.levels.size())
    {
    }

    void add(const Task& task, const Cost& cost, std::int64_t times)
    {
        const auto repeats = static_cast<double>(times);
        m_cycles += static_cast<double>(cost.cycles) * repeats;
        (cost.sparse ? m_sparseMacs : m_macs) += static_cast<double>(task.timedMacs(cost)) * repeats;
        m_sparseMacsPj += cost.sparse ? cost.sparse->macEnergyPj * repeats : 0;
        m_vectorOperations += task.execution != nullptr ? task.execution->vectorOperations * repeats : 0;
        for (std::size_t level = 0; level < m_work.size(); ++level) {
            addWork(task, cost, level, repeats);
        }
    }

    MachineAccount make()
    {
        addBlocks();
        for (const auto& [ends, exchange] : m_exchanges) {
            const auto [from, to, isVector] = ends;
            const Level& level = m_architecture.levels[std::max(from, to) - 1];
            // In a group, one layer's transfers may go on during the others.
            const double busy = std::min(1.0, exchange.cycles / (m_cycles * static_cast<double>(level.instances)));
            m_account.ledger.move(from == 0 && isVector ? m_vectorBlock : m_blocks[from],
                                  to == 0 && isVector ? m_vectorBlock : m_blocks[to],
                                  exchange.words * static_cast<double>(level.wordBits) / 8,
                                  level.hasBandwidthLimit() ? std::optional(busy) : std::nullopt);
        }
        chargeParts();
        addOverheads();
        return std::move(m_account);
    }

    Ledger makeIdle()
    {
        addBlocks();
        for (const Tensor tensor : allTensors) {
            std::size_t child = 0;
            for (std::size_t level = 0; level < m_work.size(); ++level) {
                const Mask bypassed = keepingOf(m_config.hardware, level).value_or(KeepAndBypass()).bypass;
                if (m_architecture.levels[level].entries > 0 && !contains(bypassed, tensor)) {
                    m_account.ledger.move(m_blocks[level + 1], m_blocks[child], {});
                    if (tensor == Outputs) {
                        m_account.ledger.move(m_blocks[child], m_blocks[level + 1], {});
                    }
                    child = level + 1;
                }
            }
        }
        return std::move(m_account.ledger);
    }

private:
    void addWork(const Task& task, const Cost& cost, std::size_t index, double repeats)
    {
        const Level& level = m_architecture.levels[index];
        const LevelCost& own = cost.levels[index];
        const Schedule& schedule = task.outcome.best.value();
        const Mask kept = schedule[index].kept & task.problem().tensors();
        const double uses = static_cast<double>(own.instances) * repeats;
        LevelWork& work = m_work[index];
        double reads = 0;
        double writes = 0;
        for (const Tensor tensor : tensorsIn(kept)) {
            const SparseTensorCost& sparse = cost.sparseAt(index, tensor);
            work.accessPj[tensor] += (accessEnergyPj(level, own, tensor, level.ownPrices()) + sparse.extraPj) * repeats;
            work.wiresPj += (accessEnergyPj(level, own, tensor, level.wires) + sparse.extraWiresPj) * repeats;
            reads += static_cast<double>(own.tensors[tensor].reads) + sparse.metadataDown;
            writes += static_cast<double>(own.tensors[tensor].fills + own.tensors[tensor].updates) + sparse.metadataUp;
        }
        work.gatedCycles += kept != 0 ? static_cast<double>(cost.cycles) * uses : 0;
        // Without a stated bandwidth, a level is busy in the cycles in which it is accessed.
        const double accesses =
            std::min(std::max(reads, writes) / static_cast<double>(level.blockSize), static_cast<double>(cost.cycles));
        work.busyCycles += (level.hasBandwidthLimit() ? static_cast<double>(own.transferCycles) : accesses) * uses;

        // A DRAM device takes longer than its peak rate says, and the flows share that alike.
        const double atPeak = level.transferCycles(reads, writes);
        const double stretch = atPeak > 0 ? static_cast<double>(own.transferCycles) / atPeak : 0;
        for (const Tensor tensor : tensorsIn(kept)) {
            std::size_t child = index;
            while (child > 0 && !contains(schedule[child - 1].kept, tensor)) {
                --child;
            }
            const SparseTensorCost& sparse = cost.sparseAt(index, tensor);
            const double down = static_cast<double>(own.tensors[tensor].reads) + sparse.metadataDown;
            const double up = static_cast<double>(own.tensors[tensor].updates) + sparse.metadataUp;
            const bool isVector = child == 0 && task.macs() == 0;
            exchange({index + 1, child, isVector}, {down * uses, level.transferCycles(down, 0) * stretch * uses});
            exchange({child, index + 1, isVector}, {up * uses, level.transferCycles(0, up) * stretch * uses});
        }
    }

    void exchange(const Ends& ends, Exchange more)
    {
        if (more.words > 0) {
            Exchange& total = m_exchanges[ends];
            total = {total.words + more.words, total.cycles + more.cycles};
        }
    }

    /// The names of the design's parts come first, and our own blocks give way to them.
    std::string freeName(std::string name)
    {
        while (!m_names.insert(name).second) {
            name += "'";
        }
        return name;
    }

    [[nodiscard]] static std::optional<double> areaMm2(const Units& units, bool isModelled)
    {
        return isModelled || units.isAreaGiven
                   ? std::optional(units.areaUm2 * static_cast<double>(units.instances) / um2PerMm2)
                   : std::nullopt;
    }

    [[nodiscard]] std::string parametersOf(const Units& units, std::initializer_list<const char*> fields) const
    {
        std::string names = units.parameters;
        for (const char* field : fields) {
            // A name with a space in it cannot stand in this list.
            names += units.name.find(' ') == std::string::npos ? fmt::format(" level.{}.{}", units.name, field) : "";
        }
        return std::string(trimmed(names));
    }

    [[nodiscard]] Block levelBlock(std::size_t index) const
    {
        const Level& level = m_architecture.levels[index];
        Block block{.name = level.name,
                    .instances = level.instances,
                    .areaMm2 = areaMm2(level, level.entries > 0 && !level.isDram())};
        if (level.entries == 0) {
            return block;
        }
        block.kind = level.construction.kind == Construction::Kind::Sram ? BlockKind::Sram : BlockKind::Registers;
        block.busy = std::min(1.0, m_work[index].busyCycles / (m_cycles * static_cast<double>(level.instances)));
        block.parameters = parametersOf(level, {"words", "word_bits", "bandwidth", "instances"});
        if (level.entries != unlimitedWords) {
            block.bytes = ceilDiv(checkedMultiply(level.entries, level.wordBits), 8);
        }
        if (level.isDram()) {
            block.kind = BlockKind::Dram;
            block.parameters = m_architecture.dram
                                   ? "dram dram_channels dram_layout packed_weights"
                                   : "dram dram_kind dram_gib " + parametersOf(level, {"word_bits", "bandwidth"});
            if (!block.bytes && m_config.dram.capacityBytes > 0) {
                block.bytes = m_config.dram.capacityBytes / level.instances;
            }
        }
        return block;
    }

    [[nodiscard]] Block macBlock() const
    {
        const Units& macs = m_architecture.arithmetic;
        return {.name = macs.name,
                .kind = BlockKind::Compute,
                .instances = macs.instances,
                .busy = (m_macs + m_sparseMacs) / (m_cycles * static_cast<double>(macs.instances)),
                .areaMm2 = areaMm2(macs, true),
                .parameters =
                    parametersOf(macs, {"instances", "word_bits"}) + " weight_bits activation_bits number_format"};
    }

    /// The group of a level's instances, or for a container of a file, which stores nothing, that of what it holds.
    Block groupBlock(std::size_t index)
    {
        const Level& level = m_architecture.levels[index];
        if (!level.alias.empty()) {
            const bool sharesName = level.alias == m_architecture.childOf(index).name;
            return {.name = sharesName ? freeName(level.alias + " group") : level.alias,
                    .areaMm2 = areaMm2(level, false),
                    .parameters = parametersOf({.name = level.alias}, {"instances"})};
        }
        const bool isNamed = !level.group.empty();
        const Units named{.name = isNamed ? level.group : level.name, .parameters = level.groupParameters};
        return {.name = freeName(isNamed ? level.group : level.name + " group"),
                .parameters = parametersOf(named, {"instances"})};
    }

    /// Where the instances multiply, a group holds all that follows.
    void addBlocks()
    {
        for (const std::string& name : partNames(m_architecture)) {
            m_names.insert(name);
        }
        Ledger& ledger = m_account.ledger;
        m_chip = freeName("Chip");
        ledger.add({.name = m_chip, .parameters = "arch node_nm clock_mhz scale"});
        std::string holder = m_chip;
        FanOut mesh; // of the holder
        const auto place = [&](Block block, const Units& members) {
            block.parent = block.kind == BlockKind::Dram && holder == m_chip ? "" : holder;
            block.instances = members.instances;
            block.rows = members.meshY() / mesh.y;
            return ledger.add(std::move(block));
        };
        m_blocks.resize(m_work.size() + 1);
        for (std::size_t index = m_work.size(); index-- > 0;) {
            const Level& level = m_architecture.levels[index];
            const bool isContainer = !level.alias.empty();
            if (isContainer || level.instances > mesh.total()) {
                const Units& members = isContainer ? m_architecture.childOf(index) : level;
                m_blocks[index + 1] = place(groupBlock(index), members);
                holder = ledger[m_blocks[index + 1]].name;
                mesh = {members.meshX, members.meshY()};
            }
            if (!isContainer) {
                m_blocks[index + 1] = place(levelBlock(index), level);
            }
        }
        m_blocks[0] = place(macBlock(), m_architecture.arithmetic);
        if (m_vectorUnit) {
            m_vectorBlock =
                ledger.add({.name = freeName(m_vectorUnit->name),
                            .kind = BlockKind::Vector,
                            .parent = m_chip,
                            .instances = m_vectorUnit->instances,
                            .busy = m_vectorOperations / (m_cycles * static_cast<double>(m_vectorUnit->instances)),
                            .areaMm2 = areaMm2(*m_vectorUnit, true),
                            .parameters = m_vectorUnit->parameters});
        }
        for (const Units& other : m_config.hardware.others) {
            ledger.add({.name = freeName(other.name),
                        .parent = m_chip,
                        .instances = other.instances,
                        .areaMm2 = areaMm2(other, true),
                        .parameters = "art"});
        }
    }

    void charge(std::size_t part, const char* what, double energyPj)
    {
        const Units& units = m_architecture.childOf(part);
        const bool isEstimated =
            units.isEnergyEstimated || (part > 0 && m_architecture.levels[part - 1].isGivenEnergyScaled);
        if (part == 0 || m_architecture.levels[part - 1].entries > 0) {
            m_account.ledger.charge(m_blocks[part], 1, energyPj);
        }
        if (energyPj > 0 || m_account.energy.empty()) {
            m_account.energy.push_back({units.name, what, energyPj, isEstimated});
        }
    }

    void chargeParts()
    {
        const auto leakagePj = [&](const Units& units) {
            return units.leakPj * static_cast<double>(units.instances) * m_cycles;
        };
        charge(0, "Arithmetic", m_macs * m_architecture.arithmetic.energyPj + m_sparseMacsPj);
        charge(0, "Leakage", leakagePj(m_architecture.arithmetic));
        if (m_vectorUnit) {
            for (const auto& [what, energyPj] : {std::pair("Arithmetic", m_vectorOperations * m_vectorUnit->energyPj),
                                                 std::pair("Leakage", leakagePj(*m_vectorUnit))}) {
                m_account.ledger.charge(m_vectorBlock, 1, energyPj);
                m_account.energy.push_back({m_vectorUnit->name, what, energyPj, true});
            }
        }
        for (std::size_t index = 0; index < m_work.size(); ++index) {
            const Level& level = m_architecture.levels[index];
            for (const Tensor tensor : allTensors) {
                charge(index + 1, tensorNames[tensor], m_work[index].accessPj[tensor]);
            }
            charge(index + 1, "Leakage", leakagePj(level) + level.gatedLeakPj * m_work[index].gatedCycles);
        }
    }

    void addOverheads()
    {
        double clockPj = 0;
        double wiringUm2 = 0;
        const auto include = [&](const Units& units) {
            clockPj += units.clockPj * static_cast<double>(units.instances) * m_cycles;
            wiringUm2 += units.wiringUm2 * static_cast<double>(units.instances);
        };
        for (std::size_t part = 0; part <= m_work.size(); ++part) {
            include(m_architecture.childOf(part));
        }
        if (m_vectorUnit) {
            include(*m_vectorUnit);
        }
        const auto add = [&](Block block, double energyPj) {
            block.name = freeName(block.name);
            block.parent = m_chip;
            if (energyPj > 0) {
                block.energyPj = energyPj;
                m_account.energy.push_back({block.name, "Wires and clock", energyPj, true});
            }
            if (block.energyPj || block.areaMm2) {
                m_account.ledger.add(std::move(block));
            }
        };
        add({.name = "Wires",
             .kind = BlockKind::Wires,
             .areaMm2 = wiringUm2 > 0 ? std::optional(wiringUm2 / um2PerMm2) : std::nullopt,
             .parameters = "node_nm"},
            sumOf<double>(m_work, [](const LevelWork& work) { return work.wiresPj; }));
        add({.name = "Clock", .kind = BlockKind::Clock, .parameters = "clock_mhz node_nm"}, clockPj);
    }

    const Config& m_config;
    const Architecture& m_architecture;
    std::optional<Units> m_vectorUnit;
    double m_cycles = 0;
    double m_macs = 0;       ///< of dense layers
    double m_sparseMacs = 0; ///< of the others, that take a cycle
    double m_sparseMacsPj = 0;
    double m_vectorOperations = 0;
    std::vector<LevelWork> m_work;
    std::map<Ends, Exchange, std::greater<>> m_exchanges; ///< the outermost come first
    std::vector<Ledger::Id> m_blocks;                     ///< of the parts, counted as in Ends
    Ledger::Id m_vectorBlock = 0;
    std::set<std::string> m_names;
    std::string m_chip;
    MachineAccount m_account;
};

} // namespace

MachineAccount accountFor(const NetworkPlan& plan, std::span<const Cost> costs)
{
    Accountant accountant(plan.config, plan.vectorUnit);
    for (std::size_t index = 0; index < costs.size(); ++index) {
        plan.checkpoint();
        accountant.add(plan.tasks[index], costs[index], plan.tasks[index].repeats);
    }
    return accountant.make();
}

Ledger idleLedger(const Config& config)
{
    return Accountant(config).makeIdle();
}

MachineAccount accountFor(const NetworkPlan& plan, const Task& task, const Cost& cost, std::int64_t repeats)
{
    Accountant accountant(plan.config, plan.vectorUnit);
    accountant.add(task, cost, repeats);
    return accountant.make();
}

} // namespace accelscope::spatial
