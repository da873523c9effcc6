#pragma once

#include "core/model/designer.h"
#include "simulators/spatial/design/design.h"

namespace accelscope::spatial {

/// What the picture offers for a part. Its numbers are members of the family `level.`.
[[nodiscard]] std::vector<DesignControl> controlsFor(const RunSpec& spec, const Design& design, DesignPart part);

/// A preset's parameters, each with the member of `level.` that sweeps the same, if there is one.
[[nodiscard]] std::vector<Succession> presetParameters(const Design& design);

} // namespace accelscope::spatial
