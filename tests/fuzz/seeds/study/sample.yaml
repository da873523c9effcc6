simulator: batching
parameters:
  policy: padding,ebatch
  load_rps: 100..300:100
  requests: 50
sample: {points: 3, seed: 2}
