# When each engine flushes on each family of GPUs: after so many of what it counts, or with 0 only at the end.
tflite:
  label: TensorFlow Lite
  help: Every 24 kernels on Mali; only at the end on Adreno 630 and above. LiteRT does the same.
  values:
    adreno: {value: 0, published: &litert "google-ai-edge/LiteRT at f674577, tflite/delegates/gpu/cl/inference_context.cc"}
    mali: {value: 24, published: *litert}
acl:
  label: ARM Compute Library
  help: The latest rule that is known, which is acl-2024.
  values: &chained
    adreno: &acl2024 {value: 16, published: "src/runtime/CL/CLScheduler.cpp of version 24.01, as copied in dondavan/ARM_CL_Transformer at 2d3ad3e"}
    mali: *acl2024
acl-2024:
  label: ACL 2024
  help: ARM Compute Library with job chaining on by default. After the first 15 kernels of a process, it flushes every 16.
  values: *chained
acl-2022:
  label: ACL 2022
  help: ARM Compute Library without job chaining, taken to flush after every kernel.
  values:
    adreno: &acl2022 {value: 1, estimated: "An upper bound on the flushes of ARM-software/ComputeLibrary at 0a486cf, where each operator decides, and some do not flush"}
    mali: *acl2022
mnn:
  label: MNN
  help: Every 10 kernels on Adreno, and every 2 elsewhere.
  values:
    adreno: {value: 10, published: &mnn "alibaba/MNN at 4d40bdb, source/backend/opencl/core/OpenCLRunningUtils.cpp"}
    mali: {value: 2, published: *mnn}
tnn:
  label: TNN
  help: Every 10 layers, however many kernels they are.
  values:
    adreno: &tnn {value: 10, published: "Tencent/TNN at f0cb081, source/tnn/device/opencl/acc/opencl_layer_acc.cc"}
    mali: *tnn
    counts: layers
paddle:
  label: Paddle Lite
  help: Every 10 instructions, each of which is a fused layer.
  values:
    adreno: &paddle {value: 10, published: "PaddlePaddle/Paddle-Lite at 3d329c9, lite/backends/opencl/cl_runtime.cc"}
    mali: *paddle
    counts: layers
mace:
  label: MACE
  help: With its queue window on, the host waits for the GPU after every 16 kernels, to keep the screen smooth.
  values:
    adreno: &mace {value: 16, published: "The window that XiaoMi/mace at 0fc55a5 suggests in docs/faq.md"}
    mali: *mace
    blocks: true
ncnn:
  label: ncnn
  help: Submits and waits after 32,768 work groups, its limit for the weakest devices.
  values:
    adreno: &ncnn {value: 32768, published: "Tencent/ncnn at a4d2ea1, src/net.cpp"}
    mali: *ncnn
    counts: work_groups
    blocks: true
