#pragma once

#include "simulators/batching/hardware/layer_work.h"
#include "simulators/shared/machine/ledger.h"

namespace accelscope::batching {

/// What energy is spent on, as in the table `energy`. Each has its own kind of event.
enum class Component {
    Static,          ///< a nanosecond
    Compute,         ///< a powered lane's step
    Operands,        ///< a powered lane's step
    HeldWeights,     ///< a step
    StreamedWeights, ///< a step
    Activations,     ///< a powered lane's step
    Spills,          ///< a byte of the sequences between layers that goes to or from DRAM
    SpillsOnChip,    ///< the same
    Loads,           ///< a pass that loads the weights
    State,           ///< one save or restore
};

/// A number for each Component.
class ByComponent {
public:
    [[nodiscard]] double& operator[](Component part) { return m_values[static_cast<std::size_t>(part)]; }
    [[nodiscard]] double operator[](Component part) const { return m_values[static_cast<std::size_t>(part)]; }

private:
    std::array<double, static_cast<std::size_t>(Component::State) + 1> m_values{};
};

/// The blocks of an accelerator, and what each event does in them. The layers' counts are already summed.
struct Machine {
    struct Use {
        Component component = Component::Static;
        Ledger::Id block = 0;
        double pj = 0;
        double busyNs = 0; ///< as the mean over the block's instances
    };
    struct Transfer {
        Component component = Component::Static;
        Ledger::Id from = 0;
        Ledger::Id to = 0;
        double bytes = 0;
        std::optional<double> busyNs;
    };

    std::vector<Block> blocks;
    std::vector<Use> uses;
    std::vector<Transfer> transfers;
    Ledger::Id queue = 0;
    Ledger::Id entrance = 0; ///< where requests go from the queue
    std::vector<std::string> warnings;

    [[nodiscard]] ByComponent pjPerEvent() const;
};

/// The machine as the stack or the decoder uses it, and how often.
struct MachineEvents {
    const Machine* machine = nullptr;
    ByComponent events;
};

/// The machines have the same blocks. The first one's static events are the run's nanoseconds.
[[nodiscard]] Ledger ledgerOf(const std::vector<MachineEvents>& stages);

/// The time that DRAM takes for a byte.
struct DramPace {
    double weightNs = 0; ///< or for any other long run
    double stateNs = 0;
};

[[nodiscard]] Machine machineOf(const Hardware& hardware, const Actions& actions, const DramPace& pace);

} // namespace accelscope::batching
