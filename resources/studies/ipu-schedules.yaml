title: Pipeline schedules on IPUs
question: Should I shard, group or interleave?
description: Three schedules train BERT base on four replicas of four IPUs, compared by throughput, memory and their bubbles.
answer: {form: best, metric: samples_per_s, compare: schedule, case: accumulation}
simulator: ipu
parameters:
  workload: bert-base
  ipus: 16
  stages: 4
  micro_batch: 1
  recompute: false
  schedule: [sharded, grouped, interleaved]
cases:
  - name: accumulation
    parameters: {accumulation: 8..512:x2}
  - name: recomputation
    parameters: {accumulation: 64, recompute: [false, true]}
  - name: close-up
    parameters: {accumulation: 8}
baseline: schedule=sharded
figures:
  - {name: throughput, title: Throughput against accumulation, kind: line, case: accumulation, x: accumulation,
     y: samples_per_s, y_min: 0}
  - {name: utilization, title: Slots that hold a pass, kind: line, case: accumulation, x: accumulation,
     y: pipeline_utilization, y_min: 0, y_max: 1}
  - {name: recomputation, title: What recomputation costs and saves, kind: bar, case: recomputation, x: schedule,
     series: recompute, y: [samples_per_s, memory_peak_mib], values: true}
  - {name: time, title: Time by cause, kind: stacked, case: recomputation, filter: not recompute, table: time,
     x: schedule, series: cause, y: time_share}
  - {name: memory, title: Memory of each IPU, tab: Memory, kind: stacked, case: recomputation, filter: not recompute,
     table: memory, x: ipu, panels: schedule, columns: 3, series: part, y: size_mib,
     lines: [{y: tiles * tile_kib / 1024, label: Capacity}]}
  - {name: pipeline, title: Eight micro-batches and an update, tab: Timeline, kind: timeline, case: close-up,
     table: pipeline}
  - {name: machine, title: How busy each schedule keeps the IPUs, tab: Machine, kind: machine, case: close-up}
