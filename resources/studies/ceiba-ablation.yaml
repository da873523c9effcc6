title: What Ceiba's parts buy
question: How much of Ceiba's result comes from its bounds, and how much from learning?
description: Ceiba schedules ResNet-18 on Eyeriss with each of its bounds, and with learning on and off.
answer: {form: change, metric: edp, compare: [bounds, learning]}
simulator: spatial
parameters:
  arch: eyeriss
  workload: resnet18
  objective: edp
  scheduler: ceiba
  steps: 300
  bounds: [none, upper, both]
  learning: [false, true]
  seed: 1..3
figures:
  - {name: gap, title: "How far from a proved lower bound after 300 steps a layer", kind: bar, x: bounds,
     y: 1 + optimality_gap, y_label: EDP over its lower bound, series: learning, values: true, errors: spread,
     hollow: bounds=none, hollow_label: "Nothing valid found: greedy stands in"}
  - {name: by-steps, title: "Best so far, by steps", kind: line, table: progress, filter: bounds!=none step>=20,
     x: step, y: best / clock_mhz / 1000, y_unit: pJ x ms, y_label: Sum of the layers' EDP, steps: true, errors: spread,
     series: learning, panels: bounds, log_x: true, log_y: true}
  - {name: space, title: The space before and after the bounds, kind: bar, table: space,
     filter: bounds=both learning=true, x: layer, y: log10_schedules, series: cut, errors: none}
