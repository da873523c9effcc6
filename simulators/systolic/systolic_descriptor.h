#pragma once

#include "core/model/descriptor.h"

namespace accelscope::systolic {

[[nodiscard]] Descriptor makeDescriptor();

} // namespace accelscope::systolic
