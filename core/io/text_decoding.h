#pragma once

#include <string>
#include <string_view>

namespace accelscope {

/// A text file as UTF-8 with "\n" line ends and no byte-order mark. Takes UTF-8, UTF-16 of either order with or
/// without its mark, and Windows-1252. Throws InputError, naming `fileName`, for a file that is not text.
[[nodiscard]] std::string decodeText(std::string_view fileName, std::string_view bytes);

/// Valid UTF-8 is returned as it is; in anything else, the stray bytes are taken as Windows-1252.
[[nodiscard]] std::string validUtf8(std::string_view bytes);

/// ASCII needs no decoding. The benchmarks of readers and output need this shortcut past ICU, for many megabytes.
[[nodiscard]] bool isAscii(std::string_view bytes);

} // namespace accelscope
