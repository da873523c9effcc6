title: E-BATCH's published gains
question: At which loads, and over which baseline, do E-BATCH's published gains hold?
description: The paper reports 1.8 times the throughput and 3.6 times the energy efficiency on E-PUR, and 2.1 and 1.6 times on a TPU, but its abstract names no baseline or load. Here E-BATCH is set against each other policy at each load, all with their default settings.
answer:
  form: each
  metric: requests_per_joule
  compare: accelerator
  filter: policy=ebatch
  against: policy=padding
  relative: true
simulator: batching
parameters:
  policy: [padding, bucketing, cellular, ebatch]
  accelerator: [epur, tpu]
  requests: 20000
cases:
  - name: speech
    parameters: {network: deepspeech2, load_rps: [50, 100, 140, 200, 280, 400, 560, 800, 1100, 1600]}
  - name: translation
    parameters: {network: gnmt, load_rps: [250, 500, 700, 1000, 1400, 2000, 2800, 4000, 5600, 8000]}
baseline: policy=ebatch
figures:
  - {name: epur-throughput, title: "E-BATCH's gain in throughput on E-PUR", kind: line,
     filter: accelerator=epur policy!=ebatch, x: load_rps, y: throughput_rps, series: policy, panels: case,
     normalize: speedup, log_x: true, y_label: E-BATCH over each policy,
     hollow: overloaded, hollow_label: That policy is overloaded,
     rename: &over [speech=Speech, translation=Translation],
     lines: [{y: 1.8, label: "Paper: 1.8"}]}
  - {name: epur-energy, title: "E-BATCH's gain in energy efficiency on E-PUR", kind: line,
     filter: accelerator=epur policy!=ebatch, x: load_rps, y: requests_per_joule, series: policy, panels: case,
     normalize: speedup, log_x: true, y_label: E-BATCH over each policy,
     hollow: overloaded, hollow_label: That policy is overloaded,
     rename: *over, lines: [{y: 3.6, label: "Paper: 3.6"}]}
  - {name: tpu-throughput, title: "E-BATCH's gain in throughput on the TPU-like array", kind: line,
     filter: accelerator=tpu policy!=ebatch, x: load_rps, y: throughput_rps, series: policy, panels: case,
     normalize: speedup, log_x: true, y_label: E-BATCH over each policy,
     hollow: overloaded, hollow_label: That policy is overloaded,
     rename: *over, lines: [{y: 2.1, label: "Paper: 2.1"}]}
  - {name: tpu-energy, title: "E-BATCH's gain in energy efficiency on the TPU-like array", kind: line,
     filter: accelerator=tpu policy!=ebatch, x: load_rps, y: requests_per_joule, series: policy, panels: case,
     normalize: speedup, log_x: true, y_label: E-BATCH over each policy,
     hollow: overloaded, hollow_label: That policy is overloaded,
     rename: *over, lines: [{y: 1.6, label: "Paper: 1.6"}]}
