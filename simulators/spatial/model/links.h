#pragma once

#include "simulators/spatial/model/reuse.h"
#include "simulators/spatial/model/schedule.h"

namespace accelscope::spatial {

/// Sums over the first fill and every advance of one level's children.
struct LinkTraffic {
    double parentWords = 0;   ///< that the parent supplies, with multicast counted once
    double unlinkedWords = 0; ///< that the children get from the parent
    double linkedWords = 0;   ///< that they get from a neighbour
};

/// One level's children, for one tensor.
struct ChildArray {
    Tensor tensor = Weights;
    const LevelSchedule& parent;
    const Extents& tile; ///< of one child
    bool isArithmetic = false;
    std::int64_t rowLength = 1;
    Loops loops; ///< above the children
};

/// Timeloop's neighbour links: a child takes its new words from an adjacent child that has just had them. Its time
/// grows with the number of children, and it keeps its working memory between calls.
class LinkCounter {
public:
    [[nodiscard]] LinkTraffic count(const Problem& problem, const ChildArray& array);

private:
    struct Sharing {
        std::int64_t linked = 0;
        std::int64_t distinctUnlinked = 0;
    };

    void placeChildren(const Problem& problem, const ChildArray& array);
    [[nodiscard]] Sharing share(const Extents& move, std::int64_t rowLength);

    Extents m_span{};                    ///< of the children's offsets, along each of the tensor's coordinates
    Extents m_radix{};                   ///< packs an offset into one number
    std::vector<std::int64_t> m_offsets; ///< of each child
    std::vector<std::int64_t> m_unlinked;
    std::int64_t m_distinct = 0;
};

} // namespace accelscope::spatial
