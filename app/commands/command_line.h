#pragma once

#include "app/commands/command.h"

namespace accelscope {

[[nodiscard]] const std::vector<Command>& allCommands();
/// The options of a command, if there is one, and those that all have.
[[nodiscard]] std::vector<Option> optionsOf(const Command* command);
/// Their long names.
[[nodiscard]] std::vector<std::string> optionNames(const Command* command);

/// For completion: as much as can be made of a line that stops anywhere. Throws InputError for an unknown command.
[[nodiscard]] Invocation parseUnfinished(const std::vector<std::string>& words);

/// For shells, through `accelscope --complete WORD...`: what the last word may become, after the words before it. The
/// names of files are left to the shell. A line that makes no sense has no completions, and is no error.
[[nodiscard]] std::vector<std::string> completions(std::vector<std::string> words);

/// Runs the command that the arguments name. Returns 0 if it is done, 1 if a replay differed or something failed, and
/// 2 for bad input.
int runCommandLine(const std::vector<std::string>& arguments);

} // namespace accelscope
