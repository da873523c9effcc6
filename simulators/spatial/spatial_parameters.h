#pragma once

#include "core/model/descriptor.h"

namespace accelscope::spatial {

[[nodiscard]] std::vector<Parameter> declareParameters();

} // namespace accelscope::spatial
