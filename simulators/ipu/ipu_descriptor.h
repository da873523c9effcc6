#pragma once

#include "core/model/descriptor.h"

namespace accelscope::ipu {

[[nodiscard]] Descriptor makeDescriptor();

} // namespace accelscope::ipu
