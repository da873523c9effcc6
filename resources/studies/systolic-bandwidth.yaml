title: Bandwidth for a TPU
question: How much DRAM bandwidth does each network need to keep the array busy?
description: TPU v1's array at batch 8, from a third of its real 49 bytes a cycle to forty times as much.
answer:
  form: best
  metric: bandwidth
  goal: lowest
  limit: lost_stalls<=0.1
  case: sweep
  for: workload
  lead: To stall for at most {limit} of the time,
  says: "{workload} needs {bandwidth}"
simulator: systolic
parameters:
  config: tpu-v1
  batch: 8
  workload: [resnet50, bert-base, gnmt, llama3-8b-decode]
cases:
  - name: sweep
    parameters: {bandwidth: 16..2048:x2}
  - name: real
figures:
  - name: performance
    title: Performance against bandwidth
    kind: line
    case: sweep
    x: bandwidth
    y: tops
    series: workload
    log_y: true
    lines: [{x: 48.571, label: TPU v1}]
  - {name: stalls, title: Share of cycles stalled, kind: line, case: sweep, x: bandwidth, y: lost_stalls, series: workload}
  - name: roofline
    title: The layers on TPU v1's roofline
    kind: scatter
    case: real
    table: layers
    x: intensity
    y: tops
    series: workload
    log_x: true
    log_y: true
    overlays:
      - {mark: line, label: Roof, table: roof, case: real, x: intensity, y: tops, series: config}
