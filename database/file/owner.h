#pragma once

#include <string>

namespace accelscope {

/// Names this process and its host, so that others can tell a running experiment from one whose program was killed.
[[nodiscard]] std::string currentOwner();

/// A process on another host is taken to be alive.
[[nodiscard]] bool isOwnerAlive(const std::string& owner);

} // namespace accelscope
