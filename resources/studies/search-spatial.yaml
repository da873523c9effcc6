title: The best spatial design under 10 mm²
question: Which array under 10 mm² serves MobileNetV2 and BERT best?
description: A search over Simba's units and buffers, at 45 nm, for the least latency and energy on both networks. Each design gets its own best schedules.
simulator: spatial
parameters:
  arch: simba
  workload: [mobilenetv2, bert-base]
  objective: edp
  node_nm: 45
  dram_bandwidth: 64
  pes: 2..64:x2
  lanes: 2..32:x2
  lane_macs: 2..32:x2
  output_buffer_words: 16..1024:x2
  weight_buffer_words: 256..32768:x2
  input_buffer_words: 512..32768:x2
  global_buffer_words: 16384..2097152:x2
search:
  minimize: [latency_ms, energy_pj]
  subject_to: [area_mm2<=10]
  over: [workload]
  aggregate: geomean
  runs: 300
figures:
  - {name: front, title: Latency against energy, kind: front, x: objective_1, y: objective_2}
  - {name: machine, title: The machine, kind: machine}
  - {name: parallel, title: Every setting and result, kind: parallel}
  - {name: area, title: What area buys, tab: Area, kind: front, x: limit_1, y: [objective_1, objective_2]}
