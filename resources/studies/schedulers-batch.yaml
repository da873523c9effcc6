title: Schedulers at larger batches
question: Do the schedulers keep up as the batch grows from 1 to 64?
description: Four searches get 300 steps for each layer of ResNet-18 at batches of 1 to 64, against the optimum, proved with the preset's fixed bypasses.
answer: {form: change, metric: edp, relative: true, compare: batch, for: scheduler}
simulator: spatial
parameters:
  arch: [simba, eyeriss]
  workload: resnet18
  objective: edp
  batch: 1..64:x8
cases:
  - name: 300 steps
    parameters: {scheduler: [random, genetic, annealing, ceiba], steps: 300}
  - name: to its proof
    parameters: {scheduler: exact}
baseline: scheduler=exact
derived: {pj_per_mac: energy_pj / macs}
figures:
  - {name: edp, title: EDP over the optimum's, kind: line, table: layers, x: batch, y: edp, series: scheduler,
     panels: arch, normalize: true, aggregate: geomean, log_x: true}
  - {name: cycles, title: Cycles over those of the best EDP, kind: line, table: layers, x: batch, y: cycles,
     series: scheduler, panels: arch, normalize: true, aggregate: geomean, log_x: true}
  - {name: optimum, title: The optimum, kind: line, case: to its proof, x: batch, y: [utilization, pj_per_mac],
     series: arch,
     log_x: true}
