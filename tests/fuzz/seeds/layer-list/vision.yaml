input: [3, 16, 16]
layers:
  - {name: stem, type: conv, filters: 8, kernel: 3, padding: same, activation: relu}
  - {name: body, type: depthwise, kernel: [3, 3], padding: 2, dilation: 2, repeat: 2, weight_bits: 4}
  - {name: sum, type: add, from: [stem, body]}
  - {type: concat, from: [sum, stem], axis: 1}
  - {type: conv_transpose, filters: 4, kernel: 2, stride: 2, groups: 2, output_padding: 1}
  - {type: max_pool, kernel: 2}
  - {type: global_pool}
  - {type: flatten}
  - {type: dense, outputs: 10}
