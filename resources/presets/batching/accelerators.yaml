epur:
  label: E-PUR
  help: A unit for each gate, with a dot-product engine and a multifunctional unit for each lane. Our estimate of the design.
  values:
    datapath: dot-product
    lanes: {value: 64, estimated: &recalled "Recalled from the E-PUR and E-BATCH papers, and not checked against them"}
    node_nm: {value: 28, estimated: *recalled}
    clock_mhz: {value: 500, estimated: *recalled}
    gate_units: {value: 4, estimated: *recalled}
    dot_width: {value: 64, estimated: *recalled}
    weight_buffer_mib: {value: 8, estimated: *recalled}
    activation_buffer_mib: {value: 6, estimated: *recalled}
    dram_kind: lpddr4
    dram_gb_per_s: {value: 25.6, estimated: "A 64-bit LPDDR4-3200 interface"}
    dram_gib: {value: 8, estimated: "As TPU v1"}
    activations: spill
tpu:
  label: TPU-like
  help: An output-stationary systolic array with one request to a row, and its weights on chip. Our estimate.
  values:
    datapath: output-stationary
    lanes: {value: 128, estimated: *recalled}
    node_nm: {value: 28, estimated: &likeV1 "As TPU v1"}
    clock_mhz: {value: 700, estimated: *recalled}
    array_columns: {value: 128, estimated: *recalled}
    weight_buffer_mib: {value: 24, estimated: *recalled}
    activation_buffer_mib: {value: 1, estimated: "Two steps' operands for 256 lanes of GNMT"}
    dram_kind: lpddr4
    dram_gb_per_s: {value: 34, estimated: *likeV1}
    dram_gib: {value: 8, estimated: *likeV1}
    activations: dram
tpu-v1:
  label: TPU v1
  help: Google's first TPU, a weight-stationary array that streams its weights from DRAM at every step.
  values:
    datapath: weight-stationary
    lanes: {value: 128, estimated: "A batch like those of its LSTMs, which are 64 and 96"}
    node_nm: {value: 28, published: &jouppi "Jouppi et al., ISCA 2017"}
    clock_mhz: {value: 700, published: *jouppi}
    array_rows: {value: 256, published: *jouppi}
    array_columns: {value: 256, published: *jouppi}
    weight_buffer_mib: {value: 0, published: "Jouppi et al., ISCA 2017: weights only pass through a short queue"}
    activation_buffer_mib: {value: 24, published: *jouppi}
    accumulator_mib: {value: 4, published: *jouppi}
    dram_kind: ddr4
    dram_gb_per_s: {value: 34, published: *jouppi}
    dram_gib: {value: 8, published: *jouppi}
    activations: on-chip
    overlap_loads: {value: true, published: "Jouppi et al., ISCA 2017: weights are fetched ahead"}
    standby_w: {value: 26.2, fitted: "To the idle power of 28 W in Jouppi et al., ISCA 2017. Its busy power, which was left out, comes out 10% low"}
