#include "core/base/checked.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "simulators/ipu/search/planner.h"

#include <fmt/core.h>

#include <algorithm>

namespace accelscope::ipu {
namespace {

std::string mib(std::int64_t bytes)
{
    return readableNumber(static_cast<double>(bytes) / bytesPerMib);
}

/// A changed request, with the change as a user would type it.
struct Remedy {
    PlanRequest request;
    std::string words;

    void addAssignment(const std::string& assignment) { words += (words.empty() ? "" : " ") + assignment; }
};

// Each of these changes one thing, unless it is so already.

void recompute(Remedy& remedy)
{
    PlanRequest& request = remedy.request;
    if (request.design.isTraining && !request.design.recomputes && !request.choosesRecomputation) {
        request.design.recomputes = true;
        remedy.addAssignment("recompute=true");
    }
}

void freeOptimizerState(Remedy& remedy)
{
    PlanRequest& request = remedy.request;
    if (request.design.isTraining && !request.choosesPlacement && request.design.placement != Placement::Streamed) {
        request.choosesPlacement = true;
        remedy.addAssignment("optimizer_state=auto");
    }
}

void freeSplit(Remedy& remedy)
{
    if (!remedy.request.stageLayers.empty()) {
        remedy.request.stageLayers.clear();
        remedy.addAssignment("split=auto");
    }
}

void interleave(Remedy& remedy)
{
    if (remedy.request.design.isTraining && remedy.request.design.schedule == Schedule::Grouped) {
        remedy.request.design.schedule = Schedule::Interleaved;
        remedy.addAssignment("schedule=interleaved");
    }
}

void shard(Remedy& remedy)
{
    if (remedy.request.design.schedule != Schedule::Sharded) {
        remedy.request.design.schedule = Schedule::Sharded;
        remedy.addAssignment("schedule=sharded");
    }
}

Remedy withMicroBatch(Remedy remedy, std::int64_t microBatch)
{
    if (microBatch != remedy.request.design.microBatch) {
        remedy.request.design.microBatch = microBatch;
        remedy.addAssignment(fmt::format("micro_batch={}", microBatch));
    }
    return remedy;
}

/// Raises the IPUs and the accumulation too, if those stages need it.
Remedy withMoreStages(Remedy remedy, std::int64_t stages)
{
    freeSplit(remedy);
    PlanRequest& request = remedy.request;
    request.choosesStages = false;
    request.design.stages = stages;
    remedy.addAssignment(fmt::format("stages={}", stages));
    if (request.design.ipus % stages != 0) {
        request.design.ipus = ceilDiv(request.design.ipus, stages) * stages;
        remedy.addAssignment(fmt::format("ipus={}", request.design.ipus));
    }
    const std::int64_t depth = pipelineDepth(request.design);
    if (request.design.isTraining && withStages(request, stages).accumulation < depth) {
        request.globalBatch = 0;
        request.design.accumulation = depth + (request.design.schedule == Schedule::Grouped ? 1 : 0);
        remedy.addAssignment(fmt::format("accumulation={}", request.design.accumulation));
    }
    return remedy;
}

class RemedySearch {
public:
    RemedySearch(const System& system, const ProfileSource& profileAt, const RunContext& context)
        : m_system(system), m_profileAt(profileAt), m_context(context)
    {
    }

    /// Changes of one thing or, failing those, of several.
    std::vector<std::string> find(const PlanRequest& request)
    {
        const Remedy unchanged{request, ""};
        for (const auto change : {recompute, freeOptimizerState, freeSplit, interleave, shard}) {
            Remedy remedy = unchanged;
            change(remedy);
            keepIfFits(remedy);
        }
        // Nothing fits if the least does not, which saves loading the network at each size between.
        if (fits(withMicroBatch(unchanged, 1))) {
            std::int64_t microBatch = request.design.microBatch / 2;
            while (microBatch > 0 && !keepIfFits(withMicroBatch(unchanged, microBatch))) {
                microBatch /= 2;
            }
        }
        tryMoreStages(unchanged);

        Remedy frugal = withMicroBatch(unchanged, 1);
        recompute(frugal);
        freeOptimizerState(frugal);
        if (m_found.empty() && !keepIfFits(frugal)) {
            tryMoreStages(frugal);
        }
        if (m_found.empty()) {
            shard(frugal);
            tryMoreStages(frugal);
        }
        return m_found;
    }

private:
    [[nodiscard]] bool fits(const Remedy& remedy) const
    {
        if (remedy.words.empty()) {
            return false;
        }
        std::shared_ptr<const NetworkProfile> network;
        try {
            network = m_profileAt(remedy.request.design.microBatch);
        } catch (const InputError&) {
            return false; // a file may fix its batch
        }
        return infeasibleReason(*network, remedy.request).empty() &&
               bestPlan({*network, m_system.hardware, m_system.costs}, remedy.request, m_context).has_value();
    }

    bool keepIfFits(const Remedy& remedy)
    {
        const bool isGood = fits(remedy);
        if (isGood) {
            m_found.push_back(remedy.words);
        }
        return isGood;
    }

    void tryMoreStages(const Remedy& from)
    {
        const std::int64_t given = from.request.choosesStages ? 1 : from.request.design.stages;
        for (std::int64_t stages = 2; stages <= maxIpus; stages *= 2) {
            if (stages > given && keepIfFits(withMoreStages(from, stages))) {
                return;
            }
        }
    }

    const System& m_system;
    const ProfileSource& m_profileAt;
    const RunContext& m_context;
    std::vector<std::string> m_found;
};

/// This advice is for when no change of the design helps.
std::string lastResort(const System& system, const Design& design)
{
    const Block& heaviest = *std::ranges::max_element(system.network.blocks, {}, &Block::weightBytes);
    const std::int64_t bytes = heaviest.weightBytes * (design.isTraining ? 2 : 1);
    const char* narrower = design.isTraining ? "" : "lower weight_bits, or ";
    if (system.network.hasWideValues) {
        narrower = "lower weight_bits and activation_bits to 16, or ";
    }
    if (bytes > system.hardware.memoryBytes - system.hardware.reservedBytes) {
        return fmt::format(
            "The weights{} at {} alone take {} MiB, and a layer is never divided among IPUs: {}use a smaller workload",
            design.isTraining ? " and gradients" : "", inQuotes(heaviest.firstLayer), mib(bytes), narrower);
    }
    return fmt::format("No split over up to {} IPUs fits, even at micro_batch=1: {}use a shorter sequence_length or a "
                       "smaller workload",
                       maxIpus, narrower);
}

} // namespace

std::string explainOutOfMemory(const System& system, const PlanRequest& request, const PipelinePlan& leanest,
                               const ProfileSource& profileAt, const RunContext& context)
{
    const std::vector<StageMemory> memory = StageModel(system, leanest.design).memory(leanest.split);
    const auto fullest = std::ranges::max_element(memory, {}, &StageMemory::total);
    const std::string under = leanest.design.stages > 1 && request.stageLayers.empty()
                                  ? fmt::format(", even under the leanest split over {} IPUs", leanest.design.stages)
                                  : "";
    const std::vector<std::string> remedies = RemedySearch(system, profileAt, context).find(request);
    const std::string advice =
        remedies.empty() ? lastResort(system, request.design) : "It fits with " + joined(remedies, ", or with ");
    return fmt::format(
        "IPU {} needs {} MiB of memory, which is {} MiB over its {} MiB{} (weights and gradients {}, "
        "optimiser state {}, stashed activations {}, live activations {}, code and buffers {}). {}",
        fullest - memory.begin(), mib(fullest->total()), mib(fullest->total() - system.hardware.memoryBytes),
        mib(system.hardware.memoryBytes), under, mib(fullest->weights + fullest->gradients), mib(fullest->optimizer),
        mib(fullest->stashedInputs + fullest->stashedOther), mib(fullest->live), mib(fullest->reserved), advice);
}

} // namespace accelscope::ipu
