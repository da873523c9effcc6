answer: {form: best, metric: cycles, compare: arch, says: "{name} takes {cycles}"}
simulator: spatial
parameters: {arch: mine, level.Buffer.words: [64, 1KiB]}
designs:
  mine: |
    arch: {arithmetic: {instances: 4}, storage: [{name: Buffer, entries: 64}, {name: DRAM, technology: DRAM}]}
