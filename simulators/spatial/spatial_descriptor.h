#pragma once

#include "core/model/descriptor.h"
#include "core/model/result.h"

namespace accelscope::spatial {

[[nodiscard]] Descriptor makeDescriptor();
[[nodiscard]] std::vector<Parameter> declareParameters();

/// With the columns that the descriptor declares.
[[nodiscard]] Table emptyTable(std::string_view name);

} // namespace accelscope::spatial
