generic:
  label: Generic
  help: A 32 x 32 array with one-byte words, whose DRAM never makes it wait.
  values:
    dataflow: ws

tpu-v1:
  label: TPU v1
  help: Google's first TPU. Weights stream from DDR3 through a small queue, and activations stay on chip.
  values:
    rows: {value: 256, published: &tpu "Jouppi et al., ISCA 2017"}
    cols: {value: 256, published: *tpu}
    dataflow: ws
    bandwidth: {value: 48.571, published: "34 GB/s at 700 MHz; Jouppi et al., ISCA 2017"}
    ifmap_kib: {value: 24576, published: "The activation buffer; Jouppi et al., ISCA 2017"}
    filter_kib: {value: 256, published: "A queue of four 64 KiB tiles; Jouppi et al., ISCA 2017"}
    ofmap_kib: {value: 4096, published: "The accumulators; Jouppi et al., ISCA 2017"}
    accumulator_bits: {value: 32, published: *tpu}
    keep_activations: {value: true, published: *tpu}
    clock_mhz: {value: 700, published: *tpu}
    overlap_weights: {value: true, published: *tpu}
    max_stream: {value: 2048, estimated: "The rows of 256 partial sums that half the accumulators hold"}
    node_nm: {value: 28, published: *tpu}
    dram_kind: {value: ddr4, published: "DDR3; Jouppi et al., ISCA 2017"}
    dram_gib: {value: 8, published: *tpu}

tpu-v4:
  label: TPU v4
  help: Eight 128 x 128 arrays beside HBM2. Its two cores are taken as one, and its memories as the three SRAMs.
  values:
    rows: {value: 128, published: &v4 "Jouppi et al., ISCA 2023"}
    cols: {value: 128, published: *v4}
    arrays: {value: 8, published: *v4}
    dataflow: ws
    bandwidth: {value: 1142.857, published: "1,200 GB/s at 1,050 MHz; Jouppi et al., ISCA 2023"}
    ifmap_kib: {value: 131072, published: "The common memory; Jouppi et al., ISCA 2023"}
    filter_kib: {value: 16384, estimated: &vmem "Half of the 32 MiB of vector memory"}
    ofmap_kib: {value: 16384, estimated: *vmem}
    accumulator_bits: {value: 32, published: *v4}
    keep_activations: {value: true, estimated: "Its compiler places tensors in the common memory"}
    clock_mhz: {value: 1050, published: *v4}
    overlap_weights: {value: true, estimated: "As in TPU v1"}
    max_stream: {value: auto, estimated: "Its compiler chooses the tiles"}
    vector_lanes: {value: 4096, published: "128 lanes of 16 ALUs in each core; Jouppi et al., ISCA 2023"}
    node_nm: {value: 7, published: *v4}
    dram_kind: {value: hbm2, published: *v4}
    dram_gib: {value: 32, published: *v4}

datacenter:
  label: Data centre
  help: One 128 x 128 array with high-bandwidth memory, in the style of later TPUs.
  values:
    rows: {value: 128, estimated: &large "A round figure for the class; it describes no product"}
    cols: {value: 128, estimated: *large}
    dataflow: ws
    bandwidth: {value: 320, estimated: "300 GB/s for this one array"}
    ifmap_kib: {value: 16384, estimated: *large}
    filter_kib: {value: 2048, estimated: *large}
    ofmap_kib: {value: 4096, estimated: *large}
    accumulator_bits: {value: 32, estimated: *large}
    keep_activations: {value: true, estimated: *large}
    clock_mhz: {value: 940, estimated: *large}
    overlap_weights: {value: true, estimated: *large}
    max_stream: {value: 4096, estimated: "The rows of partial sums that half the output SRAM holds"}
    node_nm: {value: 16, estimated: *large}
    dram_kind: {value: hbm2, estimated: *large}
    dram_gib: {value: 16, estimated: *large}

mobile:
  label: Mobile
  help: A 64 x 64 array behind one phone's LPDDR4.
  values:
    rows: {value: 64, estimated: &small "A round figure for the class; it describes no product"}
    cols: {value: 64, estimated: *small}
    dataflow: ws
    bandwidth: {value: 32, estimated: "25.6 GB/s at 800 MHz"}
    ifmap_kib: {value: 2048, estimated: *small}
    filter_kib: {value: 512, estimated: *small}
    ofmap_kib: {value: 1024, estimated: *small}
    accumulator_bits: {value: 32, estimated: *small}
    keep_activations: {value: true, estimated: *small}
    clock_mhz: {value: 800, estimated: *small}
    overlap_weights: {value: true, estimated: *small}
    max_stream: {value: 2048, estimated: "The rows of partial sums that half the output SRAM holds"}
    node_nm: {value: 7, estimated: *small}
    dram_gib: {value: 8, estimated: *small}

eyeriss:
  label: Eyeriss-sized
  help: SCALE-Sim's array of Eyeriss's size. The real chip is row stationary, which the spatial simulator models.
  values:
    rows: {value: 12, published: &eyeriss "SCALE-Sim's eyeriss.cfg"}
    cols: {value: 14, published: *eyeriss}
    dataflow: ws
    ifmap_kib: {value: 108, published: *eyeriss}
    filter_kib: {value: 108, published: *eyeriss}
    ofmap_kib: {value: 108, published: *eyeriss}
    node_nm: {value: 65, published: "Chen et al., JSSC 2017"}

scalesim:
  label: SCALE-Sim's example
  help: The array that SCALE-Sim runs by default. Set convention=scalesim as well to get its figures.
  values:
    rows: {value: 32, published: &scale "SCALE-Sim's scale.cfg"}
    cols: {value: 32, published: *scale}
    dataflow: ws
    ifmap_kib: {value: 64, published: *scale}
    filter_kib: {value: 64, published: *scale}
    ofmap_kib: {value: 64, published: *scale}
