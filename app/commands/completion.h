#pragma once

#include "core/model/catalog.h"

namespace accelscope {

/// For shells, through `accelscope --complete WORD...`: what the last word may become, after the words before it. The
/// names of files are left to the shell. A line that makes no sense has no completions, and is no error.
[[nodiscard]] std::vector<std::string> completions(std::vector<std::string> words, const Catalog& catalog);

} // namespace accelscope
