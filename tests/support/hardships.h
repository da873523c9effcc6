#pragma once

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <stdexcept>

// A full disk and read-only files, for this process and the programs that it starts.
namespace accelscope::testing {

/// While it lives, no file grows past this size. The process must ignore SIGXFSZ if it writes.
class FullDisk {
public:
    explicit FullDisk(rlim_t bytes)
    {
        getrlimit(RLIMIT_FSIZE, &m_before);
        const rlimit limit{std::min(bytes, m_before.rlim_max), m_before.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }
    ~FullDisk() { setrlimit(RLIMIT_FSIZE, &m_before); }
    FullDisk(const FullDisk&) = delete;
    FullDisk& operator=(const FullDisk&) = delete;

private:
    rlimit m_before{};
};

/// Permissions do not bind root, so a test that runs as root acts as this user.
constexpr uid_t nobody = 65534;

/// For a child, just before it starts its program.
inline void leaveRoot()
{
    if (geteuid() == 0 && setuid(nobody) != 0) {
        _exit(127);
    }
}

/// While it lives, permissions bind this process.
class OrdinaryUser {
public:
    OrdinaryUser()
    {
        if (m_wasRoot && seteuid(nobody) != 0) {
            throw std::runtime_error("cannot act as another user");
        }
    }
    ~OrdinaryUser()
    {
        if (m_wasRoot && seteuid(0) != 0) {
            std::abort();
        }
    }
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;

private:
    bool m_wasRoot = geteuid() == 0;
};

inline void setMode(const std::string& path, unsigned mode)
{
    std::filesystem::permissions(path, static_cast<std::filesystem::perms>(mode));
}

} // namespace accelscope::testing
