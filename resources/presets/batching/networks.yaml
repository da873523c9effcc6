deepspeech2:
  label: DeepSpeech2
  help: Speech recognition. Five one-way GRU layers of 800 units, without the convolutions.
  values:
    cell: gru
    depth: {value: 5, estimated: &recalled "Recalled from the E-BATCH paper, and not checked against it"}
    width: {value: 800, estimated: *recalled}
    lengths: librispeech
deepspeech2-bidirectional:
  label: DeepSpeech2, bidirectional
  help: Five bidirectional GRU layers of 800 units whose directions are summed, as in the workload deepspeech2.
  values:
    cell: gru
    depth: {value: 5, estimated: &small "The common small form of Amodei et al., ICML 2016"}
    width: {value: 800, estimated: *small}
    input_size: {value: 1312, estimated: "What its two convolutions give: 32 channels of 41 bands"}
    bidirectional: all
    merge: sum
    lengths: librispeech
    load_rps: {value: 60, estimated: &half "About half of what padding sustains on E-PUR"}
    latency_target_ms: {value: 2000, estimated: "A few times the service of a long utterance"}
gnmt:
  label: GNMT
  help: Translation. Eight one-way LSTM layers of 1,024 units, with known lengths and without attention.
  values:
    cell: lstm
    depth: {value: 8, published: &mlperf "MLPerf's GNMT: four encoder and four decoder layers of 1,024 units"}
    width: {value: 1024, published: *mlperf}
    lengths: wmt
    load_rps: {value: 1000, estimated: *half}
    latency_target_ms: {value: 150, estimated: &few "A few times the service of a long sentence"}
gnmt-mlperf:
  label: GNMT, MLPerf's
  help: Four encoder layers, the first bidirectional, and four decoder layers with attention, as in the workload gnmt.
  values:
    cell: lstm
    depth: {value: 4, published: *mlperf}
    width: {value: 1024, published: *mlperf}
    bidirectional: first
    decoder: attention
    decoder_depth: {value: 4, published: *mlperf}
    vocabulary: {value: 32000, published: "MLPerf's GNMT has 32k subwords"}
    lengths: wmt
    load_rps: {value: 150, estimated: *half}
    latency_target_ms: {value: 750, estimated: *few}
gnmt-full:
  label: GNMT, full
  help: Google's own, with eight encoder layers, the first bidirectional, and eight decoder layers with attention.
  values:
    cell: lstm
    depth: {value: 8, published: &wu "Wu et al., arXiv 1609.08144"}
    width: {value: 1024, estimated: &likeMlperf "As in MLPerf's GNMT"}
    bidirectional: first
    decoder: attention
    decoder_depth: {value: 8, published: *wu}
    vocabulary: {value: 32000, estimated: *likeMlperf}
    lengths: wmt
    load_rps: {value: 90, estimated: *half}
    latency_target_ms: {value: 1250, estimated: *few}
custom:
  label: Custom
  help: Your own cell, depth and width.
