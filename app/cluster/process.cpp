#include "app/cluster/process.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <thread>

extern char** environ;

namespace accelscope::cluster {
namespace {

const char* ownName = "";

using Capture = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// A nameless file never fills up as a pipe does, so nothing needs to be read until the program has ended.
Capture makeCapture()
{
    Capture file(std::tmpfile(), std::fclose);
    if (!file) {
        throw std::system_error(errno, std::generic_category(), "a temporary file cannot be made");
    }
    return file;
}

std::string captured(const Capture& file)
{
    std::fseek(file.get(), 0, SEEK_END);
    std::string text(static_cast<std::size_t>(std::max(std::ftell(file.get()), 0L)), '\0');
    std::rewind(file.get());
    text.resize(std::fread(text.data(), 1, text.size(), file.get()));
    return text;
}

pid_t spawn(std::vector<std::string>& command, const std::vector<std::string>& hidden, int out, int err)
{
    std::vector<char*> arguments(command.size() + 1);
    std::transform(command.begin(), command.end(), arguments.begin(), [](std::string& word) { return word.data(); });
    std::vector<char*> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (std::none_of(hidden.begin(), hidden.end(), [&](const std::string& one) { return text.starts_with(one); })) {
            variables.push_back(*entry);
        }
    }
    variables.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, err, STDERR_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child = 0;
    const int code = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (code != 0) {
        throw std::system_error(code, std::generic_category(), command[0] + " cannot be started");
    }
    return child;
}

} // namespace

ProcessResult runProcess(std::vector<std::string> command, const std::vector<std::string>& hidden,
                         const std::atomic<bool>* cancel)
{
    constexpr int tickMs = 5;
    const Capture out = makeCapture();
    const Capture err = makeCapture();
    const pid_t child = spawn(command, hidden, fileno(out.get()), fileno(err.get()));
    int status = -1;
    for (int ticksLeft = 500 / tickMs; waitpid(child, &status, WNOHANG) == 0;) {
        if (cancel != nullptr && *cancel && --ticksLeft == 0) {
            kill(-child, SIGKILL);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(tickMs));
    }
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, captured(out), captured(err)};
}

std::string findProgram(const std::string& name)
{
    namespace fs = std::filesystem;
    const char* path = std::getenv("PATH");
    const bool isSearched = name.find('/') == std::string::npos && path != nullptr;
    for (const std::string_view folder : isSearched ? split(path, ':') : std::vector<std::string_view>{""}) {
        const fs::path file = fs::path(folder) / name;
        if (std::error_code error; fs::is_regular_file(file, error) && access(file.c_str(), X_OK) == 0) {
            return fs::absolute(file).string();
        }
    }
    return {};
}

void setOwnName(const char* name)
{
    ownName = name != nullptr ? name : "";
}

std::string ownProgram()
{
    return findProgram(ownName);
}

} // namespace accelscope::cluster
