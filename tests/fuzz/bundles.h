#pragma once

#include "tests/support/scratch_folder.h"

#include <string>
#include <vector>

// A sound bundle, and the means to alter it as a stranger might.
namespace accelscope::fuzz {

using testing::ScratchFolder;

/// One experiment of the toy simulator, with an input folder, tables, a timeline, a diagram and a file for other tools.
[[nodiscard]] const std::string& soundBundle();

/// Runs SQL with none of the program's safeguards, with `bytes` for any parameter. Returns the first cell of each row.
std::vector<std::string> tamper(const std::string& path, const std::string& statements, std::string_view bytes = {});

} // namespace accelscope::fuzz
