#include "simulators/batching/batching_descriptor.h"

namespace accelscope::batching {
namespace {

std::vector<Metric> metrics()
{
    return {
        {"throughput_rps", "Throughput", "requests/s",
         "Requests over the time from the first arrival to the last result.", Better::Higher, true},
        {"requests_per_joule", "Energy efficiency", "requests/J",
         "Static energy counts for the whole run, idle time included.", Better::Higher, true},
        {"latency_mean_ms", "Mean latency", "ms", "From a request's arrival to its result.", Better::Lower, true},
        {"latency_p99_ms", "99th-percentile latency", "ms", "99% of requests take no longer.", Better::Lower, true},
        {"lane_utilization", "Lane utilisation", "share", "Useful lane-steps over lanes times steps run.",
         Better::Higher, true},
        {"max_load_rps", "Highest load within target", "requests/s",
         "Found with find_max_load; 0 if no load meets the latency target.", Better::Higher, true},
        {"overloaded", "Overloaded", "",
         "The load is above the policy's capacity, so latency depends only on the run's length."},
        {"meets_target", "Meets target", "", "Not overloaded, and the 99th percentile is within the latency target."},
        {"latency_p50_ms", "Median latency", "ms", "Half of the requests take no longer.", Better::Lower},
        {"latency_max_ms", "Longest latency", "ms", "Of any request.", Better::Lower},
        {"energy_per_request_mj", "Energy per request", "mJ", "Static energy included.", Better::Lower},
        {"energy_pj", "Energy", "pJ", "Of the whole run.", Better::Lower},
        {"power_w", "Mean power", "W", "Energy over the run's duration.", Better::Lower},
        {"offered_rps", "Offered load", "requests/s", "The rate at which this run's requests arrived."},
        {"duration_s", "Duration", "s", "From the first arrival to the last result."},
        {"completed", "Requests completed", "", "Every request completes, once."},
        {"useful_steps", "Useful steps", "steps", "The requests' lengths, summed."},
        {"padding_steps", "Padding steps", "steps", "Filler computed by lanes that had finished.", Better::Lower},
        {"passes", "Passes", "", "Batches run through the network. Each loads all weights.", Better::Lower},
        {"steps_per_pass", "Steps per pass", "steps", "The mean of the longest lane."},
        {"splits", "Splits", "", "How often a request's state was saved for a later pass.", Better::Lower}};
}

std::vector<TableDeclaration> tables()
{
    return {{"energy",
             "Energy",
             "Where the energy goes. The parts sum to the total.",
             {{"component", "Component", "",
               "static; compute (MACs); lanes (their operands); sram (weight reads); dram (activations and streamed "
               "weights); weight_loads; state (of split requests)."},
              {"energy_pj", "Energy", "pJ", "Over the whole run.", Better::Lower},
              {"energy_per_request_mj", "Energy per request", "mJ", "The mean over requests.", Better::Lower}}},
            {"latency",
             "Latency distribution",
             "Exact quantiles, by nearest rank.",
             {{"quantile", "Requests completed", "share", "The share of requests that take no longer."},
              {"latency_ms", "Latency", "ms", "From arrival to result.", Better::Lower}}},
            {"lane_time",
             "Lane time",
             "What the lanes do. The shares sum to 1.",
             {{"activity", "Activity", "",
               "useful; padding; idle_lanes (in a running batch); weight_loads; state; no_batch."},
              {"time_share", "Lane time", "share", "Of lanes times the run's duration."}}},
            {"history",
             "History",
             "The run in up to 32 periods, with about equal numbers of results.",
             {{"time_s", "Time", "s", "The end of the period."},
              {"waiting", "Requests waiting", "", "Arrived and unfinished, at that time."},
              {"pass_steps", "Steps per pass", "steps", "The mean over the period."}}}};
}

constexpr const char* figures = R"(
- {name: latency-load, title: Tail latency against load, kind: line, x: load_rps, y: latency_p99_ms, log_y: true,
   hollow: overloaded, hollow_label: Overloaded, lines: [{y: latency_target_ms, label: Target}]}
- {name: comparison, title: Throughput and energy efficiency, kind: bar, x: policy,
   y: [throughput_rps, requests_per_joule], values: true}
- {name: gains, title: Gain over the baseline, kind: bar, x: policy, y: [throughput_rps, requests_per_joule],
   normalize: true, values: true}
- {name: max-load, title: Highest load within the latency target, kind: bar, x: policy, y: max_load_rps, values: true}
- {name: step-limit, title: Latency against energy as the step limit varies, kind: line, x: energy_per_request_mj,
   y: latency_p99_ms, along: max_steps, point_labels: max_steps, filter: policy=ebatch not overloaded}
- {name: latency-distribution, title: Latency distribution, kind: distribution, table: latency, x: latency_ms,
   y: quantile, filter: not overloaded}
- {name: energy, title: Energy by component, tab: Energy, kind: stacked, table: energy, series: component,
   y: energy_per_request_mj,
   rename: [static=Static, compute=Compute, lanes=Lane operands, sram=SRAM, dram=DRAM, weight_loads=Weight loads,
            state=State]}
- {name: efficiency-load, title: Energy efficiency against load, tab: Energy, kind: line, x: load_rps,
   y: requests_per_joule, hollow: overloaded, hollow_label: Overloaded}
- {name: lane-time, title: What the lanes do, tab: Energy, kind: stacked, table: lane_time, series: activity,
   y: time_share,
   rename: [useful=Useful, padding=Padding, idle_lanes=Idle lanes, weight_loads=Weight loads, state=State,
            no_batch=No batch]}
- {name: timeline, title: Lanes over time, tab: Timeline, kind: timeline, table: lanes}
- {name: history, title: Queue and pass length over time, tab: History, kind: distribution, table: history, x: time_s,
   y: [waiting, pass_steps]}
)";

} // namespace

Descriptor makeDescriptor(const std::vector<PolicyKind>& policies)
{
    return {.id = "batching",
            .title = "RNN batching",
            .question = "Which batching policy serves requests of varying length with the least latency and energy?",
            .modelVersion = 1,
            .parameters = declareParameters(policies),
            .metrics = metrics(),
            .tables = tables(),
            .figures = figures};
}

} // namespace accelscope::batching
