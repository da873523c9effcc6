#include "simulators/shared/array/network/network_ledger.h"

#include "core/base/units.h"

#include <algorithm>

namespace accelscope::systolic {

Ledger ledgerOf(const Accelerator& accelerator, const Chip& chip, const Cost& total)
{
    const Traffic& traffic = total.traffic;
    const auto cycles = static_cast<double>(std::max<std::int64_t>(total.elapsedCycles(), 1));
    const double ms = accelerator.milliseconds(total.elapsedCycles());

    Ledger ledger;
    ledger.add({.name = "Chip", .parameters = "config node_nm clock_mhz leakage_mw_per_mm2"});
    const auto addPart = [&](Component component, Block block) {
        block.parent = block.parent.empty() ? "Chip" : block.parent;
        block.energyPj = total.energyPj[component];
        if (component <= Component::VectorUnit) {
            block.areaMm2 = chip.areaMm2()[component];
        }
        const Ledger::Id id = ledger.add(std::move(block));
        ledger.charge(id, ms, chip.leakageMw()[component] * pjPerMwMs);
        return id;
    };
    // An SRAM gives the array, or takes from it, one word a cycle.
    const auto addSram = [&](Component sram, const char* name, double bytes, const char* parameters) {
        const Chip::Buffer& buffer = chip.buffer(sram);
        return addPart(sram, {.name = name,
                              .kind = BlockKind::Sram,
                              .bytes = buffer.bytes,
                              .busy = std::min(8 * bytes / static_cast<double>(buffer.widthBits) / cycles, 1.0),
                              .parameters = parameters});
    };
    const ArrayDesign& design = accelerator.design;
    const auto inputs = addSram(Component::IfmapSram, "Input SRAM", traffic.inputsToArray,
                                "ifmap_kib keep_activations sram_pj_per_byte sram_mm2_per_mib");
    const auto filters = addSram(Component::FilterSram, "Filter SRAM", traffic.filtersToArray,
                                 "filter_kib overlap_weights sram_pj_per_byte sram_mm2_per_mib");
    const std::string unit = design.arrays > 1 ? "Matrix unit" : "";
    if (!unit.empty()) {
        ledger.add({.name = unit, .parent = "Chip", .instances = design.arrays, .parameters = "arrays"});
    }
    const auto array = addPart(
        Component::Array,
        {.name = "Array",
         .kind = BlockKind::Compute,
         .parent = unit,
         .instances = design.cells(),
         .rows = design.shape.rows,
         .busy = static_cast<double>(total.array.macs) / static_cast<double>(design.cells()) / cycles,
         .parameters =
             "rows cols arrays dataflow weight_sparsity number_format weight_bits activation_bits mac_pj cell_um2"});
    const auto outputs = addSram(Component::OfmapSram, "Output SRAM", traffic.sumsFromArray,
                                 "ofmap_kib accumulator_bits max_stream sram_pj_per_byte sram_mm2_per_mib");
    const auto lanes = static_cast<double>(accelerator.vectorLanes);
    const auto vector =
        addPart(Component::VectorUnit, {.name = "Vector unit",
                                        .kind = BlockKind::Vector,
                                        .instances = accelerator.vectorLanes,
                                        .busy = static_cast<double>(total.vector.operations) / lanes / cycles,
                                        .parameters = "vector_lanes vector_pj lane_um2"});
    addPart(Component::Wires, {.name = "Wires", .kind = BlockKind::Wires, .parameters = "node_nm"});
    addPart(Component::Clock, {.name = "Clock", .kind = BlockKind::Clock, .parameters = "clock_mhz node_nm"});

    std::optional<double> dramBusy;
    if (accelerator.bytesPerCycle) {
        dramBusy = std::min(static_cast<double>(total.dramCycles()) / cycles, 1.0);
    }
    const std::int64_t channels = accelerator.memory.device ? accelerator.memory.device->channels : 1;
    const auto dram = ledger.add({.name = "DRAM",
                                  .kind = BlockKind::Dram,
                                  .instances = channels,
                                  .bytes = accelerator.memory.capacityBytes / channels,
                                  .busy = dramBusy,
                                  .energyPj = total.energyPj[Component::Dram],
                                  .parameters = "dram dram_channels dram_layout bandwidth dram_kind dram_gib "
                                                "dram_pj_per_byte"});

    const double dramTraffic =
        (static_cast<double>(total.array.dram.bits) + static_cast<double>(total.vector.dramBits)) / 8;
    const auto move = [&](Ledger::Id from, Ledger::Id to, double bytes) {
        if (bytes > 0) {
            const bool isLimited = dramBusy && (from == dram || to == dram);
            ledger.move(from, to, bytes, isLimited ? std::optional(*dramBusy * bytes / dramTraffic) : std::nullopt);
        }
    };
    move(dram, inputs, traffic.dram.inputs);
    move(dram, filters, traffic.dram.filters);
    move(inputs, array, traffic.inputsToArray);
    move(filters, array, traffic.filtersToArray);
    move(array, outputs, traffic.sumsFromArray);
    move(outputs, array, traffic.sumsToArray);
    move(outputs, inputs, traffic.keptOutputs);
    move(outputs, dram, traffic.dram.written);
    move(dram, outputs, traffic.dram.sumsRead);
    move(outputs, vector, static_cast<double>(total.vector.onChipBits) / 8);
    move(dram, vector, static_cast<double>(total.vector.dramBits - total.vector.writtenBits) / 8);
    move(vector, dram, static_cast<double>(total.vector.writtenBits) / 8);
    return ledger;
}

} // namespace accelscope::systolic
