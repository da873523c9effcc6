input: [12]
layers:
  - {type: embedding, vocabulary: 100, width: 32}
  - {name: block, type: transformer, heads: 4, kv_heads: 2, style: llama, kv_length: 16}
  - {type: matmul, from: [block, block], transpose: true}
  - {type: transpose, order: [2, 1]}
  - {type: reshape, shape: [6, -1]}
  - {type: lstm, hidden: 5, bidirectional: true}
  - {type: gemm, m: 2, n: 3, k: 4, count: batch + 1}
