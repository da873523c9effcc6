#pragma once

#include <string>
#include <string_view>

namespace accelscope {

/// One zstd frame, with a checksum.
[[nodiscard]] std::string compress(std::string_view bytes);

/// Throws DamagedData if the frame is damaged or claims more than 1 GiB.
[[nodiscard]] std::string decompress(std::string_view frame);

} // namespace accelscope
