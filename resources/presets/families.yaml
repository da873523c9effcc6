# The families of Hugging Face's config.json, by model_type. `style`, `norms_heads` and `norms_results` are our keys
# for what a family's code implies. The others are the defaults of its configuration class in Transformers.
llama: &llama {style: llama}
mistral: {style: llama, sliding_window: 4096}
mixtral: *llama
phi3: *llama
granite: *llama
qwen2: &qwen2 {style: llama, qkv_bias: true, use_sliding_window: false}
qwen2_moe: *qwen2
qwen2_vl: *qwen2
qwen2_vl_text: *qwen2
qwen2_5_vl: *qwen2
qwen2_5_vl_text: *qwen2
qwen3: &qwen3 {style: llama, norms_heads: true, head_dim: 128, use_sliding_window: false}
qwen3_vl_text: *qwen3
qwen3_moe: &qwen3_moe {style: llama, norms_heads: true, use_sliding_window: false}
qwen3_vl_moe_text: *qwen3_moe
gemma: &gemma {style: llama, head_dim: 256, tie_word_embeddings: true}
gemma2: &gemma2 {<<: *gemma, norms_results: true, sliding_window: 4096, sliding_window_pattern: 2}
gemma3_text: {<<: *gemma2, norms_heads: true, sliding_window_pattern: 6, vocab_size: 262208, num_attention_heads: 8,
              num_key_value_heads: 4}
gpt_oss: {style: llama, attention_bias: true, mlp_bias: true, head_dim: 64, sliding_window: 128, sliding_window_pattern: 2}
deepseek_v2: *llama
deepseek_v3: *llama
kimi_k2: *llama
gpt2: {style: gpt, tie_word_embeddings: true}
bert: &bert {style: bert, type_vocab_size: 2}
roberta: *bert
xlm-roberta: *bert
