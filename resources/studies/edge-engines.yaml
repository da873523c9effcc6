title: Engines on a Jetson Orin and an M1
question: Which engine runs my network fastest on an edge device?
description: Three networks' latencies are predicted from fits to ETBench's early FP32 logs, each with its left-out error.
answer: {form: best, table: predictions, filter: rank > 0, metric: latency_ms, for: workload, name: "{engine} on the {device}'s {processor}"}
simulator: edge
parameters:
  measurements: etbench
  workload: [mobilenetv2, resnet18, resnet50]
figures:
  - {name: predictions, title: Predicted latency, kind: bar, table: predictions, filter: rank > 0, x: engine, y: latency_ms,
     series: [variant], panels: workload, log_y: true, y_label: Predicted latency}
  - {name: trust, title: How far to trust each prediction, kind: bar, table: predictions, x: engine,
     y: family_out_error, series: [variant], over: [workload], values: true, y_label: Median error on a new family}
  - {name: pareto, title: "ETBench's models on the Orin's CPU with ONNX Runtime", tab: Models, kind: scatter,
     table: estimates, filter: "engine='onnxruntime-cpp'", x: latency_ms, y: top1, series: [family],
     over: [workload], pareto: true, log_x: true, x_min: 20, x_label: Predicted latency, point_labels: model}
  - {name: macs, title: MACs by operator class, tab: Models, kind: stacked, table: models, filter: workload=resnet50,
     x: model, y: [macs_conv, macs_pwconv, macs_dwconv, macs_linear, macs_matmul], over: [workload], y_label: MACs,
     notes: false}
