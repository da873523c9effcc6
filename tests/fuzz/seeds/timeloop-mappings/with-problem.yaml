problem: {P: 8, C: 2, K: 4}
mapping:
  - {target: DRAM, type: temporal, factors: P8}
  - {target: Buffer, type: temporal, factors: C2 K4}
