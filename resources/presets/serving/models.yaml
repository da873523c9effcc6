# The published sizes of each model, under the keys of a Hugging Face config.json.
llama-2-7b:
  label: Llama 2 7B
  help: Each of its 32 heads has a cache of its own.
  config: {model_type: llama, num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 11008,
           num_attention_heads: 32, vocab_size: 32000, max_position_embeddings: 4096}
llama-3.1-8b:
  label: Llama 3.1 8B
  help: Also the shape of Llama 3 8B.
  config: {model_type: llama, num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 14336,
           num_attention_heads: 32, num_key_value_heads: 8, vocab_size: 128256, max_position_embeddings: 131072}
llama-3.1-70b:
  label: Llama 3.1 70B
  help: Also the shape of Llama 3 and 3.3 70B.
  config: {model_type: llama, num_hidden_layers: 80, hidden_size: 8192, intermediate_size: 28672,
           num_attention_heads: 64, num_key_value_heads: 8, vocab_size: 128256, max_position_embeddings: 131072}
llama-3.1-405b:
  label: Llama 3.1 405B
  help: At 16 bits, its weights take 756 GiB.
  config: {model_type: llama, num_hidden_layers: 126, hidden_size: 16384, intermediate_size: 53248,
           num_attention_heads: 128, num_key_value_heads: 8, vocab_size: 128256, max_position_embeddings: 131072}
mistral-7b:
  label: Mistral 7B
  help: Every layer has a sliding window.
  config: {model_type: mistral, num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 14336,
           num_attention_heads: 32, num_key_value_heads: 8, sliding_window: 4096, vocab_size: 32000,
           max_position_embeddings: 32768}
mixtral-8x7b:
  label: Mixtral 8x7B
  help: A token passes 2 of 8 experts.
  config: {model_type: mixtral, num_hidden_layers: 32, hidden_size: 4096, intermediate_size: 14336,
           num_attention_heads: 32, num_key_value_heads: 8, num_local_experts: 8, num_experts_per_tok: 2,
           vocab_size: 32000, max_position_embeddings: 32768}
qwen3-30b-a3b:
  label: Qwen3 30B A3B
  help: A token passes 8 of 128 experts.
  config: {model_type: qwen3_moe, num_hidden_layers: 48, hidden_size: 2048, intermediate_size: 6144,
           moe_intermediate_size: 768, num_attention_heads: 32, num_key_value_heads: 4, head_dim: 128, num_experts: 128,
           num_experts_per_tok: 8, vocab_size: 151936, max_position_embeddings: 40960}
gpt-oss-120b:
  label: gpt-oss 120B
  help: A token passes 4 of 128 experts, which are 4-bit. Every second layer has a short window.
  weight_bits: 4
  config: {model_type: gpt_oss, num_hidden_layers: 36, hidden_size: 2880, intermediate_size: 2880,
           num_attention_heads: 64, num_key_value_heads: 8, head_dim: 64, attention_bias: true, num_local_experts: 128,
           num_experts_per_tok: 4, sliding_window: 128, sliding_window_pattern: 2, vocab_size: 201088,
           max_position_embeddings: 131072, quantization_config: {quant_method: mxfp4}}
