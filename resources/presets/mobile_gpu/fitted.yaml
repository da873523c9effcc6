# Written by 'mobile_gpu_refit_benchmark --write', from measurements of TensorFlow Lite 2.10 in
# 16-bit precision (qed-usc/mobile-ml-benchmark, MIT licence). Terms that are left out are 0.
adreno640:
  latency:
    fitted: "the latencies on adreno640 of 102 CNNs (Li, Paolieri and Golubchik, EdgeSys 2024); with each family left out, the median error of latency is 2.3%"
    kernel_factor: 1.063
    fixed_us: 212.8
  kernel_times:
    fitted: "the kernels on adreno640 of 102 CNNs (Li, Paolieri and Golubchik, EdgeSys 2024); with each family left out, the median error of latency is 4.0%"
    costs_ns:
      conv: {launch: 25.91, mac: 0.006721, step: 167.1}
      pointwise: {launch: 2421, mac: 0.005504, step: 163.8, output_byte: 0.02742, weight_byte: 0.02919}
      grouped: {launch: 1723, mac: 0.005933, step: 221.4, input_byte: 0.02864, output_byte: 0.1281, weight_byte: 0.0161}
      depthwise: {launch: 2266, mac: 0.02691, step: 303.1, input_byte: 0.03889, weight_byte: 0.1435}
      dense: {launch: 4223, step: 53.04, output_byte: 1.021, weight_byte: 0.01184}
      pool: {launch: 1645, mac: 0.04238, input_byte: 0.02853}
      reduce: {launch: 7987, input_byte: 0.06853, output_byte: 3.34}
      concat: {launch: 25880, output_byte: 0.04088}
malig76:
  latency:
    fitted: "the latencies on malig76 of 102 CNNs (Li, Paolieri and Golubchik, EdgeSys 2024); with each family left out, the median error of latency is 4.3%"
    kernel_factor: 1.262
    fixed_us: 2643
  kernel_times:
    fitted: "the kernels on malig76 of 102 CNNs (Li, Paolieri and Golubchik, EdgeSys 2024); with each family left out, the median error of latency is 5.1%"
    costs_ns:
      conv: {launch: 20290, mac: 0.005751, step: 95.47, input_byte: 0.04224, weight_byte: 0.06579}
      pointwise: {launch: 9590, mac: 0.005439, step: 144.1, input_byte: 0.0195, output_byte: 0.02881, weight_byte: 0.02364}
      winograd: {launch: 137900, mac: 0.001304, input_byte: 0.2547, output_byte: 0.2623, weight_byte: 0.1324}
      grouped: {launch: 5284, mac: 0.005967, step: 155.4, input_byte: 0.006216, output_byte: 0.09013, weight_byte: 0.01587}
      depthwise: {launch: 10310, mac: 0.01795, step: 309.9, input_byte: 0.02505, weight_byte: 0.1983}
      dense: {launch: 10760, step: 32.3, weight_byte: 0.07188}
      pool: {launch: 9474, mac: 0.03242, input_byte: 0.01581, output_byte: 0.01651}
      reduce: {launch: 13550, step: 3.04, input_byte: 0.05337, output_byte: 0.06014}
      concat: {launch: 50350, output_byte: 0.09249}
