#include "simulators/batching/policies/arrival_queue.h"

namespace accelscope::batching {
namespace {

class NoBatching final : public QueuePolicy {
public:
    using QueuePolicy::QueuePolicy;

    void form(Batch& batch, std::int64_t /*nowNs*/) override
    {
        const RequestId request = queue().pop();
        batch.add(0, request, requests().remaining(request));
    }
};

} // namespace

PolicyKind nonePolicy()
{
    return {.name = "none",
            .label = "No batching",
            .help = "One request at a time, in order of arrival.",
            .make = makePolicy<NoBatching>};
}

} // namespace accelscope::batching
