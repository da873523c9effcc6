#include "core/base/statistics.h"

#include "core/base/portable_math.h"

#include <bit>
#include <iterator>
#include <map>
#include <numeric>

namespace accelscope {
namespace {

/// Student's t for a two-sided 95% interval. Past the table, the first terms of its expansion in 1 / freedom serve.
double studentT(std::size_t freedom)
{
    constexpr std::array<double, 9> exact{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262};
    const double inverse = 1 / static_cast<double>(freedom);
    return freedom <= exact.size() ? exact[freedom - 1] : 1.96 + 2.3723 * inverse + 3.1 * inverse * inverse;
}

} // namespace

double mean(std::span<const double> values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double geometricMean(std::span<const double> values)
{
    std::vector<double> logarithms(values.size());
    std::ranges::transform(values, logarithms.begin(), portable::log);
    return portable::exp(mean(logarithms));
}

double confidenceHalfWidth(std::span<const double> values)
{
    const double middle = mean(values);
    double squares = 0;
    for (const double value : values) {
        squares += (value - middle) * (value - middle);
    }
    const auto count = static_cast<double>(values.size());
    return studentT(values.size() - 1) * std::sqrt(squares / (count - 1) / count);
}

double quantile(std::vector<double> values, double share)
{
    const double position = share * static_cast<double>(values.size() - 1);
    const auto below = static_cast<std::ptrdiff_t>(position);
    const auto low = values.begin() + below;
    std::ranges::nth_element(values, low);
    const double high = low + 1 == values.end() ? *low : *std::min_element(low + 1, values.end());
    return *low + (position - static_cast<double>(below)) * (high - *low);
}

std::vector<std::int64_t> percentiles(const std::vector<std::int64_t>& values, const std::vector<int>& thousandths)
{
    const auto [lowest, highest] = std::ranges::minmax(values);
    const auto range = static_cast<std::uint64_t>(highest - lowest);
    const int binBits = std::min(static_cast<int>(std::bit_width(values.size())), 14);
    const int shift = std::max(0, static_cast<int>(std::bit_width(range)) - binBits);
    const auto binOf = [shift, origin = lowest](std::int64_t value) {
        return static_cast<std::size_t>((value - origin) >> shift);
    };
    std::vector<std::uint32_t> counts(binOf(highest) + 1);
    for (const std::int64_t value : values) {
        ++counts[binOf(value)];
    }

    // Finds each rank's bin, and its place among the values of the wanted bins.
    std::vector<std::uint8_t> isWanted(counts.size());
    std::vector<std::size_t> places;
    std::size_t bin = 0;
    std::size_t below = 0;
    std::size_t skipped = 0;
    for (const int share : thousandths) {
        const std::size_t rank =
            std::max<std::size_t>((values.size() * static_cast<std::size_t>(share) + 999) / 1000, 1);
        for (; below + counts[bin] < rank; ++bin) {
            below += counts[bin];
            skipped += isWanted[bin] != 0 ? 0 : counts[bin];
        }
        isWanted[bin] = 1;
        places.push_back(rank - 1 - skipped);
    }

    std::vector<std::int64_t> near;
    std::ranges::copy_if(values, std::back_inserter(near),
                         [&](std::int64_t value) { return isWanted[binOf(value)] != 0; });
    std::ranges::sort(near);
    std::vector<std::int64_t> result;
    result.reserve(places.size());
    for (const std::size_t place : places) {
        result.push_back(near[place]);
    }
    return result;
}

std::vector<std::size_t> paretoFront(std::span<const Objectives> points)
{
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return points[index]; });

    // Only an earlier point can dominate a later one. `stairs` maps the second objective to the best third so far.
    std::vector<std::size_t> front;
    std::map<double, double> stairs;
    for (const std::size_t index : order) {
        const auto [first, second, third] = points[index];
        auto above = stairs.upper_bound(second);
        if (above != stairs.begin() && std::prev(above)->second <= third && points[index] != points[front.back()]) {
            continue;
        }
        while (above != stairs.end() && above->second >= third) {
            above = stairs.erase(above);
        }
        stairs[second] = third;
        front.push_back(index);
    }
    return front;
}

} // namespace accelscope
