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

/// The workload as one run executes it.
struct NetworkGraph {
    std::vector<NetworkNode> nodes; ///< in the order in which they run
    std::string remark;             ///< a sentence on what the times cover, unless they add up to the run's
};

} // namespace accelscope
