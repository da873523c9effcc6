#include "database/file/owner.h"

#include "core/base/digest.h"
#include "core/base/text.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace accelscope {
namespace {

/// A hash, since a database may be passed on.
std::string hostMark()
{
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return digestOf(name.data());
}

} // namespace

std::string currentOwner()
{
    return std::to_string(getpid()) + "@" + hostMark();
}

bool isOwnerAlive(const std::string& owner)
{
    const std::vector<std::string_view> parts = split(owner, '@');
    const std::int64_t process = parseInteger(parts.front()).value_or(0);
    return process > 0 && (parts.back() != hostMark() || kill(static_cast<pid_t>(process), 0) == 0 || errno == EPERM);
}

} // namespace accelscope
