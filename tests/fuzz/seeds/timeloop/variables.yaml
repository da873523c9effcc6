parts_ignore: &buffer
  class: SRAM
  attributes: {datawidth: BITS, width: datawidth * 2}
variables: {version: 0.4, BITS: 8, LANES: "max(2, BITS // 2) if BITS > 4 else 1", global_cycle_seconds: 1e-9}
architecture:
  version: 0.4
  nodes:
    - !Component {name: DRAM, class: DRAM, area_share: 1}
    - !Component {name: Buffer, <<<: *buffer, attributes: {depth: 2 ** ceil(log2(100)), metadata_storage_width: 8}}
    - !Component {name: Decoder, class: bitwise}
    - !Container {name: PE, spatial: {meshX: LANES}}
    - !Component {name: MAC, class: intmac, attributes: {datawidth: Buffer.attributes.datawidth}}
problem:
  shape:
    dimensions: [C, R, T, S, P, Q, F]
    data_spaces:
      - {name: Inputs, projection: [[[C]], [[R], [P]], [[S], [Q]], [[T], [F]]]}
      - {name: Outputs, projection: [[[C]], [[P]], [[Q]], [[F]]], read_write: true}
  instance: {C: LANES, R: 2, T: 2, P: 3, F: 2, F: 2, densities: {Inputs: {density: 1}}}
mapspace: {template: ruby}
mapping:
  - {target: DRAM, type: temporal, factors: P=3 F=2}
  - {target: Buffer, type: temporal, factors: R=2 T=2}
  - {target: PE, type: spatial, factors: C=4}
