dumped_by_timeloop_front_end: true
architecture:
  version: '0.4'
  subtree:
    - name: top
      local:
        - {name: "DRAM[1..1]", class: DRAM, enabled: true, attributes: {width: 64, power_gated_at: DRAM}}
        - {name: mac, class: intmac, attributes: {instances: 8}}
        - name: Buffer
          class: SRAM
          attributes: {instances: 4, depth: 16, width: 64, word_width: 8, cluster_size: 2, vector-access-energy: 2}
ERT:
  version: 0.4
  tables:
    - {name: "top.mac[1..8]", actions: [{name: compute, energy: 0.25}]}
problem: {instance: {P: 8, C: 2, K: 4, densities: {}}}
mapspace:
  constraints: paired
  constraints_paired:
    - name: Buffer
      constraints:
        - {type: spatial, attributes: {factors: C=2}}
mapping:
  - {target: Buffer, type: spatial, factors: C2}
  - name: DRAM
    constraints:
      - {type: spatial, factors: K4}
      - {type: temporal, attributes: {factors: P8}}
