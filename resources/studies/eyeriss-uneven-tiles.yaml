title: Uneven tiles on Eyeriss
question: What does Eyeriss gain when tiles need not divide a layer?
description: Each layer's proved best schedule among divisors stands beside the best found with shorter last tiles, on 14 x 12 processing elements.
answer: {form: change, metric: [cycles, energy_pj], compare: remainders, for: workload}
simulator: spatial
parameters:
  arch: eyeriss
  workload: [alexnet, resnet50, mobilenetv2]
  remainders: [false, true]
baseline: remainders=false
figures:
  - {name: cost, title: Cycles and energy over those with divisors alone, kind: bar, x: workload, y: [cycles, energy_pj],
     series: remainders, normalize: true}
  - {name: utilization, title: How much of the array ResNet-50's layers use, kind: bar, table: layers,
     filter: workload=resnet50 distinct, x: layer, y: utilization, series: remainders}
  - {name: gap, title: What any schedule could still gain at most, kind: bar, filter: remainders=true, x: workload,
     y: optimality_gap}
  - {name: loops, title: One layer with and without uneven tiles, tab: Schedule, kind: schedule, filter: workload=resnet50}
  - {name: array, title: The array in use, tab: Hardware, kind: diagram, table: array, filter: workload=resnet50}
