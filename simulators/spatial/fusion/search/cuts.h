#pragma once

#include "core/model/run_context.h"
#include "simulators/spatial/fusion/search/tilings.h"

#include <deque>
#include <map>

namespace accelscope::spatial::fusion {

/// Steps that the user wants as a group.
struct MarkedGroup {
    int first = 0;
    int last = 0;
    TilingWishes wishes;
};

constexpr std::size_t mostStayingMaps = 3;
constexpr int longestStay = 16; ///< in steps

/// The ways to run a network.
struct CutRules {
    int longestGroup = 0;           ///< in steps; with 0, the search joins none, and no output stays
    std::vector<MarkedGroup> marks; ///< in order, apart, and without outsiders
    bool isCausal = false;
    bool countsVectorWork = false; ///< or else a step without MACs is free when it runs alone
    Store store;

    [[nodiscard]] bool fuses() const { return longestGroup > 0 || !marks.empty(); }
};

/// A group with the slots that lie whole on chip. A step that runs alone, from DRAM to DRAM, is no group: the scheduler
/// tiles it.
struct Stage {
    const TilingSpace* space = nullptr;
    std::vector<int> staying;
    bool isAlone = false;
    double leastTraffic = 0; ///< if it is alone: each operand once
    TilingFronts fronts;     ///< otherwise
};

/// Leads from one cut of the network, with the maps that stay across it, to a later one.
struct Move {
    int from = 0;
    int to = 0;
    int firstStep = 0;
    const Stage* stage = nullptr;
    double stayingWords = 0; ///< that the stage cannot use

    [[nodiscard]] int lastStep() const { return firstStep + static_cast<int>(stage->space->group.members.size()) - 1; }
};

using Price = std::array<double, 2>; ///< the second breaks ties

/// Every sequence of stages that runs the network, as the paths through a graph.
class Cuts {
public:
    /// The steps must outlive this. `onWork` is called now and then, on any thread.
    Cuts(const StepGraph& graph, CutRules rules, RunContext& context, const std::function<void()>& onWork);

    [[nodiscard]] const StepGraph& graph() const { return m_graph; }
    [[nodiscard]] const CutRules& rules() const { return m_rules; }
    /// Each comes after all that lead to its start.
    [[nodiscard]] const std::vector<Move>& moves() const { return m_moves; }
    /// Gives the moves of the path with the least sum, or none if every path has a move without a price.
    [[nodiscard]] std::vector<std::size_t>
    cheapest(const std::function<std::optional<Price>(std::size_t move)>& priceOf) const;
    /// No path moves fewer words to and from DRAM with a buffer of so many words.
    [[nodiscard]] std::optional<double> leastTraffic(double words) const;
    /// With every step alone.
    [[nodiscard]] double leastUnfusedTraffic() const;

private:
    using Staying = std::vector<int>; ///< maps, in rising order

    [[nodiscard]] std::vector<int> endsFrom(int first) const;
    void addMoves(int first, int last);
    [[nodiscard]] const Stage& stageOf(const TilingSpace& space, std::vector<int> staying, bool isMarked);
    [[nodiscard]] double wordsOf(int map) const;
    [[nodiscard]] double trafficAlone(const Form& form, const std::vector<bool>& areConstant) const;

    const StepGraph& m_graph;
    CutRules m_rules;
    std::vector<int> m_markOfStep;                ///< -1 for none
    std::vector<std::map<Staying, int>> m_places; ///< the graph's nodes at each cut
    int m_placeCount = 1;
    std::vector<Move> m_moves;
    std::map<std::pair<Group, std::optional<TilingWishes>>, std::size_t> m_spaceIndexes;
    std::deque<TilingSpace> m_spaces;
    std::map<const TilingSpace*, std::map<std::vector<int>, Stage>> m_stages;
};

} // namespace accelscope::spatial::fusion
