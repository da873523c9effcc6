#include "simulators/spatial/sparsity/density.h"

#include "core/base/checked.h"
#include "core/base/portable_math.h"

#include <algorithm>
#include <cmath>

namespace accelscope::spatial {
namespace {

double roundingSlack(double expected)
{
    if (expected >= 0x1p62) {
        throwOverflow();
    }
    return std::min(expected * 1e-12, 0.25);
}

/// C(total - nonzeros, values) / C(total, values), as the product of each value's chance to be one more zero.
double chanceOfNone(std::int64_t values, double total, double nonzeros)
{
    constexpr std::int64_t mostTerms = 1024;
    constexpr double negligible = 1e-17;
    const auto ofNext = [&](double zerosSoFar) { return std::max(0.0, 1 - nonzeros / (total - zerosSoFar)); };
    double chance = 1;
    for (std::int64_t index = 0; index < std::min(values, mostTerms); ++index) {
        chance *= ofNext(static_cast<double>(index));
        if (chance < negligible) {
            return 0;
        }
    }
    if (values > mostTerms) { // only densities under 4% get here, and their terms differ little from the middle one
        chance *= portable::pow(ofNext(static_cast<double>(mostTerms + values - 1) / 2),
                                static_cast<double>(values - mostTerms));
    }
    return chance;
}

} // namespace

double Density::chanceOfAny(std::int64_t values, std::int64_t total) const
{
    if (distribution == Distribution::FixedStructured || values == 1) {
        return std::min(1.0, static_cast<double>(values) * share);
    }
    const auto all = static_cast<double>(total);
    return 1 - chanceOfNone(std::min(values, total), all, all * share);
}

double Density::meanBlocks(std::int64_t values, std::int64_t total, std::int64_t blockSize) const
{
    const auto blocks = [&](std::int64_t nonzeros) { return static_cast<double>(ceilDiv(nonzeros, blockSize)); };
    const double mean = static_cast<double>(values) * share;
    if (distribution == Distribution::FixedStructured) {
        const std::int64_t fewer = countBelow(mean);
        return blocks(fewer) + std::max(0.0, mean - static_cast<double>(fewer)) * (blocks(fewer + 1) - blocks(fewer));
    }
    // The hypergeometric chances follow from the ratio of each to the one before, outwards from the likeliest.
    const std::int64_t nonzeros = countAbove(static_cast<double>(total) * share);
    const std::int64_t least = std::max<std::int64_t>(0, values - (total - nonzeros));
    const std::int64_t most = std::min(values, nonzeros);
    const auto ratioToNext = [&](std::int64_t x) {
        return static_cast<double>(nonzeros - x) * static_cast<double>(values - x) /
               (static_cast<double>(x + 1) * static_cast<double>(total - nonzeros - values + x + 1));
    };
    const std::int64_t middle = std::clamp(countBelow(mean), least, most);
    double weights = 1;
    double sum = blocks(middle);
    double weight = 1;
    for (std::int64_t x = middle; x < most; ++x) {
        weight *= ratioToNext(x);
        weights += weight;
        sum += weight * blocks(x + 1);
    }
    weight = 1;
    for (std::int64_t x = middle; x > least; --x) {
        weight /= ratioToNext(x - 1);
        weights += weight;
        sum += weight * blocks(x - 1);
    }
    return sum / weights;
}

bool hasZeros(const Densities& densities)
{
    return std::ranges::any_of(densities, [](const Density& density) { return density.share < 1; });
}

std::int64_t countAbove(double expected)
{
    const double lowered = expected - roundingSlack(expected);
    const auto whole = static_cast<std::int64_t>(lowered);
    return whole + (static_cast<double>(whole) < lowered ? 1 : 0);
}

std::int64_t countBelow(double expected)
{
    return static_cast<std::int64_t>(expected + roundingSlack(expected));
}

} // namespace accelscope::spatial
