title: The most frugal E-PUR
question: Which E-PUR serves the most requests a joule within a latency target?
description: A search over E-PUR's lanes, width, clock and batching settings, for 500 speech requests a second with a 99th percentile of at most 500 ms. Each policy is tuned with its own hardware, on three seeds.
simulator: batching
parameters:
  accelerator: epur
  network: deepspeech2
  load_rps: 500
  requests: 3000
  policy: [padding, ebatch]
  lanes: 8..256:8
  dot_width: 16..256:x2
  clock_mhz: 200..1000:100
  queue_delay_ms: 0..480:20
  max_steps: 32..2048:x2
  wait_ms: 0..480:20
  seed: 1..3
search:
  maximize: [requests_per_joule]
  subject_to: [latency_p99_ms<=500, not overloaded]
  for_each: [policy]
  runs: 900
figures:
  - {name: front, title: Efficiency against latency, kind: front, x: limit_1, y: objective_1, log_x: true}
  - {name: machine, title: The machine, kind: machine}
  - {name: parallel, title: Every setting and result, kind: parallel,
     y: [policy, lanes, dot_width, clock_mhz, area_mm2, limit_1, objective_1]}
  - {name: course, title: The course of the search, tab: Course, kind: front, x: design, y: objective_1}
