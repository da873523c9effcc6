arch:
  arithmetic: {name: MAC, instances: 2, energy: 1}
  storage:
    - {name: Buffer, entries: 64, metadata_datawidth: 4, metadata_storage_width: 8, metadata_storage_depth: 16}
    - {name: DRAM, technology: DRAM}
problem: {C: 4, K: 4, P: 8, densities: {Weights: {distribution: hypergeometric, density: 0.5}, Inputs: 0.25}}
mapping: {DRAM: {temporal: P8}, Buffer: {temporal: K4, x: C4}}
sparse_optimizations:
  targets:
    - name: Buffer
      representation-format:
        data-spaces:
          - {name: Weights, ranks: [{format: UOP, payload-word-bits: 0}, {format: CP, metadata-word-bits: 2}]}
          - {name: Inputs, ranks: [{format: B, flattened-rankIDs: [[C, P]]}]}
      action-optimization:
        - {type: skipping-spatial, target: Inputs, condition-on: [Weights]}
        - {type: gating, options: [{target: Outputs, condition-on: [Inputs]}]}
    - {name: MAC, compute-optimization: [{type: gating}]}
