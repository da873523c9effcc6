title: Policies for serving Llama
question: Which policy serves the most chat requests within both latency targets?
description: Four H100s serve Llama 3.1 8B to requests as long as those of Azure's conversation trace.
answer:
  form: best
  metric: max_load_rps
  compare: policy
  case: chat
  says: "{name} serves the most within both targets, {max_load_rps}"
  given: [device, replicas, ttft_target_ms, tpot_target_ms]
  columns: requests=32
  picture: timeline
simulator: serving
parameters:
  trace: azure-chat
  policy: [static, prefill-first, continuous, disaggregated]
  token_budget: 2048
cases:
  - name: chat
    parameters: {replicas: 4, prefill_replicas: 2, requests: 4000, load_rps: 50, ttft_target_ms: 500, tpot_target_ms: 15,
                 find_max_load: true}
  - name: close-up
    parameters: {replicas: 2, requests: 32, load_rps: 20, kv_blocks: 800}
baseline: policy=continuous
figures:
  - {name: max-load, title: Highest load within both targets, kind: bar, case: chat, x: policy, y: max_load_rps,
     values: true}
  - {name: tails, title: Tails at 50 requests/s, kind: bar, case: chat, x: policy, y: [ttft_p99_ms, itl_p99_ms],
     values: true}
  - {name: later-tokens, title: Time for each later token at 50 requests/s, kind: distribution, case: chat,
     table: latency, x: tpot_ms, y: quantile, log_x: true}
  - {name: timeline, title: 32 requests on two GPUs with a small cache, tab: Timeline, kind: timeline, case: close-up,
     table: slots}
  - {name: machine, title: The machine, tab: Machine, kind: machine, case: close-up}
