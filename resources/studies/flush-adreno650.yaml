title: Flush periods on Adreno 650
question: How often should an engine flush to Adreno 650?
description: MobileNet V2 under TensorFlow Lite and ARM Compute Library of 2024, by flush period, with timelines and the causes of overhead.
answer:
  form: each
  metric: [latency_ms, flushes]
  compare: engine
  case: engines
  lead: Flush
  says: "every {best_period} under {name} ({best_latency_ms} against its own rule's {engine_latency_ms})"
  opens_on: Side by side
  columns: case=periods period=engine,best,end
  at_ms: 1
simulator: mobile-gpu
parameters:
  gpu: adreno650
cases:
  - name: engines
    parameters: {engine: [tflite, acl]}
  - name: periods
    parameters: {engine: acl, period: [acl-2022, engine, best, planned, end]}
  - name: networks
    parameters:
      engine: [tflite, acl]
      workload: [mobilenetv1, mobilenetv2, squeezenet, resnet18, resnet50]
figures:
  - name: curve
    title: Latency against flush period
    kind: distribution
    case: engines
    table: curve
    x: flush_period
    y: simulated_ms
    panels: engine
    log_x: true
    overlays:
      - {mark: points, label: Engine's rule, case: engines, table: rules, filter: rule=engine, x: flush_period, y: simulated_ms}
      - {mark: points, label: Best period, case: engines, table: rules, filter: rule=best, x: flush_period, y: simulated_ms}
  - {name: timeline, title: Host and GPU under ARM Compute Library, kind: timeline, case: periods, table: inference,
     rename: ["Flush period: planned=Planned flushes"]}
  - {name: overhead, title: Overhead by cause under ARM Compute Library, kind: stacked, case: periods, table: overheads,
     x: period, y: time_ms, series: cause}
  - {name: speedup, title: Speed-up over the engine's rule, kind: bar, case: networks, table: rules,
     filter: "rule=best,planned", x: workload, y: 100 * (rule_speedup - 1), series: rule_label, panels: engine,
     y_label: Speed-up (%), values: true}
  - {name: rules, title: "Other engines' rules, at each engine's costs", tab: Rules, kind: bar, case: engines, table: rules,
     filter: "rule!=engine rule!=acl", x: rule_label, y: simulated_ms, series: engine}
  - {name: sensitivity, title: "The best period, and those within 1% of it, across plausible costs", tab: Costs, kind: bar,
     case: engines, table: sensitivity, x: scenario, y: best, y_range: [good_from, good_to],
     range_label: Periods within 1% of the best, panels: engine}
  - {name: machine, title: Where kernels wait under ARM Compute Library, tab: Machine, kind: machine, case: periods,
     filter: "period=engine,best,end"}
