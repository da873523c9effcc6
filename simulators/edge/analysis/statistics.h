#pragma once

#include <optional>
#include <vector>

// Each is empty for no values.
namespace accelscope::edge {

/// Interpolates between neighbours. `share` is from 0 to 1.
[[nodiscard]] std::optional<double> quantile(std::vector<double> values, double share);
[[nodiscard]] std::optional<double> median(std::vector<double> values);
[[nodiscard]] std::optional<double> mean(const std::vector<double>& values);
/// Of positive values.
[[nodiscard]] std::optional<double> geometricMean(const std::vector<double>& values);

} // namespace accelscope::edge
