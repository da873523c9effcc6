#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace accelscope {

/// The largest input that is stored with an experiment.
constexpr std::uint64_t maxInputBytes = std::uint64_t{512} << 20;

/// Throws InputError if the file cannot be read or is larger than `limit`.
[[nodiscard]] std::string readFile(const std::string& path, std::uint64_t limit = maxInputBytes);

/// Whether a file or folder exists, and this program may change it.
[[nodiscard]] bool isWritable(const std::string& path);

/// Writes the file whole or not at all, and makes its folder if need be. A file that it replaces keeps its permissions,
/// and a read-only one is refused.
void writeFile(const std::string& path, std::string_view bytes);

/// A name made safe to use as one part of a path.
[[nodiscard]] std::string safeFileName(std::string_view name);

} // namespace accelscope
