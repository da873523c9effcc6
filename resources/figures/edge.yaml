- name: predictions
  title: Predicted latency of the workload, on up to 16 of the fastest setups
  kind: bar
  table: predictions
  filter: rank <= 16
  x: engine
  y: latency_ms
  series: [variant]
  values: true
  y_label: Predicted latency
  overlays: [{mark: points, label: Measured, table: predictions, filter: rank <= 16, y: measured_ms}]
- name: trust
  title: How far to trust those predictions
  kind: bar
  table: predictions
  filter: rank <= 16
  x: engine
  y: [family_out_error, model_out_error]
  series: [variant]
  values: true
- {name: network, title: The network on the fastest setup, tab: Network, kind: network}
- {name: latency, title: Measured latency, kind: heatmap, table: measurements, x: model, y: setup, z: latency_ms}
- name: latency-bars
  title: Measured latency of each model
  kind: bar
  table: measurements
  filter: series_count <= 4
  x: model
  y: latency_ms
  series: [setup]
  order: ascending
- name: pareto
  title: Accuracy against measured latency
  kind: scatter
  table: measurements
  x: latency_ms
  y: top1
  series: [kind]
  rename: [cnn=CNNs, hybrid=Hybrids]
  panels: device
  pareto: true
  log_x: true
- name: estimated-pareto
  title: Published accuracy against predicted latency
  kind: scatter
  table: estimates
  x: latency_ms
  y: top1
  series: [family]
  panels: processor
  pareto: true
  log_x: true
  x_label: Predicted latency
- name: speedup
  title: Median speed-up over FP32
  tab: Formats
  kind: bar
  table: speedups
  x: engine
  y: speedup
  series: [kind]
  rename: [cnn=CNNs, hybrid=Hybrids]
  panels: precision
  values: true
  lines: [{y: 1, label: FP32}]
- name: speedup-map
  title: Speed-up over FP32 of each model
  tab: Formats
  kind: heatmap
  table: measurements
  filter: speedup > 0
  x: model
  y: setup
  z: speedup
  z_centre: 1
- {name: threads, title: Thread scaling, tab: Threads, kind: line, table: scaling, x: threads, y: speedup, series: [setup]}
- name: energy-pareto
  title: Accuracy against energy
  tab: Energy
  kind: scatter
  table: measurements
  x: energy_mj
  y: top1
  series: [kind]
  rename: [cnn=CNNs, hybrid=Hybrids]
  panels: device
  pareto: true
  log_x: true
- name: front
  title: The Pareto front of accuracy, latency and energy
  tab: Energy
  kind: scatter
  table: measurements
  filter: on_front
  x: latency_ms
  y: energy_mj
  series: [precision]
  panels: device
  point_labels: model
  log_x: true
  log_y: true
- {name: scores, title: ETBench score, tab: Scores, kind: heatmap, table: scores,
   filter: series_count > 4, x: family, y: setup, z: score, values: true}
- name: score-bars
  title: ETBench score of each family
  tab: Scores
  kind: bar
  table: scores
  filter: series_count <= 4
  x: family
  y: [score, score_per_watt]
  series: [setup]
  values: true
- name: efficiency
  title: ETBench score per watt
  tab: Scores
  kind: heatmap
  table: scores
  filter: series_count > 4 and score_per_watt > 0
  x: family
  y: setup
  z: score_per_watt
  values: true
- name: macs
  title: MACs by operator class
  tab: Models
  kind: stacked
  table: models
  x: model
  y: [macs_conv, macs_pwconv, macs_dwconv, macs_linear, macs_matmul]
  y_label: MACs
  top: 40
- name: values
  title: Other work by operator class
  tab: Models
  kind: stacked
  table: models
  x: model
  y: [elems_elementwise, elems_transcendental, elems_norm, elems_reduce, elems_layout]
  y_label: Values
  top: 40
- name: left-out
  title: Each measurement against its prediction without its family
  tab: Fit
  kind: scatter
  table: measurements
  filter: family_out_ms > 0
  x: latency_ms
  y: family_out_ms
  series: [kind]
  rename: [cnn=CNNs, hybrid=Hybrids]
  log_x: true
  log_y: true
  x_label: Measured latency
  y_label: Predicted latency
  overlays: [{mark: dashed, label: Exact, table: measurements, filter: family_out_ms > 0, y: latency_ms}]
