# The study in which "Write my own policy" starts.
title: My own policy
question: How does my policy compare with the built-in ones?
description: Your script serves WMT sentences on E-PUR beside two built-in policies, each at its own best settings.
answer:
  metric: max_load_rps
  given: [accelerator, network]
  says: "{name} sustains {max_load_rps} within {latency_target_ms}"
simulator: batching
parameters:
  accelerator: epur
  network: gnmt
  policy: [padding, ebatch, script]
  queue_delay_ms: best
  max_steps: best
  find_max_load: true
  load_rps: 500..4500:1000
  requests: 5000
  latency_target_ms: 150
baseline: policy=padding
figures:
  - {name: latency-load, title: Tail latency against load, kind: line, x: load_rps, y: latency_p99_ms, log_y: true,
     hollow: overloaded, hollow_label: Overloaded, lines: [{y: latency_target_ms, label: Target}]}
  - {name: efficiency-load, title: Energy efficiency against load, kind: line, x: load_rps, y: requests_per_joule,
     hollow: overloaded, hollow_label: Overloaded}
  - {name: lane-time, title: What the lanes do, tab: Lanes, kind: stacked, table: lane_time, x: policy, series: activity,
     y: time_share, filter: load_rps=2500,
     rename: [useful=Useful, padding=Padding, idle_lanes=Idle lanes, weight_loads=Weight loads, state=State,
              no_batch=No batch]}
  - {name: timeline, title: Lanes over time, tab: Timeline, kind: timeline, table: lanes, filter: load_rps=2500}
