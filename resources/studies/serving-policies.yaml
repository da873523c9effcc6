title: Policies for serving Llama
question: Which policy serves the most chat requests within both latency targets?
description: Four H100s serve Llama 3.1 8B to requests as long as those of Azure's conversation trace.
answer:
  form: best
  metric: max_load_rps
  compare: policy
  says: "{name} serves the most within both targets, {max_load_rps}"
  given: [workload, device, replicas, ttft_target_ms, tpot_target_ms]
  picture: timeline
simulator: serving
parameters:
  trace: azure-chat
  policy: [static, prefill-first, continuous, disaggregated]
  token_budget: 2048
  replicas: 4
  prefill_replicas: 2
  requests: 4000
  load_rps: 50
  ttft_target_ms: 500
  tpot_target_ms: 15
  find_max_load: true
  timeline_from: 2000    # the servers have filled by then
baseline: policy=continuous
figures:
  - {name: max-load, title: Highest load within both targets, kind: bar, x: policy, y: max_load_rps, values: true}
  - {name: tails, title: Tails at the given load, kind: bar, x: policy, y: [ttft_p99_ms, itl_p99_ms], values: true}
  - {name: later-tokens, title: Time for each later token at the given load, kind: distribution, table: latency,
     x: tpot_ms, y: quantile, log_x: true, lines: [{x: tpot_target_ms, label: Target}]}
  - {name: timeline, title: Requests and the cache in the middle of the run, tab: Timeline, kind: timeline, table: slots}
  - {name: machine, title: The machine, tab: Machine, kind: machine}
