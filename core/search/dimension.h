#pragma once

#include "core/base/random.h"

#include <optional>
#include <vector>

namespace accelscope::search {

/// One value's index for each dimension.
using Point = std::vector<std::uint32_t>;

/// What a model sees of a point. A feature is either a place from 0 to 1, or a whole number that stands for a category.
using Features = std::vector<double>;

/// How much two points differ in one feature, from 0 to 1.
[[nodiscard]] inline double differenceOf(double a, double b)
{
    const double square = (a - b) * (a - b);
    return square < 1 ? square : 1;
}

/// One parameter of a space, and which of its values are alike.
class Dimension {
public:
    /// For each of two or more values, its number, or nothing for a word.
    explicit Dimension(const std::vector<std::optional<double>>& values);

    [[nodiscard]] std::size_t size() const { return m_places.size(); }
    void addFeatures(std::uint32_t value, Features& features) const;

    [[nodiscard]] std::uint32_t anyValue(Random& random) const;
    /// Another value: of numbers, mostly a near one.
    [[nodiscard]] std::uint32_t valueNear(std::uint32_t value, Random& random) const;

private:
    [[nodiscard]] std::size_t rankAt(double place) const;
    [[nodiscard]] std::size_t roundestNear(std::size_t rank, std::size_t reach) const;

    std::vector<double> m_places; ///< from 0 to 1, on a logarithmic scale; 1 for a word, such as "unlimited"
    std::vector<bool> m_isWord;
    std::vector<double> m_roundness;     ///< how often 2 divides it, from 0 to 1; empty if that tells nothing more
    std::vector<std::uint32_t> m_rising; ///< the numbers
};

} // namespace accelscope::search
