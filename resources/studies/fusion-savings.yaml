title: Fusion against buffer size
question: What does fusing layers save on MobileNetV2 and on attention, and how large a buffer does it take?
description: Simba with a vector unit runs MobileNetV2, and one transformer block on 4,096 tokens, with and without fusion.
answer: {form: change, metric: [dram_words, latency_ms, energy_pj], compare: fusion, for: workload,
         filter: global_buffer_words=262144, given: [global_buffer_words, arch, vector_lanes]}
simulator: spatial
parameters:
  workload: [mobilenetv2, transformer]
  depth: 1
  sequence_length: 4096
  vector_lanes: 128
  global_buffer_words: 16384..4194304:x4
  fusion: [none, auto]
baseline: fusion=none
figures:
  - {name: traffic, title: DRAM traffic against buffer size, kind: line, x: global_buffer_words / 1024, y: dram_words,
     series: fusion, panels: workload, share_y: false, y_min: 0, log_x: true, x_label: Global buffer (KiB)}
  - {name: cost, title: Latency and energy over those without fusion, kind: line, filter: fusion=auto,
     x: global_buffer_words / 1024, y: [latency_ms, energy_pj], series: workload, normalize: true, y_min: 0, log_x: true,
     x_label: Global buffer (KiB)}
  - {name: least-traffic, title: The least that any groups can move, kind: line, table: least_traffic,
     filter: global_buffer_words=262144 fusion=auto, x: buffer_bytes, y: fused_bytes, panels: workload, log_x: true, log_y: true,
     share_y: false, overlays: [{mark: dashed, label: Least without fusion, table: least_traffic, y: unfused_bytes}]}
  - {name: mobilenet, title: MobileNetV2's groups in 256 KiB, tab: Network, kind: network,
     filter: global_buffer_words=262144 workload=mobilenetv2}
  - {name: attention, title: The transformer block's groups in 256 KiB, tab: Network, kind: network,
     filter: global_buffer_words=262144 workload=transformer}
  - {name: machine, title: Where the transformer block's energy goes, tab: Machine, kind: machine,
     filter: global_buffer_words=262144 workload=transformer}
