# The host's costs under ARM Compute Library, on each GPU. No measurements of it were found. The fixed cost and the
# kernel factor are taken from TensorFlow Lite's.
adreno650:
  label: Adreno 650
  help: Estimated.
  values: &adreno_costs
    enqueue_us: {value: 17, estimated: "TensorFlow Lite's, and 15 us for setting up each tensor's arguments at every launch"}
    flush_us: {value: 40, estimated: "As under TensorFlow Lite"}
    flush_per_kernel_us: {value: 1, estimated: "As under TensorFlow Lite"}
adreno640:
  label: Adreno 640
  help: Estimated.
  values: *adreno_costs
malig76:
  label: Mali G76
  help: Estimated.
  values:
    enqueue_us: {value: 30, estimated: "TensorFlow Lite's, and 15 us for setting up each tensor's arguments at every launch"}
    flush_us: {value: 60, estimated: "As under TensorFlow Lite"}
    flush_per_kernel_us: {value: 5, estimated: "As under TensorFlow Lite"}
