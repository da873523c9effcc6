answer: {form: change, metric: [cycles, energy_pj], compare: scale}
baseline: scale=1
figures:
  - {kind: machine, colour: energy, filter: scale=2}
  - {kind: network, colour: time, group: kind, top: 2}
  - {kind: schedule}
  - {kind: waterfall, y: energy_pj, split: tensor, runs: [1, 2]}
  - {kind: limits}
  - {kind: effects, y: cycles}
