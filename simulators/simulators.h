#pragma once

#include "core/model/catalog.h"

namespace accelscope {

/// Every simulator of this build.
[[nodiscard]] const Catalog& builtInCatalog();

} // namespace accelscope
