#pragma once

#include "core/study/sweep.h"

namespace accelscope {

/// A case's column `axes` is a JSON list of texts: its axes' names, and then a JSON object for each of its members,
/// with what figures need to label that one without running the file that declared it.
[[nodiscard]] std::string encodeAxes(const CaseSummary& one);
void decodeAxes(std::string_view json, CaseSummary& one);

} // namespace accelscope
