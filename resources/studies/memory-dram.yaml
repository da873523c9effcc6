title: DRAM under an accelerator's traffic
question: How much of its peak does each DRAM give to streams, tiles and scattered reads?
description: Five devices serve two reads and a write in three patterns, and then random reads of growing length.
simulator: memory
parameters:
  kind: dram
  dram: [ddr4, ddr4_bg, lpddr4, gddr6, hbm2]
  requests: 20000
cases:
  - name: patterns
    parameters: {trace: [sequential, tiles, random], streams: rrw, run_bytes: 256}
  - name: runs
    parameters: {trace: random, run_bytes: 256..16384:x2}
baseline: none
figures:
  - {name: share, title: Share of the peak by pattern, kind: bar, case: patterns, x: trace, y: bus_utilization, series: dram}
  - {name: bandwidth, title: Bandwidth by pattern, kind: bar, case: patterns, x: trace, y: gb_per_s, series: dram}
  - {name: runs, title: Share of the peak by the length of random reads, kind: line, case: runs, x: run_bytes,
     y: bus_utilization, series: dram, log_x: true, y_min: 0}
  - {name: hits, title: Row hits by the length of random reads, kind: line, case: runs, x: run_bytes, y: row_hit_rate,
     series: dram, log_x: true}
