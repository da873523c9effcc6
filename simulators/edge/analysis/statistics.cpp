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
    std::ranges::sort(values);
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::size_t>(position);
    const std::size_t above = std::min(below + 1, values.size() - 1);
    return values[below] + (position - static_cast<double>(below)) * (values[above] - values[below]);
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
