#include "simulators/ipu/ipu_descriptor.h"

#include "simulators/ipu/networks/network_source.h"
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
    std::vector<Parameter> parameters =
        workloadParameters({.bits = 16, .extraNetworks = ipuNetworks(), .declaresBatch = false});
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

std::vector<Metric> metrics()
{
    return {
        {"samples_per_s", "Throughput", "samples/s", "Of all replicas together.", Better::Higher, true},
        {"parallel_efficiency", "Parallel efficiency", "share",
         "The part of their time in which the IPUs run passes: throughput over that of as many IPUs that never "
         "communicate, wait or update.",
         Better::Higher, true},
        {"peak_share", "Share of peak", "share",
         "Useful MACs over the 16-bit peak. Training counts three for each forward one.", Better::Higher},
        {"pipeline_utilization", "Pipeline utilisation", "share",
         "The part of the schedule's slots that hold a pass. The others are bubbles.", Better::Higher, true},
        {"memory_peak_mib", "Peak memory", "MiB", "Of the fullest IPU, with its code and buffers.", Better::Lower,
         true},
        {"step_ms", "Step time", "ms", "Of all accumulated micro-batches and the update.", Better::Lower},
        {"latency_ms", "Latency", "ms", "In inference, of one micro-batch through a replica.", Better::Lower},
        {"samples_per_step", "Global batch", "samples", "Micro-batch x accumulation x replicas x packing."},
        {"ipus_per_replica", "IPUs a replica", "", "As given or chosen.", Better::Neither, true},
        {"replicas", "Replicas", "", "Copies of the network."},
        {"micro_batches", "Micro-batches a step", "", "The accumulation, as given or chosen."},
        {"recomputes", "Recomputes", "", "1 if forward passes are run again, or else 0."},
        {"streams_optimizer", "Streams optimiser state", "", "1 if the state is in streaming memory, or else 0."},
        {"fitted_efficiency", "Fitted tile efficiency", "share", "From the calibration."},
        {"fitted_update_ms_per_mparam", "Fitted update cost", "ms",
         "From the calibration, for each million parameters."},
    };
}

std::vector<TableDeclaration> tables()
{
    const Metric ipu{"ipu", "IPU", "", "Its place in a replica, from 0."};
    return {
        {"stages",
         "Stages",
         "The split: what each IPU of a replica runs.",
         {ipu,
          {"first_layer", "First layer", "", "Its first compute layer."},
          {"last_layer", "Last layer", "", "Its last compute layer."},
          {"layers", "Layers", "", "Its compute layers, as the parameter split counts them."},
          {"parameters", "Parameters", "", "Its trained values."},
          {"forward_ms", "Forward pass", "ms", "Of one micro-batch, with the sending of its result."},
          {"backward_ms", "Backward pass", "ms",
           "Of one micro-batch, with recomputation and the sending of its result."},
          {"stash_depth", "Stash depth", "", "The most micro-batches that await their backward pass."},
          {"memory_mib", "Memory", "MiB", "All that it holds."}}},
        {"memory",
         "Memory",
         "What each IPU of a replica holds; in a design that does not fit, under the leanest split.",
         {ipu, {"part", "Part", "", "What the memory holds."}, {"size_mib", "Memory", "MiB", "Its size."}},
         2},
        {"time",
         "Time by cause",
         "Where a step's time goes, as the mean over the IPUs.",
         {{"cause", "Cause", "", "Bubbles are slots without a pass; imbalance is the rest of a slot after a pass."},
          {"time_ms", "Time a step", "ms", "The causes add up to the step time."},
          {"time_share", "Share of time", "share", "Of the step time."}}},
        {"measured",
         "Measured runs",
         "The calibration's rows, or MLPerf's for this workload and chip. Each has its own set-up.",
         {{"measured_series", "Series", "", "As in the calibration."},
          {"measured_ipus", "IPUs", "", "Of the measured run."},
          {"measured_samples_per_s", "Measured throughput", "samples/s", "As in the calibration."},
          {"measured_peak_share", "Measured share of peak", "share", "Useful MACs over the 16-bit peak."},
          {"predicted_samples_per_s", "Fitted throughput", "samples/s",
           "The calibrated model's, for that row's set-up."},
          {"error", "Error", "share", "Fitted over measured throughput, less 1."},
          {"left_out_error", "Left-out error", "share", "The error of a fit to the other rows."}},
         2},
    };
}

constexpr const char* figures = R"(
- name: throughput
  title: Throughput
  kind: line
  x: ipus
  y: samples_per_s
  log_x: true
  log_y: true
  overlays:
    - {mark: points, label: Measured, table: measured, x: measured_ipus, y: measured_samples_per_s}
- {name: efficiency, title: Parallel efficiency, kind: line, x: ipus, y: parallel_efficiency, log_x: true, y_min: 0, y_max: 1}
- {name: comparison, title: Throughput and memory, kind: bar, y: [samples_per_s, memory_peak_mib], values: true}
- {name: time, title: Time by cause, kind: stacked, table: time, y: time_share, series: cause}
- name: memory
  title: Memory of each IPU
  tab: Memory
  kind: stacked
  table: memory
  x: ipu
  y: size_mib
  series: part
  lines: [{y: tiles * tile_kib / 1024, label: Capacity}]
- {name: pipeline, title: One step of a replica, tab: Timeline, kind: timeline, table: pipeline}
- name: peak
  title: Share of the peak rate
  tab: Efficiency
  kind: line
  x: ipus
  y: peak_share
  log_x: true
  y_min: 0
  overlays:
    - {mark: points, label: Measured, table: measured, x: measured_ipus, y: measured_peak_share}
)";

} // namespace

Descriptor makeDescriptor()
{
    Descriptor descriptor{.id = "ipu",
                          .title = "IPU pipelines",
                          .question = "How should I spread this model over IPUs, and what will more of them buy?",
                          .metrics = metrics(),
                          .tables = tables(),
                          .figures = figures};
    for (const std::vector<Parameter>& group :
         {networkParameters(), mainParameters(), planParameters(), calibrationParameters(), hardwareParameters()}) {
        descriptor.parameters.insert(descriptor.parameters.end(), group.begin(), group.end());
    }
    return descriptor;
}

} // namespace accelscope::ipu
