#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Numbers that are typed with a unit: sizes, rates, frequencies, times, energies, powers and shares.
namespace accelscope {

/// The number of `unit`s in a text such as "1MiB", "25.6 GB/s" or "2s". A bare number is in `unit` already. Empty if
/// the text is no number, or its unit does not convert into `unit`. kB, MB and GB are powers of 1,000, and KiB, MiB and
/// GiB of 1,024. Letter case is free where it cannot mislead, so "1ghz" is read, but "KB", "Gb/s" and "MW" are not.
[[nodiscard]] std::optional<double> parseQuantity(std::string_view text, std::string_view unit);

/// What follows the number, as "MiB" in "1 MiB". Empty for a bare number, and for a text that starts with none.
[[nodiscard]] std::string_view unitIn(std::string_view text);

/// The units that convert into `unit`, as a message would list them. Empty if it has no others.
[[nodiscard]] std::vector<std::string> unitsLike(std::string_view unit);

/// The value in the unit that shows it exactly with the fewest digits: 1024 KiB is "1 MiB", and 1000 MHz is "1 GHz".
/// Sizes take powers of 1,024. parseQuantity reads it back as the same value, once the thousands' commas are removed.
[[nodiscard]] std::string spelledQuantity(double value, std::string_view unit);

} // namespace accelscope
