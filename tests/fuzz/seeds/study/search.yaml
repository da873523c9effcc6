simulator: batching
parameters:
  policy: padding,ebatch
  lanes: 8..32:x2
  seed: 1..2
  requests: 50
search: {maximize: requests_per_joule, subject_to: [latency_p99_ms<=900], for_each: policy, aggregate: worst, runs: 8}
