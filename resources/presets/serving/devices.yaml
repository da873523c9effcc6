# serving_refit_benchmark prints the fitted lines. A constant without a line has its usual value, as an estimate.
a100-sxm-40:
  label: A100 40 GB (old vLLM)
  help: NVIDIA A100 SXM4 40GB, with NVLink 3, under the vLLM of 2024.
  values:
    memory_gib: {value: 40, published: &a100_sxm_40 "Its datasheet, as recalled"}
    memory_gb_per_s: {value: 1555, published: *a100_sxm_40}
    tflops: {value: 312, published: *a100_sxm_40}
    link_gb_per_s: {value: 300, published: *a100_sxm_40}
    power_w: {value: 400, published: *a100_sxm_40}
    memory_efficiency: {value: 0.751, fitted: &a100-sxm-40-fit "to 200 static batches of vLLM in 2024; median error 5% on a model left out"}
    compute_efficiency: {value: 0.478, fitted: *a100-sxm-40-fit}
    expert_memory_efficiency: {value: 0.774, fitted: *a100-sxm-40-fit}
    expert_compute_efficiency: {value: 1, fitted: *a100-sxm-40-fit}
    layer_us: {value: 41.5, fitted: *a100-sxm-40-fit}
    all_reduce_us: {value: 32.9, fitted: *a100-sxm-40-fit}
    sequence_us: {value: 79.2, fitted: *a100-sxm-40-fit}
    request_ms: {value: 0, fitted: *a100-sxm-40-fit}
    prompt_token_us: {value: 1.98, fitted: *a100-sxm-40-fit}
a100-sxm-80:
  label: A100 80 GB (estimated)
  help: NVIDIA A100 SXM4 80GB, with NVLink 3.
  values:
    memory_gib: {value: 80, published: &a100_sxm_80 "Its datasheet, as in aiconfigurator"}
    memory_gb_per_s: {value: 2039, published: *a100_sxm_80}
    tflops: {value: 312, published: *a100_sxm_80}
    link_gb_per_s: {value: 300, published: *a100_sxm_80}
    power_w: {value: 400, published: *a100_sxm_80}
h100-sxm:
  label: H100
  help: NVIDIA H100 SXM5, with NVLink 4.
  values:
    memory_gib: {value: 80, published: &h100_sxm "Its datasheet, as in aiconfigurator"}
    memory_gb_per_s: {value: 3350, published: *h100_sxm}
    tflops: {value: 989, published: *h100_sxm}
    tflops_8_bit: {value: 1978, published: *h100_sxm}
    link_gb_per_s: {value: 450, published: *h100_sxm}
    power_w: {value: 700, published: *h100_sxm}
    memory_efficiency: {value: 1, fitted: &h100-sxm-fit "to 56 closed-loop runs of vLLM; median error 3% a token on rows left out"}
    compute_efficiency: {value: 0.608, fitted: *h100-sxm-fit}
    expert_memory_efficiency: {value: 1, fitted: *h100-sxm-fit}
    expert_compute_efficiency: {value: 0.157, fitted: *h100-sxm-fit}
    layer_us: {value: 42.1, fitted: *h100-sxm-fit}
    all_reduce_us: {value: 22.1, fitted: *h100-sxm-fit}
    sequence_us: {value: 20.4, fitted: *h100-sxm-fit}
    request_ms: {value: 22.3, fitted: *h100-sxm-fit}
    prompt_token_us: {value: 0, fitted: *h100-sxm-fit}
h200-sxm:
  label: H200
  help: NVIDIA H200 SXM, with NVLink 4.
  values:
    memory_gib: {value: 141, published: &h200_sxm "Its datasheet, as in aiconfigurator"}
    memory_gb_per_s: {value: 4800, published: *h200_sxm}
    tflops: {value: 989, published: *h200_sxm}
    tflops_8_bit: {value: 1978, published: *h200_sxm}
    link_gb_per_s: {value: 450, published: *h200_sxm}
    power_w: {value: 700, published: *h200_sxm}
    memory_efficiency: {value: 1, fitted: &h200-sxm-fit "to 66 closed-loop runs of vLLM; median error 2% a token on rows left out"}
    compute_efficiency: {value: 0.513, fitted: *h200-sxm-fit}
    expert_memory_efficiency: {value: 0.762, fitted: *h200-sxm-fit}
    expert_compute_efficiency: {value: 0.18, fitted: *h200-sxm-fit}
    layer_us: {value: 86.2, fitted: *h200-sxm-fit}
    all_reduce_us: {value: 0.436, fitted: *h200-sxm-fit}
    sequence_us: {value: 22.8, fitted: *h200-sxm-fit}
    request_ms: {value: 20.3, fitted: *h200-sxm-fit}
    prompt_token_us: {value: 3.98, fitted: *h200-sxm-fit}
b200-sxm:
  label: B200
  help: NVIDIA B200 SXM, with NVLink 5.
  values:
    memory_gib: {value: 180, published: &b200_sxm "Its datasheet, as in aiconfigurator"}
    memory_gb_per_s: {value: 7700, published: *b200_sxm}
    tflops: {value: 2250, published: *b200_sxm}
    tflops_8_bit: {value: 4500, published: *b200_sxm}
    link_gb_per_s: {value: 900, published: *b200_sxm}
    power_w: {value: 1000, published: *b200_sxm}
    memory_efficiency: {value: 1, fitted: &b200-sxm-fit "to 15 closed-loop runs of vLLM; median error 1% a token on rows left out"}
    compute_efficiency: {value: 0.371, fitted: *b200-sxm-fit}
    layer_us: {value: 39.7, fitted: *b200-sxm-fit}
    all_reduce_us: {value: 15.2, fitted: *b200-sxm-fit}
    sequence_us: {value: 25, fitted: *b200-sxm-fit}
    request_ms: {value: 21.3, fitted: *b200-sxm-fit}
    prompt_token_us: {value: 0, fitted: *b200-sxm-fit}
l40s:
  label: L40S (estimated)
  help: NVIDIA L40S, with PCIe 4.
  values:
    memory_gib: {value: 48, published: &l40s "Its datasheet, as in aiconfigurator"}
    memory_gb_per_s: {value: 864, published: *l40s}
    tflops: {value: 362, published: *l40s}
    tflops_8_bit: {value: 733, published: *l40s}
    link_gb_per_s: {value: 32, published: *l40s}
    power_w: {value: 350, published: *l40s}
rtx-4090:
  label: RTX 4090
  help: NVIDIA GeForce RTX 4090, with PCIe 4.
  values:
    memory_gib: {value: 24, published: &rtx_4090 "Memory as in LLMServingSim; the rest recalled from its datasheet"}
    memory_gb_per_s: {value: 1008, published: *rtx_4090}
    tflops: {value: 165, published: *rtx_4090}
    tflops_8_bit: {value: 330, published: *rtx_4090}
    link_gb_per_s: {value: 32, published: *rtx_4090}
    power_w: {value: 450, published: *rtx_4090}
    memory_efficiency: {value: 0.956, fitted: &rtx-4090-fit "to the means of one replay of vLLM 0.19; nothing was left out"}
    compute_efficiency: {value: 0.692, fitted: *rtx-4090-fit}
    layer_us: {value: 48.4, fitted: *rtx-4090-fit}
    sequence_us: {value: 9.94, fitted: *rtx-4090-fit}
    request_ms: {value: 9.98, fitted: *rtx-4090-fit}
    prompt_token_us: {value: 2, fitted: *rtx-4090-fit}
rtx-pro-6000:
  label: RTX PRO 6000
  help: NVIDIA RTX PRO 6000 Blackwell Server Edition, with PCIe 5.
  values:
    memory_gib: {value: 96, published: &rtx_pro_6000 "As in LLMServingSim and aiconfigurator"}
    memory_gb_per_s: {value: 1597, published: *rtx_pro_6000}
    tflops: {value: 468, estimated: "By aiconfigurator"}
    tflops_8_bit: {value: 936, estimated: "By aiconfigurator"}
    link_gb_per_s: {value: 64, published: *rtx_pro_6000}
    power_w: {value: 600, published: *rtx_pro_6000}
    memory_efficiency: {value: 0.862, fitted: &rtx-pro-6000-fit "to the means of two replays of vLLM 0.19; nothing was left out"}
    compute_efficiency: {value: 0.565, fitted: *rtx-pro-6000-fit}
    expert_memory_efficiency: {value: 0.605, fitted: *rtx-pro-6000-fit}
    expert_compute_efficiency: {value: 0.343, fitted: *rtx-pro-6000-fit}
    layer_us: {value: 68.4, fitted: *rtx-pro-6000-fit}
    all_reduce_us: {value: 4.95, fitted: *rtx-pro-6000-fit}
    sequence_us: {value: 1.67, fitted: *rtx-pro-6000-fit}
    request_ms: {value: 13, fitted: *rtx-pro-6000-fit}
    prompt_token_us: {value: 1.97, fitted: *rtx-pro-6000-fit}
mi300x:
  label: MI300X (old vLLM)
  help: AMD Instinct MI300X, with Infinity Fabric, under the vLLM of 2024.
  values:
    memory_gib: {value: 192, published: &mi300x "Its datasheet, as recalled"}
    memory_gb_per_s: {value: 5300, published: *mi300x}
    tflops: {value: 1307, published: *mi300x}
    tflops_8_bit: {value: 2615, published: *mi300x}
    link_gb_per_s: {value: 448, published: *mi300x}
    power_w: {value: 750, published: *mi300x}
    memory_efficiency: {value: 0.734, fitted: &mi300x-fit "to 486 static batches of vLLM in 2024; median error 17% on a model left out"}
    compute_efficiency: {value: 0.0492, fitted: *mi300x-fit}
    expert_memory_efficiency: {value: 0.632, fitted: *mi300x-fit}
    expert_compute_efficiency: {value: 0.0685, fitted: *mi300x-fit}
    layer_us: {value: 151, fitted: *mi300x-fit}
    all_reduce_us: {value: 55.5, fitted: *mi300x-fit}
    sequence_us: {value: 84.7, fitted: *mi300x-fit}
    request_ms: {value: 0, fitted: *mi300x-fit}
    prompt_token_us: {value: 2.06, fitted: *mi300x-fit}
