title: Ceiba on larger arrays
question: Do Ceiba, CoSA and GAMMA keep up as the array grows 64-fold?
description: The third experiment of Ceiba's paper, on its four networks, with 1 to 64 times the processing elements and the same global buffer and bandwidths. Ceiba and GAMMA get 480 samples a layer. Beside them and CoSA are the best schedules found within Ceiba's bounds, and the proved optimum.
answer:
  form: change
  metric: cycles
  compare: scale
  for: scheduler
  filter: arch=ceiba-simba workload=resnet50 scheduler!=exact
  against: scheduler=exact
  relative: true
simulator: spatial
parameters:
  arch: [ceiba-simba, ceiba-eyeriss]
  workload: [resnet50, resnext50-folded, vgg16, deepbench]
  scale: 1..64:x4
  scheduler: [cosa, gamma, ceiba, ceiba-best, exact]
baseline: scheduler=cosa
figures:
  - {name: speedup, title: Speed-up over CoSA, kind: line, x: scale, y: cycles, series: scheduler, panels: arch,
     over: workload, aggregate: geomean, normalize: speedup, log_y: true}
  - {name: distance, title: Distance from the proved optimum, y: cycles, series: scheduler, panels: arch, filter: scheduler!=exact,
     normalize: true, baseline: scheduler=exact, y_label: Cycles over the optimum,
     kind: line, x: scale, over: workload, aggregate: geomean, log_y: true}
  - {name: cycles, title: Cycles, kind: line, x: scale, y: cycles, series: scheduler,
     panels: arch, over: workload, aggregate: geomean, log_y: true}
  - {name: networks, title: Speed-up over CoSA on Simba, tab: Networks, kind: line, filter: arch=ceiba-simba, x: scale,
     y: cycles, series: scheduler, panels: workload, columns: 2, normalize: speedup, log_y: true}
