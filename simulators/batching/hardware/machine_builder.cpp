#include "core/base/collections.h"
#include "core/base/units.h"
#include "simulators/batching/hardware/machine.h"

#include <algorithm>
#include <cmath>

namespace accelscope::batching {
namespace {

/// All instances of one SRAM.
struct Buffer {
    Ledger::Id id = 0;
    double readPjPerByte = 0;
    double writePjPerByte = 0;
    double nsPerByte = 0; ///< with every instance at work
};

/// Lays out the blocks, and then follows each kind of data through them. docs/simulators/batching.md has the rules.
class MachineBuilder {
public:
    MachineBuilder(const Hardware& hardware, const Actions& actions, const DramPace& pace)
        : m_hardware(hardware), m_given(hardware.given), m_actions(actions), m_pace(pace),
          m_process(hardware.nodeNm, hardware.factors)
    {
    }

    Machine build()
    {
        m_chip = add({.name = "Chip", .parameters = "accelerator datapath node_nm static_w standby_w"});
        if (m_hardware.datapath == Datapath::DotProduct) {
            addGateUnits();
        } else {
            addArray();
        }
        addWiresAndClock();
        addDram();
        use(Compute, m_compute, m_actions.macs * m_given.macPj.value_or(m_macPj),
            m_actions.macs / m_macUnits * cycleNs());
        use(Compute, m_wires, m_given.macPj ? 0 : m_actions.macs * m_hopPj);
        use(Compute, m_vector, m_given.macPj ? 0 : m_actions.operations * m_operationPj, m_vectorBusyNs);
        moveWeights();
        moveOperands();
        moveActivationsAndState();
        m_machine.queue =
            add({.name = "Request queue", .kind = BlockKind::Queue, .parameters = "policy arrivals load_rps"});
        m_machine.entrance = m_activations.id;
        return std::move(m_machine);
    }

private:
    using enum Component;

    [[nodiscard]] double cycleNs() const { return nsPerUs / m_hardware.clockMhz; }
    [[nodiscard]] Mac macOf(int sumBits) const
    {
        return {m_hardware.weightBits, m_hardware.activationBits, sumBits, m_hardware.format};
    }
    /// Of a byte that crosses a square of that area.
    [[nodiscard]] double crossingPj(double areaUm2) const
    {
        return 8 * m_process.wirePjPerBit(std::sqrt(areaUm2 / um2PerMm2));
    }

    Ledger::Id add(Block block)
    {
        m_machine.blocks.push_back(std::move(block));
        return m_machine.blocks.size() - 1;
    }

    void use(Component component, Ledger::Id block, double pj, double busyNs = 0)
    {
        m_machine.uses.push_back({component, block, pj, busyNs});
    }

    void useStatic(Ledger::Id block, double pjPerNs) { use(Static, block, m_given.staticW ? 0 : pjPerNs); }

    /// `block` has the size of one instance.
    Buffer addBuffer(Block block, double bytes, std::int64_t widthBits)
    {
        block.kind = BlockKind::Sram;
        block.bytes = std::max<std::int64_t>(std::llround(bytes), 1);
        const SramCost cost = m_process.sram(*block.bytes, widthBits);
        warnOfSlowBuffer(m_machine.warnings, block.name, cost, m_hardware.clockMhz);
        const auto instances = static_cast<double>(block.instances);
        const double wordBytes = static_cast<double>(widthBits) / 8;
        block.areaMm2 = instances * cost.areaUm2 / um2PerMm2;
        const Ledger::Id id = add(std::move(block));
        useStatic(id, instances * cost.leakageMw); // a milliwatt is a picojoule a nanosecond
        return {id, cost.readPj / wordBytes, cost.writePj / wordBytes, cycleNs() / wordBytes / instances};
    }

    void addActivationBuffer(std::int64_t values)
    {
        m_activations = addBuffer({.name = m_hardware.activationBufferName(),
                                   .parent = "Chip",
                                   .parameters = "activation_buffer_mib activations activation_bits state_bits"},
                                  m_hardware.activationBufferMib * bytesPerMib, values * m_hardware.activationBits);
    }

    void addWeightBuffer(const char* parent, std::int64_t instances, std::int64_t values)
    {
        if (m_hardware.weightBufferMib > 0) {
            m_weights = addBuffer({.name = "Weight buffer",
                                   .parent = parent,
                                   .instances = instances,
                                   .parameters = "weight_buffer_mib weight_bits overlap_loads keep_weights "
                                                 "sram_read_pj_per_byte sram_write_pj_per_byte"},
                                  m_hardware.weightBufferMib * bytesPerMib / static_cast<double>(instances),
                                  values * m_hardware.weightBits);
        }
    }

    /// `each` is one MAC unit, with its share of the registers.
    void addCompute(Block block, std::int64_t macsInInstance, const LogicCost& each)
    {
        m_macUnits = static_cast<double>(block.instances * macsInInstance);
        m_macPj = each.energyPj;
        m_logicUm2 = m_macUnits * each.areaUm2;
        block.kind = BlockKind::Compute;
        block.areaMm2 = placedLogicUm2() / um2PerMm2;
        block.parameters += " weight_bits activation_bits number_format mac_pj gate_idle_lanes gate_padding";
        m_compute = add(std::move(block));
        useStatic(m_compute, m_process.leakageMw(m_logicUm2));
    }

    /// An engine latches its operands, adds their products in a tree, and keeps one sum. A weight goes to all the
    /// lanes of its unit.
    void addGateUnits()
    {
        const std::int64_t units = m_hardware.gateUnits;
        const std::int64_t lanes = m_hardware.lanes;
        const std::int64_t width = m_hardware.dotWidth;
        addActivationBuffer(width);
        add({.name = "Gate unit", .parent = "Chip", .instances = units, .parameters = "gate_units weight_locality"});
        addWeightBuffer("Gate unit", units, width);
        add({.name = "Lane", .parent = "Gate unit", .instances = units * lanes, .rows = lanes, .parameters = "lanes"});
        m_inputs = addBuffer({.name = "Input buffer",
                              .parent = "Lane",
                              .instances = units * lanes,
                              .parameters = "input_buffer_kib operand_pj_per_byte"},
                             m_hardware.inputBufferKib * bytesPerKib, width * m_hardware.activationBits);

        // Most adders of a tree are near its leaves: on average, they are two bits wider than a product.
        const int productBits = m_hardware.weightBits + m_hardware.activationBits;
        const int treeBits = m_hardware.format == NumberFormat::Integer ? productBits + 2 : m_hardware.sumBits();
        const double registerBits = productBits + m_hardware.sumBits() / static_cast<double>(width);
        addCompute({.name = "Dot-product engine",
                    .parent = "Lane",
                    .instances = units * lanes,
                    .parameters = "dot_width adder_cycles"},
                   width, m_process.mac(macOf(treeBits)) + m_process.registers(registerBits));

        const double lanesUm2 = placedLogicUm2() + um2PerMm2 * m_machine.blocks[m_inputs->id].areaMm2.value_or(0);
        m_weightWirePj = crossingPj(lanesUm2 / static_cast<double>(units));
        m_operandWirePj = crossingPj(placedLogicUm2() / static_cast<double>(units * lanes)) / 2;
        addVectorUnits({.name = "Multifunctional unit",
                        .parent = "Lane",
                        .instances = units * lanes,
                        .parameters = "mu_cycles mu_interval"},
                       m_actions.rows * static_cast<double>(std::min(m_hardware.muInterval, m_hardware.muCycles + 1)));
    }

    /// The cells and wires are those of the `systolic` simulator. For each MAC, the two values that do not stay in the
    /// cell move on to its neighbours.
    void addArray()
    {
        const bool holdsWeights = m_hardware.datapath == Datapath::WeightStationary;
        const std::int64_t rows = holdsWeights ? m_hardware.arrayRows : m_hardware.lanes;
        const std::int64_t columns = m_hardware.arrayColumns;
        addActivationBuffer(rows);
        m_machine.blocks[m_activations.id].parameters += " operand_pj_per_byte";
        addWeightBuffer("Chip", 1, columns);

        const int sumBits = m_hardware.sumBits();
        LogicCost cell = m_process.mac(macOf(sumBits)) +
                         m_process.registers(m_hardware.weightBits + m_hardware.activationBits + sumBits);
        cell.areaUm2 += m_process.registers(holdsWeights ? m_hardware.weightBits : 0).areaUm2; // for the next tile
        addCompute({.name = "Array",
                    .parent = "Chip",
                    .instances = rows * columns,
                    .rows = rows,
                    .parameters = holdsWeights ? "array_rows array_columns lanes" : "lanes array_columns"},
                   1, cell);
        if (holdsWeights) {
            m_sums = addBuffer({.name = "Accumulators", .parent = "Chip", .parameters = "accumulator_mib"},
                               m_hardware.accumulatorMib * bytesPerMib, columns * sumBits);
        }
        const int hoppingBits = m_hardware.activationBits + (holdsWeights ? sumBits : m_hardware.weightBits);
        m_hopPj = hoppingBits * crossingPj(placedLogicUm2() / m_macUnits) / 8;
        m_weightWirePj = m_operandWirePj = crossingPj(placedLogicUm2()) / 2;
        addVectorUnits({.name = "Vector unit", .parent = "Chip", .instances = columns, .parameters = "array_columns"},
                       m_actions.operations);
    }

    /// Each instance is a lane of the `systolic` simulator's vector unit. A lane's step keeps one busy for `cycles`.
    void addVectorUnits(Block block, double cycles)
    {
        constexpr Mac unit{16, 16, 16, NumberFormat::Float};
        const LogicCost each = m_process.mac(unit) + m_process.registers(3 * unit.sumBits);
        const auto instances = static_cast<double>(block.instances);
        const double um2 = instances * each.areaUm2;
        block.kind = BlockKind::Vector;
        block.areaMm2 = (um2 + Process::wiringUm2(um2)) / um2PerMm2;
        m_vector = add(std::move(block));
        useStatic(m_vector, m_process.leakageMw(um2));
        m_operationPj = each.energyPj;
        m_vectorBusyNs = cycles / instances * cycleNs();
        m_logicUm2 += um2;
    }

    [[nodiscard]] double placedLogicUm2() const { return m_logicUm2 + Process::wiringUm2(m_logicUm2); }

    void addWiresAndClock()
    {
        m_wires = add({.name = "Wires", .kind = BlockKind::Wires, .parent = "Chip", .parameters = "node_nm"});
        const Ledger::Id clock =
            add({.name = "Clock", .kind = BlockKind::Clock, .parent = "Chip", .parameters = "clock_mhz"});
        useStatic(clock, m_process.clockPjPerCycle(m_logicUm2) / cycleNs());
        if (m_given.staticW || m_hardware.standbyW > 0) {
            use(Static, m_chip, m_given.staticW.value_or(m_hardware.standbyW) * pjPerWattNs);
        }
        const auto chipMm2 = sumOf<double>(m_machine.blocks, [](const Block& one) { return one.areaMm2.value_or(0); });
        m_farWirePj = crossingPj(chipMm2 * um2PerMm2) / 2;
    }

    void addDram()
    {
        const Dram& memory = m_hardware.memory;
        const std::int64_t channels = memory.device ? memory.device->channels : 1;
        m_dram = add({.name = "DRAM",
                      .kind = BlockKind::Dram,
                      .instances = channels,
                      .bytes = memory.capacityBytes / channels,
                      .parameters = "dram dram_channels dram_gb_per_s dram_kind dram_gib dram_pj_per_byte"});
    }

    void transfer(Component component, Ledger::Id from, Ledger::Id to, double bytes)
    {
        m_machine.transfers.push_back({component, from, to, bytes});
    }

    /// One of `from` and `to` is the DRAM.
    void transferOffChip(Component component, Ledger::Id from, Ledger::Id to, double bytes, double nsPerByte)
    {
        use(component, m_dram, bytes * m_hardware.memory.pjPerByte, bytes * nsPerByte);
        m_machine.transfers.push_back({component, from, to, bytes, bytes * nsPerByte});
    }

    void moveWeights()
    {
        const double held = m_actions.heldWeights;
        const double streamed = m_actions.streamedWeights;
        if (m_weights) {
            const auto [buffer, readPj, writePj, nsPerByte] = *m_weights;
            transferOffChip(Loads, m_dram, buffer, held, m_pace.weightNs);
            use(Loads, buffer, held * m_given.sramWritePjPerByte.value_or(writePj), held * nsPerByte);
            use(Loads, m_wires, m_given.sramWritePjPerByte ? 0 : held * m_farWirePj);
            transfer(HeldWeights, buffer, m_compute, held);
            use(HeldWeights, buffer, held * m_given.sramReadPjPerByte.value_or(readPj), held * nsPerByte);
        }
        transferOffChip(StreamedWeights, m_dram, m_compute, streamed, m_pace.weightNs);
        if (!m_given.sramReadPjPerByte) {
            use(HeldWeights, m_wires, held * m_weightWirePj + streamed * (m_farWirePj + m_weightWirePj));
        }
    }

    /// Of the sequences' bytes that go through DRAM, so many come from it.
    [[nodiscard]] double arrivingShare() const { return m_actions.inputs / (m_actions.inputs + m_actions.outputs); }

    /// A step's inputs are written to the activation buffer, reach the MAC units, and return as outputs.
    void moveOperands()
    {
        const Actions& a = m_actions;
        const double modelled = m_given.operandPjPerByte ? 0 : 1;
        const auto access = [&](const Buffer& buffer, double reads, double writes) {
            use(Operands, buffer.id, modelled * (reads * buffer.readPjPerByte + writes * buffer.writePjPerByte),
                std::max(reads, writes) * buffer.nsPerByte);
        };
        access(m_activations, a.bufferReads, a.outputs + a.spilled);
        double far = a.spilled + a.outputs;
        const double arriving = arrivingShare();
        use(SpillsOnChip, m_activations.id,
            modelled * (arriving * m_activations.writePjPerByte + (1 - arriving) * m_activations.readPjPerByte),
            m_activations.nsPerByte);
        use(SpillsOnChip, m_wires, modelled * m_farWirePj);
        if (m_inputs) {
            access(*m_inputs, a.nearReads, a.nearFills);
            transfer(Operands, m_activations.id, m_inputs->id, a.nearFills);
            transfer(Operands, m_inputs->id, m_compute, a.nearReads);
            far += a.nearFills + (a.operands - a.nearReads);
        }
        transfer(Operands, m_activations.id, m_compute, a.operands - a.nearReads);
        if (m_sums) {
            access(*m_sums, a.partialSums, a.partialSums);
            transfer(Operands, m_compute, m_sums->id, a.partialSums);
        }
        transfer(Operands, m_sums ? m_sums->id : m_compute, m_vector, a.rows * m_hardware.sumBits() / 8);
        transfer(Operands, m_vector, m_activations.id, a.outputs);
        use(Operands, m_wires, modelled * ((a.operands + a.partialSums) * m_operandWirePj + far * m_farWirePj));
        use(Operands, m_inputs.value_or(m_activations).id, a.operands * m_given.operandPjPerByte.value_or(0));
    }

    void moveActivationsAndState()
    {
        const Ledger::Id buffer = m_activations.id;
        const double state = m_actions.state;
        transferOffChip(Activations, m_dram, buffer, m_actions.spilled, m_pace.weightNs);
        if (!m_hardware.hasStateInDram()) {
            const double accessPj = (m_activations.readPjPerByte + m_activations.writePjPerByte) / 2;
            use(State, buffer, state * m_given.sramReadPjPerByte.value_or(accessPj), state * m_activations.nsPerByte);
            return;
        }
        transferOffChip(Spills, m_dram, buffer, arrivingShare(), m_pace.weightNs);
        transferOffChip(Spills, buffer, m_dram, 1 - arrivingShare(), m_pace.weightNs);
        // Half of the events are saves, and half restores.
        transferOffChip(State, m_dram, buffer, state / 2, m_pace.stateNs);
        transferOffChip(State, buffer, m_dram, state / 2, m_pace.stateNs);
    }

    const Hardware& m_hardware;
    const GivenEnergies& m_given;
    const Actions& m_actions;
    DramPace m_pace;
    Process m_process;
    Machine m_machine;

    Ledger::Id m_dram = 0;
    Ledger::Id m_chip = 0;
    Ledger::Id m_compute = 0;
    Ledger::Id m_vector = 0;
    Ledger::Id m_wires = 0;
    Buffer m_activations;
    std::optional<Buffer> m_weights;
    std::optional<Buffer> m_inputs;
    std::optional<Buffer> m_sums;

    double m_macUnits = 1;
    double m_macPj = 0;
    double m_hopPj = 0; ///< of the wires between cells, for each MAC
    double m_operationPj = 0;
    double m_vectorBusyNs = 0; ///< for each step of a lane
    double m_logicUm2 = 0;
    // For a byte:
    double m_weightWirePj = 0;  ///< from a buffer into the datapath
    double m_operandWirePj = 0; ///< from a buffer into the datapath
    double m_farWirePj = 0;     ///< across half of the chip
};

} // namespace

Machine machineOf(const Hardware& hardware, const Actions& actions, const DramPace& pace)
{
    return MachineBuilder(hardware, actions, pace).build();
}

} // namespace accelscope::batching
