title: Schedulers on Eyeriss
question: Which scheduler finds the best schedules for Eyeriss, and how soon?
description: Four searches get 700 steps for each layer of ResNet-18, against the optimum of the energy-delay product, proved with the preset's fixed bypasses.
answer:
  form: best
  metric: edp
  compare: scheduler
  case: 700 steps
  against: scheduler=exact
  relative: true
  says: "In {steps} steps a layer, {name} comes closest to the optimum, at {edp} its energy-delay product"
  opens_on: Side by side
  columns: scheduler=random,ppo,exact
  picture: loops
simulator: spatial
parameters:
  arch: eyeriss
  workload: resnet18
  objective: edp
cases:
  - name: 700 steps
    parameters: {scheduler: [random, genetic, annealing, ppo], steps: 700, seed: 1..3}
  - name: to its proof
    parameters: {scheduler: exact, seed: 1..3}
baseline: scheduler=random
figures:
  - {name: by-steps, title: "Best so far, by steps", kind: line, table: progress, filter: step>=20, x: step,
     y: best / clock_mhz / 1000, y_unit: pJ x ms, y_label: Sum of the layers' EDP, series: scheduler, steps: true,
     errors: spread, log_x: true, log_y: true,
     overlays: [{mark: dashed, label: Lower bound, case: to its proof, table: progress, filter: step>=20, x: step,
                 y: bound / clock_mhz / 1000}]}
  - {name: by-time, title: "Best so far, by time", kind: line, table: progress_time, filter: time_s>=0.0002, x: time_s,
     y: best / clock_mhz / 1000, y_unit: pJ x ms, y_label: Sum of the layers' EDP, series: scheduler, steps: true,
     errors: spread, log_x: true, log_y: true,
     overlays: [{mark: dashed, label: Lower bound, case: to its proof, table: progress_time, filter: time_s>=0.0002,
                 x: time_s, y: bound / clock_mhz / 1000}]}
  - {name: gain, title: Gain in EDP over random search, kind: bar, table: layers, filter: distinct, x: layer, y: edp,
     series: scheduler, errors: none, y_label: Gain in EDP over random, normalize: speedup, summary: true}
  - {name: speedup, title: What the whole network gains in time and in energy, kind: bar, x: scheduler,
     y: [cycles, energy_pj], over: case, normalize: speedup, errors: spread, values: true}
  - {name: space, title: The space before and after the bounds of PPO, tab: Space, kind: bar, case: 700 steps,
     table: space, filter: scheduler=ppo, x: layer, y: log10_schedules, series: cut, errors: none}
  - {name: loops, title: One layer under three schedulers, tab: Schedule, kind: schedule,
     filter: "seed=1 scheduler=random,ppo,exact",
     rename: ["700 steps, Random=Random", "700 steps, PPO=PPO", to its proof=Exact]}
