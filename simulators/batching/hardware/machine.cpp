#include "simulators/batching/hardware/machine.h"

#include <algorithm>

namespace accelscope::batching {
namespace {

void enterEvents(Ledger& ledger, const MachineEvents& stage, double runNs)
{
    for (const Machine::Use& use : stage.machine->uses) {
        ledger.charge(use.block, stage.events[use.component], use.pj);
    }
    for (const Machine::Transfer& transfer : stage.machine->transfers) {
        if (const double times = stage.events[transfer.component]; times * transfer.bytes > 0) {
            ledger.move(transfer.from, transfer.to, times * transfer.bytes,
                        transfer.busyNs ? std::optional(std::min(times * *transfer.busyNs / runNs, 1.0))
                                        : std::nullopt);
        }
    }
}

} // namespace

ByComponent Machine::pjPerEvent() const
{
    ByComponent pj;
    for (const Use& use : uses) {
        pj[use.component] += use.pj;
    }
    return pj;
}

Ledger ledgerOf(const std::vector<MachineEvents>& stages)
{
    const Machine& first = *stages.front().machine;
    const double runNs = stages.front().events[Component::Static];
    std::vector<double> busyNs(first.blocks.size());
    for (const auto& [machine, events] : stages) {
        for (const Machine::Use& use : machine->uses) {
            busyNs[use.block] += events[use.component] * use.busyNs;
        }
    }
    Ledger ledger;
    for (std::size_t id = 0; id < first.blocks.size(); ++id) {
        Block block = first.blocks[id];
        using enum BlockKind;
        if (block.kind == Compute || block.kind == Vector || block.kind == Sram || block.kind == Dram) {
            block.busy = std::min(busyNs[id] / runNs, 1.0); // operands that overflow take no time
        }
        ledger.add(std::move(block));
    }
    for (const MachineEvents& stage : stages) {
        enterEvents(ledger, stage, runNs);
    }
    ledger.move(first.queue, first.entrance, std::nullopt);
    return ledger;
}

} // namespace accelscope::batching
