#pragma once

#include <string>
#include <vector>

namespace accelscope {

/// A layer that the simulator costs, or a place where branches join. Other layers count towards these.
struct NetworkNode {
    std::string name;
    std::string kind;        ///< as in "depthwise" or "Add"; may be empty
    int form = 0;            ///< nodes of one form have the same kind and sizes
    std::vector<int> inputs; ///< earlier nodes, in rising order; -1 is the network's input
    double ns = -1;          ///< negative for a join that has no cost of its own
    double energyPj = -1;    ///< negative if it is not modelled
    std::string limit;       ///< what sets its time; may be empty

    [[nodiscard]] bool isJoin() const { return ns < 0; }
};

/// Nodes that run as one, and follow one another.
struct NetworkGroup {
    int first = 0;
    int last = 0;
    std::string note; ///< lines on how it runs
    std::string mark; ///< the item of NetworkGraph::marks that asks for it; empty if the simulator chose it
};

/// The workload as one run executes it.
struct NetworkGraph {
    std::vector<NetworkNode> nodes;   ///< in the order in which they run
    std::string remark;               ///< a sentence on what the times cover, unless they add up to the run's
    std::vector<NetworkGroup> groups; ///< in order
    /// The parameter in which the user marks groups, as a YAML list of "FIRST..LAST"; empty if there is none.
    std::string markParameter;
    std::vector<std::string> marks; ///< its items in this run
};

} // namespace accelscope
