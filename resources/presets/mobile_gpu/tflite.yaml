# The host's costs under TensorFlow Lite, on each GPU. The fixed cost and the kernel factor come from fitted.yaml.
adreno650:
  label: Adreno 650
  help: Taken from Adreno 640.
  values:
    enqueue_us: {value: 2, estimated: "As on Adreno 640"}
    flush_us: {value: 40, estimated: "As on Adreno 640"}
    flush_per_kernel_us: {value: 1, estimated: "As on Adreno 640"}
adreno640:
  label: Adreno 640
  help: Fitted in total to 102 CNNs.
  values:
    enqueue_us: {value: 2, estimated: "The engine flushes only at the end here, yet measured latency hardly grows with the number of kernels"}
    flush_us: {value: 40, estimated: "One call into the system's driver; no measurement was found"}
    flush_per_kernel_us: {value: 1, estimated: "Bounded as the cost of queueing is"}
malig76:
  label: Mali G76
  help: Fitted in total to 102 CNNs.
  values:
    enqueue_us: {value: 15, estimated: "Large enough for the engine's periodic flush to pay, and small enough to hide behind the measured kernels"}
    flush_us: {value: 60, estimated: "One call into the system's driver; no measurement was found"}
    flush_per_kernel_us: {value: 5, estimated: "Linking a kernel into the batch; no measurement was found"}
