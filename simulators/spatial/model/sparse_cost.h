#pragma once

#include "simulators/spatial/model/problem.h"

#include <string_view>
#include <vector>

// What a cost holds beyond the dense counts when the hardware makes use of zeros. The folder sparsity fills it.
namespace accelscope::spatial {

/// A gated action takes its time but does no work, and a skipped one takes neither.
struct Actions {
    std::int64_t actual = 0;
    std::int64_t gated = 0;
    std::int64_t skipped = 0;
};

struct SparseAccesses {
    Actions reads;
    Actions fills;
    Actions updates;
};

/// The metadata of one rank of a compressed tile, in entries.
struct RankCost {
    std::string_view format;
    std::int64_t entryBits = 0;
    std::int64_t stored = 0;
    SparseAccesses accesses;
};

/// Counts are those of one instance, and energies those of all.
struct SparseTensorCost {
    std::int64_t denseTile = 0;
    SparseAccesses words;        ///< the zeros that compression removes are in none of these
    std::vector<RankCost> ranks; ///< innermost first
    double metadataDown = 0;     ///< the words of metadata that go to the level below
    double metadataUp = 0;       ///< and that come from it
    double extraPj = 0;          ///< beyond the actual accesses: metadata, (de)compression and idle accesses
    double extraWiresPj = 0;
};

struct SparseCost {
    Actions macs;
    std::int64_t timedMacs = 0; ///< that occupy a MAC unit for a cycle
    double macEnergyPj = 0;
    std::vector<std::array<SparseTensorCost, tensorCount>> levels;
};

} // namespace accelscope::spatial
