#pragma once

#include "core/model/descriptor.h"
#include "simulators/batching/engine/batch.h"
#include "simulators/batching/hardware/cost_model.h"

#include <span>

namespace accelscope::batching {

/// Decides which requests share a pass through the network. One object serves one simulation, on one thread.
///
/// It holds each request from enqueue or requeue until it puts it in a batch or returns it from refill. It must act
/// on its calls and its PolicySetup alone, so that it is causal and repeatable. The engine keeps time and energy, and
/// throws std::logic_error at a breach of this contract.
///
/// A network with a decoder has two objects, each with its own PolicySetup. The decoder's is given a request, under a
/// number of its own, when the encoder has finished it.
class Policy {
public:
    virtual ~Policy() = default;

    /// A request has arrived.
    virtual void enqueue(RequestId request) = 0;
    /// A pass has ended, and these requests of it have steps left. They come oldest first.
    virtual void requeue(std::span<const RequestId> requests) = 0;

    /// The accelerator is free and requests wait: when should it start? Asked again after each arrival until then.
    [[nodiscard]] virtual std::int64_t startNs(std::int64_t nowNs) const { return nowNs; }
    /// Puts at least one request into the empty batch.
    virtual void form(Batch& batch, std::int64_t nowNs) = 0;
    /// If the batch allows refills: a lane has run dry in the first layer, and requests wait. Returns one, which runs
    /// up to the batch's limit; or none, which closes the batch.
    [[nodiscard]] virtual std::optional<RequestId> refill() { return std::nullopt; }
    /// Override this one instead to know the steps that the lane has left before the limit.
    [[nodiscard]] virtual std::optional<RequestId> refillWithin(std::int64_t /*room*/) { return refill(); }

    /// A request has completed, for a policy that learns.
    virtual void observe(RequestId /*request*/, std::int64_t /*latencyNs*/) {}

    /// A policy that always gives each lane one of the oldest requests at once, for at most so many steps, may say so.
    /// The engine then need not ask it at every pass. It is 0 for any other.
    [[nodiscard]] virtual std::int32_t sliceSteps() const { return 0; }
};

/// All of it outlives the policy.
struct PolicySetup {
    const RunSpec& spec;
    const CostModel& costs;
    const RequestBook& requests;
    double meanLength; ///< of the distribution, as an operator would know it from profiling
};

struct PolicyKind {
    std::string name; ///< the value of `policy`
    std::string label;
    std::string help;
    /// These apply only under this policy. Policies that declare the same name share the first declaration.
    std::vector<Parameter> parameters;
    std::function<std::unique_ptr<Policy>(const PolicySetup&)> make;
};

/// Serves as PolicyKind::make.
template <typename Kind>
[[nodiscard]] std::unique_ptr<Policy> makePolicy(const PolicySetup& setup)
{
    return std::make_unique<Kind>(setup);
}

} // namespace accelscope::batching
