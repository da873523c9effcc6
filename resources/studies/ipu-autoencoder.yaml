title: Hierarchical autoencoder on IPUs
question: How far does replication carry a small model?
description: Predicted training throughput of a hierarchical autoencoder on up to 256 IPUs, with a global batch that grows with them or stays fixed.
answer: {form: change, metric: samples_per_s, compare: ipus, for: case}
simulator: ipu
parameters:
  workload: hier-autoencoder
  micro_batch: 4
  recompute: auto
  ipus: 1..256:x2
cases:
  - name: Batch 128 each
    parameters: {accumulation: 32}
  - name: Batch 1024 in all
    parameters: {accumulation: auto, global_batch: 1024}
figures:
  - {name: throughput, title: Predicted throughput by patches an update, kind: line, x: ipus, y: samples_per_s,
     series: case, log_y: true, y_label: Predicted throughput}
  - {name: efficiency, title: Predicted parallel efficiency, kind: line, x: ipus, y: parallel_efficiency, series: case,
     y_min: 0, y_max: 1}
  - {name: time, title: Time by cause at 1024 patches an update, kind: stacked, case: Batch 1024 in all, table: time,
     x: ipus, series: cause, y: time_share}
  - {name: memory, title: What fills the memory of an IPU, kind: bar, case: Batch 128 each, filter: ipus=1, table: memory,
     x: part, y: size_mib, order: descending, values: true, lines: [{y: tiles * tile_kib / 1024, label: Capacity}]}
