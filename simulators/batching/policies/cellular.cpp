#include "core/model/parameter_builder.h"
#include "simulators/batching/policies/arrival_queue.h"

namespace accelscope::batching {
namespace {

/// After BatchMaker (Gao et al., EuroSys 2018). With one step to a pass it is continuous batching.
class Cellular final : public QueuePolicy {
public:
    explicit Cellular(const PolicySetup& setup)
        : QueuePolicy(setup), m_steps(static_cast<std::int32_t>(setup.spec.integer("cell_steps")))
    {
    }

    void form(Batch& batch, std::int64_t /*nowNs*/) override { fillLanes(batch, queue(), requests(), m_steps); }
    [[nodiscard]] std::int32_t sliceSteps() const override { return m_steps; }

private:
    std::int32_t m_steps;
};

} // namespace

PolicyKind cellularPolicy()
{
    return {.name = "cellular",
            .label = "Cellular",
            .help = "The oldest unfinished requests advance a few steps, and then the batch is formed again.",
            .parameters = {declare::integer("cell_steps", "Steps between batches",
                                            "How far a cellular batch advances before requests may join and leave.")
                               .unit("steps")
                               .range(1, maxLength)
                               .byDefault(5)
                               .estimated("Recalled from the BatchMaker paper")
                               .group("Policy")},
            .make = makePolicy<Cellular>};
}

} // namespace accelscope::batching
