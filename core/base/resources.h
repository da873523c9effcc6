#pragma once

#include <string_view>
#include <vector>

namespace accelscope {

/// A file under resources/, other than an icon, compiled into the program.
struct Resource {
    std::string_view path; ///< from resources/, as in "studies/ebatch-epur.yaml"
    std::string_view content;
};

/// Sorted by path.
[[nodiscard]] const std::vector<Resource>& allResources();

/// Throws std::logic_error if there is none.
[[nodiscard]] std::string_view resource(std::string_view path);

} // namespace accelscope
