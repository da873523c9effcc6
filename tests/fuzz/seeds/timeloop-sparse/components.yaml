architecture:
  version: 0.4
  nodes:
    - !Component {name: DRAM, class: DRAM, attributes: {datawidth: 8, width: 64}}
    - !Component
      name: Buffer
      class: SRAM
      attributes: {datawidth: 8, width: 16, depth: 32, metadata_storage_width: 8, metadata_storage_depth: 64}
      sparse_optimizations:
        representation_format:
          data_spaces:
            - {name: Weights, rank_application_order: inner_to_outer, ranks: [{format: UB}, {format: RLE}]}
            - {name: Inputs, ranks: [{format: U}, {format: CP}]}
        action_optimization: [{type: skipping, options: [{target: Outputs, condition_on: [Inputs, Weights]}]}]
    - !Container {name: PE, spatial: {meshX: 2}}
    - !Component {name: MAC, class: intmac, sparse_optimizations: {compute_optimization: [{type: skipping}]}}
problem:
  C: 4
  K: 4
  P: 6
  densities: {Weights: {distribution: fixed_structured, density: 0.25, band_width: 0}, Inputs: 0.5}
ERT:
  tables:
    - name: system.Buffer
      actions:
        - {name: read, energy: 2}
        - {name: write, energy: 3}
        - {name: gated_read, energy: 0.1}
        - {name: skipped_write, energy: 0.2}
        - {name: metadata_read, energy: 0.5}
        - {name: gated_metadata_read, energy: 0.05}
        - {name: decompression_count, energy: 0.3}
    - {name: system.MAC, actions: [{name: mac_random, energy: 1}, {name: mac_gated, energy: 0.1}, {name: mac_skipped, energy: 0}]}
