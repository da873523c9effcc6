#pragma once

#include "core/model/descriptor.h"

namespace accelscope::edge {

/// The default of weight_bits and activation_bits, which no result here depends on.
constexpr int workloadBits = 32;

[[nodiscard]] const Descriptor& edgeDescriptor();
/// For Descriptor::figures.
[[nodiscard]] std::string defaultFigures();

} // namespace accelscope::edge
