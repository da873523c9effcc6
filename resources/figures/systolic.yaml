- {name: sweep, title: Latency and energy, kind: line, y: [latency_ms, energy_pj]}
- {name: shapes, title: Cycles by array shape, kind: heatmap, x: cols, y: rows, z: total_cycles, values: true}
- {name: by-kind, title: Cycles by kind of layer, kind: stacked, table: layers, x: layer, group: kind, aggregate: sum,
   y: [compute_cycles, stall_cycles, vector_cycles], y_label: Cycles, top: 12}
- name: roofline
  title: Roofline
  kind: scatter
  table: layers
  x: intensity
  y: tops
  log_x: true
  log_y: true
  overlays:
    - {mark: line, label: Roof, table: roof, x: intensity, y: tops}
- {name: energy, title: Energy by component, kind: stacked, table: energy, y: energy_pj, series: component,
   rename: [array=Array, vector unit=Vector unit, ifmap SRAM=Input SRAM, filter SRAM=Filter SRAM, ofmap SRAM=Output SRAM,
            dram=DRAM, leakage=Leakage, clock=Clock, wires=Wires]}
- {name: layer-strip, title: "Layers: click one to see it in the machine", tab: Machine, kind: network, top: 0}
- {name: machine, title: The machine, tab: Machine, kind: machine}
- {name: network, title: The network, tab: Network, kind: network}
- {name: by-block, title: Cycles by block, tab: Layers, kind: stacked, table: layers, x: layer, group: block,
   aggregate: sum, y: [compute_cycles, stall_cycles, vector_cycles], y_label: Cycles, top: 40}
- {name: cycles, title: Cycles per layer, tab: Layers, kind: stacked, table: layers, x: layer,
   y: [compute_cycles, stall_cycles, vector_cycles], y_label: Cycles, top: 60}
- {name: utilization, title: Where the cells' time goes, tab: Utilisation, kind: stacked,
   y: [utilization, lost_unused_cells, lost_fill_drain, lost_stalls], y_label: Share of the cells' time}
- {name: layer-utilization, title: Utilisation per layer, tab: Utilisation, kind: stacked, table: layers, x: layer,
   y: [utilization, lost_unused_cells, lost_fill_drain, lost_stalls], y_label: Share of the cells' time, top: 60}
- {name: traffic, title: DRAM traffic per layer, tab: Memory and area, kind: stacked, table: layers, x: layer,
   y: [dram_ifmap_reads, dram_filter_reads, dram_ofmap_writes, dram_ofmap_reads], y_label: DRAM traffic, top: 60}
- {name: area, title: Area by component, tab: Memory and area, kind: stacked, table: area, y: area_mm2,
   series: component,
   rename: [array=Array, vector unit=Vector unit, ifmap SRAM=Input SRAM, filter SRAM=Filter SRAM, ofmap SRAM=Output SRAM]}
