#pragma once

#include <array>

namespace accelscope::serving {

/// What attention does in one layer, summed over a step's sequences.
struct Attended {
    double decodePositions = 0; ///< of the cache, read by the sequences that decode
    double chunkPositions = 0;  ///< read by the chunks of prompts
    double chunkPairs = 0;      ///< of a chunk's query and a key that it sees
};

/// All that a step's cost depends on.
struct StepWork {
    double decodes = 0;
    double chunks = 0;
    double chunkTokens = 0;
    double sampled = 0;               ///< sequences that get a token
    std::array<Attended, 2> attended; ///< by a layer that sees everything, and by one with a sliding window

    [[nodiscard]] double tokens() const { return decodes + chunkTokens; }
};

/// The cost of steps on one group of chips. A run has its own.
class StepCosts {
public:
    virtual ~StepCosts() = default;

    [[nodiscard]] virtual double stepNs(const StepWork& work) = 0;
    /// From a request's sending until a server sees it.
    [[nodiscard]] virtual double entryNs(double /*promptTokens*/) const { return 0; }
    /// Counts so many such steps towards the run's energy and traffic.
    virtual void count(const StepWork& work, double steps) = 0;
};

} // namespace accelscope::serving
