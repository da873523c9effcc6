title: E-BATCH on a TPU-like array
question: Does batching by E-BATCH pay on a systolic array too?
description: Four policies, each at its own best settings, translate WMT sentences on a 128 by 128 array, compared by latency, throughput, energy and lane timelines.
answer:
  form: best
  metric: max_load_rps
  compare: policy
  case: target
  given: [accelerator, network, lanes, requests]
  says: "{name} sustains {max_load_rps} within {latency_target_ms}"
  opens_on: Side by side
  columns: case=saturated not policy=bucketing,cellular    # so that a policy that is added gets one
  at_ms: 33.6
  span_ms: 60
simulator: batching
parameters:
  accelerator: tpu
  network: gnmt
  policy: [padding, bucketing, cellular, ebatch]
  queue_delay_ms: best
  bucket_width: best
  cell_steps: best
  max_steps: best
  wait_ms: best
  latency_target_ms: 300
cases:
  - name: loaded
    parameters: {seed: 1..3, load_rps: 500..4500:800, requests: 10000}
  - name: frugal
    parameters: {seed: 1..3, load_rps: 500..4500:800, best_for: energy, requests: 10000}
  - name: saturated
    parameters: {seed: 1..3, arrivals: saturated, requests: 20000}
  - name: target
    parameters: {seed: 1..3, load_rps: 1500, best_for: energy, requests: 50000, find_max_load: true}
  - name: close-up
    parameters: {lanes: 6, depth: 2, load_rps: 1400, requests: 20, queue_delay_ms: 0, bucket_width: 10, cell_steps: 5,
                 max_steps: 48, wait_ms: 1}
baseline: policy=padding
figures:
  - {name: latency-load, title: "Tail latency against load, each policy tuned for it", kind: line, case: loaded,
     x: load_rps, y: latency_p99_ms, log_y: true, hollow: overloaded, hollow_label: Overloaded,
     lines: [{y: latency_target_ms, label: Target}]}
  - {name: gains, title: "Gain over padding, each policy saturated and tuned", kind: bar, case: saturated, x: policy,
     y: [throughput_rps, requests_per_joule], normalize: true, values: true}
  - {name: max-load, title: "Highest load within the target, each policy tuned", kind: bar, case: target, x: policy,
     y: max_load_rps, values: true}
  - {name: latency-distribution, title: "Latency distribution at 1,500 requests/s, tuned for energy",
     kind: distribution, case: target, table: latency, x: latency_ms, y: quantile}
  - {name: energy, title: "Energy by component at 1,500 requests/s", tab: Energy, kind: stacked, case: target,
     table: energy, x: policy, series: component, y: energy_per_request_mj,
     rename: [static=Static, compute=Compute, lanes=Lane operands, sram=SRAM, dram=DRAM, weight_loads=Weight loads,
              state=State]}
  - {name: efficiency-load, title: "Energy efficiency against load, each policy tuned for it", tab: Energy, kind: line,
     case: frugal, x: load_rps, y: requests_per_joule, hollow: not meets_target, hollow_label: Misses the target}
  - {name: lane-time, title: What the lanes do when saturated, tab: Energy, kind: stacked, case: saturated,
     table: lane_time, x: policy, series: activity, y: time_share,
     rename: [useful=Useful, padding=Padding, idle_lanes=Idle lanes, weight_loads=Weight loads, state=State,
              no_batch=No batch]}
  - {name: timeline, title: Twenty requests on six lanes and two layers, tab: Timeline, kind: timeline, case: close-up,
     table: lanes}
