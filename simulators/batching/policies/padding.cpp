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
    return {.name = "padding",
            .label = "Padding",
            .help = "The oldest requests, one to a lane, all padded to the longest.",
            .parameters = {{.name = "queue_delay_ms",
                            .label = "Queue delay",
                            .help = "How long the oldest request may wait for a padded batch to fill, as in Triton.",
                            .kind = ParameterKind::Number,
                            .fallback = 0,
                            .maximum = 1e7,
                            .unit = "ms",
                            .group = "Policy"}},
            .make = makePolicy<Padding>};
}

} // namespace accelscope::batching
