deepspeech2:
  label: DeepSpeech2
  help: Speech recognition. Five one-way GRU layers of 800 units, without the convolutions.
  values:
    cell: gru
    depth: {value: 5, estimated: &recalled "Recalled from the E-BATCH paper, and not checked against it"}
    width: {value: 800, estimated: *recalled}
    lengths: librispeech
gnmt:
  label: GNMT
  help: Translation. Eight one-way LSTM layers of 1,024 units, without attention.
  values:
    cell: lstm
    depth: {value: 8, published: &mlperf "MLPerf's GNMT: four encoder and four decoder layers of 1,024 units"}
    width: {value: 1024, published: *mlperf}
    lengths: wmt
    load_rps: {value: 1000, estimated: "About half of what padding sustains on E-PUR"}
    latency_target_ms: {value: 150, estimated: "A few times the service of a long sentence"}
custom:
  label: Custom
  help: Your own cell, depth and width.
