title: An array for serving Llama
question: Which array and DRAM serve Llama best?
description: A chip like TPU v4 serves Llama 3.1 8B at 8 bits to 32 clients, with more or fewer arrays and three memories.
answer:
  form: best
  metric: tokens_per_joule
  limit: tpot_mean_ms<=50
  compare: [arrays, case]
  name: "{arrays} arrays with {dram_kind}"
  says: "Within {limit} a token, {name} make the most of their energy, {tokens_per_joule}"
  given: [workload, weight_bits, rows, cols, clients]
simulator: serving
parameters:
  device: array
  config: tpu-v4
  weight_bits: 8
  kv_bits: 8
  arrays: 1..32:x2
  trace: azure-chat
  arrivals: closed
  clients: 32
  token_budget: 512
cases:
  # At 1,050 MHz, these are 137, 448 and 1,200 GB/s.
  - {name: LPDDR4, parameters: {dram_kind: lpddr4, bandwidth: 130}}
  - {name: GDDR6, parameters: {dram_kind: gddr6, bandwidth: 427}}
  - {name: HBM2, parameters: {dram_kind: hbm2, bandwidth: 1143}}
figures:
  - {name: rate, title: Output rate, kind: line, x: arrays, y: tokens_per_s, series: case, log_x: true}
  - {name: front, title: Energy efficiency against time per token, kind: line, x: tpot_mean_ms, y: tokens_per_joule,
     along: arrays, point_labels: arrays, series: case, log_x: true, lines: [{x: 50, label: Limit}]}
  - {name: time, title: Where the time goes with GDDR6, kind: stacked, case: GDDR6, table: time, x: arrays,
     series: activity, y: time_share}
  - {name: machine, title: The machine, tab: Machine, kind: machine, case: HBM2, filter: arrays=8}
