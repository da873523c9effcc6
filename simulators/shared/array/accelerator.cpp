#include "simulators/shared/array/accelerator.h"

#include "simulators/shared/array/operand_streams.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

/// The tiles are chosen at the device's peak rate, and then timed at the mean rate that their streams reach.
ArrayCost costUnder(const Accelerator& accelerator, const ArrayJob& job, Dataflow dataflow, OnChip onChip)
{
    const ArrayCost atPeak = costJob(job, accelerator.design, dataflow, onChip);
    if (!accelerator.memory.device || atPeak.dram.bits == 0) {
        return atPeak;
    }
    const double ns = dram::transferNs(*accelerator.memory.device, operandStreams(job, accelerator, atPeak));
    ArrayDesign timed = accelerator.design;
    timed.channel = DramChannel(static_cast<double>(atPeak.dram.bits) / 8 / (ns * accelerator.clockMhz / 1e3));
    timed.maxStream = atPeak.streamLength;
    timed.searchesStream = false;
    return costJob(job, timed, dataflow, onChip);
}

} // namespace

ArrayCost Accelerator::cost(const ArrayJob& job, OnChip onChip) const
{
    ArrayCost best = costUnder(*this, job, dataflow.value_or(Dataflow::WeightStationary), onChip);
    if (!dataflow) {
        for (const Dataflow other : {Dataflow::OutputStationary, Dataflow::InputStationary}) {
            best = std::min(best, costUnder(*this, job, other, onChip), isCheaper);
        }
    }
    return best;
}

} // namespace accelscope::systolic
