#pragma once

#include "simulators/spatial/model/schedule.h"
#include "simulators/spatial/sparsity/density.h"

#include <optional>
#include <string_view>

// A tile as a tree of fibres, as in Sparseloop (Wu et al., MICRO 2022): each of its loops is a rank with a format.
namespace accelscope::spatial {

struct Rank {
    enum class Kind { Uncompressed, OffsetPairs, UncompressedBitmask, Bitmask, Coordinates, RunLengths };

    Kind kind = Kind::Bitmask;
    std::optional<std::int64_t> entryBits; ///< without it, the fewest that will do

    /// Whether positions with nothing under them are left out.
    [[nodiscard]] bool compresses() const { return kind >= Kind::Bitmask; }
};

/// Sparseloop's names, in the order of Rank::Kind.
constexpr std::array<std::string_view, 6> rankNames{"U", "UOP", "UB", "B", "CP", "RLE"};

/// How a level stores a tensor. Without ranks, it stores every value and no metadata.
struct Format {
    std::vector<Rank> ranks; ///< innermost first
    Mask flattened = 0;      ///< adjacent loops of these dimensions make one rank, unless a buffer lies between them

    [[nodiscard]] bool dropsEveryZero() const { return !ranks.empty() && ranks.front().compresses(); }
};

/// Lists the values under one fibre of each rank of a level's tile, innermost first. The last is the whole tile. With
/// too few loops the outer ranks go unused, and with too many, the outermost rank (or if it is flattened, the
/// innermost) takes several.
void findFibres(const Format& format, const Problem& problem, const Schedule& schedule, std::size_t level,
                Tensor tensor, std::vector<std::int64_t>& fibres);

struct RankEntries {
    double entries = 0;
    std::int64_t entryBits = 0;
};

/// The mean metadata of one rank of a tile, in a tensor of `total` values. An empty fibre within the tile takes none.
[[nodiscard]] RankEntries entriesOfRank(const Format& format, std::span<const std::int64_t> fibres, std::size_t rank,
                                        const Density& density, std::int64_t total);

/// The mean share of the tile's values that is stored.
[[nodiscard]] double storedShare(const Format& format, std::span<const std::int64_t> fibres, const Density& density,
                                 std::int64_t total);

} // namespace accelscope::spatial
