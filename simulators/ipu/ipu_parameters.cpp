#include "core/model/declarations.h"
#include "core/workload/workload_parameters.h"
#include "simulators/ipu/ipu_descriptor.h"
#include "simulators/ipu/search/planner.h"

namespace accelscope::ipu {
namespace {

using Kind = ParameterKind;

constexpr const char* planGroup = "Plan";
constexpr const char* calibrationGroup = "Calibration";
constexpr const char* hardwareGroup = "Hardware";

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
        {.name = "chip",
         .label = "Chip",
         .help = "The generation of IPU.",
         .kind = Kind::Choice,
         .fallback = "gc200",
         .choices = chipPresets()},
        {.name = "mode",
         .label = "Mode",
         .help = "Inference has no backward passes and no updates.",
         .kind = Kind::Choice,
         .fallback = "training",
         .choices = {{"training", "Training"}, {"inference", "Inference"}}},
        {.name = "ipus",
         .label = "IPUs",
         .help = "In all replicas together.",
         .fallback = 16,
         .minimum = 1,
         .maximum = maxIpus},
        {.name = "stages",
         .label = "IPUs a replica",
         .help = "The network is split over this many IPUs, and the others repeat that. It must divide the IPUs.",
         .fallback = "auto",
         .minimum = 1,
         .maximum = 4096,
         .choices = {{"auto", "Auto", "The fastest that fits."}}},
        {.name = "schedule",
         .label = "Schedule",
         .help = "How micro-batches move through a replica's IPUs.",
         .kind = Kind::Choice,
         .fallback = "grouped",
         .choices = {{"sharded", "Sharded", "One IPU works at a time, which saves memory but no time."},
                     {"grouped", "Grouped", "All IPUs run a forward pass, then all a backward pass."},
                     {"interleaved", "Interleaved",
                      "Neighbours run opposite passes, and stash half as much. In inference it equals grouped."}}},
        {.name = "micro_batch",
         .label = "Micro-batch",
         .help = "Samples, or packs of them, in one pass through one IPU.",
         .fallback = 4,
         .minimum = 1,
         .maximum = maxMicroBatch},
        {.name = "accumulation",
         .label = "Accumulation",
         .help = "Micro-batches through each replica in a step: between two updates or, in inference, in one call from "
                 "the host.",
         .fallback = 64,
         .minimum = 1,
         .maximum = maxAccumulation,
         .choices = {{"auto", "Auto", "The least that reaches the global batch."}}},
        {.name = "global_batch",
         .label = "Global batch",
         .help = "Samples in a step, in all replicas together.",
         .fallback = 1024,
         .minimum = 1,
         .maximum = 1e9,
         .appliesWhen = {{"accumulation", {"auto"}}}},
        {.name = "recompute",
         .label = "Recompute",
         .help = "Keep only checkpoints, and run the forward pass again during the backward one.",
         .kind = Kind::Boolean,
         .fallback = true,
         .choices = {{"auto", "Auto", "Whichever is faster and fits."}},
         .appliesWhen = {inTraining()}},
    };
}

std::vector<Parameter> planParameters()
{
    return {
        {.name = "packing",
         .label = "Packing",
         .help = "The mean number of sequences in one pack. Throughput counts sequences.",
         .kind = Kind::Number,
         .fallback = 1,
         .minimum = 1,
         .maximum = 1e4,
         .group = planGroup},
        {.name = "split",
         .label = "Split",
         .help = "The compute layers on each IPU of a replica, as in \"24 56 56 56\".",
         .kind = Kind::List,
         .fallback = "auto",
         .minimum = 1,
         .maximum = maxWorkloadLayers,
         .choices = {{"auto", "Auto", "The best that fits."}},
         .group = planGroup},
        {.name = "optimizer",
         .label = "Optimiser",
         .help = "It decides how much state each parameter has.",
         .kind = Kind::Choice,
         .fallback = "adam",
         .choices = {{"sgd", "SGD", "No state."},
                     {"momentum", "Momentum", "One 32-bit value, as also in LARS."},
                     {"adam", "Adam", "Two 32-bit values, as also in AdamW and LAMB."}},
         .appliesWhen = {inTraining()},
         .group = planGroup},
        {.name = "optimizer_state",
         .label = "Optimiser state",
         .help = "Where the optimiser's state lives.",
         .kind = Kind::Choice,
         .fallback = "auto",
         .choices = {{"auto", "Auto", "Divided or streamed, whichever is faster and fits."},
                     {"replicated", "Replicated", "Whole, in every replica."},
                     {"divided", "Divided", "Each replica keeps a share."},
                     {"streamed", "Streamed", "In streaming memory, from where each update fetches it."}},
         .appliesWhen = {{"optimizer", {"momentum", "adam"}}},
         .group = planGroup},
        {.name = "hosts",
         .label = "Hosts",
         .help = "Servers that feed the IPUs.",
         .fallback = "auto",
         .minimum = 1,
         .maximum = maxIpus,
         .choices = {{"auto", "Auto", "One for every 16 IPUs."}},
         .group = planGroup},
        {.name = "host_samples_per_s",
         .label = "Input rate of a host",
         .help = "Samples that one host can load and prepare.",
         .kind = Kind::Number,
         .fallback = "unlimited",
         .minimum = 1e-3,
         .maximum = 1e12,
         .unit = "samples/s",
         .choices = {{"unlimited", "Unlimited", "Only the host's bandwidth limits it."}},
         .group = planGroup},
        {.name = "max_spans",
         .label = "Timeline spans",
         .help = "The timeline is cut after about this many.",
         .fallback = 50'000,
         .minimum = 1,
         .maximum = 1e7,
         .group = planGroup},
    };
}

std::vector<Parameter> calibrationParameters()
{
    const std::vector<Condition> isNotFitted{{"calibration", {Condition::anyFile}, true}, {"series", {"auto"}}};
    return {
        {.name = "calibration",
         .label = "Measured runs",
         .help = "A table of measured runs, to which the efficiency and the update cost are fitted.",
         .kind = Kind::File,
         .group = calibrationGroup,
         .extensions = {".csv", ".tsv"}},
        {.name = "series",
         .label = "Series",
         .help = "Which rows to fit. Without a file, one of the built-in series: mlperf-v1.1-bert, "
                 "mlperf-v1.1-resnet50, mlperf-v2.0-bert or mlperf-v2.0-resnet50.",
         .kind = Kind::Text,
         .fallback = "auto",
         .choices = {{"auto", "Auto", "The file's rows of this workload and chip; without a file, the chip's preset."}},
         .group = calibrationGroup},
        {.name = "tile_efficiency",
         .label = "Tile efficiency",
         .help = "The ideal time of compute, exchange and sync on a chip, over their real time.",
         .kind = Kind::Number,
         .minimum = 1e-3,
         .maximum = 10,
         .unit = "share",
         .appliesWhen = isNotFitted,
         .group = calibrationGroup},
        {.name = "update_ms_per_mparam",
         .label = "Update cost",
         .help = "Time of an update beyond the ideal all-reduce, for each million parameters of the model.",
         .kind = Kind::Number,
         .maximum = 1e3,
         .unit = "ms",
         .appliesWhen = isNotFitted,
         .group = calibrationGroup},
    };
}

/// The chip's preset gives each its value.
std::vector<Parameter> hardwareParameters()
{
    const auto constant = [](const char* name, const char* label, Kind kind, double minimum, double maximum,
                             const char* unit, const char* help) {
        return Parameter{.name = name,
                         .label = label,
                         .help = help,
                         .kind = kind,
                         .minimum = minimum,
                         .maximum = maximum,
                         .unit = unit,
                         .group = hardwareGroup};
    };
    return {
        constant("clock_mhz", "Clock", Kind::Number, 1, 1e5, "MHz", "Of the tiles and the exchange."),
        constant("tiles", "Tiles", Kind::Integer, 1, 1e6, "", "Cores of one IPU, each with its own memory."),
        constant("tile_kib", "Tile memory", Kind::Integer, 1, 1e8, "KiB", "The SRAM of one tile."),
        constant("reserved_share", "Reserved memory", Kind::Number, 0, 0.99, "share",
                 "For code, exchange buffers and the uneven filling of tiles."),
        constant("tile_macs", "MACs a cycle", Kind::Integer, 1, 1e6, "",
                 "Of one tile at up to 16 bits; a quarter as many at 32."),
        constant("exchange_bytes", "Exchange width", Kind::Integer, 1, 1e6, "B", "What one tile receives in a cycle."),
        constant("sync_cycles", "Sync", Kind::Integer, 0, 1e6, "cycles", "Before each exchange on a chip."),
        constant("link_gb_per_s", "Link bandwidth", Kind::Number, 1e-3, 1e6, "GB/s",
                 "Between neighbouring IPUs, both directions summed."),
        constant("gateway_gb_per_s", "Gateway bandwidth", Kind::Number, 1e-3, 1e6, "GB/s",
                 "Between neighbouring pods, both directions summed."),
        constant("link_efficiency", "Link efficiency", Kind::Number, 1e-3, 1, "share",
                 "The payload's part of a link's or a gateway's bandwidth."),
        constant("hop_us", "Hop latency", Kind::Number, 0, 1e6, "us", "Of one transfer between chips, with its sync."),
        constant("pod_ipus", "IPUs a pod", Kind::Integer, 1, maxIpus, "",
                 "The most that links join. Larger jobs cross gateways."),
        constant("streaming_gb_per_s", "Streaming bandwidth", Kind::Number, 1e-3, 1e6, "GB/s",
                 "Between one IPU and its streaming memory."),
        constant("host_gb_per_s", "Host bandwidth", Kind::Number, 1e-3, 1e6, "GB/s", "From one host to its IPUs."),
    };
}

} // namespace

std::vector<Parameter> declareParameters()
{
    return concatenated<Parameter>(
        {networkParameters(), mainParameters(), planParameters(), calibrationParameters(), hardwareParameters()});
}

} // namespace accelscope::ipu
