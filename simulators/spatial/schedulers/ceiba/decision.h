#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace accelscope::spatial {

constexpr int featureCount = 32;
constexpr int tokenCount = 60;
/// Added to the token of the largest factor on offer, so that "take all that fits" can be learnt as one thing.
constexpr int largestToken = tokenCount - 1;

/// One step of an episode, as the policy sees it.
struct Decision {
    int question = 0;                            ///< which level, kind of choice and dimension it is about
    std::array<double, featureCount> features{}; ///< of the layer, the architecture and the schedule so far
    std::vector<std::uint8_t> tokens;            ///< one for each action on offer; there are at least two
    bool isOfFactors = false;                    ///< then the last action is the largest
    std::size_t action = 0;                      ///< the one taken
    double probability = 1;                      ///< that it had then
};

} // namespace accelscope::spatial
