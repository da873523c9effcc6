#include "tests/fuzz/measured_program.h"

#include "core/io/files.h"
#include "tests/support/reference.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace accelscope::fuzz {

Measured runMeasured(const ScratchFolder& folder, const std::vector<std::string>& arguments, std::size_t capMib)
{
    std::vector<std::string> words{testing::builtPath("accelscope"), "--db", "own.db"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    std::vector<char*> pointers;
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    const std::string home = folder.at("");
    const std::string errors = folder.write("errors.txt", "");

    const pid_t child = fork();
    if (child == 0) {
        const rlimit memory{capMib << 20, capMib << 20};
        const rlimit seconds{60, 60};
        if (chdir(home.c_str()) == 0 && dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO) >= 0 &&
            dup2(open(errors.c_str(), O_WRONLY), STDERR_FILENO) >= 0 && setrlimit(RLIMIT_CPU, &seconds) == 0 &&
            (capMib == 0 || setrlimit(RLIMIT_AS, &memory) == 0)) {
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
            inSeconds(usage.ru_utime) + inSeconds(usage.ru_stime), static_cast<double>(usage.ru_maxrss) / 1024};
}

} // namespace accelscope::fuzz
