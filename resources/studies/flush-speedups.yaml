title: Flushing across networks and GPUs
question: Where does tuning the flush period pay?
description: The gain of the best period and of planned flushes over each engine's own rule, for five CNNs on three GPUs.
simulator: mobile-gpu
parameters:
  engine: [tflite, acl]
  gpu: [adreno650, adreno640, malig76]
  workload: [mobilenetv1, mobilenetv2, squeezenet, resnet18, resnet50]
  period: best
figures:
  - {name: speedup, title: The best period against the engine's rule, kind: bar, x: workload, y: speedup_over_engine,
     series: gpu, panels: engine, columns: 1, summary: true, y_label: Speed-up, lines: [{y: 1}]}
  - {name: planned, title: Planned flushes against the engine's rule, kind: bar, x: workload,
     y: engine_latency_ms / planned_latency_ms, series: gpu, panels: engine, columns: 1, summary: true, y_label: Speed-up,
     lines: [{y: 1}]}
  - {name: best-period, title: The best period, kind: bar, x: workload, y: best_period, series: gpu, panels: engine,
     columns: 1, values: true}
  - {name: overhead, title: Overhead that remains at the best period, kind: bar, x: workload, y: overhead_share,
     series: gpu, panels: engine, columns: 1}
