#include "simulators/spatial/schedulers/exact/exact.h"

#include "simulators/spatial/schedulers/exact/inner_tables.h"
#include "simulators/spatial/schedulers/exact/loop_orders.h"
#include "simulators/spatial/schedulers/exact/outer_partial.h"
#include "simulators/spatial/search/scheduler.h"

#include <algorithm>

namespace accelscope::spatial {
namespace {

constexpr double mostTiles = 1 << 20;
constexpr std::int64_t warmUpSteps = 4000;
constexpr std::int64_t fallbackSteps = 300'000; ///< for a layer too large to prove; annealing gains little beyond them
constexpr std::int64_t sparseSteps = 50'000;

/// A branch chooses one level's temporal or spatial loops, and the bypass of the level that begins below them, if any.
struct Branch {
    Performance bound;
    TileLattice::Index tile = 0; ///< the tile that is left below
    std::uint32_t option = 0;    ///< an index among the orders or the unrollings
    Mask kept = 0;
};

/// A node of the search tree is an outer partial, with the tile and the slot that come next.
struct Node {
    Slot slot;
    TileLattice::Index index = 0;
    OuterPartial outer;
};

/// Searches from the outermost level inwards, best bound first, and takes its lower bounds from the tables. It raises
/// the search's bound as it goes.
class BranchAndBound {
public:
    /// The tables lack nothing that could cost less than `leftOut`.
    BranchAndBound(StepBudget& budget, const TileLattice& lattice, const PruneThreshold& threshold,
                   const InnerTables& tables, double leftOut)
        : m_budget(budget), m_search(budget.search()), m_space(m_search.space()), m_lattice(lattice),
          m_threshold(threshold), m_tables(tables), m_leftOut(leftOut), m_schedule(m_space.levelCount()),
          m_store(m_space.levelCount() * dimensionCount), m_orders(m_space.levelCount())
    {
    }

    void run()
    {
        std::optional<DramTraffic> dram;
        if (m_space.architecture().dram) {
            dram.emplace(m_space.architecture(), m_space.problem());
        }
        explore({.slot = {m_space.levelCount() - 1, false},
                 .index = m_lattice.size() - 1,
                 .outer = OuterPartial(m_space, dram ? &*dram : nullptr)},
                true);
    }

private:
    /// Returns whether the next level, or the MAC units, begin just below this slot.
    [[nodiscard]] bool endsLevel(Slot slot) const { return slot.isSpatial || m_space.fanOut(slot.level).total() == 1; }

    [[nodiscard]] const InnerTable& tableBelow(Slot slot) const
    {
        if (!endsLevel(slot)) {
            return m_tables.afterSpatial(slot.level);
        }
        return slot.level == 0 ? m_tables.arithmetic() : m_tables.afterTemporal(slot.level - 1);
    }

    const std::vector<LoopOrder>& ordersFor(std::size_t level, const Extents& factors)
    {
        const Mask loops = loopsOf(factors);
        std::vector<LoopOrder>& orders = m_orders[level][loops];
        if (orders.empty()) {
            orders = undominatedOrders(m_space, level, loops);
        }
        return orders;
    }

    void explore(const Node& node, bool isRoot)
    {
        std::vector<Branch> branches;
        if (node.slot.isSpatial) {
            listUnrollings(node, branches);
        } else {
            listLoops(node, branches);
        }
        std::ranges::stable_sort(branches, {}, [&](const Branch& branch) { return m_threshold.value(branch.bound); });
        for (const Branch& branch : branches) {
            if (m_search.isOver()) {
                return;
            }
            if (m_threshold.admits(branch.bound)) {
                if (isRoot && !m_threshold.breaksTie()) {
                    m_search.raiseBound(std::min(m_threshold.value(branch.bound), m_leftOut));
                }
                follow(node, branch);
            }
        }
    }

    void follow(const Node& node, const Branch& branch)
    {
        const std::size_t level = node.slot.level;
        const Extents tile = m_lattice.tileAt(branch.tile).extents;
        Node next{.slot = {level, true}, .index = branch.tile, .outer = node.outer};
        LevelSchedule& loops = m_schedule[level];
        if (node.slot.isSpatial) {
            const Unrolling& unrolling = m_tables.unrollings(level)[branch.option];
            loops.spatial = unrolling.factors;
            loops.alongY = unrolling.alongY;
            next.outer.addUnrolling(unrolling, tile);
        } else {
            loops.temporal = m_lattice.tileAt(node.index - branch.tile).extents;
            loops.order = ordersFor(level, loops.temporal)[branch.option];
            next.outer.addLoops(loops.temporal, loops.order, tile, m_store);
        }
        if (endsLevel(node.slot) && level == 0) {
            m_search.evaluate(m_schedule);
            return;
        }
        if (endsLevel(node.slot)) {
            next.slot = {level - 1, false};
            m_schedule[level - 1].kept = branch.kept;
            (void)next.outer.keep(level - 1, branch.kept, tile);
        }
        explore(next, false);
    }

    void listUnrollings(const Node& node, std::vector<Branch>& branches)
    {
        const std::uint64_t bits = m_lattice.tileAt(node.index).bits;
        const std::vector<Unrolling>& unrollings = m_tables.unrollings(node.slot.level);
        for (std::uint32_t option = 0; option < unrollings.size() && m_budget.chargeSkip(); ++option) {
            const Unrolling& unrolling = unrollings[option];
            if ((unrolling.bits & ~bits) == 0 && !tableBelow(node.slot).at(node.index - unrolling.index).empty()) {
                const Branch branch{.tile = node.index - unrolling.index, .option = option};
                const Extents tile = m_lattice.tileAt(branch.tile).extents;
                OuterPartial outer = node.outer;
                outer.addUnrolling(unrolling, tile);
                addBranches(node.slot, outer, tile, branch, branches);
            }
        }
    }

    void listLoops(const Node& node, std::vector<Branch>& branches)
    {
        const std::uint64_t bits = m_lattice.tileAt(node.index).bits;
        for (const InnerTable::Entry& entry : tableBelow(node.slot).tiles()) {
            if (m_budget.chargeSkip() && (entry.bits & ~bits) == 0) {
                listOrders(node, {.tile = entry.index}, branches);
            }
        }
    }

    void listOrders(const Node& node, Branch branch, std::vector<Branch>& branches)
    {
        const Extents tile = m_lattice.tileAt(branch.tile).extents;
        const Extents factors = m_lattice.tileAt(node.index - branch.tile).extents;
        const FactorRule& rule = m_space.rule(node.slot);
        if (!std::ranges::all_of(allDimensions, [&](Dimension at) { return rule.allows(at, factors[at]); })) {
            return;
        }
        for (const LoopOrder& order : ordersFor(node.slot.level, factors)) {
            OuterPartial outer = node.outer;
            outer.addLoops(factors, order, tile, m_store);
            addBranches(node.slot, outer, tile, branch, branches);
            ++branch.option;
        }
    }

    /// Adds a branch for each choice of what the next level keeps, if it begins here.
    void addBranches(Slot slot, const OuterPartial& outer, const Extents& tile, Branch branch,
                     std::vector<Branch>& branches)
    {
        if (!endsLevel(slot) || slot.level == 0) {
            addIfPromising(slot, outer, branch, branches);
            return;
        }
        const std::size_t level = slot.level - 1;
        const Mask optional = m_space.optionalTensors(level);
        for (Mask chosen = 0; chosen <= optional; ++chosen) {
            branch.kept = m_space.rules(level).mustKeep | chosen;
            if ((chosen & ~optional) != 0 || m_space.keptWords(level, branch.kept, tile) > m_space.capacity(level)) {
                continue;
            }
            if (OuterPartial entered = outer; entered.keep(level, branch.kept, tile)) {
                addIfPromising(slot, entered, branch, branches);
            }
        }
    }

    void addIfPromising(Slot slot, const OuterPartial& outer, Branch branch, std::vector<Branch>& branches)
    {
        bool isPromising = false;
        for (const InnerPartial& partial : tableBelow(slot).at(branch.tile)) {
            m_budget.chargeBound();
            const Performance bound = outer.boundWith(partial);
            if (m_threshold.admits(bound) &&
                (!isPromising || m_threshold.value(bound) < m_threshold.value(branch.bound))) {
                branch.bound = bound;
                isPromising = true;
            }
        }
        if (isPromising) {
            branches.push_back(branch);
        }
    }

    StepBudget& m_budget;
    Search& m_search;
    const SearchSpace& m_space;
    const TileLattice& m_lattice;
    const PruneThreshold& m_threshold;
    const InnerTables& m_tables;
    double m_leftOut;
    Schedule m_schedule; ///< the choices on the way to the current node
    std::vector<Loop> m_store;
    std::vector<std::array<std::vector<LoopOrder>, everyDimension + 1>> m_orders; ///< by level and set of loops
};

/// Chooses the ceiling of each pass, so that its tables are a few times the size of the last. That size grows steeply
/// once the ceiling is past the optimum, so a good incumbent costs less to reach from below than by annealing.
/// Its constants decide only the time that a proof takes.
class Ceiling {
public:
    [[nodiscard]] double value() const { return m_value; }

    /// `leftOut` has the bounds of what the last pass left out, and is not empty.
    void raise(const InnerTables& tables, std::vector<double>& leftOut, double incumbent)
    {
        const auto first = leftOut.begin() + (tables.reachesTop() ? 0 : std::ssize(leftOut) / 10);
        std::ranges::nth_element(leftOut, first);
        m_value = std::max(*first, m_value * (1 + m_step));
        m_step *= tables.reachesTop() && tables.size() < 2 * m_lastSize ? 3 : 1;
        m_lastSize = tables.size();
        if (m_value * (1 + nearness) > incumbent) {
            m_value = std::numeric_limits<double>::infinity();
        }
    }

private:
    static constexpr double nearness = 0.02;

    double m_value = 0;
    double m_step = 0.008;
    std::size_t m_lastSize = 0;
};

/// Returns true if it has explored every branch that could beat the incumbent.
bool exhaust(StepBudget& budget, const TileLattice& lattice, InnerTables& tables, bool breaksTie)
{
    const PruneThreshold threshold(budget.search(), breaksTie);
    for (Ceiling ceiling; tables.build(threshold, ceiling.value());) {
        std::vector<double> leftOut = tables.takeLeftOut();
        const double proved = leftOut.empty() ? std::numeric_limits<double>::infinity() : std::ranges::min(leftOut);
        if (tables.reachesTop()) {
            BranchAndBound(budget, lattice, threshold, tables, proved).run();
        }
        if (budget.search().isOver() || threshold.incumbent() <= proved) {
            return !budget.search().isOver();
        }
        if (!breaksTie) {
            budget.search().raiseBound(proved);
        }
        ceiling.raise(tables, leftOut, threshold.incumbent());
    }
    return false;
}

void searchDenseLayer(Search& search, const RunSpec& spec)
{
    // Annealing mostly meets the simple bound on latency. And a budget that the user has set may end before the proof.
    Annealer annealer(search);
    annealer.run(1);
    if (search.objective() == Objective::Latency || spec.has("steps") || spec.has("seconds")) {
        while (search.steps() < warmUpSteps && !search.isProved() && !search.isOver()) {
            annealer.run(1);
        }
    }
    StepBudget budget(search, &annealer);
    if (!proveOptimum(budget)) {
        annealer.run(fallbackSteps);
    }
}

/// The tables' bounds do not hold with zeros. The dense optimum is a good start, and annealing goes on from there.
void searchExactly(Search& search, const RunSpec& spec)
{
    const SearchSpace& space = search.space();
    if (!space.sparsity()) {
        searchDenseLayer(search, spec);
        return;
    }
    Annealer annealer(search);
    annealer.run(1);
    if (const SearchSpace dense(space.architecture(), space.problem(), space.constraints()); dense.obstacle().empty()) {
        Search scout = search.scoutIn(dense);
        searchDenseLayer(scout, spec);
        if (search.objective() == Objective::Latency && space.sparsity()->keepsDenseCycles()) {
            search.raiseBound(scout.outcome().bound);
        }
    }
    annealer.run(sparseSteps);
}

} // namespace

bool proveOptimum(StepBudget& budget)
{
    Search& search = budget.search();
    if (search.isOver() || TileLattice::sizeFor(search.space().problem()) > mostTiles) {
        return false;
    }
    const TileLattice lattice(search.space().problem());
    InnerTables tables(budget, lattice);
    if (!search.isProved() && !exhaust(budget, lattice, tables, false)) {
        return false;
    }
    search.markExhausted();
    return search.objective() != Objective::Latency || !search.outcome().best || exhaust(budget, lattice, tables, true);
}

Scheduler exactScheduler()
{
    return {.name = "exact",
            .label = "Exact",
            .help =
                "Branch and bound: the optimum with its proof, or at the budget's end the best found and the gap left.",
            .defaultSteps = 5'000'000,
            .run = searchExactly};
}

} // namespace accelscope::spatial
