#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <iterator>
#include <utility>

namespace accelscope {

/// A seeded generator (Blackman and Vigna's xoshiro256++) with distributions of its own, because those of <random>
/// differ between standard libraries. A copy continues the same sequence. Never draw twice among one call's
/// arguments or one expression's operands: their order is the compiler's choice.
class Random {
public:
    /// The streams of one seed are independent. Give each purpose its own, so that one's draws do not shift another's.
    explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

    /// 64 random bits.
    std::uint64_t next()
    {
        const std::uint64_t result = std::rotl(m_state[0] + m_state[3], 23) + m_state[0];
        const std::uint64_t shifted = m_state[1] << 17;
        m_state[2] ^= m_state[0];
        m_state[3] ^= m_state[1];
        m_state[1] ^= m_state[2];
        m_state[0] ^= m_state[3];
        m_state[2] ^= shifted;
        m_state[3] = std::rotl(m_state[3], 45);
        return result;
    }

    /// From 0 to count - 1, without bias (Lemire's method). For count > 0.
    std::uint64_t below(std::uint64_t count)
    {
        __uint128_t product = static_cast<__uint128_t>(next()) * count;
        if (static_cast<std::uint64_t>(product) < count) {
            const std::uint64_t surplus = (0 - count) % count;
            while (static_cast<std::uint64_t>(product) < surplus) {
                product = static_cast<__uint128_t>(next()) * count;
            }
        }
        return static_cast<std::uint64_t>(product >> 64);
    }

    /// From low to high, both included.
    std::int64_t between(std::int64_t low, std::int64_t high);

    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11) * 0x1p-53; }
    double uniform(double low, double high) { return low + (high - low) * uniform(); }
    bool chance(double probability) { return uniform() < probability; }

    double exponential(double mean = 1);
    double normal(double mean = 0, double deviation = 1);
    /// Its mean is shape * scale. For shape > 0.
    double gamma(double shape, double scale = 1);

    /// Every order is equally likely.
    template <typename Items>
    void shuffle(Items& items)
    {
        for (std::size_t count = std::size(items); count > 1; --count) {
            using std::swap;
            swap(items[count - 1], items[below(count)]);
        }
    }

private:
    /// In (0, 1], so that it has a logarithm.
    double positiveUniform() { return 1 - uniform(); }

    std::array<std::uint64_t, 4> m_state{};
};

} // namespace accelscope
