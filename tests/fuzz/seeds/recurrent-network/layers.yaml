input: [sequence_length, 40]
layers:
  - {type: gru, hidden: 64, bidirectional: true}
  - {type: dense, outputs: 10}
