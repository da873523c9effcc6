architecture:
  version: 0.4
  nodes:
    - !Component {name: DRAM, class: DRAM}
    - !Container {name: PE, spatial: {meshX: 2, meshY: 2}, attributes: {global_cycle_seconds: 1e-9}}
    - !Parallel
      nodes:
        - !Component {name: W, class: regfile, attributes: {sizeKB: 0.5}, constraints: {dataspace: {keep: [Weights]}}}
        - !Component {name: O, class: regfile, attributes: {depth: 8}, constraints: {dataspace: {keep: [Outputs]}}}
    - !Component {name: MAC, class: intmac}
problem:
  shape:
    dimensions: [C, K, R, P]
    coefficients: [{name: Wstride, default: 1}]
    data_spaces:
      - {name: Weights, projection: [[[C]], [[K]], [[R]]]}
      - {name: Inputs, projection: [[[C]], [[R], [P, Wstride]]]}
      - {name: Outputs, projection: [[[K]], [[P]]], read_write: true}
  instance: {C: 2, K: 4, R: 3, P: 8, Wstride: 2}
mapping:
  - {target: DRAM, type: temporal, factors: [C=2, P=8]}
  - {target: inter_PE_spatial, type: spatial, factors: [K=2]}
  - {target: W, type: temporal, factors: [R=3, K=2]}
