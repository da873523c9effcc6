title: Ceiba at larger batches
question: Do Ceiba, CoSA and GAMMA keep up as the batch grows from 1 to 64?
description: The second experiment of Ceiba's paper, on its four networks, at batches of 1 to 64. Ceiba and GAMMA get 480 samples a layer. Beside them and CoSA are the best schedules found within Ceiba's bounds, and the proved optimum.
answer:
  form: change
  metric: cycles
  compare: batch
  for: scheduler
  filter: arch=ceiba-simba workload=resnet50 scheduler!=exact
  against: scheduler=exact
  relative: true
simulator: spatial
parameters:
  arch: [ceiba-simba, ceiba-eyeriss]
  workload: [resnet50, resnext50-folded, vgg16, deepbench]
  batch: 1..64:x4
  scheduler: [cosa, gamma, ceiba, ceiba-best, exact]
baseline: scheduler=cosa
figures:
  - {name: speedup, title: Speed-up over CoSA, kind: line, x: batch, y: cycles, series: scheduler, panels: arch,
     over: workload, aggregate: geomean, normalize: speedup, log_y: true}
  - {name: distance, title: Distance from the proved optimum, y: cycles, series: scheduler, panels: arch, filter: scheduler!=exact,
     normalize: true, baseline: scheduler=exact, y_label: Cycles over the optimum,
     kind: line, x: batch, over: workload, aggregate: geomean, log_y: true}
  - {name: cycles, title: Cycles for each sample, kind: line, x: batch, y: cycles / batch, y_label: Cycles a sample, series: scheduler,
     panels: arch, over: workload, aggregate: geomean, log_y: true}
  - {name: networks, title: Speed-up over CoSA on Simba, tab: Networks, kind: line, filter: arch=ceiba-simba, x: batch,
     y: cycles, series: scheduler, panels: workload, columns: 2, normalize: speedup, log_y: true}
