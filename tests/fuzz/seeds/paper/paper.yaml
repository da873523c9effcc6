serif: true
exports:
  - file: both.pdf
    size: ieee-page
    columns: 2
    share_legend: false
    figures:
      - {from: study.yaml, figure: speedup, width: 1.5, arrows: [{text: Knee, x: 8, y: 2.5, panel: 2}]}
      - {from: 3, figure: {kind: table, y: [cost, speed], digits: 2, top: 5}, title: The best}
  - file: numbers.tex
    values:
      - {name: gain, from: 3, value: speed, normalize: true, aggregate: geomean}
