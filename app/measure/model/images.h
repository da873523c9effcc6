#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace accelscope::measure {

/// Throws std::runtime_error, saying how to get it, if this build cannot read images.
void requireImageSupport();

/// The middle of a JPEG, PNG or BMP as rows of red, green and blue bytes. The image is scaled bicubically until the
/// result covers `cropShare` of its tighter side. Empty if the file cannot be decoded.
[[nodiscard]] std::optional<std::vector<std::uint8_t>> readCentreCrop(const std::string& path, int width, int height,
                                                                      double cropShare);

} // namespace accelscope::measure
