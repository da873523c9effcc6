title: Users on each GPU
question: How many users can one GPU serve at once?
description: Llama 3.1 8B answers chat within 2 s and 50 ms a token. No measurement checks how the H100 and the H200 rank here.
answer:
  form: best
  metric: max_users
  compare: device
  says: "The {name} serves the most users at once, {max_users}"
  given: [workload, trace, ttft_target_ms, tpot_target_ms]
simulator: serving
parameters:
  device: [a100-sxm-80, h100-sxm, h200-sxm, b200-sxm, l40s, rtx-4090, rtx-pro-6000]
  trace: azure-chat
  requests: 3000
  load_rps: 2
  token_budget: 2048
  max_sequences: 1024
  ttft_target_ms: 2000
  tpot_target_ms: 50
  find_max_load: true
baseline: device=h100-sxm
figures:
  - {name: users, title: Users at once within both targets (the fits cannot rank the H100 and the H200), kind: bar,
     x: device, y: max_users, values: true}
  - {name: max-load, title: Highest load within both targets, kind: bar, x: device, y: max_load_rps, values: true}
  - {name: time, title: Where the time goes at the given load, kind: stacked, table: time, x: device, series: activity,
     y: time_share}
