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

/// Runs a program to its end, with no shell, no input, and no variable that starts with one of `hidden`. The
/// terminal's Ctrl-C does not reach it; once `cancel` is set, it has half a second left.
[[nodiscard]] ProcessResult runProcess(std::vector<std::string> command, const std::vector<std::string>& hidden,
                                       const std::atomic<bool>* cancel);

/// The absolute path of a program, found as a shell finds it, or empty.
[[nodiscard]] std::string findProgram(const std::string& name);

/// POSIX tells a program where it is only through argv[0], which main passes here.
void setOwnName(const char* name);
/// Empty if it cannot be found.
[[nodiscard]] std::string ownProgram();

} // namespace accelscope::cluster
