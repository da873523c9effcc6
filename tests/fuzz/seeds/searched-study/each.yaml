search: {minimize: cost/speed, for_each: kind, aggregate: geomean, runs: 10}
figures:
  - {kind: front, x: cost, y: speed}
  - {kind: parallel, y: [size, cost, speed]}
