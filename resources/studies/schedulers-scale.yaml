title: Schedulers on larger arrays
question: Do the schedulers keep up as the hardware grows 64-fold?
description: Four searches get 300 steps for each layer of ResNet-18 on 1 to 64 times the hardware, against the optimum, proved with the preset's fixed bypasses.
answer: {form: change, metric: edp, relative: true, compare: scale, for: scheduler}
simulator: spatial
parameters:
  arch: [simba, eyeriss]
  workload: resnet18
  objective: edp
  scale: 1..64:x4
cases:
  - name: 300 steps
    parameters: {scheduler: [random, genetic, annealing, ceiba], steps: 300}
  - name: to its proof
    parameters: {scheduler: exact}
baseline: scheduler=exact
derived: {pj_per_mac: energy_pj / macs}
figures:
  - {name: edp, title: EDP over the optimum's, kind: line, table: layers, x: scale, y: edp, series: scheduler,
     panels: arch, normalize: true, aggregate: geomean}
  - {name: cycles, title: Cycles over those of the best EDP, kind: line, table: layers, x: scale, y: cycles,
     series: scheduler, panels: arch, normalize: true, aggregate: geomean}
  - {name: optimum, title: The optimum, kind: line, case: to its proof, x: scale, y: [latency_ms, energy_pj],
     series: arch, log_y: true}
