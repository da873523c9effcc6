#pragma once

#include "simulators/shared/array/array_job.h"
#include "simulators/shared/array/tile_sequence.h"

namespace accelscope::systolic {

/// What cycles and counts depend on. Half of each SRAM keeps words for reuse, and the other half buffers transfers.
struct ArrayDesign {
    ArrayShape shape;
    std::int64_t ifmapBytes = 0;
    std::int64_t filterBytes = 0;
    std::int64_t ofmapBytes = 0;
    DramChannel channel;
    int accumulatorBits = 0; ///< of a partial sum; 0 for as many as in an output
    bool overlapsLoading = false;
    std::int64_t maxStream = 0;  ///< longer ws and is streams are cut into pieces, each with all the tiles; 0 for none
    bool searchesStream = false; ///< each job takes the fastest of its stream's halvings as maxStream
    Convention convention = Convention::Physical;
};

/// Which of a layer's tensors stay on chip between layers, and so are neither fetched nor written back.
struct OnChip {
    bool input = false;
    bool filter = false;
    bool output = false;

    friend auto operator<=>(const OnChip&, const OnChip&) = default;
};

/// Counts are in words.
struct SramTraffic {
    std::int64_t ifmapReads = 0;
    std::int64_t filterReads = 0;
    std::int64_t ofmapWrites = 0;
    std::int64_t ofmapReads = 0;
};

struct ArrayCost {
    Dataflow dataflow = Dataflow::WeightStationary;
    Tiling tiling; ///< of one product
    std::int64_t macs = 0;
    std::int64_t computeCycles = 0;
    std::int64_t streamCycles = 0; ///< those of the compute cycles that are not fill or drain
    std::int64_t stallCycles = 0;
    SramTraffic sram;
    DramTraffic dram;

    [[nodiscard]] std::int64_t totalCycles() const { return checkedAdd(computeCycles, stallCycles); }
};

[[nodiscard]] int partialSumBits(const ArrayJob& job, const ArrayDesign& design);

/// This takes constant time for each stream length that it tries.
/// Tiles run down each column fold's row folds in turn, as in SCALE-Sim.
[[nodiscard]] ArrayCost costJob(const ArrayJob& job, const ArrayDesign& design, Dataflow dataflow, OnChip onChip = {});

/// Takes the dataflow with the fewest total cycles, and among those the one with the least DRAM traffic.
[[nodiscard]] ArrayCost costJobAtBest(const ArrayJob& job, const ArrayDesign& design, OnChip onChip = {});

} // namespace accelscope::systolic
