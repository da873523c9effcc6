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
    std::int64_t arrays = 1; ///< of that shape, which share the SRAMs and the channel
    ArrayShape gang;         ///< those of them that costJob runs in lockstep

    [[nodiscard]] std::int64_t cells() const { return arrays * shape.rows * shape.columns; }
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
    Tiling tiling;                 ///< of one product
    std::int64_t streamLength = 1; ///< of the pieces that a product's stream is cut into; the last may be shorter
    std::int64_t macs = 0;
    std::int64_t computeCycles = 0;
    std::int64_t streamCycles = 0; ///< those of the compute cycles that are not fill or drain
    std::int64_t stallCycles = 0;
    std::int64_t transferCycles = 0; ///< in which DRAM is busy
    SramTraffic sram;
    DramTraffic dram;
    std::int64_t products = 1; ///< that one array runs

    /// Adds the MACs and the traffic, but no cycles.
    void addCounts(const ArrayCost& other);
    [[nodiscard]] std::int64_t totalCycles() const { return checkedAdd(computeCycles, stallCycles); }
};

struct DramBytes {
    double inputs = 0;
    double filters = 0;
    double sumsRead = 0;
    double written = 0; ///< results and partial sums
};

[[nodiscard]] int partialSumBits(const ArrayJob& job, const ArrayDesign& design);
[[nodiscard]] DramBytes dramBytes(const ArrayJob& job, const ArrayDesign& design, const DramTraffic& traffic);

/// This takes constant time for each stream length that it tries.
/// Tiles run down each column fold's row folds in turn, as in SCALE-Sim.
[[nodiscard]] ArrayCost costJob(const ArrayJob& job, const ArrayDesign& design, Dataflow dataflow, OnChip onChip = {});

/// Whether `a` has fewer total cycles, or as many and less DRAM traffic.
[[nodiscard]] bool isCheaper(const ArrayCost& a, const ArrayCost& b);

} // namespace accelscope::systolic
