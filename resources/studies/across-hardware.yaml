title: One network on four machines
question: How fast does one network run on a TPU, Simba, Eyeriss and a phone GPU?
description: ResNet-50 at batch 1 on four simulators' presets, which differ widely in size, clock and power.
answer: {form: each, metric: latency_ms, compare: case, lead: "{workload} takes", says: "{latency_ms} on {name}"}
parameters:
  workload: resnet50
cases:
  - {name: TPU v1, simulator: systolic, parameters: {config: tpu-v1}}
  - {name: Simba, simulator: spatial, parameters: {arch: simba}}
  - {name: Eyeriss, simulator: spatial, parameters: {arch: eyeriss}}
  - {name: Adreno 640, simulator: mobile-gpu, parameters: {gpu: adreno640}}
baseline: case='TPU v1'
figures:
  - {name: latency, title: Latency of one inference, kind: bar, y: latency_ms, log_y: true, values: true}
  - {name: relative, title: Energy against the TPU's, kind: bar, y: energy_pj, normalize: true, values: true}
