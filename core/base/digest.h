#pragma once

#include <string>
#include <string_view>

namespace accelscope {

/// XXH3's 128 bits as 32 hex digits. It detects accidents and edits; it is no signature.
[[nodiscard]] std::string digestOf(std::string_view bytes);

} // namespace accelscope
