answer: {form: best, metric: [speed, cost], goal: highest, compare: size, for: kind, limit: cost<=20, given: [gain],
         lead: "Within {limit},", name: "size {size}", says: "{name} reaches {speed}"}
figures:
  - {kind: table, rows: size, series: kind, y: cost, sort: cost, units: nJ, digits: 2, bold: true, serif: true}
  - {kind: bar, x: size, y: speed, y_range: [cost, speed], range_label: span, bars: horizontal, errors: spread,
     arrows: [{text: Here, x: 4, y: 2}]}
  - {kind: heatmap, x: size, y: kind, z: speed, z_centre: 4, z_label: Speed}
