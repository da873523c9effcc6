- {name: latency-load, title: Tail latency against load, kind: line, x: load_rps, y: latency_p99_ms, log_y: true,
   hollow: overloaded, hollow_label: Overloaded, lines: [{y: latency_target_ms, label: Target}]}
- {name: comparison, title: Throughput and energy efficiency, kind: bar, x: policy,
   y: [throughput_rps, requests_per_joule], values: true}
- {name: gains, title: Gain over the baseline, kind: bar, x: policy, y: [throughput_rps, requests_per_joule],
   normalize: true, values: true}
- {name: max-load, title: Highest load within the latency target, kind: bar, x: policy, y: max_load_rps, values: true}
- {name: step-limit, title: Latency against energy as the step limit varies, kind: line, x: energy_per_request_mj,
   y: latency_p99_ms, along: max_steps, point_labels: max_steps, filter: policy=ebatch not overloaded}
- {name: latency-distribution, title: Latency distribution, kind: distribution, table: latency, x: latency_ms,
   y: quantile, filter: not overloaded}
- {name: machine, title: The machine, tab: Machine, kind: machine}
- {name: network, title: The network, tab: Network, kind: network}
- {name: energy, title: Energy by component, tab: Energy, kind: stacked, table: energy, series: component,
   y: energy_per_request_mj,
   rename: [static=Static, compute=Compute, lanes=Lane operands, sram=SRAM, dram=DRAM, weight_loads=Weight loads,
            state=State]}
- {name: efficiency-load, title: Energy efficiency against load, tab: Energy, kind: line, x: load_rps,
   y: requests_per_joule, hollow: overloaded, hollow_label: Overloaded}
- {name: lane-time, title: What the lanes do, tab: Energy, kind: stacked, table: lane_time, series: activity,
   y: time_share,
   rename: [useful=Useful, padding=Padding, idle_lanes=Idle lanes, weight_loads=Weight loads, state=State,
            no_batch=No batch]}
- {name: timeline, title: Lanes over time, tab: Timeline, kind: timeline, table: lanes}
- {name: history, title: Queue and pass length over time, tab: History, kind: distribution, table: history, x: time_s,
   y: [waiting, pass_steps]}
