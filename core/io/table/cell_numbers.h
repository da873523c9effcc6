#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace accelscope {

/// A cell read as a number in both conventions. Each reading is a plain spelling, which parseNumber takes.
struct NumberCell {
    std::optional<std::string> withPoint; ///< as in 1,234.5
    std::optional<std::string> withComma; ///< as in 1.234,5

    [[nodiscard]] bool isNumber() const { return withPoint || withComma; }
    /// As "1,234" and "1.234" are.
    [[nodiscard]] bool isAmbiguous() const { return withPoint && withComma && *withPoint != *withComma; }
};

/// Spaces, apostrophes and underscores may group thousands in both conventions.
[[nodiscard]] NumberCell readNumberCell(std::string_view cell);

/// A cell that starts as a number does, cut before the letters that end it: "1.5 ms" gives "1.5" and "ms". Any other
/// cell is returned whole, with no unit.
[[nodiscard]] std::pair<std::string_view, std::string_view> splitUnit(std::string_view cell);

} // namespace accelscope
