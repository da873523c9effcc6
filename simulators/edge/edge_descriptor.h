#pragma once

#include "core/model/descriptor.h"
#include "core/model/result.h"

namespace accelscope::edge {

/// The default of weight_bits and activation_bits, which no result here depends on.
constexpr int workloadBits = 32;

[[nodiscard]] Descriptor makeDescriptor();
[[nodiscard]] std::vector<Parameter> declareParameters();

/// With the columns that the descriptor declares.
[[nodiscard]] Table emptyTable(std::string_view name);

} // namespace accelscope::edge
