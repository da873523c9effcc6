#include "core/model/parameter_builder.h"
#include "simulators/batching/policies/arrival_queue.h"

namespace accelscope::batching {
namespace {

class Padding final : public QueuePolicy {
public:
    explicit Padding(const PolicySetup& setup) : QueuePolicy(setup, setup.spec.number("queue_delay_ms")) {}

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        fillLanes(batch, queue(), requests());
        batch.pad();
    }
};

} // namespace

PolicyKind paddingPolicy()
{
    return {
        .name = "padding",
        .label = "Padding",
        .help = "The oldest requests, one to a lane, all padded to the longest.",
        .parameters = {declare::number("queue_delay_ms", "Queue delay",
                                       "How long the oldest request may wait for a padded batch to fill, as in Triton.")
                           .unit("ms")
                           .range(0, 1e7)
                           .byDefault(0)
                           .group("Policy")},
        .make = makePolicy<Padding>};
}

} // namespace accelscope::batching
