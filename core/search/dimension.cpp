#include "core/search/dimension.h"

#include "core/base/portable_math.h"

#include <algorithm>
#include <cmath>

namespace accelscope::search {
namespace {

/// Sizes that divide a layer's leave no units idle, and those are mostly multiples of powers of two.
double roundnessOf(double number)
{
    constexpr int mostTwos = 8;
    const bool isCount = number >= 1 && number < 0x1p53 && number == std::floor(number);
    return isCount ? std::min(std::countr_zero(static_cast<std::uint64_t>(number)), mostTwos) / double{mostTwos} : 0;
}

} // namespace

Dimension::Dimension(const std::vector<std::optional<double>>& values) : m_places(values.size(), 1)
{
    for (std::uint32_t index = 0; index < values.size(); ++index) {
        m_isWord.push_back(!values[index]);
        m_roundness.push_back(roundnessOf(values[index].value_or(0)));
        if (values[index]) {
            m_rising.push_back(index);
        }
    }
    const auto numberAt = [&](std::uint32_t index) { return values[index].value_or(0); };
    std::ranges::stable_sort(m_rising, {}, numberAt);
    if (std::ranges::is_sorted(m_rising, {}, [&](std::uint32_t index) { return m_roundness[index]; })) {
        m_roundness.clear();
    }
    if (m_rising.size() < 2) {
        return;
    }
    // A scale that starts at 0 or below is shifted, so that it starts at its first step.
    const double lowest = numberAt(m_rising[0]);
    const double shift = lowest > 0 ? 0 : numberAt(m_rising[1]) - 2 * lowest;
    const auto logarithm = [&](std::uint32_t index) { return portable::log(numberAt(index) + shift); };
    const double start = logarithm(m_rising.front());
    const double span = logarithm(m_rising.back()) - start;
    for (const std::uint32_t index : m_rising) {
        m_places[index] = span > 0 ? (logarithm(index) - start) / span : 0;
    }
}

void Dimension::addFeatures(std::uint32_t value, Features& features) const
{
    features.push_back(value);
    if (size() > 2 && m_rising.size() > 1) {
        features.push_back(m_places[value]);
        if (m_rising.size() < size()) {
            features.push_back(m_isWord[value] ? 1 : 0);
        }
        if (!m_roundness.empty()) {
            features.push_back(m_roundness[value]);
        }
    }
}

std::uint32_t Dimension::anyValue(Random& random) const
{
    const auto value = static_cast<std::uint32_t>(random.below(size()));
    return m_isWord[value] || random.chance(0.5) ? value : m_rising[rankAt(random.uniform())];
}

std::uint32_t Dimension::valueNear(std::uint32_t value, Random& random) const
{
    if (m_isWord[value] || m_rising.size() < 3 || random.chance(0.25)) {
        return static_cast<std::uint32_t>((value + 1 + random.below(size() - 1)) % size());
    }
    // Steps of every scale are equally likely, from the next value to the whole range.
    const std::size_t from = rankAt(m_places[value]);
    const bool rises = from == 0 || (from + 1 < m_rising.size() && random.chance(0.5));
    const double step = portable::pow(2.0 * static_cast<double>(m_rising.size()), -random.uniform());
    const std::size_t to =
        rises ? std::max(rankAt(m_places[value] + step), from + 1) : std::min(rankAt(m_places[value] - step), from - 1);
    const std::size_t reach = (std::max(from, to) - std::min(from, to)) / 2;
    return m_rising[!m_roundness.empty() && random.chance(0.5) ? roundestNear(to, reach) : to];
}

std::size_t Dimension::rankAt(double place) const
{
    const auto above = std::ranges::lower_bound(m_rising, place, {}, [&](std::uint32_t one) { return m_places[one]; });
    const auto rank = std::min(static_cast<std::size_t>(above - m_rising.begin()), m_rising.size() - 1);
    return rank > 0 && place - m_places[m_rising[rank - 1]] < m_places[m_rising[rank]] - place ? rank - 1 : rank;
}

std::size_t Dimension::roundestNear(std::size_t rank, std::size_t reach) const
{
    constexpr std::size_t furthest = 64;
    reach = std::min(reach, furthest);
    std::size_t best = rank;
    for (std::size_t other = rank - std::min(rank, reach); other <= rank + reach && other < m_rising.size(); ++other) {
        best = m_roundness[m_rising[other]] > m_roundness[m_rising[best]] ? other : best;
    }
    return best;
}

} // namespace accelscope::search
