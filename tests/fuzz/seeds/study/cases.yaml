title: Two machines
question: Which is faster?
simulator: systolic
parameters:
  workload: [alexnet, resnet18]
  batch: 1..2
cases:
  - name: array
    parameters: {rows: "8..32:x2", dataflow: ws, clock_mhz: 700.5}
  - name: tiles
    simulator: spatial
    parameters: {scheduler: greedy}
constraints: [rows*cols<=16384]
baseline: case=array
derived:
  cost: energy_pj * latency_ms
figures:
  - {name: time, kind: bar, x: workload, y: [latency_ms, cost], normalize: true}
