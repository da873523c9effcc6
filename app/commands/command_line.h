#pragma once

#include "app/commands/command.h"

namespace accelscope {

[[nodiscard]] std::vector<Command> allCommands();
/// The command's own options, and those that all have.
[[nodiscard]] std::vector<Option> optionsOf(const Command& command);
/// In the order of Format.
[[nodiscard]] std::vector<std::string> formatNames();

/// Runs the command that the arguments name. Returns 0 if it is done, 1 if a replay differed or something failed, and
/// 2 for bad input.
int runCommandLine(std::vector<std::string> arguments);

} // namespace accelscope
