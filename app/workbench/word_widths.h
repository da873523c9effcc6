#pragma once

#include "core/plot/plot_builder.h"

#include <map>

namespace accelscope {

/// For each parameter that counts words, the bits in one. They are read from the blocks of a few runs, since only a
/// simulator knows them. A parameter is left out if its words differ between runs.
[[nodiscard]] std::map<std::string, double> wordWidths(const Comparison& comparison, ResultSource& source);

} // namespace accelscope
