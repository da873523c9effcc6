title: IPUs beside MLPerf
question: How close does the IPU model come to measured runs?
description: ResNet-50 on Bow at the accumulations that Graphcore submitted to MLPerf Training v2.0, beside the measured throughput.
answer:
  form: range
  table: measured
  filter: ipus=16 accumulation=2
  metric: left_out_error
  lead: "For {workload} on {chip}, the error of a throughput predicted from the other measured runs goes"
  says: "{left_out_error} on {measured_ipus} IPUs"
simulator: ipu
parameters:
  workload: resnet50
  chip: bow
  series: mlperf-v2.0-resnet50
  stages: 1
  micro_batch: 20
  accumulation: [2, 4, 10]
  ipus: 4..256:x2
figures:
  - {name: throughput, title: "Throughput, measured at accumulations of 10, 4 and 2", kind: line, x: ipus,
     y: samples_per_s, log_y: true,
     overlays: [{mark: points, label: Measured, table: measured, x: measured_ipus, y: measured_samples_per_s}]}
  - {name: peak, title: Share of the peak rate, kind: line, x: ipus, y: peak_share, y_min: 0,
     overlays: [{mark: points, label: Measured, table: measured, x: measured_ipus, y: measured_peak_share}]}
  - {name: errors, title: Error of each run when fitted to the other two, kind: bar, filter: ipus=16 accumulation=2,
     table: measured, x: measured_ipus, y: left_out_error, values: true, notes: false}
  - {name: time, title: Time by cause at an accumulation of 2, kind: stacked, filter: accumulation=2, table: time,
     x: ipus, series: cause, y: time_share}
