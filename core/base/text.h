#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Nothing here depends on the locale.
namespace accelscope {

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lowerCase(std::string_view text);
[[nodiscard]] bool equalIgnoringCase(std::string_view a, std::string_view b);
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);
[[nodiscard]] std::string replacedAll(std::string_view text, std::string_view from, std::string_view to);

/// The text in single quotes for a message: cut if it is long, and without control characters.
[[nodiscard]] std::string inQuotes(std::string_view text);

/// A finite number with a decimal point, filling the whole text.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);
/// A whole number, which may be spelt as "64.0" or "1e6".
[[nodiscard]] std::optional<std::int64_t> parseInteger(std::string_view text);

/// With exactly that many decimals, and its thousands grouped.
[[nodiscard]] std::string withDecimals(double value, int decimals);

/// For people: about `digits` significant digits, thousands grouped, and an exponent only at the extremes.
[[nodiscard]] std::string readableNumber(double value, int digits = 4);

} // namespace accelscope
