title: DRAM under an accelerator's traffic
question: How much of its peak does each DRAM give to streams, tiles and scattered reads?
description: Five devices serve three patterns of reads, tiles whose rows lie ever further apart, and mixes of reads and writes.
answer: {form: each, metric: bus_utilization, compare: trace, case: patterns, lead: The share of the peak is}
simulator: memory
parameters:
  kind: dram
  dram: [ddr4, ddr4_bg, lpddr4, gddr6, hbm2]
  requests: 20000
cases:
  - name: patterns
    parameters: {trace: [sequential, tiles, random], run_bytes: 256, stride_bytes: 50176}
  - name: strides
    parameters: {trace: tiles, run_bytes: 256, stride_bytes: 1024..1048576:x4}
  - name: writes
    parameters: {streams: [r, rrw, rw, w]}
baseline: none
figures:
  - {name: share, title: Share of the peak by pattern, kind: bar, case: patterns, x: trace, y: bus_utilization, series: dram}
  - {name: strides, title: Share of the peak by the stride of a tile's rows, kind: line, case: strides, x: stride_bytes,
     y: bus_utilization, series: dram, log_x: true, log_y: false, y_min: 0}
  - {name: writes, title: Share of the peak as writes join the reads, kind: bar, case: writes, x: streams,
     y: bus_utilization, series: dram}
  - {name: bandwidth, title: Bandwidth by pattern, kind: bar, case: patterns, x: trace, y: gb_per_s, series: dram}
