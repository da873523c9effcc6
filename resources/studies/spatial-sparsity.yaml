title: Gating or skipping
question: At which density of the weights does skipping zeros beat gating them?
description: A pruned layer of ResNet-18 runs on Simba. Skipping saves cycles and traffic, but moves a bit of mask for every weight.
answer: {form: best, metric: energy_pj, compare: sparsity, filter: weight_density>=0.8, lead: "Where the two cross,"}
simulator: spatial
parameters:
  arch: simba
  workload: resnet18
  layer: layer2.0.conv2
  objective: energy
  weight_density: [0.1, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.99]
  sparsity: [gating, skipping]
baseline: sparsity=gating
figures:
  - {name: crossover, title: Skipping's energy over gating's, kind: line, x: weight_density, y: energy_pj,
     series: sparsity, normalize: true}
  - {name: costs, title: "Energy, cycles and DRAM traffic", kind: line, x: weight_density,
     y: [energy_pj, cycles, dram_words], series: sparsity}
  - {name: energy, title: Energy by level, tab: Energy, kind: stacked, table: energy, x: weight_density, y: energy_pj,
     series: level, aggregate: sum, panels: sparsity}
  - {name: machine, title: Where the energy goes at a density of 0.3, tab: Machine, kind: machine,
     filter: weight_density=0.3}
