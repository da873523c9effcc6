title: Row-stationary on Eyeriss
question: What does Eyeriss give up by fixing its dataflow?
description: The best row-stationary schedule of each ResNet-18 layer stands beside the best of all schedules.
answer: {form: change, metric: [edp, cycles, energy_pj], compare: constraints}
simulator: spatial
parameters:
  arch: eyeriss
  workload: resnet18
  objective: edp
  constraints: [none, row-stationary]
baseline: constraints=none
figures:
  - {name: cost, title: Cycles and energy over the unconstrained optimum's, kind: bar, table: layers, filter: distinct,
     x: layer, y: [cycles, energy_pj], normalize: true, summary: true}
  - {name: energy, title: Energy by level and tensor, kind: stacked, table: energy, x: level, y: energy_pj,
     series: tensor, order: [Weights, Inputs, Outputs], panels: constraints}
  - {name: roofline, title: Roofline, kind: scatter, table: layers, x: intensity, y: macs_per_cycle, log_x: true,
     log_y: true, overlays: [{mark: line, label: Roof, table: roof, filter: constraints=none, x: intensity,
     y: macs_per_cycle}]}
  - {name: loops, title: One layer under each dataflow, tab: Schedule, kind: schedule}
  - {name: hierarchy, title: Buffer traffic, tab: Hardware, kind: diagram, table: hierarchy}
  - {name: array, title: The array in use, tab: Hardware, kind: diagram, table: array}
  - {name: machine, title: Where the energy goes under each dataflow, tab: Machine, kind: machine}
