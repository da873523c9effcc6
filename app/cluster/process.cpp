#include "app/cluster/process.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>

extern char** environ;

namespace accelscope::cluster {
namespace {

const char* ownName = "";

class Pipe {
public:
    Pipe()
    {
        if (pipe(m_ends.data()) != 0) {
            throw std::system_error(errno, std::generic_category(), "a program cannot be started");
        }
        for (const int end : m_ends) {
            fcntl(end, F_SETFD, FD_CLOEXEC);
        }
    }
    ~Pipe()
    {
        closeWriting();
        close(m_ends[0]);
    }
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;

    [[nodiscard]] int reading() const { return m_ends[0]; }
    [[nodiscard]] int writing() const { return m_ends[1]; }

    void closeWriting()
    {
        if (m_ends[1] >= 0) {
            close(m_ends[1]);
            m_ends[1] = -1;
        }
    }

private:
    std::array<int, 2> m_ends{};
};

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

/// At the end of the stream, the descriptor becomes one that poll ignores.
void readSome(pollfd& stream, std::string& text)
{
    if (stream.fd < 0 || stream.revents == 0) {
        return;
    }
    std::array<char, 4096> block{};
    const ssize_t count = read(stream.fd, block.data(), block.size());
    if (count > 0) {
        text.append(block.data(), static_cast<std::size_t>(count));
    } else if (count == 0 || errno != EINTR) {
        stream.fd = -1;
    }
}

} // namespace

ProcessResult runProcess(std::vector<std::string> command, const std::vector<std::string>& hidden,
                         const std::atomic<bool>* cancel)
{
    constexpr int tickMs = 50;
    Pipe out;
    Pipe err;
    const pid_t child = spawn(command, hidden, out.writing(), err.writing());
    out.closeWriting();
    err.closeWriting();

    ProcessResult result;
    std::array<pollfd, 2> streams{{{out.reading(), POLLIN, 0}, {err.reading(), POLLIN, 0}}};
    for (int ticksLeft = 500 / tickMs; streams[0].fd >= 0 || streams[1].fd >= 0;) {
        if (poll(streams.data(), streams.size(), tickMs) > 0) {
            readSome(streams[0], result.out);
            readSome(streams[1], result.err);
        } else if (cancel != nullptr && *cancel && --ticksLeft == 0) {
            kill(-child, SIGKILL);
            break;
        }
    }
    int status = 0;
    pid_t ended = 0;
    do {
        ended = waitpid(child, &status, 0);
    } while (ended < 0 && errno == EINTR);
    result.status = ended == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    return result;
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
