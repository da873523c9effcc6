title: Sizing a server
question: How many GPUs does my model need for my load?
description: The fewest GPUs of each kind that serve Llama 3.1 70B to chat requests within both latency targets.
answer:
  form: best
  metric: chips_needed
  compare: gpus
  for: device
  lead: The fewest chips that meet both targets are
  says: "{chips_needed} with the {device} ({gpus} to a replica)"
  given: [workload, load_rps, clients, trace, ttft_target_ms, tpot_target_ms]
simulator: serving
parameters:
  workload: llama-3.1-70b
  device: [h100-sxm, h200-sxm, b200-sxm]
  gpus: 1..8:x2
  replicas: fewest
  trace: azure-chat
  requests: 4000
  load_rps: 20
  token_budget: 2048
  ttft_target_ms: 2000
  tpot_target_ms: 50
figures:
  - {name: chips, title: GPUs needed, kind: bar, x: gpus, series: device, y: chips_needed, values: true}
  - {name: efficiency, title: Energy efficiency of those GPUs, kind: bar, x: gpus, series: device, y: tokens_per_joule,
     values: true}
  - {name: first-token, title: Time to the first token, kind: bar, x: gpus, series: device, y: ttft_p99_ms,
     lines: [{y: ttft_target_ms, label: Target}]}
  - {name: later-tokens, title: Time for each later token, kind: bar, x: gpus, series: device, y: tpot_p99_ms,
     lines: [{y: tpot_target_ms, label: Target}]}
