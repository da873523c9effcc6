#pragma once

#include <string>
#include <vector>

namespace accelscope {

/// Runs the command that the arguments name. Returns 0 if it is done, 1 if a replay differed or something failed, and
/// 2 for bad input.
int runCommandLine(std::vector<std::string> arguments);

} // namespace accelscope
