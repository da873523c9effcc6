#pragma once

#include "core/model/designer.h"

namespace accelscope::spatial {

/// Edits `arch`, and writes it in Timeloop's form.
[[nodiscard]] const std::shared_ptr<const Designer>& architectureDesigner();

} // namespace accelscope::spatial
