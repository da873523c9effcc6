# The curves are of the kind that has no markers, so that the marked periods and the measured points stand out.
- name: curve
  title: Latency against flush period
  kind: distribution
  table: curve
  x: flush_period
  y: simulated_ms
  over: [period]
  log_x: true
  overlays:
    - {mark: points, label: Engine's rule, table: rules, filter: rule=engine, x: flush_period, y: simulated_ms}
    - {mark: points, label: Best period, table: rules, filter: rule=best, x: flush_period, y: simulated_ms}
    - {mark: points, label: Measured, table: calibration, filter: sweep=network, x: flush_period, y: measured_ms}
- {name: latency, title: Latency, kind: line, y: latency_ms}
- {name: timeline, title: Host and GPU, kind: timeline, table: inference}
- {name: overhead, title: Overhead by cause, kind: stacked, table: overheads, y: time_ms, series: cause}
- name: speedup
  title: Speed-up over the engine's rule
  kind: bar
  table: rules
  filter: rule=best,planned
  y: 100 * (rule_speedup - 1)
  y_label: Speed-up (%)
  series: rule_label
  over: [period]
  values: true
- {name: machine, title: The machine, tab: Machine, kind: machine}
- {name: network, title: The network, tab: Network, kind: network}
- name: rules
  title: Other engines' rules, at this engine's costs
  tab: Rules
  kind: bar
  table: rules
  filter: rule!=acl # acl-2024 is the same rule
  x: rule_label
  y: simulated_ms
  over: [period]
  values: true
- name: sensitivity
  title: The best period, and those within 1% of it, across plausible costs
  tab: Costs
  kind: bar
  table: sensitivity
  x: scenario
  y: best
  y_range: [good_from, good_to]
  range_label: Periods within 1% of the best
  over: [period]
- name: calibration
  title: The measured sweep and the fitted model
  tab: Costs
  kind: distribution
  table: calibration
  x: flush_period
  y: fitted_ms
  y_label: Latency (ms)
  series: sweep
  over: [period]
  log_x: true
  overlays:
    - {mark: points, label: Measured, table: calibration, x: flush_period, y: measured_ms, series: sweep}
- name: residuals
  title: Residual error of the fit
  tab: Costs
  kind: line
  table: calibration
  x: flush_period
  y: residual
  series: sweep
  over: [period]
  log_x: true
  lines: [{y: 0}]
- {name: kernels, title: Kernel times, tab: Kernels, kind: line, table: kernels, x: kernel, y: time_us, over: [period], steps: true}
