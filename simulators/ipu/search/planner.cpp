#include "simulators/ipu/search/planner.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/model/run_context.h"
#include "simulators/ipu/search/split_search.h"

#include <fmt/core.h>

#include <cmath>

namespace accelscope::ipu {
namespace {

/// The result is shorter than the stages if a cut falls inside a block or past the end.
Split givenSplit(const NetworkProfile& network, const std::vector<std::int64_t>& stageLayers)
{
    Split split{0};
    std::size_t block = 0;
    for (std::int64_t left : stageLayers) {
        while (left > 0 && block < network.blocks.size()) {
            left -= network.blocks[block++].layers;
        }
        if (left != 0) {
            break;
        }
        split.push_back(block);
    }
    return split;
}

std::string givenSplitFault(const NetworkProfile& network, const PlanRequest& request)
{
    const std::vector<std::int64_t>& layers = request.stageLayers;
    if (std::ssize(layers) != request.design.stages) {
        return fmt::format("split lists {} stages, but stages={}. Set stages={} or stages=auto", layers.size(),
                           request.design.stages, layers.size());
    }
    if (const std::int64_t sum = sumOf<std::int64_t>(layers); sum != network.layers) {
        return fmt::format("split adds up to {} layers, but {} has {} compute layers. Make it add up to {}", sum,
                           network.name, network.layers, network.layers);
    }
    const Split split = givenSplit(network, layers);
    if (split.size() <= layers.size() || split.back() != network.blocks.size()) {
        return fmt::format("{} is so deep that its layers are joined into {} blocks, and split cuts one. Start from "
                           "the layers that split=auto gives each stage",
                           network.name, maxBlocks);
    }
    return {};
}

std::vector<std::int64_t> divisorsOf(std::int64_t ipus, std::int64_t largest)
{
    std::vector<std::int64_t> divisors;
    for (std::int64_t divisor = 1; divisor <= std::min(ipus, largest); ++divisor) {
        if (ipus % divisor == 0) {
            divisors.push_back(divisor);
        }
    }
    return divisors;
}

std::string stagesFault(const NetworkProfile& network, std::int64_t ipus, std::int64_t stages)
{
    const std::int64_t blocks = std::ssize(network.blocks);
    if (stages <= blocks && ipus % stages == 0) {
        return {};
    }
    const auto allowed = mapped<std::string>(divisorsOf(ipus, blocks),
                                             [](const std::int64_t divisor) { return std::to_string(divisor); });
    const std::string advice = fmt::format("Set stages to {} or auto", joined(allowed, ", "));
    if (stages > blocks) {
        return fmt::format(
            "stages={} is more than the layers of {}: it has {} compute {}, and each stage needs one. {}", stages,
            network.name, network.layers, network.layers == 1 ? "layer" : "layers", advice);
    }
    const std::int64_t multiple = std::min(ceilDiv(ipus, stages), maxIpus / stages) * stages;
    return fmt::format("ipus={} does not divide into replicas of stages={} IPUs each. {}, or ipus to a multiple of {} "
                       "such as {}",
                       ipus, stages, advice, stages, multiple);
}

std::string accumulationFault(const PlanRequest& request, const Design& design)
{
    if (design.accumulation > maxAccumulation) {
        return fmt::format("global_batch={} needs an accumulation of {}, but the limit is {}. Lower global_batch, or "
                           "raise micro_batch",
                           request.globalBatch, design.accumulation, maxAccumulation);
    }
    const std::int64_t depth = pipelineDepth(design);
    if (!design.isTraining || design.accumulation >= depth) {
        return {};
    }
    Design filled = design;
    filled.accumulation = depth;
    const std::string raise = request.globalBatch > 0
                                  ? fmt::format("global_batch to at least {:.0f}", std::ceil(filled.samplesPerStep()))
                                  : fmt::format("accumulation to at least {}", depth);
    return fmt::format("an accumulation of {} cannot fill a pipeline over {} IPUs, which holds {} micro-batches. "
                       "Raise {}, lower stages, or set schedule=sharded",
                       design.accumulation, design.stages, depth, raise);
}

/// All that the request leaves open, fewest stages first, and for each from the fastest to the leanest.
std::vector<Design> candidates(const NetworkProfile& network, const PlanRequest& request)
{
    const std::vector<std::int64_t> stageCounts = request.choosesStages
                                                      ? divisorsOf(request.design.ipus, std::ssize(network.blocks))
                                                      : std::vector{request.design.stages};
    std::vector<Design> designs;
    for (const std::int64_t stages : stageCounts) {
        Design design = withStages(request, stages);
        if (!accumulationFault(request, design).empty()) {
            continue;
        }
        for (const bool recomputes : {false, true}) {
            if (!request.choosesRecomputation && recomputes != request.design.recomputes) {
                continue;
            }
            design.recomputes = recomputes;
            design.placement = request.choosesPlacement ? Placement::Divided : request.design.placement;
            designs.push_back(design);
            if (request.choosesPlacement && design.isTraining && design.optimizerBytes > 0) {
                design.placement = Placement::Streamed;
                designs.push_back(design);
            }
        }
    }
    return designs;
}

/// This upper bound assumes perfect balance and free links. It is 0 if the stages cannot hold the weights and state.
double throughputBound(const System& system, const StageModel& model)
{
    const Design& design = model.design();
    const BlockRange all = model.range(0, model.blockCount());
    const StageMemory memory = model.memory(all, 0);
    if ((memory.weights + memory.gradients + memory.optimizer) / design.stages >
        model.capacityBytes() - memory.reserved) {
        return 0;
    }
    const std::int64_t atOnce = design.schedule == Schedule::Sharded ? 1 : design.stages;
    const std::int64_t cycle = ceilDiv(all.onChip.forwardNs + all.onChip.backwardNs, atOnce);
    return samplesPerSecond(design, stepTime(system, design, pipelineNs(design, cycle)));
}

/// The design has that throughput only with a cycle shorter than this.
std::int64_t cycleLimitNs(const System& system, const Design& design, double samplesPerS)
{
    const double stepNs = samplesPerS > 0 ? design.samplesPerStep() * nsPerSecond / samplesPerS : 1e19;
    if (stepNs > 1e18) {
        return noLimit;
    }
    return (static_cast<std::int64_t>(stepNs) - stepTime(system, design, 0).busyNs()) / pipelineNs(design, 1) + 1;
}

/// It may be empty if no split beats `rivalPerS`.
std::optional<Split> fittingSplit(const System& system, const PlanRequest& request, const StageModel& model,
                                  double rivalPerS)
{
    if (request.stageLayers.empty()) {
        return bestSplit(model, cycleLimitNs(system, model.design(), rivalPerS));
    }
    const Split split = givenSplit(system.network, request.stageLayers);
    return model.peakBytes(split) <= model.capacityBytes() ? std::optional(split) : std::nullopt;
}

} // namespace

Design withStages(const PlanRequest& request, std::int64_t stages)
{
    Design design = request.design;
    design.stages = stages;
    if (request.globalBatch > 0) {
        design.accumulation = 1;
        design.accumulation =
            static_cast<std::int64_t>(std::ceil(static_cast<double>(request.globalBatch) / design.samplesPerStep()));
    }
    return design;
}

std::string infeasibleReason(const NetworkProfile& network, const PlanRequest& request)
{
    const std::int64_t stages = request.choosesStages ? 1 : request.design.stages;
    std::string fault = request.stageLayers.empty() ? "" : givenSplitFault(network, request);
    if (fault.empty()) {
        fault = stagesFault(network, request.design.ipus, stages);
    }
    return fault.empty() ? accumulationFault(request, withStages(request, stages)) : fault;
}

std::optional<PipelinePlan> bestPlan(const System& system, const PlanRequest& request, const RunContext& context)
{
    std::optional<PipelinePlan> best;
    double bestRate = 0;
    // Rounding to nanoseconds must not decide between designs that one limit, such as the hosts, holds back alike.
    const auto beatsBest = [&](double rate) { return rate > bestRate * (1 + 1e-6); };
    for (const Design& design : candidates(system.network, request)) {
        context.throwIfCancelled();
        const StageModel model(system, design);
        if (!beatsBest(throughputBound(system, model))) {
            continue;
        }
        if (const std::optional<Split> split = fittingSplit(system, request, model, bestRate)) {
            if (const double rate = samplesPerSecond(design, stepTime(system, design, *split)); beatsBest(rate)) {
                bestRate = rate;
                best = {design, *split};
            }
        }
    }
    return best;
}

PipelinePlan leanestPlan(const System& system, const PlanRequest& request)
{
    const std::vector<Design> designs = candidates(system.network, request);
    PipelinePlan leanest;
    std::int64_t leastBytes = 0;
    for (std::size_t index = 0; index < designs.size(); ++index) {
        if (index + 1 < designs.size() && designs[index + 1].stages == designs[index].stages) {
            continue; // a leaner one follows
        }
        const StageModel model(system, designs[index]);
        const Split split =
            request.stageLayers.empty() ? leanestSplit(model) : givenSplit(system.network, request.stageLayers);
        if (const std::int64_t bytes = model.peakBytes(split); leanest.split.empty() || bytes < leastBytes) {
            leastBytes = bytes;
            leanest = {designs[index], split};
        }
    }
    return leanest;
}

} // namespace accelscope::ipu
