title: E-BATCH's step limit
question: How much latency does a longer batch cost, and how much energy does it save?
description: The step limit N trades tail latency for energy on E-PUR, and dynamic control follows a latency target.
answer: {form: change, metric: [latency_p99_ms, energy_per_request_mj], compare: max_steps, case: fixed}
simulator: batching
parameters:
  accelerator: epur
  network: gnmt
  policy: ebatch
  requests: 10000
cases:
  - name: fixed
    parameters: {load_rps: [1500, 2500], max_steps: 8..512:x2, seed: 1..3}
  - name: auto
    parameters: {load_rps: [1500, 2500], max_steps: auto, latency_target_ms: [75, 100, 150, 250], seed: 1..3}
  - name: close-up
    parameters: {lanes: 6, depth: 2, load_rps: 2000, requests: 20, max_steps: [8, 32, 128], wait_ms: 1}
baseline: max_steps=8
figures:
  - name: trade-off
    title: Latency against energy as N varies
    kind: line
    case: fixed
    x: energy_per_request_mj
    y: latency_p99_ms
    along: max_steps
    series: load_rps
    point_labels: max_steps
    log_y: true
    errors: none
  - {name: target, title: Dynamic control follows its target, kind: line, case: auto, x: latency_target_ms,
     y: latency_p99_ms, series: load_rps, y_min: 0,
     overlays: [{mark: dashed, label: Target, case: auto, filter: load_rps=1500, x: latency_target_ms, y: latency_target_ms}]}
  - {name: efficiency, title: Energy efficiency against N, kind: line, case: fixed, x: max_steps,
     y: requests_per_joule, series: load_rps}
  - {name: energy, title: "Energy by component at 1,500 requests/s", kind: stacked, case: fixed, filter: load_rps=1500,
     table: energy, x: max_steps, series: component, y: energy_per_request_mj,
     rename: [static=Static, compute=Compute, lanes=Lane operands, sram=SRAM, dram=DRAM, weight_loads=Weight loads,
              state=State]}
  - {name: timeline, title: Twenty requests on six lanes and two layers, tab: Timeline, kind: timeline, case: close-up,
     table: lanes}
