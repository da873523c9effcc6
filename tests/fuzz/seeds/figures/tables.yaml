figures:
  - {kind: stacked, table: parts, x: size, y: cost, series: part, panels: kind, over: seed, aggregate: geomean}
  - {kind: heatmap, x: size, y: kind, z: cost, filter: size<13, values: true, columns: 2}
  - {kind: timeline, x_min: 0, x_max: 1}
