constraints:
  targets:
    - {target: Buffer, type: temporal, factors: P<=4 C=-1, permutation: CP}
    - {target: Buffer, type: spatial, factors: K2, permutation: KC, split: 1}
    - {target: Buffer, type: bypass, keep: [Weights], bypass: [Inputs]}
