#pragma once

#include "simulators/spatial/fusion/model/step_graph.h"

#include <optional>

namespace accelscope::spatial::fusion {

/// A map that a group reads or makes.
struct GroupMap {
    Box box;        ///< as it is made, or else as the group reads it
    int maker = -1; ///< a member; -1 if it comes from outside
    bool isConstant = false;
    bool isWeights = false;     ///< it comes from outside, and is read only as a second operand
    bool isNeededLater = false; ///< outside the group
    bool isOutput = false;      ///< it reaches DRAM even if it stays on chip
    bool isOverwritten = false; ///< its one reader works in place, so it takes no space of its own

    friend auto operator<=>(const GroupMap&, const GroupMap&) = default;
};

/// Ties a member's operand to a slot.
struct Link {
    int slot = 0;
    bool isLocal = false; ///< the reading is local, and sees the slot's own rows and columns

    friend auto operator<=>(const Link&, const Link&) = default;
};

struct Member {
    const Form* form = nullptr;
    std::vector<Link> operands; ///< one for each of the form's readings
    int result = 0;             ///< a slot

    friend auto operator<=>(const Member&, const Member&) = default;
};

/// A loop inside each tile, over slices of the depth of some maps.
struct Slicing {
    enum class Kind {
        Outputs,  ///< the channels of the group's result
        Channels, ///< those that its last product sums over
        Keys,     ///< the same through a softmax, with a running maximum and sum for each query
        Heads,    ///< attention's heads, from their projections to the product that joins them
    };

    Kind kind = Kind::Outputs;
    std::int64_t extent = 1;
    std::vector<bool> slicedSlots;               ///< whether each is sliced
    std::vector<std::optional<Dimension>> loops; ///< for each member that works on slices, the loop that they divide
    int adder = -1;                              ///< the member that adds the slices up
};

/// Consecutive steps, tiled by the last one's result. Equal groups cost the same wherever they stand.
struct Group {
    std::vector<Member> members;
    std::vector<GroupMap> maps; ///< an index into them is a slot
    std::int64_t samples = 1;   ///< that can run apart, all through the group

    [[nodiscard]] const Box& box() const { return maps[members.back().result].box; }
    /// Whether all samples read the same values of it.
    [[nodiscard]] bool isShared(const GroupMap& slot) const { return slot.box.samples % samples != 0; }
    /// The values at one row and column of one of the group's samples.
    [[nodiscard]] std::int64_t depthOf(const GroupMap& slot) const
    {
        return slot.box.depth * (isShared(slot) ? slot.box.samples : slot.box.samples / samples);
    }
    [[nodiscard]] bool hasHalos() const;

    friend auto operator<=>(const Group&, const Group&) = default;
};

/// Of the steps from `first` to `last`, the first that keeps them from being a group: it stays apart, or no later one
/// of them reads it. It is -1 if there is none.
[[nodiscard]] int findOutsider(const StepGraph& graph, int first, int last);

/// `maps` gets the map of each slot. The graph must outlive the group.
[[nodiscard]] Group groupOf(const StepGraph& graph, int first, int last, std::vector<int>& maps);

/// The ways to slice the group, those that add slices up first.
[[nodiscard]] std::vector<Slicing> slicingsOf(const Group& group);

} // namespace accelscope::spatial::fusion
