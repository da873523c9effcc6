#pragma once

#include <string>

// The mark by which an exported figure names its experiment.
namespace accelscope {

constexpr const char* stampKey = "accelscope-experiment";

[[nodiscard]] std::string stampFor(const std::string& digest);

/// The digest in a file's first stamp, or empty. It finds one in text, in a PDF's UTF-16 strings and in a PNG's text.
[[nodiscard]] std::string digestInStamp(std::string bytes);

} // namespace accelscope
