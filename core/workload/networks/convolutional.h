#pragma once

#include "core/workload/workload.h"

// ImageNet classifiers at 224 x 224, as they are deployed: batch normalisation is folded into the convolutions.
namespace accelscope::networks {

[[nodiscard]] Workload alexNet(std::int64_t batch);
[[nodiscard]] Workload vgg16(std::int64_t batch);
[[nodiscard]] Workload resNet18(std::int64_t batch);
[[nodiscard]] Workload resNet50(std::int64_t batch);
[[nodiscard]] Workload resNeXt50(std::int64_t batch);
[[nodiscard]] Workload resNeXt101(std::int64_t batch);
[[nodiscard]] Workload squeezeNet(std::int64_t batch);
[[nodiscard]] Workload mobileNetV1(std::int64_t batch);
[[nodiscard]] Workload mobileNetV2(std::int64_t batch);

} // namespace accelscope::networks
