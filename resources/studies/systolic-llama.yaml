title: An array for Llama decode
question: Which array decodes Llama fastest within 20 mm²?
description: Shapes from 8 to 1,024 cells a side decode 16 sequences at once, from memory that gives 256 GB/s.
answer:
  form: best
  metric: samples_per_s
  limit: area_mm2<=20
  compare: [dataflow, rows, cols]
  name: "{rows} × {cols} {dataflow}"
  says: "Within {limit}, the {dataflow} array of {rows} × {cols} decodes fastest, at {samples_per_s}"
simulator: systolic
parameters:
  workload: llama3-8b-decode
  batch: 16
  bandwidth: 256
  overlap_weights: true
  dataflow: [ws, os]
  rows: 8..256:x2
  cols: 32..1024:x2
figures:
  - name: front
    title: Speed against area
    kind: scatter
    filter: area_mm2<=60
    x: area_mm2
    y: samples_per_s
    series: dataflow
    pareto: true
    lines: [{x: 20, label: Limit}]
  - name: map
    title: Tokens a second of the shapes that fit
    kind: heatmap
    filter: area_mm2<=20
    x: cols
    y: rows
    z: samples_per_s
    panels: dataflow
    values: true
  - name: losses
    title: Where the cells' time goes, at 8,192 cells
    kind: stacked
    filter: rows*cols=8192
    x: rows
    over: cols
    y: [utilization, lost_unused_cells, lost_fill_drain, lost_stalls]
    y_label: Share of the cells' time
    panels: dataflow
