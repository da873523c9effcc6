- {name: energy, title: Energy by level and tensor, kind: stacked, table: energy, x: level, y: energy_pj, series: tensor,
   order: [Weights, Inputs, Outputs]}
- name: roofline
  title: Roofline
  kind: scatter
  table: layers
  x: intensity
  y: macs_per_cycle
  log_x: true
  log_y: true
  overlays: [{mark: line, label: Roof, table: roof, x: intensity, y: macs_per_cycle}]
- {name: totals, title: Latency and energy, kind: bar, y: [latency_ms, energy_pj]}
- {name: layer-strip, title: "Layers: click one to see it in the machine", tab: Machine, kind: network, top: 0}
- {name: machine, title: The machine, tab: Machine, kind: machine}
- {name: network, title: "The network: drag over layers to fuse them", tab: Network, kind: network}
- {name: loops, title: The schedule, tab: Schedule, kind: schedule}
- {name: hierarchy, title: Buffer traffic, tab: Hardware, kind: diagram, table: hierarchy}
- {name: array, title: The array in use, tab: Hardware, kind: diagram, table: array}
- {name: by-kind, title: Cycles by kind of layer, tab: Layers, kind: bar, table: layers, x: layer, y: cycles, group: kind,
   aggregate: sum, top: 12}
- {name: by-block, title: Cycles by block, tab: Layers, kind: bar, table: layers, x: layer, y: cycles, group: block,
   aggregate: sum, top: 40}
- {name: layers, title: Cycles by layer, tab: Layers, kind: bar, table: layers, filter: distinct, x: layer, y: cycles, top: 32}
- {name: utilization, title: Utilisation by layer, tab: Layers, kind: bar, table: layers, filter: distinct, x: layer, y: utilization, top: 32}
- name: speedup
  title: Speed-up by layer
  tab: Layers
  kind: bar
  table: layers
  filter: distinct
  x: layer
  y: cycles
  normalize: speedup
  summary: true
- name: progress
  title: Best so far, by steps
  tab: Search
  kind: line
  table: progress
  x: step
  y: best
  y_unit: [pJ x cycles if objective=edp, pJ if objective=energy, cycles]
  steps: true
  errors: spread
  log_x: true
  log_y: true
  overlays: [{mark: dashed, label: Lower bound, table: progress, x: step, y: bound}]
- name: progress-time
  title: Best so far, by time
  tab: Search
  kind: line
  table: progress_time
  x: time_s
  y: best
  y_unit: [pJ x cycles if objective=edp, pJ if objective=energy, cycles]
  steps: true
  errors: spread
  log_x: true
  log_y: true
  overlays: [{mark: dashed, label: Lower bound, table: progress_time, x: time_s, y: bound}]
- {name: space, title: The space before and after bounds, tab: Search, kind: bar, table: space, x: layer, y: log10_schedules, series: cut, top: 12}
- name: training
  title: The best so far, and the mean of each epoch
  tab: Learning
  kind: line
  table: training
  x: samples
  y: [best, epoch_mean]
  y_unit: [pJ x cycles if objective=edp, pJ if objective=energy, cycles]
  share_y: false
  errors: spread
- name: probabilities
  title: "An episode of the layer with the most MACs: what the bounds allowed, and the policy's probabilities"
  tab: Learning
  kind: heatmap
  table: episode
  x: exponent
  y: choice
  z: probability
  panels: seed
  values: true
- {name: episode, title: "The last epoch's best episode: each factor, among those allowed", tab: Learning, kind: diagram, table: episode}
- name: least-traffic
  title: Least DRAM traffic against buffer size
  tab: Network
  kind: line
  table: least_traffic
  x: buffer_bytes
  y: fused_bytes
  log_x: true
  y_min: 0
  overlays:
    - {mark: dashed, label: Least without fusion, table: least_traffic, y: unfused_bytes}
    - {mark: points, label: As scheduled, table: least_traffic, y: run_bytes}
