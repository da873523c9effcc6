title: Flushing across networks and GPUs
question: Where does tuning the flush period pay?
description: The gain of the best period and of planned flushes over each engine's own rule, for five CNNs on three GPUs. ARM Compute Library has its rule of 2024.
answer:
  form: range
  metric: speedup_over_engine
  lead: The best period's speed-up over the engine's own rule runs
  says: "{speedup_over_engine}× for {workload} on {gpu} under {engine}"
simulator: mobile-gpu
parameters:
  engine: [tflite, acl]
  gpu: [adreno650, adreno640, malig76]
  workload: [mobilenetv1, mobilenetv2, squeezenet, resnet18, resnet50]
  period: best
figures:
  - {name: speedup, title: The best period against the engine's rule, kind: bar, x: workload,
     y: 100 * (speedup_over_engine - 1), series: gpu, panels: engine, y_label: Speed-up (%), values: true}
  - {name: planned, title: Planned flushes against the engine's rule, kind: bar, x: workload,
     y: 100 * (engine_latency_ms / planned_latency_ms - 1), series: gpu, panels: engine,
     y_label: Speed-up (%), values: true}
  - {name: best-period, title: The best period, kind: bar, x: workload, y: best_period, series: gpu, panels: engine,
     values: true}
  - {name: overhead, title: Overhead that remains at the best period, kind: bar, x: workload, y: overhead_share,
     series: gpu, panels: engine}
