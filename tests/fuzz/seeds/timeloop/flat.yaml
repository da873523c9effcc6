arch:
  arithmetic: {name: MAC, instances: 4, meshX: 4, energy: 1.5}
  storage:
    - {name: Buffer, entries: 64, word-bits: 8, block-size: 2, read_bandwidth: 4, vector-access-energy: 2}
    - {name: DRAM, technology: DRAM}
problem: {R: 3, P: 8, C: 2, K: 4, Wstride: 2}
mapping:
  - {target: Buffer, type: spatial, factors: K4, permutation: KC, split: 1}
  - {target: Buffer, type: temporal, factors: C2 R3, permutation: RC}
  - {target: Buffer, type: datatype, keep: [Weights, Outputs], bypass: [Inputs]}
  - {target: DRAM, type: temporal, factors: P=0}
