arch:
  arithmetic: {name: MAC, instances: 6, meshX: 3}
  storage: [{name: Buffer, entries: 40}, {name: DRAM, technology: DRAM}]
problem: {R: 3, P: 7, C: 5, K: 7, Wstride: 2}
mapspace:
  template: ruby
  targets: [{target: Buffer, type: temporal, factors_only: R=3, default_max_factor: 4}]
