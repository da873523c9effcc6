answer: {form: each, metric: cost, table: parts, filter: part=b, compare: size, against: size=2, relative: true}
figures:
  - {kind: distribution, table: parts, x: cost, y: cost, share_y: false, y_unit: nJ}
