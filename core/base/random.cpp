#include "core/base/random.h"

#include "core/base/portable_math.h"

#include <cmath>

namespace accelscope {
namespace {

/// One step of SplitMix64, a bijection that spreads every bit over the word.
std::uint64_t mixed(std::uint64_t word)
{
    word += 0x9e3779b97f4a7c15;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
    word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
    return word ^ (word >> 31);
}

} // namespace

Random::Random(std::uint64_t seed, std::uint64_t stream)
{
    // A Feistel chain: every word depends on both inputs, and no two pairs of them share a state.
    std::uint64_t older = mixed(seed);
    std::uint64_t newer = stream ^ mixed(older);
    for (std::uint64_t& word : m_state) {
        word = older ^ mixed(newer);
        older = std::exchange(newer, word);
    }
}

std::int64_t Random::between(std::int64_t low, std::int64_t high)
{
    const std::uint64_t count = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + (count == 0 ? next() : below(count)));
}

double Random::exponential(double mean)
{
    return mean * (0 - portable::log(positiveUniform()));
}

// Marsaglia's polar method.
double Random::normal(double mean, double deviation)
{
    for (;;) {
        const double x = uniform(-1, 1);
        const double y = uniform(-1, 1);
        const double square = x * x + y * y;
        if (square > 0 && square < 1) {
            return mean + deviation * x * std::sqrt(-2 * portable::log(square) / square);
        }
    }
}

// Marsaglia and Tsang's method.
double Random::gamma(double shape, double scale)
{
    if (shape < 1) {
        const double boosted = gamma(shape + 1, scale);
        return boosted * portable::exp(portable::log(positiveUniform()) / shape);
    }
    const double d = shape - 1.0 / 3;
    const double c = 1 / std::sqrt(9 * d);
    for (;;) {
        const double x = normal();
        const double root = 1 + c * x;
        if (root <= 0) {
            continue;
        }
        const double v = root * root * root;
        const double u = positiveUniform();
        if (u < 1 - 0.0331 * (x * x) * (x * x) || portable::log(u) < x * x / 2 + d * (1 - v + portable::log(v))) {
            return d * v * scale;
        }
    }
}

} // namespace accelscope
