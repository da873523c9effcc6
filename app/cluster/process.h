#pragma once

#include <atomic>
#include <string>
#include <vector>

namespace accelscope::cluster {

struct ProcessResult {
    int status = -1; ///< -1 if a signal ended it
    std::string out;
    std::string err;
};

struct ProcessOptions {
    std::vector<std::string> hiddenVariables;  ///< it gets none of the environment that starts with one of these
    const std::atomic<bool>* cancel = nullptr; ///< once set, it has half a second left
};

/// Runs a program to its end, with no shell and no input. The terminal's Ctrl-C does not reach it.
[[nodiscard]] ProcessResult runProcess(std::vector<std::string> command, const ProcessOptions& options);

/// The absolute path of a program, found as a shell finds it, or empty.
[[nodiscard]] std::string findProgram(const std::string& name);

/// POSIX tells a program where it is only through argv[0], which main passes here.
void setOwnName(const char* name);
/// Empty if it cannot be found.
[[nodiscard]] std::string ownProgram();

} // namespace accelscope::cluster
