title: Array shape at equal area
question: Should 16,384 cells be laid out tall, square or wide?
description: Arrays of equal area and different shapes, and a map of all shapes from 16 to 512 a side for ResNet-50.
simulator: systolic
parameters:
  vector_lanes: 128
  ifmap_kib: 2048
  filter_kib: 2048
  ofmap_kib: 2048
cases:
  - name: equal
    parameters:
      workload: [resnet50, mobilenetv2, bert-base]
      dataflow: [ws, os]
      rows: 16..1024:x2
      cols: 16..1024:x2
  - name: map
    parameters: {rows: 16..512:x2, cols: 16..512:x2}
constraints:
  - case=map or rows*cols=16384
figures:
  - name: equal-area
    title: Utilisation at equal area
    kind: line
    case: equal
    x: rows
    x_label: Rows of 16,384 cells
    y: utilization
    series: workload
    panels: dataflow
    over: cols
  - {name: map, title: ResNet-50's latency by array shape, kind: heatmap, case: map, x: cols, y: rows, z: latency_ms, values: true}
  - {name: map-utilization, title: ResNet-50's utilisation by array shape, kind: heatmap, case: map, x: cols, y: rows,
     z: utilization, values: true}
