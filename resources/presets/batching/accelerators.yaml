epur:
  label: E-PUR
  help: One unit of dot-product engines for each gate, with an engine for each lane. Our estimate of the design.
  values:
    datapath: dot-product
    lanes: {value: 64, estimated: &recalled "Recalled from the E-PUR and E-BATCH papers, and not checked against them"}
    clock_mhz: {value: 500, estimated: *recalled}
    gate_units: {value: 4, estimated: *recalled}
    dot_width: {value: 64, estimated: *recalled}
    weight_buffer_mib: {value: 8, estimated: *recalled}
    dram_gb_per_s: {value: 25.6, estimated: "A 64-bit LPDDR4-3200 interface"}
    activations: dram
    mac_pj: &mac {value: 0.2, estimated: "An 8-bit multiplication at 45 nm, as quoted from Horowitz, ISSCC 2014"}
    dram_pj_per_byte: &lpddr4 {value: 64, published: "LPDDR4 in Accelergy's CACTI plug-in, 291018b"}
    sram_read_pj_per_byte: {value: 2.06, estimated: &small "CACTI 7: 2 MiB of low-power cells at 32 nm"}
    sram_write_pj_per_byte: {value: 1.8, estimated: *small}
    operand_pj_per_byte: {value: 0.1, estimated: "CACTI 7: 8 KiB of low-power cells at 32 nm"}
    static_w: {value: 1.5, estimated: "The weight buffers' leakage by CACTI 7, and an allowance for logic and DRAM"}
tpu:
  label: TPU-like
  help: An output-stationary systolic array with one request to a row, and its weights on chip. Our estimate.
  values:
    datapath: output-stationary
    lanes: {value: 128, estimated: *recalled}
    clock_mhz: {value: 700, estimated: *recalled}
    array_columns: {value: 128, estimated: *recalled}
    weight_buffer_mib: {value: 24, estimated: *recalled}
    dram_gb_per_s: {value: 34, estimated: "As TPU v1"}
    activations: dram
    mac_pj: *mac
    dram_pj_per_byte: *lpddr4
    sram_read_pj_per_byte: &largeRead {value: 8.2, estimated: &large "CACTI 7: 24 MiB of low-power cells at 32 nm"}
    sram_write_pj_per_byte: &largeWrite {value: 7.8, estimated: *large}
    operand_pj_per_byte: *largeRead
    static_w: {value: 3, estimated: "The buffer's leakage by CACTI 7, rounded up"}
tpu-v1:
  label: TPU v1
  help: Google's first TPU, a weight-stationary array that streams its weights from DRAM at every step.
  values:
    datapath: weight-stationary
    lanes: {value: 128, estimated: "A batch like those of its LSTMs, which are 64 and 96"}
    clock_mhz: {value: 700, published: &jouppi "Jouppi et al., ISCA 2017"}
    array_rows: {value: 256, published: *jouppi}
    array_columns: {value: 256, published: *jouppi}
    weight_buffer_mib: {value: 0, published: "Jouppi et al., ISCA 2017: weights only pass through a short queue"}
    dram_gb_per_s: {value: 34, published: *jouppi}
    activations: on-chip
    mac_pj: *mac
    dram_pj_per_byte: {value: 162.5, estimated: "A DDR3 interface, as quoted from Jouppi et al., ISCA 2021, table 2"}
    sram_read_pj_per_byte: *largeRead
    sram_write_pj_per_byte: *largeWrite
    operand_pj_per_byte: *largeRead
    static_w: {value: 28, published: "Jouppi et al., ISCA 2017: idle power of a die"}
