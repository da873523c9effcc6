simba:
  label: Simba
  help: One chiplet of 16 processing elements, each with 8 lanes of 8 eight-bit MACs.
  values:
    clock_mhz: {value: 1000, estimated: "Timeloop's usual cycle of 1 ns"}
    node_nm: {value: 16, published: "Shao et al., Simba, MICRO 2019"}
    pes: {value: 16, published: &cosa "CoSA's Simba architecture, github.com/ucb-bar/cosa at c4798a7"}
    lanes: {value: 8, published: *cosa}
    lane_macs: {value: 8, published: *cosa}
    output_buffer_words: {value: 64, published: *cosa}
    weight_buffer_words: {value: 16384, published: *cosa}
    input_buffer_words: {value: 4096, published: *cosa}
    global_buffer_words: {value: 65536, published: *cosa}
    global_bandwidth: {value: 64, estimated: "four words a cycle for each processing element"}
    dram_bandwidth: {value: 20, published: *cosa}

eyeriss:
  label: Eyeriss
  help: 14 x 12 processing elements, each with one 16-bit MAC and three scratchpads.
  values:
    clock_mhz: {value: 200, published: &chip "Chen et al., Eyeriss, IEEE JSSC 52(1), 2017"}
    node_nm: {value: 65, published: *chip}
    pe_columns: {value: 14, published: *chip}
    pe_rows: {value: 12, published: *chip}
    output_buffer_words: {value: 24, published: *chip}
    weight_buffer_words: {value: 224, published: *chip}
    input_buffer_words: {value: 12, published: *chip}
    global_buffer_words: {value: 55296, published: *chip}
    global_bandwidth: {value: 16, published: "the Eyeriss of github.com/Accelergy-Project/timeloop-accelergy-exercises"}
    dram_bandwidth: {value: 8, estimated: "3.2 GB/s at 200 MHz"}

ceiba-simba:
  label: Ceiba's Simba
  help: Simba as in Ceiba's experiments, with narrow ports. `scale` adds processing elements and nothing else.
  values:
    clock_mhz: {value: 1000, estimated: "Timeloop's usual cycle of 1 ns"}
    node_nm: {value: 40, published: &ceiba "Ceiba's architectures, github.com/FuyuWang/Ceiba at e52eeb8"}
    pes: {value: 16, published: *ceiba}
    lanes: {value: 8, published: *ceiba}
    lane_macs: {value: 8, published: *ceiba}
    output_buffer_words: {value: 384, published: *ceiba}
    weight_buffer_words: {value: 4096, published: *ceiba}
    input_buffer_words: {value: 8192, published: *ceiba}
    global_buffer_words: {value: 65536, published: *ceiba}
    global_bandwidth: {value: 16, published: *ceiba}
    dram_bandwidth: {value: 32, published: *ceiba}

ceiba-eyeriss:
  label: Ceiba's Eyeriss
  help: Eyeriss as in Ceiba's experiments, with 16 x 16 processing elements. `scale` adds to those and nothing else.
  values:
    clock_mhz: {value: 1000, estimated: "Timeloop's usual cycle of 1 ns"}
    node_nm: {value: 45, published: *ceiba}
    pe_columns: {value: 16, published: *ceiba}
    pe_rows: {value: 16, published: *ceiba}
    output_buffer_words: {value: 16, published: *ceiba}
    weight_buffer_words: {value: 192, published: *ceiba}
    input_buffer_words: {value: 12, published: *ceiba}
    global_buffer_words: {value: 131072, published: *ceiba}
    global_bandwidth: {value: 16, published: *ceiba}
    dram_bandwidth: {value: 32, published: *ceiba}
