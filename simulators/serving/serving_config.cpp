#include "simulators/serving/serving_config.h"

#include "core/base/checked.h"
#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "simulators/serving/devices/array.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace accelscope::serving {
namespace {

std::vector<Parameter> placementParameters()
{
    using namespace declare;
    std::vector<Choice> devices = loadPresets("presets/serving/devices.yaml");
    devices.push_back({"array", "Systolic array", "A design of the simulator systolic, with its DRAM."});
    const auto bits = [](const char* name, const char* label, const char* help) {
        return integer(name, label, help).unit("bits").range(1, 32).byDefault(16).about(Topic::Workload).group("Model");
    };
    return {file("workload", "Model", "A built-in language model, or a Hugging Face config.json.", {".json"})
                .orWords(builtInModels())
                .byDefault("llama-3.1-8b")
                .about(Topic::Workload),
            bits("weight_bits", "Weight precision", "Bits in a weight. With 8, a GPU computes at its 8-bit peak."),
            bits("kv_bits", "Cache precision", "Bits in an entry of the key-value cache, and an array's activation."),
            choice("device", "Device", "A GPU under vLLM, or your own accelerator.", std::move(devices))
                .byDefault("h100-sxm")
                .about(Topic::Hardware),
            integer("gpus", "Tensor-parallel chips", "They share each layer.")
                .range(1, 1024)
                .byDefault(1)
                .about(Topic::Hardware)};
}

std::vector<Parameter> policyParameters(const std::vector<PolicyKind>& policies)
{
    std::vector<Parameter> parameters{declare::choice("policy", "Policy", "What each step takes on.",
                                                      mapped<Choice>(policies, [](const PolicyKind& kind) {
                                                          Choice choice{kind.name, kind.label, kind.help};
                                                          if (kind.splitsPhases) {
                                                              choice.settings.push_back({"replicas", 2});
                                                          }
                                                          return choice;
                                                      }))};
    for (const PolicyKind& kind : policies) {
        for (const Parameter& own : kind.parameters) {
            Parameter* known = findBy(parameters, own.name, &Parameter::name);
            if (known == nullptr) {
                known = &parameters.emplace_back(own);
                known->group = "Scheduler";
                known->appliesWhen.push_back({"policy", {}});
            }
            known->appliesWhen.back().values.push_back(kind.name);
        }
    }
    return parameters;
}

std::vector<Parameter> schedulerParameters()
{
    using namespace declare;
    const Limits usual;
    return {integer("token_budget", "Token budget", "Of one step. vLLM's max_num_batched_tokens.")
                .unit("tokens")
                .range(1, 1e9)
                .byDefault(usual.tokenBudget),
            integer("max_sequences", "Most sequences", "That run on one server at once. vLLM's max_num_seqs.")
                .range(1, 1e6)
                .byDefault(usual.maxSequences),
            integer("block_size", "Block size", "The cache is handed out in blocks of so many tokens.")
                .unit("tokens")
                .range(1, 1e6)
                .byDefault(usual.blockSize),
            integer("kv_blocks", "Cache blocks", "Of one server. By default, what the weights leave of its memory.")
                .range(1, 1e12),
            number("memory_share", "Memory in use", "For weights and cache. vLLM's gpu_memory_utilization.")
                .range(0.01, 1)
                .byDefault(usualMemoryShare),
            flag("prefix_caching", "Prefix caching", "A prompt skips the blocks of its start that are still cached.")
                .byDefault(usual.cachesPrefixes),
            number("step_ms", "Fixed step time", "In place of the device's, with no time outside the steps.")
                .unit("ms")
                .range(1e-6, 1e6)};
}

Parameter replicasParameter()
{
    return declare::integer("replicas", "Replicas", "Copies of the model, behind a router.")
        .range(1, mostReplicas)
        .orWords({{"fewest", "fewest", "As few as serve the load within both targets."}})
        .byDefault(1)
        .about(Topic::Hardware);
}

std::vector<Parameter> clusterParameters(const std::vector<PolicyKind>& policies)
{
    using namespace declare;
    Condition isSplit{"policy"};
    for (const PolicyKind& kind : policies) {
        if (kind.splitsPhases) {
            isSplit.values.push_back(kind.name);
        }
    }
    return {integer("pipeline_stages", "Pipeline stages", "Each has the tensor-parallel chips, and a batch in flight.")
                .range(1, 64)
                .byDefault(1),
            integer("prefill_replicas", "Prefill replicas", "Of the replicas, those that only run prompts.")
                .range(1, mostReplicas)
                .byDefault(1)
                .when(isSplit),
            number("link_gb_per_s", "Link", "Between the chips of a replica, in one direction of one chip.")
                .unit("GB/s")
                .range(1e-3, 1e9)
                .byDefault(50)
                .estimated("One link of a TPU v4"),
            number("transfer_gb_per_s", "Cache transfer", "From each chip of a prefill server.")
                .unit("GB/s")
                .range(1e-3, 1e9)
                .byDefault(50)
                .estimated("A network card of 400 Gbit/s")
                .when(isSplit),
            choice("router", "Router", "Which server gets a request.",
                   {{"least-loaded", "Least loaded", "The one that holds the fewest."},
                    {"round-robin", "Round robin", "Each in turn."},
                    {"prefix", "By prefix", "Prompts with one start go to one server; others to the least loaded."}})};
}

std::vector<Parameter> resultParameters()
{
    using namespace declare;
    const auto target = [](const char* name, const char* label, double ms) {
        return number(name, label, "For the 99th percentile of the requests.")
            .unit("ms")
            .range(1e-6, 1e9)
            .byDefault(ms)
            .about(Topic::Workload);
    };
    return concatenated<Parameter>(
        {{target("ttft_target_ms", "Target for the first token", 1000),
          target("tpot_target_ms", "Target for each later token", 50),
          flag("find_max_load", "Find the highest load",
               "Searches for the highest rate of arrivals that meets both targets.")
              .about(Topic::Workload)},
         group("Timeline",
               {integer("timeline_requests", "Requests shown", "Each has a row; 0 for no timeline.")
                    .range(0, 2000)
                    .byDefault(32),
                integer("timeline_from", "First request shown", "In order of arrival, from 0.").byDefault(0)})});
}

std::vector<Parameter> calibrationParameters()
{
    using namespace declare;
    return group("Calibration",
                 {file("calibration", "Measured runs", "A table of your own runs, to which the constants are fitted.",
                       {".csv", ".tsv", ".jsonl", ".json"}),
                  text("calibration_engine", "Measured engine", "If the table has a column engine, the rows to use.")
                      .byDefault("vllm")
                      .when({"calibration", {Condition::anyFile}})});
}

Router routerOf(const RunSpec& spec)
{
    if (spec.is("router", "prefix")) {
        return Router::Prefix;
    }
    return spec.is("router", "round-robin") ? Router::RoundRobin : Router::LeastLoaded;
}

std::string inBytes(double bytes)
{
    return readableQuantity(bytes, "B", 3);
}

} // namespace

std::vector<Parameter> declareParameters(const std::vector<PolicyKind>& policies)
{
    using namespace declare;
    return concatenated<Parameter>(
        {placementParameters(),
         when({"device", {"array"}}, arrayParameters()),
         policyParameters(policies),
         {replicasParameter()},
         loadParameters(),
         group("Scheduler", schedulerParameters()),
         group("Cluster", clusterParameters(policies)),
         resultParameters(),
         when({"device", {"array"}, true}, concatenated({gpuParameters(), calibrationParameters()}))});
}

Deployment deploymentOf(const RunSpec& spec, const PolicyKind& policy, RunContext& context)
{
    const Placement placement{.model = modelOf(spec, context),
                              .weightBits = static_cast<int>(spec.integer("weight_bits")),
                              .cacheBits = static_cast<int>(spec.integer("kv_bits")),
                              .tensorChips = spec.integer("gpus"),
                              .stages = spec.integer("pipeline_stages")};
    if (placement.stages > std::ssize(placement.model->network.blocks)) {
        throw InputError::inParameter("pipeline_stages", fmt::format("{} is more than the model's {} layers",
                                                                     placement.stages, placement.model->layers()));
    }
    const std::int64_t replicas = spec.is("replicas", "fewest") ? mostReplicas : spec.integer("replicas");
    Cluster cluster{.limits = {.tokenBudget = spec.integer("token_budget"),
                               .maxSequences = spec.integer("max_sequences"),
                               .blockSize = spec.integer("block_size"),
                               .blocks = spec.has("kv_blocks") ? spec.integer("kv_blocks") : 0,
                               .cachesPrefixes = spec.boolean("prefix_caching")},
                    .policy = policy.make(spec),
                    .isSteady = policy.isSteady,
                    .servers = static_cast<std::size_t>(replicas * placement.stages),
                    .router = routerOf(spec),
                    .window = placement.model->window};
    if (policy.splitsPhases) {
        cluster.prefillServers = static_cast<std::size_t>(spec.integer("prefill_replicas") * placement.stages);
        cluster.servers -= std::min(cluster.prefillServers, cluster.servers);
        cluster.cacheBytesPerToken = placement.cacheBytesPerToken() * placement.cacheCopies();
        cluster.transferBytesPerNs = spec.number("transfer_gb_per_s") * static_cast<double>(placement.tensorChips);
    }
    return {placement, std::move(cluster), spec.number("memory_share")};
}

std::optional<std::string> fitIntoMemory(Deployment& deployment, double chipBytes, const Requests& requests)
{
    const Placement& placement = deployment.placement;
    Limits& limits = deployment.cluster.limits;
    const bool isGiven = limits.blocks > 0;
    const std::int64_t chips = placement.tensorChips * placement.stages;
    const double memory = chipBytes * static_cast<double>(chips);
    const double usable = isGiven ? memory : memory * deployment.memoryShare;
    const double blockBytes = placement.cacheBytesPerToken() * placement.cacheCopies() *
                              static_cast<double>(limits.blockSize * placement.stages);
    const double weights = placement.weightBytes();
    const auto cacheBytes = [&] { return blockBytes * static_cast<double>(limits.blocks); };
    if (weights + cacheBytes() > usable) {
        const double needed = std::ceil((weights + cacheBytes()) / usable * static_cast<double>(placement.tensorChips));
        return fmt::format(
            "the weights take {}{}, and {} {} {} for them, of {}. Give at least {} tensor-parallel chips "
            "(gpus), more memory, or a lower weight precision (weight_bits){}",
            inBytes(weights), isGiven ? " and the cache " + inBytes(cacheBytes()) : "", chips,
            chips > 1 ? "chips have" : "chip has", inBytes(usable), inBytes(memory), readableNumber(needed, 9),
            isGiven ? ", or fewer cache blocks (kv_blocks)" : "");
    }
    if (!isGiven) {
        limits.blocks = static_cast<std::int64_t>(std::min((usable - weights) / blockBytes, 1e12));
    }
    std::int64_t longest = 0;
    for (std::size_t request = 0; request < requests.size(); ++request) {
        longest = std::max<std::int64_t>(longest, requests.prompts[request] + requests.outputs[request] - 1);
    }
    if (const std::int64_t needed = ceilDiv(longest, limits.blockSize); needed > limits.blocks) {
        return fmt::format("the longest request caches {} tokens in {}, and beside weights of {} the cache has {}. "
                           "Give {}, or shorter requests",
                           readableNumber(static_cast<double>(longest), 9),
                           inBytes(blockBytes * static_cast<double>(needed)), inBytes(weights), inBytes(cacheBytes()),
                           isGiven
                               ? "more cache blocks (kv_blocks)"
                               : "more tensor-parallel chips (gpus), more memory, a lower cache precision (kv_bits)");
    }
    return std::nullopt;
}

} // namespace accelscope::serving
