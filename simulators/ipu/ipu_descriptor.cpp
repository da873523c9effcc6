#include "simulators/ipu/ipu_descriptor.h"

namespace accelscope::ipu {
namespace {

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
    return {.id = "ipu",
            .title = "IPU pipelines",
            .question = "How should I spread this model over IPUs, and what will more of them buy?",
            .modelVersion = 1,
            .parameters = declareParameters(),
            .metrics = metrics(),
            .tables = tables(),
            .figures = figures};
}

} // namespace accelscope::ipu
