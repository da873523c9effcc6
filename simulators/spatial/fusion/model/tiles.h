#pragma once

#include "simulators/spatial/fusion/model/group.h"

// What a group holds, makes and moves under one tiling. Counts are whole numbers in doubles, which cannot overflow.
namespace accelscope::spatial::fusion {

/// Tiles run by samples, then rows, then columns, and slices run inside each.
struct Tiling {
    std::int64_t samples = 1;                ///< it divides the group's
    std::array<std::int64_t, 2> sides{1, 1}; ///< of the group's result; the last tile may be smaller
    const Slicing* slicing = nullptr;
    std::int64_t slice = 1;
    bool retainsHalos = true;  ///< of intermediates, or else they are recomputed
    bool retainsInputs = true; ///< or else their halos are read again
    bool keepsWeights = true;  ///< or else each tile reads them again
    bool isCausal = false;     ///< in attention by keys, a slice that is wholly masked is left out

    [[nodiscard]] bool isSliced(std::size_t slot) const { return slicing != nullptr && slicing->slicedSlots[slot]; }
    [[nodiscard]] std::int64_t slices() const;
    /// The slice in which a member works. In a slice of heads, those that work by head take one at a time.
    [[nodiscard]] std::int64_t sliceOf(const Form& form) const
    {
        return slicing->kind == Slicing::Kind::Heads && form.box.samples > 1 ? 1 : slice;
    }
    /// Whether a value stays from the first tile that needs it to the last. Nothing stays from slice to slice.
    [[nodiscard]] bool retains(const Group& group, std::size_t slot) const;
};

/// One slot's rows or columns, as the tiles pass along that axis.
struct Passage {
    /// The positions that are held during one tile, by whether an earlier or a later one needs them too.
    struct Held {
        double throughout = 0;
        double forLater = 0;
        double fromEarlier = 0;
        double only = 0;
        double done = 0; ///< no longer held

        friend bool operator==(const Held&, const Held&) = default;
    };

    double made = 0;        ///< or read; one that is made again counts again
    std::int64_t usual = 0; ///< the number a tile that makes most of them
    std::vector<Held> held;
};

/// For each slot. It depends on the tiling's side along that axis, and on what it retains.
[[nodiscard]] std::vector<Passage> passagesOf(const Group& group, const Tiling& tiling, Axis axis);

/// One slot's places, each a row and a column.
struct Places {
    double made = 0;
    double peak = 0;
    std::array<std::int64_t, 2> usual{};
};

[[nodiscard]] std::vector<Places> placesOf(const std::vector<Passage>& rows, const std::vector<Passage>& columns);

/// In values.
struct Counts {
    std::vector<double> held; ///< the peak of each slot
    std::vector<double> made; ///< or read from outside
    std::vector<double> work; ///< of each member, as a multiple of its work when it runs alone
    double statistics = 0;    ///< the running maxima and sums that are held
    double macs = 0;
    double turns = 1; ///< tiles times slices
};

/// Fills in `counts`, whose memory it uses again.
void count(const Group& group, const Tiling& tiling, const std::vector<Places>& places, Counts& counts);

/// The level that holds a group, and the outermost.
struct Store {
    std::array<double, 2> heldWords{1, 1};  ///< in an activation, and in a constant
    std::array<double, 2> movedWords{1, 1}; ///< the same in the outermost level
    bool holdsWeights = true;               ///< or else constant weights pass it by
    std::int64_t innerWeights = 0;          ///< if they do, how many the level that takes them holds in all

    [[nodiscard]] bool isPassedBy(const GroupMap& slot) const
    {
        return !holdsWeights && slot.isWeights && slot.isConstant;
    }
};

/// In words.
struct Footprint {
    double buffer = 0;
    double reads = 0;
    double writes = 0;

    [[nodiscard]] double traffic() const { return reads + writes; }
};

/// One slot's part. A slot that `stays` lies whole in the level, in space that is not the group's.
[[nodiscard]] Footprint footprintOf(const Group& group, const Counts& counts, const Store& store, std::size_t slot,
                                    bool stays);
/// `staying` lists slots.
[[nodiscard]] Footprint footprintOf(const Group& group, const Counts& counts, const Store& store,
                                    const std::vector<int>& staying);

} // namespace accelscope::spatial::fusion
