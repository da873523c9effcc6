#pragma once

#include "core/compare/comparison.h"

namespace accelscope {

/// The default figures of a search: its designs, and then the simulator's `own` for the chosen one.
[[nodiscard]] std::vector<Figure> searchFigures(const Comparison& comparison, std::vector<Figure> own);

} // namespace accelscope
