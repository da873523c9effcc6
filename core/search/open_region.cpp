#include "core/search/open_region.h"

namespace accelscope::search {
namespace {

/// The expectation of max(level - T, 0), for Student's T with four degrees of freedom.
double expectedShortfall(double level)
{
    const double root = std::sqrt(level * level + 4);
    return std::max(level, 0.0) + 2 / (root * (level * level + 2 + std::abs(level) * root));
}

} // namespace

OpenRegion::OpenRegion(std::span<const Objectives> points, const Objectives& reference, std::size_t count)
    : m_count(count)
{
    for (const std::size_t index : paretoFront(points)) {
        const Objectives& point = points[index];
        if (std::equal(point.begin(), point.begin() + count, reference.begin(), std::less()) &&
            (m_levels.empty() || point != m_levels.back())) {
            m_levels.push_back(point);
        }
    }
    std::ranges::stable_sort(m_levels, {}, [](const Objectives& point) { return point[2]; });
    m_levels.push_back(reference);
    cutIntoBoxes();
}

/// Sweeps along the third objective. At any level, what is open of the first two is a row of strips under a staircase.
/// Each point ends the strips that it reaches into, and starts at most two lower ones.
void OpenRegion::cutIntoBoxes()
{
    const std::size_t top = m_levels.size() - 1;
    const std::size_t unbounded = m_levels.size();
    std::vector<Box> strips{{{unbounded, unbounded, unbounded}, {top, top, top}}};
    for (std::size_t point = 0; point < top; ++point) {
        const Objectives& at = m_levels[point];
        const auto first =
            std::ranges::find_if(strips, [&](const Box& one) { return m_levels[one.high[0]][0] > at[0]; });
        const auto last =
            std::find_if(first, strips.end(), [&](const Box& one) { return m_levels[one.high[1]][1] <= at[1]; });
        if (first == last) {
            continue;
        }
        for (auto strip = first; strip != last && m_count == 3; ++strip) {
            m_boxes.push_back({strip->low, {strip->high[0], strip->high[1], point}});
        }
        const std::array<Box, 2> lower{Box{{first->low[0], unbounded, point}, {point, first->high[1], top}},
                                       Box{{point, unbounded, point}, {std::prev(last)->high[0], point, top}}};
        strips.insert(strips.erase(first, last), lower.begin(), lower.end());
    }
    m_boxes.insert(m_boxes.end(), strips.begin(), strips.end());
    if (m_count == 1) {
        m_boxes.resize(1);
    }
}

double OpenRegion::expectedGain(const Objectives& mean, const Objectives& scale) const
{
    std::vector<Objectives> below(m_levels.size() + 1);
    for (std::size_t level = 0; level < m_levels.size(); ++level) {
        for (std::size_t axis = 0; axis < m_count; ++axis) {
            below[level][axis] = scale[axis] * expectedShortfall((m_levels[level][axis] - mean[axis]) / scale[axis]);
        }
    }
    double gain = 0;
    for (const Box& box : m_boxes) {
        double volume = 1;
        for (std::size_t axis = 0; axis < m_count; ++axis) {
            volume *= below[box.high[axis]][axis] - below[box.low[axis]][axis];
        }
        gain += volume;
    }
    return gain;
}

} // namespace accelscope::search
