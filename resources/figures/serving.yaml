- {name: chips, title: Chips needed within both targets, kind: bar, y: chips_needed, values: true}
- {name: latency-load, title: Tail latency against load, kind: line, x: load_rps, y: [ttft_p99_ms, tpot_p99_ms],
   log_y: true}
- {name: clients, title: Output rate against time per token, kind: line, x: tpot_mean_ms, y: tokens_per_s,
   along: clients, point_labels: clients, filter: arrivals=closed}
- {name: comparison, title: Output rate and latency, kind: bar, y: [tokens_per_s, ttft_p99_ms, tpot_mean_ms],
   values: true}
- {name: max-load, title: Highest load within both targets, kind: bar, y: max_load_rps, values: true}
- {name: first-token, title: Time to the first token, kind: distribution, table: latency, x: ttft_ms, y: quantile}
- {name: later-tokens, title: Time for each later token, kind: distribution, table: latency, x: tpot_ms, y: quantile}
- {name: machine, title: The machine, tab: Machine, kind: machine}
- {name: time, title: Where the time goes, tab: Time and energy, kind: stacked, table: time, series: activity,
   y: time_share}
- {name: efficiency, title: Energy efficiency, tab: Time and energy, kind: bar, y: tokens_per_joule, values: true}
- {name: timeline, title: Requests and the cache over time, tab: Timeline, kind: timeline, table: slots}
- {name: calibration, title: The fit beside the measurements, tab: Calibration, kind: scatter, table: calibration,
   x: measured_ms, y: predicted_ms, series: quantity, log_x: true, log_y: true}
