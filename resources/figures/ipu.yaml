- name: throughput
  title: Throughput
  kind: line
  x: ipus
  y: samples_per_s
  log_x: true
  log_y: true
  overlays:
    - {mark: points, label: Measured, table: measured, x: measured_ipus, y: measured_samples_per_s}
- {name: efficiency, title: Parallel efficiency, kind: line, x: ipus, y: parallel_efficiency, log_x: true, y_min: 0, y_max: 1}
- {name: comparison, title: Throughput and memory, kind: bar, y: [samples_per_s, memory_peak_mib], values: true}
- {name: time, title: Time by cause, kind: stacked, table: time, y: time_share, series: cause}
- {name: machine, title: The machine, tab: Machine, kind: machine}
- {name: network, title: The network, tab: Network, kind: network}
- name: memory
  title: Memory of each IPU
  tab: Memory
  kind: stacked
  table: memory
  x: ipu
  y: size_mib
  series: part
  lines: [{y: tiles * tile_kib / 1024, label: Capacity}]
- {name: pipeline, title: One step of a replica, tab: Timeline, kind: timeline, table: pipeline}
- name: peak
  title: Share of the peak rate
  tab: Efficiency
  kind: line
  x: ipus
  y: peak_share
  log_x: true
  y_min: 0
  overlays:
    - {mark: points, label: Measured, table: measured, x: measured_ipus, y: measured_peak_share}
