architecture:
  version: 0.3
  subtree:
    - name: system
      attributes: {datawidth: 8}
      local: [{name: DRAM, class: DRAM}]
      subtree:
        - name: PE[0..3]
          attributes: {meshX: 2}
          local:
            - {name: Buffer, class: SRAM, attributes: {depth: 32, width: 16}}
            - {name: MAC, class: intmac}
problem:
  shape:
    dimensions: [M, N, K]
    data_spaces:
      - {name: B, projection: [[[N]], [[K]]]}
      - {name: A, projection: [[[M]], [[K]]]}
      - {name: Z, projection: [[[M]], [[N]]], read_write: true}
  instance: {M: 8, N: 4, K: 2}
mapping: {DRAM: {temporal: M8, x: N2, y: K2}, Buffer: {keep: [A, B, Z], temporal: N2}}
