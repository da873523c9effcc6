#include "simulators/spatial/schedulers/exact/branching.h"

#include "simulators/spatial/schedulers/exact/loop_orders.h"
#include "simulators/spatial/schedulers/exact/shell.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

/// A choice of one level's temporal or spatial loops. If the next level begins below them, it includes what that keeps.
struct Branch {
    Performance bound;
    Lattice::Index tile = 0;  ///< that is left below
    std::uint32_t option = 0; ///< among the orders or the spreads
    Mask kept = 0;
};

/// Where a branching starts.
struct Node {
    Slot slot;
    Lattice::Index index = 0;
    Shell shell;
};

class Brancher {
public:
    Brancher(Effort& effort, const Lattice& lattice, const Goal& goal, const CoreTables& tables)
        : m_effort(effort), m_search(effort.search()), m_space(m_search.space()), m_lattice(lattice), m_goal(goal),
          m_tables(tables), m_schedule(m_space.levelCount()), m_store(m_space.levelCount() * dimensionCount),
          m_orders(m_space.levelCount())
    {
    }

    void run()
    {
        explore({.slot = {m_space.levelCount() - 1, false}, .index = m_lattice.size() - 1, .shell = Shell(m_space)},
                true);
    }

private:
    /// Whether the next level, or the MAC units, begin just below this slot.
    [[nodiscard]] bool endsLevel(Slot slot) const { return slot.isSpatial || m_space.fanOut(slot.level).total() == 1; }

    [[nodiscard]] const CoreTable& tableBelow(Slot slot) const
    {
        if (!endsLevel(slot)) {
            return m_tables.afterSpread(slot.level);
        }
        return slot.level == 0 ? m_tables.arithmetic() : m_tables.afterLoops(slot.level - 1);
    }

    const std::vector<LoopOrder>& ordersFor(std::size_t level, const Extents& factors)
    {
        Mask loops = 0;
        for (const Dimension dimension : allDimensions) {
            loops |= factors[dimension] > 1 ? bit(dimension) : 0;
        }
        std::vector<LoopOrder>& orders = m_orders[level][loops];
        if (orders.empty()) {
            orders = ordersThatMatter(m_space, level, loops);
        }
        return orders;
    }

    void explore(const Node& node, bool isRoot)
    {
        std::vector<Branch> branches;
        if (node.slot.isSpatial) {
            listSpreads(node, branches);
        } else {
            listLoops(node, branches);
        }
        std::ranges::stable_sort(branches, {}, [&](const Branch& branch) { return m_goal.value(branch.bound); });
        for (const Branch& branch : branches) {
            if (m_search.isOver()) {
                return;
            }
            if (m_goal.admits(branch.bound)) {
                if (isRoot && !m_goal.breaksTie()) {
                    m_search.raiseBound(m_goal.value(branch.bound));
                }
                follow(node, branch);
            }
        }
    }

    void follow(const Node& node, const Branch& branch)
    {
        const std::size_t level = node.slot.level;
        const Extents tile = m_lattice.tileAt(branch.tile).extents;
        Node next{.slot = {level, true}, .index = branch.tile, .shell = node.shell};
        LevelSchedule& loops = m_schedule[level];
        if (node.slot.isSpatial) {
            const Spread& spread = m_tables.spreads(level)[branch.option];
            loops.spatial = spread.factors;
            loops.alongY = spread.alongY;
            next.shell.addSpread(spread, tile);
        } else {
            loops.temporal = m_lattice.tileAt(node.index - branch.tile).extents;
            loops.order = ordersFor(level, loops.temporal)[branch.option];
            next.shell.addLoops(loops.temporal, loops.order, tile, m_store);
        }
        if (endsLevel(node.slot) && level == 0) {
            m_search.evaluate(m_schedule);
            return;
        }
        if (endsLevel(node.slot)) {
            next.slot = {level - 1, false};
            m_schedule[level - 1].kept = branch.kept;
            (void)next.shell.keep(level - 1, branch.kept, tile);
        }
        explore(next, false);
    }

    void listSpreads(const Node& node, std::vector<Branch>& branches)
    {
        const std::uint64_t bits = m_lattice.tileAt(node.index).bits;
        const std::vector<Spread>& spreads = m_tables.spreads(node.slot.level);
        for (std::uint32_t option = 0; option < spreads.size() && m_effort.glance(); ++option) {
            const Spread& spread = spreads[option];
            if ((spread.bits & ~bits) == 0 && !tableBelow(node.slot).at(node.index - spread.index).empty()) {
                const Branch branch{.tile = node.index - spread.index, .option = option};
                const Extents tile = m_lattice.tileAt(branch.tile).extents;
                Shell shell = node.shell;
                shell.addSpread(spread, tile);
                addBranches(node.slot, shell, tile, branch, branches);
            }
        }
    }

    void listLoops(const Node& node, std::vector<Branch>& branches)
    {
        const std::uint64_t bits = m_lattice.tileAt(node.index).bits;
        std::array<std::vector<Lattice::Index>, dimensionCount> choices;
        for (const Dimension dimension : allDimensions) {
            for (const Lattice::Divisor& factor : m_lattice.divisors(dimension)) {
                if ((factor.bits & ~bits) == 0 && m_space.rule(node.slot).allows(dimension, factor.value)) {
                    choices[dimension].push_back(factor.index);
                }
            }
        }
        listLoops(node, choices, dimensionCount, 0, branches);
    }

    void listLoops(const Node& node, const std::array<std::vector<Lattice::Index>, dimensionCount>& choices,
                   std::size_t open, Lattice::Index chosen, std::vector<Branch>& branches)
    {
        if (open > 0) {
            for (const Lattice::Index factor : choices[open - 1]) {
                listLoops(node, choices, open - 1, chosen + factor, branches);
            }
            return;
        }
        Branch branch{.tile = node.index - chosen};
        if (!m_effort.glance() || tableBelow(node.slot).at(branch.tile).empty()) {
            return;
        }
        const Extents tile = m_lattice.tileAt(branch.tile).extents;
        const Extents factors = m_lattice.tileAt(chosen).extents;
        for (const LoopOrder& order : ordersFor(node.slot.level, factors)) {
            Shell shell = node.shell;
            shell.addLoops(factors, order, tile, m_store);
            addBranches(node.slot, shell, tile, branch, branches);
            ++branch.option;
        }
    }

    /// One for each choice of what the next level keeps, if it begins here.
    void addBranches(Slot slot, const Shell& shell, const Extents& tile, Branch branch, std::vector<Branch>& branches)
    {
        if (!endsLevel(slot) || slot.level == 0) {
            addIfPromising(slot, shell, branch, branches);
            return;
        }
        const std::size_t level = slot.level - 1;
        const Mask optional = m_space.optionalTensors(level);
        for (Mask chosen = 0; chosen <= optional; ++chosen) {
            branch.kept = m_space.rules(level).mustKeep | chosen;
            if ((chosen & ~optional) != 0 || m_space.problem().keptWords(branch.kept, tile) > m_space.capacity(level)) {
                continue;
            }
            if (Shell entered = shell; entered.keep(level, branch.kept, tile)) {
                addIfPromising(slot, entered, branch, branches);
            }
        }
    }

    void addIfPromising(Slot slot, const Shell& shell, Branch branch, std::vector<Branch>& branches)
    {
        bool isPromising = false;
        for (const Core& core : tableBelow(slot).at(branch.tile)) {
            m_effort.step();
            const Performance bound = shell.boundWith(core);
            if (m_goal.admits(bound) && (!isPromising || m_goal.value(bound) < m_goal.value(branch.bound))) {
                branch.bound = bound;
                isPromising = true;
            }
        }
        if (isPromising) {
            branches.push_back(branch);
        }
    }

    Effort& m_effort;
    Search& m_search;
    const SearchSpace& m_space;
    const Lattice& m_lattice;
    const Goal& m_goal;
    const CoreTables& m_tables;
    Schedule m_schedule; ///< the choices on the way to the node in hand
    std::vector<Loop> m_store;
    std::vector<std::array<std::vector<LoopOrder>, everyDimension + 1>> m_orders; ///< by level and set of loops
};

} // namespace

bool branchAndBound(Effort& effort, const Lattice& lattice, const Goal& goal, const CoreTables& tables)
{
    Brancher(effort, lattice, goal, tables).run();
    return !effort.search().isOver();
}

} // namespace accelscope::spatial
