# The default design of `systolic` in Timeloop's terms: 32 x 32 cells that each hold one weight, and three SRAMs.
architecture:
  version: 0.4
  nodes:
    - !Container {name: System, attributes: {technology: 45nm, datawidth: 8}}
    - !Component {name: DRAM, class: DRAM, attributes: {type: LPDDR4, width: 256}}
    - !Parallel
      nodes:
        - !Component
          name: FilterSRAM
          class: SRAM
          attributes: {sizeKB: 512, width: 256, multiple_buffering: 2}
          constraints: {dataspace: {keep: [Weights]}}
        - !Component
          name: InputSRAM
          class: SRAM
          attributes: {sizeKB: 512, width: 256, multiple_buffering: 2}
          constraints: {dataspace: {keep: [Inputs]}}
        - !Component
          name: OutputSRAM
          class: SRAM
          attributes: {sizeKB: 256, width: 256, multiple_buffering: 2}
          constraints: {dataspace: {keep: [Outputs]}}
    - !Container
      name: Cell
      spatial: {meshX: 32, meshY: 32}
      constraints: # filters go across, and the terms of a sum go down
        spatial: {factors: P=1 Q=1 N=1 G=1, permutation: [K, C, R, S], split: 1}
    - !Parallel
      nodes:
        - !Component
          name: Weight
          class: register
          attributes: {entries: 1}
          constraints: {dataspace: {keep: [Weights]}}
        - !Component
          name: Input
          class: register
          attributes: {entries: 1}
          constraints: {dataspace: {keep: [Inputs]}, temporal: {factors: P=1 Q=1 N=1 R=1 S=1 C=1 K=1 G=1}}
        - !Component
          name: Sum
          class: register
          attributes: {entries: 1, datawidth: 16}
          constraints: {dataspace: {keep: [Outputs]}, temporal: {factors: P=1 Q=1 N=1 R=1 S=1 C=1 K=1 G=1}}
    - !Component {name: MAC, class: intmac, attributes: {multiplier_width: 8, adder_width: 16}}
