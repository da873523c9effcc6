#include "simulators/edge/analysis/statistics.h"

#include "core/base/portable_math.h"

#include <algorithm>
#include <numeric>

namespace accelscope::edge {

std::optional<double> quantile(std::vector<double> values, double share)
{
    if (values.empty()) {
        return std::nullopt;
    }
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const auto low = values.begin() + static_cast<std::ptrdiff_t>(below);
    std::ranges::nth_element(values, low);
    const double high = low + 1 == values.end() ? *low : *std::min_element(low + 1, values.end());
    return *low + (position - static_cast<double>(below)) * (high - *low);
}

std::optional<double> median(std::vector<double> values)
{
    return quantile(std::move(values), 0.5);
}

std::optional<double> mean(const std::vector<double>& values)
{
    if (values.empty()) {
        return std::nullopt;
    }
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> geometricMean(const std::vector<double>& values)
{
    std::vector<double> logarithms(values.size());
    std::ranges::transform(values, logarithms.begin(), portable::log);
    const std::optional<double> middle = mean(logarithms);
    return middle ? std::optional(portable::exp(*middle)) : std::nullopt;
}

} // namespace accelscope::edge
