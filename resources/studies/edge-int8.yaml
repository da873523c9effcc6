title: INT8 on phones
question: Does INT8 speed up a hybrid vision transformer as it does a CNN?
description: Latencies that Li, Paolieri and Golubchik (EdgeSys 2024) published for one large core of five phones show seven of ETBench's hybrids mostly slower in INT8, and six CNNs mostly faster.
answer: {form: each, table: speedups, metric: speedup, compare: kind, lead: "INT8 runs at", says: "{speedup}× the speed of FP32 for {name}"}
simulator: edge
parameters:
  measurements: phones
  workload: mobilevit_x_small
figures:
  - {name: speedup, title: "Median speed-up of INT8 over FP32 (measured by Li et al., EdgeSys 2024)", kind: bar,
     table: speedups, x: engine, y: speedup, series: [kind], values: true, y_label: INT8 speed-up over FP32,
     lines: [{y: 1, label: FP32}],
     rename: [tflite=TFLite, pytorch-mobile=PyTorch Mobile, hybrid=Hybrids, cnn=CNNs]}
  - {name: pairs, title: Each model on each phone, kind: scatter, table: measurements, filter: speedup > 0,
     x: latency_ms * speedup, y: speedup, series: [kind], panels: engine, log_x: true, x_label: FP32 latency (ms),
     y_label: INT8 speed-up over FP32, lines: [{y: 1, label: FP32}],
     rename: [tflite=TFLite, pytorch-mobile=PyTorch Mobile, hybrid=Hybrids, cnn=CNNs]}
  - {name: phones, title: Speed-up of INT8 by phone and model, tab: Phones, kind: heatmap, table: measurements,
     filter: speedup > 0, x: device, y: model, z: speedup, panels: engine, values: true, z_centre: 1, columns: 1,
     z_label: INT8 speed-up over FP32,
     rename: [tflite=TFLite, pytorch-mobile=PyTorch Mobile, onefusion=One Fusion, mobilevit_small=MobileViT-S,
              mobilevit_x_small=MobileViT-XS, mobilevit_xx_small=MobileViT-XXS, LeViT_128S=LeViT-128S,
              LeViT_128=LeViT-128, LeViT_192=LeViT-192, LeViT_256=LeViT-256, mobilenet_w1=MobileNet V1,
              mobilenetv2_w1=MobileNet V2, mobilenetv3_large_w1=MobileNet V3 Large, mnasnet_a1=MnasNet-A1,
              squeezenet_v1_1=SqueezeNet 1.1, resnet18=ResNet-18]}
