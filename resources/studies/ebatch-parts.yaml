title: The parts of E-BATCH
question: What does each part of E-BATCH give?
description: From padding, E-BATCH's parts are added one at a time, on E-PUR with WMT sentences. The step limit is tuned for each figure, until the controller sets it.
answer:
  form: each
  metric: max_load_rps
  compare: case
  lead: Within 150 ms,
  given: [accelerator, network, lanes, requests]
simulator: batching
parameters:
  accelerator: epur
  network: gnmt
  load_rps: 1500
  latency_target_ms: 150
  requests: 30000
  find_max_load: true
  seed: 1..3
cases:
  - name: padding
    parameters: {policy: padding, queue_delay_ms: best}
  - name: no filler
    parameters: {chaining: false, splitting: false, refills: false, max_steps: 0, wait_ms: best}
  - name: + chaining
    parameters: {splitting: false, refills: false, max_steps: best, wait_ms: best}
  - name: + splitting
    parameters: {refills: false, max_steps: best, wait_ms: best}
  - name: + refills
    parameters: {max_steps: best, wait_ms: best}
  - name: + controller
    parameters: {max_steps: auto, wait_ms: best}
baseline: case=padding
figures:
  - {name: max-load, title: Highest load within 150 ms, kind: bar, x: case, y: max_load_rps, values: true}
