simba:
  label: Simba
  help: One chiplet of 16 processing elements, each with 8 lanes of 8 eight-bit MACs.
  values:
    clock_mhz: {value: 1000, estimated: "Timeloop's usual cycle of 1 ns"}
    pes: {value: 16, published: &cosa "CoSA's Simba architecture, github.com/ucb-bar/cosa at c4798a7"}
    lanes: {value: 8, published: *cosa}
    lane_macs: {value: 8, published: *cosa}
    output_buffer_words: {value: 64, published: *cosa}
    weight_buffer_words: {value: 16384, published: *cosa}
    input_buffer_words: {value: 4096, published: *cosa}
    global_buffer_words: {value: 65536, published: *cosa}
    global_bandwidth: {value: 64, estimated: "four words a cycle for each processing element"}
    dram_bandwidth: {value: 20, published: *cosa}
    mac_pj: {value: 1, estimated: "a round figure, to which the others are relative"}
    register_pj: {value: 0.02, estimated: "one 8-bit register"}
    output_buffer_pj: {value: 0.6, estimated: "a register file of 24-bit words"}
    weight_buffer_pj: {value: 0.75, estimated: "a 16 KiB SRAM, read 8 bytes at a time"}
    input_buffer_pj: {value: 0.4, estimated: "a 4 KiB SRAM, read 8 bytes at a time"}
    global_buffer_pj: {value: 1.75, estimated: "a 64 KiB SRAM, read 8 bytes at a time"}
    dram_pj: {value: 64, estimated: "8 pJ a bit"}

eyeriss:
  label: Eyeriss
  help: 14 x 12 processing elements, each with one 16-bit MAC and three scratchpads.
  values:
    clock_mhz: {value: 200, published: &chip "Chen et al., Eyeriss, IEEE JSSC 52(1), 2017"}
    pe_columns: {value: 14, published: *chip}
    pe_rows: {value: 12, published: *chip}
    output_buffer_words: {value: 24, published: *chip}
    weight_buffer_words: {value: 224, published: *chip}
    input_buffer_words: {value: 12, published: *chip}
    global_buffer_words: {value: 55296, published: *chip}
    global_bandwidth: {value: 16, published: "the Eyeriss of github.com/Accelergy-Project/timeloop-accelergy-exercises"}
    dram_bandwidth: {value: 8, estimated: "3.2 GB/s at 200 MHz"}
    mac_pj: {value: 1, estimated: &ratios "after the usual ratios for Eyeriss: MAC 1, scratchpad 1, buffer 6, DRAM 200"}
    output_buffer_pj: {value: 0.3, estimated: "a register file a ninth the size of the weight scratchpad"}
    weight_buffer_pj: {value: 1, estimated: *ratios}
    input_buffer_pj: {value: 0.2, estimated: "a register file half the size of the output scratchpad"}
    global_buffer_pj: {value: 6, estimated: *ratios}
    dram_pj: {value: 200, estimated: *ratios}
