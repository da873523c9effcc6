title: Schedulers on Eyeriss
question: Which scheduler finds the best schedules for Eyeriss, and how soon?
description: Four searches get 1,000 steps for each layer of AlexNet, against the proved optimum of the energy-delay product.
simulator: spatial
parameters:
  arch: eyeriss
  workload: alexnet
  objective: edp
cases:
  - name: searches
    parameters: {scheduler: [random, genetic, annealing, ceiba], steps: 1000, seed: 1..3}
  - name: proof
    parameters: {scheduler: exact}
baseline: scheduler=random
figures:
  - {name: by-steps, title: "Best so far, by steps", kind: line, table: progress, x: step, y: best, series: scheduler,
     steps: true, errors: band, log_x: true, log_y: true, y_label: "EDP, summed over layers (pJ x cycles)",
     overlays: [{mark: dashed, label: Lower bound, case: proof, table: progress, x: step, y: bound}]}
  - {name: by-time, title: "Best so far, by time", kind: line, table: progress_time, x: time_s, y: best,
     series: scheduler, steps: true, errors: band, log_x: true, log_y: true,
     y_label: "EDP, summed over layers (pJ x cycles)",
     overlays: [{mark: dashed, label: Lower bound, case: proof, table: progress_time, x: time_s, y: bound}]}
  - {name: gain, title: Gain in EDP over random search, kind: bar, table: layers, x: layer, y: edp, series: scheduler,
     normalize: speedup, summary: true}
  - {name: speedup, title: Speed-up over random search, kind: bar, table: layers, x: layer, y: cycles,
     series: scheduler, normalize: speedup, summary: true}
  - {name: space, title: The space before and after Ceiba's bounds, tab: Space, kind: bar, case: searches, table: space,
     x: layer, y: log10_schedules, series: cut, errors: none}
  - {name: loops, title: The optimal loop nest, tab: Schedule, kind: diagram, case: proof, table: loops}
