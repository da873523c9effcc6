#include "core/model/declarations.h"
#include "core/model/parameter_builder.h"
#include "core/workload/workload_parameters.h"
#include "simulators/ipu/ipu_config.h"

namespace accelscope::ipu {
namespace {

using namespace declare;

Condition inTraining()
{
    return {"mode", {"training"}};
}

std::vector<Parameter> networkParameters()
{
    std::vector<Parameter> parameters = workloadParameters({.bits = 16, .declaresBatch = false});
    for (Choice& choice : parameters.front().choices) {
        if (choice.name.starts_with("transcyclegan")) {
            choice.settings.push_back({"micro_batch", 1, {Mark::Published, "the batch of ch0n9waiu/TransCycleGAN"}});
        }
    }
    return parameters;
}

std::vector<Parameter> mainParameters()
{
    return {
        choice("chip", "Chip", "The generation of IPU.", chipPresets()).about(Topic::Hardware),
        choice("mode", "Mode", "Inference has no backward passes and no updates.",
               {{"training", "Training"}, {"inference", "Inference"}})
            .about(Topic::Workload),
        integer("ipus", "IPUs", "In all replicas together.").range(1, maxIpus).byDefault(16).about(Topic::Hardware),
        integer("stages", "IPUs a replica",
                "The network is split over this many IPUs, and the others repeat that. It must divide the IPUs.")
            .range(1, 4096)
            .orWords({{"auto", "Auto", "The fastest that fits."}})
            .byDefault("auto")
            .about(Topic::Hardware),
        choice("schedule", "Schedule", "How micro-batches move through a replica's IPUs.",
               {{"sharded", "Sharded", "One IPU works at a time, which saves memory but no time."},
                {"grouped", "Grouped", "All IPUs run a forward pass, then all a backward pass."},
                {"interleaved", "Interleaved",
                 "Neighbours run opposite passes, and stash half as much. In inference it equals grouped."}})
            .byDefault("grouped"),
        integer("micro_batch", "Micro-batch", "Samples, or packs of them, in one pass through one IPU.")
            .range(1, maxMicroBatch)
            .byDefault(4)
            .about(Topic::Workload),
        integer("accumulation", "Accumulation",
                "Micro-batches through each replica in a step: between two updates or, in inference, in one call from "
                "the host.")
            .range(1, maxAccumulation)
            .orWords({{"auto", "Auto", "The least that reaches the global batch."}})
            .byDefault(64)
            .about(Topic::Workload),
        integer("global_batch", "Global batch", "Samples in a step, in all replicas together.")
            .range(1, 1e9)
            .byDefault(1024)
            .about(Topic::Workload)
            .when({"accumulation", {"auto"}}),
        flag("recompute", "Recompute", "Keep only checkpoints, and run the forward pass again during the backward one.")
            .orWords({{"auto", "Auto", "Whichever is faster and fits."}})
            .byDefault(true)
            .when(inTraining())};
}

std::vector<Parameter> planParameters()
{
    return {number("packing", "Packing",
                   "The mean number of sequences in one pack. Throughput counts sequences. Images cannot be packed.")
                .range(1, 1e4)
                .byDefault(1),
            list("split", "Split", "The compute layers on each IPU of a replica, as in \"24 56 56 56\".")
                .range(1, maxWorkloadLayers)
                .orWords({{"auto", "Auto", "The best that fits."}})
                .byDefault("auto"),
            choice("optimizer", "Optimiser", "It decides how much state each parameter has.",
                   {{"sgd", "SGD", "No state."},
                    {"momentum", "Momentum", "One 32-bit value, as also in LARS."},
                    {"adam", "Adam", "Two 32-bit values, as also in AdamW and LAMB."}})
                .byDefault("adam")
                .when(inTraining()),
            choice("optimizer_state", "Optimiser state", "Where the optimiser's state lives.",
                   {{"auto", "Auto", "Divided or streamed, whichever is faster and fits."},
                    {"replicated", "Replicated", "Whole, in every replica."},
                    {"divided", "Divided", "Each replica keeps a share."},
                    {"streamed", "Streamed", "In streaming memory, from where each update fetches it."}})
                .when({"optimizer", {"momentum", "adam"}}),
            integer("hosts", "Hosts", "Servers that feed the IPUs.")
                .range(1, maxIpus)
                .orWords({{"auto", "Auto", "One for every 16 IPUs."}})
                .byDefault("auto"),
            number("host_samples_per_s", "Input rate of a host", "Samples that one host can load and prepare.")
                .range(1e-3, 1e12)
                .unit("samples/s")
                .orWords({{"unlimited", "Unlimited", "Only the host's bandwidth limits it."}})
                .byDefault("unlimited"),
            integer("max_spans", "Timeline spans", "The timeline is cut after about this many.")
                .range(1, 1e7)
                .byDefault(50'000)};
}

std::vector<Parameter> calibrationParameters()
{
    const Condition hasNoFile{"calibration", {Condition::anyFile}, true};
    const Condition hasNoSeries{"series", {"auto"}};
    return {file("calibration", "Measured runs",
                 "A table of measured runs, to which the efficiency and the update cost are fitted.", {".csv", ".tsv"}),
            text("series", "Series",
                 "Which rows to fit. Without a file, one of the built-in series: mlperf-v1.1-bert, "
                 "mlperf-v1.1-resnet50, mlperf-v2.0-bert or mlperf-v2.0-resnet50.")
                .orWords(
                    {{"auto", "Auto", "The file's rows of this workload and chip; without a file, the chip's preset."}})
                .byDefault("auto"),
            number("tile_efficiency", "Tile efficiency",
                   "The ideal time of compute, exchange and sync on a chip, over their real time. Compute never passes "
                   "the peak.")
                .range(1e-3, 10)
                .unit("share")
                .when(hasNoFile)
                .when(hasNoSeries),
            number("update_ms_per_mparam", "Update cost",
                   "Time of an update beyond the ideal all-reduce, for each million parameters of the model.")
                .range(0, 1e3)
                .unit("ms")
                .when(hasNoFile)
                .when(hasNoSeries)};
}

/// The chip's preset gives each its value.
std::vector<Parameter> hardwareParameters()
{
    return {
        number("clock_mhz", "Clock", "Of the tiles and the exchange.").range(1, 1e5).unit("MHz"),
        integer("tiles", "Tiles", "Cores of one IPU, each with its own memory.").range(1, 1e6),
        integer("tile_kib", "Tile memory", "The SRAM of one tile.").range(1, 1e8).unit("KiB"),
        number("reserved_share", "Reserved memory", "For code, exchange buffers and the uneven filling of tiles.")
            .range(0, 0.99)
            .unit("share"),
        integer("tile_macs", "MACs a cycle", "Of one tile at up to 16 bits; a quarter as many at 32.").range(1, 1e6),
        integer("exchange_bytes", "Exchange width", "What one tile receives in a cycle.").range(1, 1e6).unit("B"),
        integer("sync_cycles", "Sync", "Before each exchange on a chip.").range(0, 1e6).unit("cycles"),
        number("link_gb_per_s", "Link bandwidth", "Between neighbouring IPUs, both directions summed.")
            .range(1e-3, 1e6)
            .unit("GB/s"),
        number("gateway_gb_per_s", "Gateway bandwidth", "Between neighbouring pods, both directions summed.")
            .range(1e-3, 1e6)
            .unit("GB/s"),
        number("link_efficiency", "Link efficiency", "The payload's part of a link's or a gateway's bandwidth.")
            .range(1e-3, 1)
            .unit("share"),
        number("hop_us", "Hop latency", "Of one transfer between chips, with its sync.").range(0, 1e6).unit("us"),
        integer("pod_ipus", "IPUs a pod", "The most that links join. Larger jobs cross gateways.").range(1, maxIpus),
        number("streaming_gb_per_s", "Streaming bandwidth", "Between one IPU and its streaming memory.")
            .range(1e-3, 1e6)
            .unit("GB/s"),
        number("host_gb_per_s", "Host bandwidth", "From one host to its IPUs.").range(1e-3, 1e6).unit("GB/s")};
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>({networkParameters(), mainParameters(), group("Plan", planParameters()),
                                    group("Calibration", calibrationParameters()),
                                    group("Hardware", hardwareParameters())});
}

} // namespace accelscope::ipu
