baseline: kind=plain
derived: {worth: speed / cost, twice: worth + worth}
figures:
  - {kind: line, x: size, y: [speed, twice], overlay_y: true, log_x: true, errors: band, lines: [{y: 2, label: two}], y_max: 9}
  - {kind: bar, x: size, y: speed, series: kind, normalize: speedup, summary: true, order: descending, top: 2, rename: [plain=P]}
  - {kind: scatter, x: cost, y: speed, pareto: true, point_labels: size, hollow: size>2, overlays: [{mark: dashed, y: worth}]}
