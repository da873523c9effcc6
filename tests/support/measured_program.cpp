#include "tests/support/measured_program.h"

#include "core/io/files.h"
#include "tests/support/reference.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

namespace accelscope::testing {

Measured runMeasured(const ScratchFolder& folder, std::vector<std::string> arguments, ProcessCaps caps)
{
    if (std::ranges::find(arguments, "--db") == arguments.end()) {
        arguments.insert(arguments.begin(), {"--db", "own.db"});
    }
    arguments.insert(arguments.begin(), builtPath("accelscope"));
    std::vector<char*> pointers;
    for (std::string& word : arguments) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    const std::string home = folder.at("");
    const std::string errors = folder.write("errors.txt", "");

    const auto start = std::chrono::steady_clock::now();
    const pid_t child = fork();
    if (child == 0) {
        const rlimit memory{caps.memoryMib << 20, caps.memoryMib << 20};
        const rlimit seconds{caps.cpuSeconds, caps.cpuSeconds};
        if (chdir(home.c_str()) == 0 && dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0 &&
            dup2(open(errors.c_str(), O_WRONLY), STDERR_FILENO) >= 0 && setrlimit(RLIMIT_CPU, &seconds) == 0 &&
            (caps.memoryMib == 0 || setrlimit(RLIMIT_AS, &memory) == 0)) {
            execv(pointers[0], pointers.data());
        }
        _exit(127);
    }
    int status = 0;
    rusage usage{};
    if (child < 0 || wait4(child, &status, 0, &usage) != child) {
        throw std::runtime_error("accelscope cannot be started");
    }
    const auto inSeconds = [](timeval time) {
        return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    };
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, readFile(errors),
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
            inSeconds(usage.ru_utime) + inSeconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024};
}

Measured runToSuccess(const ScratchFolder& folder, std::vector<std::string> arguments)
{
    Measured measured = runMeasured(folder, std::move(arguments), {.cpuSeconds = 3600});
    if (measured.status != 0) {
        throw std::runtime_error("accelscope failed, or is not built: " + measured.errors);
    }
    return measured;
}

} // namespace accelscope::testing
