arch:
  arithmetic: {name: MAC, instances: 3, meshX: 3}
  storage: [{name: Buffer, entries: 256}, {name: DRAM, technology: DRAM}]
problem: {R: 3, P: 29, C: 5, K: 2}
mapping:
  - {target: DRAM, type: temporal, factors: P=3 C=0}
  - {target: Buffer, type: temporal, factors: 'P=4,2 R=3 K=2 C=2,1', permutation: RPKC}
  - {target: Buffer, type: spatial, factors: 'P=3,2'}
