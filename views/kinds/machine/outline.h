#pragma once

#include "core/plot/machine/machine_panel.h"

namespace accelscope::machine {

/// A machine's tree of blocks as it is drawn. The middle of a very deep hierarchy is folded into its first level, and
/// groups that then hold only one another are drawn as one.
class Outline {
public:
    explicit Outline(const MachinePanel& panel);

    /// The children that have a place of their own, in order.
    [[nodiscard]] std::vector<int> partsOf(int parent) const;
    /// The others: wires, the clock, and whatever has only an area.
    [[nodiscard]] std::vector<int> overheadsOf(int parent) const;
    [[nodiscard]] bool isGroup(int block) const { return !partsOf(block).empty(); }
    /// A group, and the groups that are each the only part of the one before.
    [[nodiscard]] std::vector<int> chainFrom(int group) const;
    [[nodiscard]] std::int64_t countOf(const std::vector<int>& chain) const;

    [[nodiscard]] const std::vector<int>& folded() const { return m_folded; }
    [[nodiscard]] int drawnAs(int block) const;
    /// Whether anything flows between two blocks, or what they hold.
    [[nodiscard]] bool exchanges(int a, int b) const;
    /// Splits parts into rows. Neighbouring stores share one if nothing flows between them.
    [[nodiscard]] std::vector<std::vector<int>> ranksOf(const std::vector<int>& parts) const;
    /// Counts the pairs of blocks whose flows pass a row of parts, from before it to after it. Both lie within `scope`.
    [[nodiscard]] int flowsPast(const std::vector<int>& rank, int scope) const;

private:
    [[nodiscard]] bool isOverhead(int block) const;

    const MachinePanel& m_panel;
    std::vector<int> m_folded;
    std::vector<bool> m_hasChildren;
};

} // namespace accelscope::machine
