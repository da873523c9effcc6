#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

// Statistics of a sample, which must not be empty. Sums run in the sample's order, so results may depend on them.
namespace accelscope {

[[nodiscard]] double mean(std::span<const double> values);
/// The values must be positive.
[[nodiscard]] double geometricMean(std::span<const double> values);

/// Half the width of the mean's 95% confidence interval, by Student's t. It needs at least two values.
[[nodiscard]] double confidenceHalfWidth(std::span<const double> values);

/// The middle value, or the mean of the middle two.
template <typename Number>
[[nodiscard]] Number median(std::vector<Number> values)
{
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Interpolates linearly between the two nearest values, as NumPy does by default. `share` is from 0 to 1.
[[nodiscard]] double quantile(std::vector<double> values, double share);

/// The value nearest to that quantile's place. It is inline because accelscope-measure builds for phones without core.
[[nodiscard]] inline double nearestQuantile(std::vector<double> values, double share)
{
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

/// Exact percentiles by nearest rank: for each share, in thousandths and rising, the least value that at least that
/// share of `values` do not exceed. The values must not be negative. Only those near a wanted rank are sorted.
[[nodiscard]] std::vector<std::int64_t> percentiles(const std::vector<std::int64_t>& values,
                                                    const std::vector<int>& thousandths);

/// Up to three objectives, of which lower is better. Those not needed stay 0.
using Objectives = std::array<double, 3>;

/// The indices of the points that no other dominates, in rising order of their objectives. Equal points are all on the
/// front or all off it. It takes O(n log n) time, and `points` may be empty.
[[nodiscard]] std::vector<std::size_t> paretoFront(std::span<const Objectives> points);

} // namespace accelscope
