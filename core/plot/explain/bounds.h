#pragma once

#include "core/plot/explain/account.h"

namespace accelscope::explaining {

struct Cause {
    std::string name;
    std::string block;
    double ns = 0;
    double gainNs = 0;      ///< what the run would save without it, all else staying as it is
    std::size_t layers = 0; ///< how many it bounds
};

struct LayerBound {
    std::string layer;
    std::string bound;
    double ns = 0;
    std::optional<double> gainNs; ///< without that bound; empty if it is not modelled
};

/// What a run's time goes to, or one layer's.
struct Bounds {
    double ns = 0;
    std::vector<Cause> causes;      ///< the bound comes first, and then the others by their time
    std::vector<LayerBound> layers; ///< of the whole run, in their order
};

/// A bound is the largest cause in the block that the machine's picture marks as the limit. Empty if the run's
/// simulator gives no shares of its time, or the run has no such layer. `needsLayers` may mean that the run is computed
/// again.
[[nodiscard]] std::optional<Bounds> boundsOf(Account& account, bool needsLayers, const std::string& layer = {});

/// Names the run, its bound, and what it would gain without it.
[[nodiscard]] std::string spokenBound(const Comparison& comparison, std::size_t run, const Bounds& bounds,
                                      const std::string& layer = {});

} // namespace accelscope::explaining
