#pragma once

#include <string>
#include <vector>

namespace accelscope {

/// Sizes are in points, since PDF pages round to whole ones.
struct PageSize {
    int width = 252;
    int height = 0; ///< 0 lets the figure choose
    double fontSize = 8;
};

[[nodiscard]] std::vector<std::string> pageSizeNames();

/// A preset's name, or a size such as "3.5x2in". Throws InputError for anything else.
[[nodiscard]] PageSize parsePageSize(std::string_view text);

} // namespace accelscope
