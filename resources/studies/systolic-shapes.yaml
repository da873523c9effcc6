title: Array shape at equal area
question: Should 16,384 cells be laid out tall, square or wide?
description: Five arrays of equal area under two dataflows, and a map of all shapes from 32 to 512 cells a side.
answer: {form: best, metric: latency_ms, filter: rows*cols=16384, compare: [dataflow, rows, cols],
         lead: "Of the arrays with 16,384 cells,", name: "{rows} × {cols} {dataflow}"}
simulator: systolic
parameters:
  workload: [resnet50, mobilenetv2, vit-b]
  dataflow: [ws, os]
  rows: 32..512:x2
  cols: 32..512:x2
  vector_lanes: 128
baseline: dataflow=ws
figures:
  - name: equal-area
    title: Utilisation at equal area
    kind: line
    filter: rows*cols=16384
    x: rows
    x_label: Rows of the 16,384 cells
    y: utilization
    series: workload
    panels: dataflow
    over: cols
    log_y: true
  - name: map
    title: ResNet-50's latency by array shape
    kind: heatmap
    filter: workload=resnet50
    x: cols
    y: rows
    z: latency_ms
    panels: dataflow
    values: true
  - name: front
    title: ResNet-50's latency against area
    kind: scatter
    filter: workload=resnet50
    x: area_mm2
    y: latency_ms
    series: dataflow
    pareto: true
    log_x: true
    log_y: true
