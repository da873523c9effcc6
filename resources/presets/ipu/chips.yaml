# ipu_refit_benchmark prints the fitted lines.
gc200:
  label: GC200
  help: The Colossus Mk2 IPU, in IPU-M2000 machines.
  values:
    clock_mhz: {value: 1330, published: "MLPerf Training v1.1, Graphcore's system descriptions"}
    tile_efficiency: {value: 0.546, fitted: "to 6 MLPerf runs of BERT and ResNet-50; worst left-out error 4%"}
    update_ms_per_mparam: {value: 0.121, fitted: "to 6 MLPerf runs of BERT and ResNet-50; worst left-out error 4%"}
    <<: &common
      tiles: {value: 1472, published: "Bow-2000 datasheet: 5888 cores in four chips"}
      tile_kib: {value: 624, published: "Graphcore's figure; MLPerf's system descriptions round a chip's total to 900 MB"}
      reserved_share: {value: 0.15, estimated: "no measurement of code and exchange buffers was found"}
      tile_macs: {value: 64, estimated: "gives the published 16-bit peaks of 250 and 350 TFLOPS"}
      exchange_bytes: {value: 4, estimated: "gives the published exchange rates of 8 and 11 TB/s"}
      sync_cycles: {value: 90, published: "a planning constant of graphcore/poplibs 7eac0f2"}
      link_gb_per_s: {value: 32, estimated: "a tenth of the 320 GB/s of a chip's ten links"}
      gateway_gb_per_s: {value: 25, estimated: "one of a machine's two 100 Gbit/s gateway links, in both directions"}
      link_efficiency: {value: 0.85, published: "a test constant of graphcore/poplibs 7eac0f2"}
      hop_us: {value: 0.5, estimated: "the sync of 64 chips by the rule in graphcore/poplibs 7eac0f2"}
      pod_ipus: {value: 64, estimated: "the IPUs of a Pod64, beyond which gateways join the racks"}
      streaming_gb_per_s: {value: 5, estimated: "a DDR4 channel that the four IPUs of a machine share"}
      host_gb_per_s: {value: 50, estimated: "100 Gbit/s to each of a Pod16's four machines"}
bow:
  label: Bow
  help: The same design at a higher clock, in Bow-2000 machines.
  values:
    clock_mhz: {value: 1850, published: "MLPerf Training v2.0, Graphcore's system descriptions"}
    tile_efficiency: {value: 0.602, fitted: "to 6 MLPerf runs of BERT and ResNet-50; worst left-out error 7%"}
    update_ms_per_mparam: {value: 0.133, fitted: "to 6 MLPerf runs of BERT and ResNet-50; worst left-out error 7%"}
    <<: *common
