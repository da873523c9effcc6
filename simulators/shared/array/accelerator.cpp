#include "simulators/shared/array/accelerator.h"

#include "simulators/shared/array/operand_streams.h"

#include <algorithm>

namespace accelscope::systolic {
namespace {

/// The tiles are chosen at the device's peak rate, and then timed at the mean rate that their streams reach.
ArrayCost costUnder(const Accelerator& accelerator, const ArrayJob& job, Dataflow dataflow, OnChip onChip,
                    std::int64_t sharers)
{
    const ArrayCost atPeak = costJob(job, accelerator.design, dataflow, onChip);
    if (!accelerator.memory.device || atPeak.dram.bits == 0) {
        return atPeak;
    }
    const double ns = static_cast<double>(sharers) *
                      dram::transferNs(*accelerator.memory.device, operandStreams(job, accelerator, atPeak));
    ArrayDesign timed = accelerator.design;
    timed.channel = DramChannel(static_cast<double>(atPeak.dram.bits) / 8 / (ns * accelerator.clockMhz / 1e3));
    timed.maxStream = atPeak.streamLength;
    timed.searchesStream = false;
    return costJob(job, timed, dataflow, onChip);
}

/// Gives the first array's part of a side that a gang shares.
std::int64_t firstShare(std::int64_t extent, std::int64_t folds, std::int64_t side, std::int64_t gang)
{
    return (folds - 1) * side + std::min(side, extent - (folds - 1) * side * gang);
}

/// Gangs take equal shares of the SRAMs and of DRAM's rate, and each fetches its own operands. They divide the job's
/// groups between them if it has enough, and otherwise the rows of its inputs.
ArrayCost costInGangs(const Accelerator& whole, const ArrayJob& job, Dataflow dataflow, OnChip onChip, ArrayShape gang)
{
    const std::int64_t most = whole.design.arrays / (gang.rows * gang.columns);
    const bool dividesGroups = job.groups >= std::min(most, job.gemm.m);
    const std::int64_t extent = dividesGroups ? job.groups : job.gemm.m;
    const std::int64_t part = ceilDiv(extent, most);
    const std::int64_t gangs = ceilDiv(extent, part);
    Accelerator share = whole;
    share.design.gang = gang;
    for (std::int64_t* bytes : {&share.design.ifmapBytes, &share.design.filterBytes, &share.design.ofmapBytes}) {
        *bytes /= gangs;
    }
    if (whole.bytesPerCycle) {
        share.design.channel = DramChannel(*whole.bytesPerCycle / static_cast<double>(gangs));
    }
    const auto costOfPart = [&](std::int64_t size) {
        ArrayJob slice = job;
        (dividesGroups ? slice.groups : slice.gemm.m) = size;
        for (std::int64_t* words : {&slice.inputWords, &slice.outputWords}) {
            *words =
                dividesGroups ? *words : static_cast<std::int64_t>((__int128_t{*words} * size + extent - 1) / extent);
        }
        return costUnder(share, slice, dataflow, onChip, gangs);
    };
    const ArrayCost first = costOfPart(part);
    const ArrayCost last = extent % part == 0 ? first : costOfPart(extent % part);
    ArrayCost cost = first;
    for (std::int64_t index = 1; index < gangs; ++index) {
        cost.addCounts(index + 1 < gangs ? first : last);
    }
    Tiling& tiling = cost.tiling;
    tiling.alongRows = firstShare(tiling.alongRows, tiling.rowFolds, whole.design.shape.rows, gang.rows);
    tiling.alongColumns = firstShare(tiling.alongColumns, tiling.columnFolds, whole.design.shape.columns, gang.columns);
    return cost;
}

/// Tries every number of arrays, as a power of two or as all that are left, along each side of a gang.
ArrayCost costOnAllArrays(const Accelerator& accelerator, const ArrayJob& job, Dataflow dataflow, OnChip onChip)
{
    const std::int64_t arrays = accelerator.design.arrays;
    if (arrays == 1) {
        return costUnder(accelerator, job, dataflow, onChip, 1);
    }
    const auto next = [](std::int64_t count, std::int64_t most) {
        return count < most ? std::min(2 * count, most) : most + 1;
    };
    std::optional<ArrayCost> best;
    for (std::int64_t rows = 1; rows <= arrays; rows = next(rows, arrays)) {
        for (std::int64_t columns = 1; columns <= arrays / rows; columns = next(columns, arrays / rows)) {
            const ArrayCost cost = costInGangs(accelerator, job, dataflow, onChip, {rows, columns});
            best = best ? std::min(*best, cost, isCheaper) : cost;
        }
    }
    return *best;
}

} // namespace

ArrayCost Accelerator::cost(const ArrayJob& job, OnChip onChip) const
{
    ArrayCost best = costOnAllArrays(*this, job, dataflow.value_or(Dataflow::WeightStationary), onChip);
    if (!dataflow) {
        for (const Dataflow other : {Dataflow::OutputStationary, Dataflow::InputStationary}) {
            best = std::min(best, costOnAllArrays(*this, job, other, onChip), isCheaper);
        }
    }
    return best;
}

} // namespace accelscope::systolic
