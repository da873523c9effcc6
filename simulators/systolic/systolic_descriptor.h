#pragma once

#include "core/model/descriptor.h"

namespace accelscope::systolic {

[[nodiscard]] Descriptor makeDescriptor();
[[nodiscard]] std::vector<Parameter> declareParameters();

} // namespace accelscope::systolic
