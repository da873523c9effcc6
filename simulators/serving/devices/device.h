#pragma once

#include "simulators/serving/engine/step_work.h"
#include "simulators/shared/machine/ledger.h"

namespace accelscope::serving {

/// Estimated: a large all-reduce reaches this share of a link's rate.
constexpr double linkEfficiency = 0.6;

/// A part of the steps' time, summed over all servers.
struct TimeCause {
    std::string name;
    std::string block; ///< that it goes to
    double ns = 0;
};

/// Chips that run steps, and keep count of what the steps took.
class Device : public StepCosts {
public:
    struct Parts {
        Ledger::Id compute = 0;
        Ledger::Id memory = 0;
    };

    /// Of one chip.
    [[nodiscard]] virtual double memoryBytes() const = 0;
    [[nodiscard]] virtual double linkBytesPerNs() const = 0;
    /// Adds so many chips, with all that was counted, for a run of that length.
    virtual Parts addBlocks(Ledger& ledger, std::int64_t chips, double durationNs) = 0;
    [[nodiscard]] virtual std::vector<TimeCause> causes() const = 0;
};

} // namespace accelscope::serving
