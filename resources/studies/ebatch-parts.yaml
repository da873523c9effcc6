title: The parts of E-BATCH
question: What does each part of E-BATCH give?
description: From padding, E-BATCH's parts are added one at a time, and each design is tuned until the controller takes over. E-PUR translates WMT sentences with known lengths, and with a real decoder.
answer:
  form: each
  metric: max_load_rps
  compare: case
  filter: network=gnmt best_for=energy
  lead: As the parts are added, the highest load within 150 ms is
  says: "{max_load_rps} ({case})"
  given: [accelerator, network, lanes, requests]
simulator: batching
parameters:
  accelerator: epur
  network: [gnmt, gnmt-mlperf]
  best_for: [latency, energy]
  requests: 10000
  find_max_load: true
  seed: 1..3
cases:
  - name: padding
    parameters: {policy: padding, queue_delay_ms: best}
  - name: no filler
    parameters: {chaining: false, splitting: false, refills: false, max_steps: 0, wait_ms: best}
  - name: chaining
    parameters: {splitting: false, refills: false, max_steps: best, wait_ms: best}
  - name: splitting
    parameters: {refills: false, max_steps: best, wait_ms: best}
  - name: refills
    parameters: {max_steps: best, wait_ms: best}
  - name: controller
    parameters: {max_steps: auto, wait_ms: best, best_for: energy}
baseline: case=padding
figures:
  - {name: max-load, title: Highest load within the latency target, kind: bar, bars: horizontal,
     filter: best_for=energy, x: case,
     y: max_load_rps, panels: network, share_y: false, values: true,
     rename: &parts [padding=Padding, no filler=No filler, chaining=+ Chaining, splitting=+ Splitting, refills=+ Refills,
                     controller=+ Controller]}
  - {name: latency, title: "Lowest tail latency, at half of padding's capacity", kind: bar, bars: horizontal,
     filter: best_for=latency,
     x: case, y: latency_p99_ms, panels: network, share_y: false, values: true, rename: *parts}
  - {name: efficiency, title: "Energy efficiency within the target, at that load", kind: bar, bars: horizontal,
     filter: best_for=energy,
     x: case, y: requests_per_joule, panels: network, share_y: false, values: true, hollow: not meets_target,
     hollow_label: Misses the target, rename: *parts}
  - {name: network, title: GNMT with its decoder, tab: Network, kind: network, case: refills,
     filter: network=gnmt-mlperf best_for=latency seed=1}
