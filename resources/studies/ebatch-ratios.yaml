title: E-BATCH's published gains
question: At which loads, and over which baseline, do E-BATCH's published gains hold?
description: The paper reports 1.8 times the throughput and 3.6 times the energy efficiency on E-PUR, and 2.1 and 1.6 times on a TPU, but its abstract names no baseline or load. Here E-BATCH is set against each other policy at each load, all with their default settings.
simulator: batching
parameters:
  policy: [padding, bucketing, cellular, ebatch]
  accelerator: [epur, tpu]
  requests: 20000
cases:
  - name: speech
    parameters: {network: deepspeech2, load_rps: 100..1300:100}
  - name: translation
    parameters: {network: gnmt, load_rps: 500..6500:500}
baseline: policy=ebatch
