#pragma once

#include "core/plot/machine/machine_panel.h"
#include "core/plot/machine/wavefront.h"

#include <span>

namespace accelscope {

/// One instance in a grid of them. Blocks that lie directly inside one another may share a grid.
struct UnitPlace {
    std::int64_t row = 0;
    std::int64_t column = 0;
    double rank = 0; ///< the share of the grid that comes before it
};

/// What a machine does at one moment, or on average. It is quick to make, and refers to the panel.
class MachineState {
public:
    MachineState(const MachinePanel& panel, std::optional<double> ns);

    [[nodiscard]] bool isAtMoment() const { return m_ns.has_value(); }
    /// `nested` lists the grid's blocks from the outermost. Where only the share of units in use is known, those are
    /// the first.
    [[nodiscard]] UnitState unit(std::span<const int> nested, UnitPlace place) const;
    /// The share of a block's instances that are in use, within the instances of `outer` that are. It is NaN if that is
    /// not known.
    [[nodiscard]] double inUse(int block, int outer) const;
    /// Which of a block's tracks a unit follows. The block must have some.
    [[nodiscard]] std::int64_t trackOf(int block, UnitPlace place) const;
    /// What one of a block's tracks is at, or null.
    [[nodiscard]] const Span* span(int block, std::int64_t track = 0) const;
    /// Says what the span is, in two parts, as in "Forward" and "micro-batch 3".
    [[nodiscard]] std::pair<std::string, std::string> wordsFor(const Span* span) const;
    /// The items in the queue, from the oldest.
    [[nodiscard]] std::vector<const Wait*> waiting() const;
    [[nodiscard]] bool isHeld(const Wait& wait) const;
    /// Says when the moment is, and what the machine is at.
    [[nodiscard]] std::string caption() const;

private:
    [[nodiscard]] const BlockUse& useOf(int block) const;
    [[nodiscard]] UnitState ofSpan(const Span* span, const Timeline& timeline) const;
    [[nodiscard]] UnitState byUse(std::span<const int> nested, UnitPlace place) const;
    [[nodiscard]] const Span* phase() const;
    [[nodiscard]] std::string layerCaption() const;

    const MachinePanel& m_panel;
    const MachineDetails* m_machine;
    std::optional<double> m_ns;
    bool m_isOver = false;
    std::size_t m_layer = 0;
    const MachineWork* m_work = nullptr; ///< of the layer that runs at the moment
    double m_layerNs = 0;                ///< since its start
    std::optional<Wavefront> m_wavefront;
};

} // namespace accelscope
