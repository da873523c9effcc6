#include "core/base/collections.h"
#include "simulators/spatial/schedulers/ceiba/episode.h"

namespace accelscope::spatial::ceiba {
namespace {

/// Draws episodes so that, without bounds, each is as likely as any other.
class EvenSampler {
public:
    explicit EvenSampler(const SearchSpace& space) : m_episode(space), m_laterSlots(m_episode.steps().size())
    {
        std::array<LaterSlots, dimensionCount> slots{};
        for (std::size_t index = m_laterSlots.size(); index-- > 0;) {
            const Step& step = m_episode.steps()[index];
            m_laterSlots[index] = slots[step.dimension];
            slots[step.dimension].spatial += step.isSpatialOpen ? 1 : 0;
            slots[step.dimension].temporal += step.isTemporalOpen ? 1 : 0;
        }
    }

    /// Plays an episode under one of the bounds, and returns the chance that each of them would have played it.
    ByBounds sample(Bounds played)
    {
        ByBounds chances{1, 1, 1};
        for (m_episode.restart(); !m_episode.isOver();) {
            const Range widest = m_episode.allowed(Bounds::None);
            if (widest.lowest == widest.highest) {
                m_episode.take(widest.lowest);
                continue;
            }
            weigh(widest);
            const Range own = m_episode.allowed(played);
            const int exponent =
                own.lowest + static_cast<int>(drawnIndex(own.of(m_weights), m_random.uniform() * weightOf(own)));
            for (std::size_t index = 0; index < chances.size() && chances[index] > 0; ++index) {
                const Range range = allBounds[index] == played ? own : m_episode.allowed(allBounds[index]);
                const bool isAllowed = range.lowest <= exponent && exponent <= range.highest;
                chances[index] *= isAllowed ? m_weights[exponent] / weightOf(range) : 0;
            }
            m_episode.take(exponent);
        }
        return chances;
    }

private:
    struct LaterSlots {
        int spatial = 0;
        int temporal = 0;
    };

    /// Weighs each exponent by the ways in which later entries could share what it leaves.
    void weigh(Range range)
    {
        const Step& step = m_episode.steps()[m_episode.step()];
        const LaterSlots later = m_laterSlots[m_episode.step()];
        const std::size_t entry = m_episode.entry();
        const int slots = later.temporal + (entry <= twosEntry ? later.spatial : 0) +
                          (entry == spatialEntry && step.isTemporalOpen ? 1 : 0);
        // n copies go into these slots and the outermost in (n + slots choose n) ways.
        int copies = m_episode.left(step.dimension, Episode::primeOf(entry));
        double weight = 1;
        for (int exponent = range.lowest; exponent <= range.highest; ++exponent, --copies) {
            m_weights[exponent] = weight;
            weight *= copies > 0 ? static_cast<double>(copies) / (copies + slots) : 0;
        }
    }

    [[nodiscard]] double weightOf(Range range) const { return sumOf<double>(range.of(m_weights)); }

    Episode m_episode;
    std::vector<LaterSlots> m_laterSlots; ///< by step: those open to its dimension afterwards
    ByExponent m_weights{};
    Random m_random{1};
};

} // namespace

ByBounds logEpisodeCounts(const SearchSpace& space)
{
    EvenSampler sampler(space);
    return estimateLogCounts([&](Bounds bounds) { return sampler.sample(bounds); });
}

} // namespace accelscope::spatial::ceiba
