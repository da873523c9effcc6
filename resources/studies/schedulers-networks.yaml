title: Ceiba, CoSA and GAMMA
question: How close do Ceiba, CoSA and GAMMA come to the best schedule?
description: The first experiment of Ceiba's paper, on its four networks and two architectures, with 480 samples a layer for Ceiba and GAMMA. Beside them are the best schedules found within Ceiba's bounds, and the proved optimum.
answer:
  form: each
  metric: cycles
  compare: scheduler
  filter: arch=ceiba-simba scheduler!=exact
  against: scheduler=exact
  relative: true
simulator: spatial
parameters:
  arch: [ceiba-simba, ceiba-eyeriss]
  workload: [resnet50, resnext50-folded, vgg16, deepbench]
  scheduler: [cosa, gamma, ceiba, ceiba-best, exact]
baseline: scheduler=cosa
figures:
  - {name: speedup, title: Speed-up over CoSA, kind: bar, x: workload, y: cycles, series: scheduler, panels: arch,
     columns: 1, share_y: false, normalize: speedup, summary: true, values: true}
  - {name: distance, title: Distance from the proved optimum, y: cycles, series: scheduler, panels: arch, filter: scheduler!=exact,
     normalize: true, baseline: scheduler=exact, y_label: Cycles over the optimum,
     kind: bar, x: workload, columns: 1, share_y: false, summary: true, values: true}
  - {name: utilization, title: How busy the MAC units are, kind: bar, x: workload, y: utilization, series: scheduler,
     panels: arch, columns: 1}
  - {name: layers, title: "Speed-up over CoSA in DeepBench's layers", tab: Layers, kind: bar, table: layers,
     filter: workload=deepbench, x: layer, y: cycles, series: scheduler, panels: arch, columns: 1, normalize: speedup,
     log_y: true, summary: true}
  - {name: progress, title: "Best so far for ResNet-50, by samples", tab: Search, kind: line, table: progress,
     filter: "workload=resnet50 scheduler=gamma,ceiba step>=10", x: step, y: best, y_label: Cycles, series: scheduler,
     panels: arch, steps: true, log_x: true, log_y: true}
  - {name: loops, title: The schedules for Simba, tab: Schedule, kind: schedule,
     filter: "arch=ceiba-simba workload=resnet50 scheduler=cosa,ceiba,exact"}
