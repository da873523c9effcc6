title: Systolic dataflows
question: Which operand should stay in the array?
description: Weight, output and input stationary on a 64 x 64 array, against the best choice for each layer.
answer: {form: best, metric: total_cycles, compare: dataflow, filter: dataflow!=best, lead: "With one dataflow for all layers,"}
simulator: systolic
parameters:
  workload: [resnet50, mobilenetv2, bert-base, vit-b, gnmt]
  rows: 64
  cols: 64
  bandwidth: 64
  dataflow: [ws, os, is, best]
baseline: dataflow=ws
figures:
  - name: speedup
    title: Speed-up over weight stationary
    kind: bar
    x: workload
    y: total_cycles
    series: dataflow
    normalize: speedup
    summary: true
  - name: energy
    title: Energy against weight stationary
    kind: bar
    x: workload
    y: energy_pj
    series: dataflow
    normalize: true
    summary: true
  - name: utilization
    title: Where the cells' time goes in ResNet-50
    kind: stacked
    filter: workload=resnet50
    x: dataflow
    y: [utilization, lost_unused_cells, lost_fill_drain, lost_stalls]
    y_label: Share of the cells' time
  - name: choices
    title: ResNet-50's layers under each dataflow
    tab: Layers
    kind: bar
    table: layers
    filter: workload=resnet50 dataflow!=best
    x: layer
    y: total_cycles
    series: dataflow
    top: 16
  - {name: machine, title: What each dataflow moves in ResNet-50, tab: Machine, kind: machine,
     filter: workload=resnet50 dataflow!=best}
