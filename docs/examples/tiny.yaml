arch:
  arithmetic: {name: MAC, instances: 4, energy: 1}
  storage:
    - {name: Buffer, entries: 64, vector-access-energy: 2}
    - {name: DRAM, technology: DRAM, vector-access-energy: 100}
problem: {P: 8, C: 2, K: 4}
mapping:
  - {target: Buffer, type: spatial, factors: K4}
  - {target: Buffer, type: temporal, factors: C2}
  - {target: DRAM, type: temporal, factors: P8}
