title: TransCycleGAN on IPUs
question: What will more IPUs buy a transformer GAN?
description: Predicted training throughput of TransCycleGAN on up to 256 IPUs, each with its best split, and why one IPU is too small.
answer: {form: change, metric: samples_per_s, compare: ipus, for: chip, case: scaling}
simulator: ipu
parameters:
  workload: transcyclegan
  micro_batch: 1
  accumulation: 32
cases:
  - name: scaling
    parameters: {chip: [gc200, bow], ipus: 1..256:x2}
  - name: depth
    parameters: {ipus: 16, stages: 2..16:x2}
  - name: close-up
    parameters: {ipus: 16, stages: 4, accumulation: 8}
figures:
  - {name: throughput, title: Predicted throughput, kind: line, case: scaling, x: ipus, y: samples_per_s,
     log_y: true, y_label: Predicted throughput}
  - {name: efficiency, title: Predicted parallel efficiency, kind: line, case: scaling, x: ipus,
     y: parallel_efficiency, y_min: 0, y_max: 1}
  - {name: time, title: Time by cause on GC200, kind: stacked, case: scaling, filter: chip=gc200, table: time, x: ipus,
     series: cause, y: time_share}
  - {name: depth, title: Pipeline depth on 16 IPUs, kind: bar, case: depth, x: stages, y: samples_per_s, values: true,
     x_label: IPUs in each pipeline, y_label: Predicted throughput}
  - {name: memory, title: Memory of each IPU of a replica, tab: Memory, kind: stacked, case: scaling,
     filter: "chip=gc200 ipus=1,2,16", table: memory, x: ipu, panels: ipus, columns: 3, series: part, y: size_mib,
     lines: [{y: tiles * tile_kib / 1024, label: Capacity}]}
  - {name: pipeline, title: Eight micro-batches on four IPUs, tab: Timeline, kind: timeline, case: close-up,
     table: pipeline}
