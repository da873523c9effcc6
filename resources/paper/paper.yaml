# The exports of paper.tex. After "accelscope paper", run "pdflatex paper".
serif: true
exports:
  - file: dataflows.pdf
    size: ieee-page
    notes: false
    figures:
      - from: systolic-dataflows
        figure: speedup
        title: Speed
        width: 1.3
      - from: systolic-dataflows
        figure: energy
        title: Energy
        width: 1.3
      - from: systolic-bandwidth
        figure: {kind: line, case: sweep, filter: workload=resnet50, x: bandwidth, y: lost_stalls}
        title: Stalls in ResNet-50
        arrows:
          - {text: Still stalls here, x: 128}
  - file: speedups.tex
    figures:
      - from: systolic-dataflows
        figure: {kind: table, rows: workload, series: dataflow, y: total_cycles, normalize: speedup,
                 filter: dataflow!=best, summary: true}
  - file: costs.tex
    figures:
      - from: systolic-dataflows
        figure: {kind: table, panels: workload, y: [latency_ms, energy_pj, utilization], units: [ms, mJ],
                 filter: "workload=resnet50,bert-base dataflow!=best"}
  - file: numbers.tex
    values:
      - {name: meanSpeedup, from: systolic-dataflows, value: total_cycles, filter: dataflow=best, normalize: speedup,
         aggregate: geomean, digits: 2}
      - {name: bestSpeedup, from: systolic-dataflows, value: total_cycles, filter: dataflow=best, normalize: speedup,
         aggregate: max, digits: 2}
      - {name: resnetLatency, from: systolic-dataflows, value: latency_ms, filter: workload=resnet50 dataflow=ws}
      - {name: resnetStalls, from: systolic-bandwidth, value: lost_stalls, case: real, filter: workload=resnet50,
         digits: 2}
