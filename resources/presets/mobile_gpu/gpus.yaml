# What belongs to a GPU and its driver, whichever engine runs. Nobody has published the separate costs of a launch on
# these GPUs, so they are estimates; `calibration` replaces them with the user's own.
adreno650:
  label: Adreno 650
  help: Snapdragon 865. No measurements are public, so it is Adreno 640 with more arithmetic units.
  values:
    gpu_family: adreno
    compute_speed: {value: 1.5, estimated: "Half as many arithmetic units again as Adreno 640, at the same clock (AnandTech's preview of Snapdragon 865)"}
    memory_speed: {value: 1, estimated: "Its bandwidth is about that of Adreno 640"}
    bandwidth_gbs: {value: 33.4, published: "AnandTech's preview of Snapdragon 865, with LPDDR4X"}
    submit_us: {value: 100, estimated: "As for Adreno 640"}
    batch_us: {value: 15, estimated: "As for Adreno 640"}
    wait_us: {value: 100, estimated: "As for Adreno 640"}
adreno640:
  label: Adreno 640
  help: Snapdragon 855, as in the Pixel 4.
  values:
    gpu_family: adreno
    bandwidth_gbs: {value: 30.06, published: "microsoft/ArchProbe at 53aff57, the report of the Pixel 4"}
    submit_us: {value: 100, estimated: "clpeak's launch latency is 67 us on Adreno 730, and 135 to 296 us on older ones"}
    batch_us: {value: 15, estimated: "A small part of the launch latency; no measurement was found"}
    wait_us: {value: 100, estimated: "Waking the host is taken to last as long as waking the GPU"}
malig76:
  label: Mali G76
  help: Exynos 9820, as in the Galaxy S10.
  values:
    gpu_family: mali
    bandwidth_gbs: {value: 21.65, estimated: "A clpeak result of uncertain origin, for a G76 with ten cores"}
    submit_us: {value: 125, estimated: "clpeak's launch latency is 41 to 233 us on other Mali GPUs, with a median of 125 us"}
    batch_us: {value: 30, estimated: "A small part of the launch latency; no measurement was found"}
    wait_us: {value: 125, estimated: "Waking the host is taken to last as long as waking the GPU"}
