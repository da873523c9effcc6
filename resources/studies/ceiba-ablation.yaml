title: What Ceiba's parts buy
question: How much of Ceiba's result comes from its bounds, and how much from learning?
description: Ceiba draws 480 samples for each layer of ResNet-50 on its Simba, with each of its bounds, and with learning on and off.
answer: {form: each, metric: cycles, compare: [bounds, learning], case: Ceiba, relative: true}
simulator: spatial
parameters:
  arch: ceiba-simba
  workload: resnet50
cases:
  - name: Optimum
    parameters: {scheduler: exact}
  - name: Ceiba
    parameters: {scheduler: ceiba, bounds: [none, upper, both], learning: [false, true], seed: 1..3}
  - name: Best within the bounds
    parameters: {scheduler: ceiba-best, bounds: [upper, both]}
baseline: scheduler=exact
figures:
  - {name: gap, title: How far from the optimum after 480 samples a layer, kind: bar, case: Ceiba, x: bounds, y: cycles,
     y_label: Cycles over the optimum's, normalize: true, series: learning, log_y: true, values: true, errors: spread,
     hollow: bounds=none, hollow_label: Greedy stands in for some layers}
  - {name: within, title: Beside the best found within the bounds, kind: bar, filter: "bounds=upper,both", x: bounds,
     y: cycles, y_label: Cycles over the optimum's, normalize: true, series: [case, learning], values: true,
     errors: spread}
  - {name: by-steps, title: "Best so far, by samples", kind: line, case: Ceiba, table: progress,
     filter: bounds!=none step>=20, x: step, y: best, y_label: Cycles, steps: true, errors: spread, series: learning,
     panels: bounds, log_x: true, log_y: true}
  - {name: space, title: The space before and after the bounds, tab: Space, kind: bar, case: Ceiba, table: space,
     filter: bounds=both learning=true, x: layer, y: log10_schedules, series: cut, errors: none, top: 12}
