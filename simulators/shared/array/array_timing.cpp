#include "simulators/shared/array/array_timing.h"

#include <algorithm>
#include <array>

namespace accelscope::systolic {

std::string_view dataflowName(Dataflow dataflow)
{
    return std::array{"ws", "os", "is"}.at(static_cast<std::size_t>(dataflow));
}

Tiling tile(const Gemm& gemm, ArrayShape array, Dataflow dataflow, Convention convention, bool overlapsLoading,
            ArrayShape gang)
{
    const bool holdsOutputs = dataflow == Dataflow::OutputStationary;
    Tiling tiling{.alongRows = gemm.k, .alongColumns = gemm.n, .inTime = gemm.m};
    if (holdsOutputs) {
        std::swap(tiling.alongRows, tiling.inTime);
    } else if (dataflow == Dataflow::InputStationary) {
        std::swap(tiling.alongColumns, tiling.inTime);
    }
    tiling.rowFolds = ceilDiv(tiling.alongRows, array.rows * gang.rows);
    tiling.columnFolds = ceilDiv(tiling.alongColumns, array.columns * gang.columns);

    // Shifting the stationary operand in, or the outputs out, takes a cycle a row. SCALE-Sim leaves out the latter.
    const std::int64_t shift = holdsOutputs && convention == Convention::ScaleSim ? 0 : array.rows;
    const std::int64_t skew = array.rows + array.columns - 2;
    tiling.tileCycles = checkedAdd(tiling.inTime, shift + skew);
    tiling.period = overlapsLoading && !holdsOutputs ? std::max(tiling.inTime, array.rows) : tiling.tileCycles;
    return tiling;
}

} // namespace accelscope::systolic
