title: The price of a buffer
question: What does a larger, wider or older SRAM cost?
description: Energy, area and access time of SRAM from 4 KiB to 16 MiB, by node and by word width, from a fit to CACTI.
answer: {form: change, metric: read_pj, compare: [bytes, width_bits, node_nm]}
simulator: memory
parameters:
  kind: sram
  bytes: 4096..16777216:x4
cases:
  - name: nodes
    parameters: {node_nm: [22, 32, 45, 65]}
  - name: widths
    parameters: {width_bits: 32..512:x4}
baseline: none
derived: {read_pj_per_byte: 8 * read_pj / width_bits, macro_mm2: area_um2 / 1e6}
figures:
  - {name: energy, title: Energy to read a 128-bit word, kind: line, case: nodes, x: bytes, y: read_pj, series: node_nm,
     log_x: true, log_y: true}
  - {name: width, title: Energy to read a byte at 45 nm, kind: line, case: widths, x: bytes, y: read_pj_per_byte,
     series: width_bits, log_x: true, log_y: true, y_label: Read energy (pJ a byte)}
  - {name: area, title: Area, kind: line, case: nodes, x: bytes, y: macro_mm2, series: node_nm, log_x: true, log_y: true, y_label: Area (mm²)}
  - {name: access, title: Access time, kind: line, case: nodes, x: bytes, y: access_ns, series: node_nm, log_x: true}
