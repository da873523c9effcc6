#include "core/study/sweep.h"

#include "core/base/collections.h"
#include "core/base/error.h"
#include "core/base/random.h"
#include "core/base/text.h"
#include "core/model/bytes.h"
#include "core/model/declarations.h"
#include "core/model/run_context.h"
#include "core/study/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace accelscope {

class Sweep::CaseSweep {
public:
    CaseSweep(std::unique_ptr<Space> space, const Study& study)
        : m_space(std::move(space)), m_axes(m_space->axes()), m_random(static_cast<std::uint64_t>(study.sampleSeed))
    {
        double points = m_space->size();
        m_isSampled = study.samplePoints > 0 && static_cast<double>(study.samplePoints) < points;
        if (m_isSampled) {
            points = static_cast<double>(study.samplePoints);
        }
        if (points > maxSweepPoints) {
            throw InputError(fmt::format("the sweep has {} points, and the limit is {}. Give fewer values, search for "
                                         "the best, or take a random sample with --sample or the study's 'sample'",
                                         readableNumber(points), readableNumber(maxSweepPoints)));
        }
        m_points = static_cast<std::int64_t>(points);
        m_position.resize(m_axes.size());
        m_isSmall = countIsSmall();
    }

    std::optional<SweepPoint> next(std::size_t caseIndex, const std::atomic<bool>* cancel)
    {
        m_cancel = cancel;
        std::optional<RunSpec> spec = m_isSampled ? nextSample() : nextInOrder();
        if (!spec) {
            m_visited = m_points;
            return std::nullopt;
        }
        ++m_emitted;
        return SweepPoint{caseIndex, &m_space->simulator(), std::move(*spec), m_isSmall};
    }

    [[nodiscard]] std::int64_t expectedPoints() const { return m_emitted + m_points - m_visited; }
    [[nodiscard]] const Space& space() const { return *m_space; }

    [[nodiscard]] std::string shortfall() const
    {
        const std::string where = m_space->ofTheCase();
        if (m_emitted == 0) {
            return fmt::format("no point{} meets the constraints", where);
        }
        return m_isSampled && m_emitted < m_points
                   ? fmt::format("the sample{} found only {} different points that meet the constraints", where,
                                 m_emitted)
                   : "";
    }

private:
    /// Counts the runs of a modest grid, since parameters that do not apply may leave only a few.
    bool countIsSmall()
    {
        constexpr std::int64_t mostWithDetails = 16;
        constexpr std::int64_t mostCounted = 256;
        if (m_points <= mostWithDetails || m_points > mostCounted || m_isSampled) {
            return m_points <= mostWithDetails;
        }
        std::int64_t runs = 0;
        while (runs <= mostWithDetails && nextInOrder()) {
            ++runs;
        }
        m_visited = 0;
        std::fill(m_position.begin(), m_position.end(), 0);
        return runs <= mostWithDetails;
    }

    RunSpec resolvePosition()
    {
        if (m_cancel != nullptr && *m_cancel) {
            throw Cancelled();
        }
        return m_space->resolve(m_position);
    }

    std::optional<RunSpec> nextInOrder()
    {
        while (m_visited < m_points) {
            RunSpec spec = resolvePosition();
            std::vector<std::size_t> position = m_position;
            ++m_visited;
            for (std::size_t index = m_axes.size();
                 index-- > 0 && ++m_position[index] == m_axes[index].values.size();) {
                m_position[index] = 0;
            }
            if (!m_space->rewindIdleAxes(spec, position) && m_space->meetsConstraints(spec)) {
                return spec;
            }
        }
        return std::nullopt;
    }

    /// A sample remembers every point that it drew, and most of these fit in a string's own bytes.
    [[nodiscard]] std::string packedPosition() const
    {
        ByteWriter bytes;
        for (std::size_t index = 0; index < m_axes.size(); ++index) {
            if (m_axes[index].values.size() > 1) {
                bytes.count(m_position[index]);
            }
        }
        return bytes.take();
    }

    std::optional<RunSpec> nextSample()
    {
        constexpr int mostMissesInARow = 100'000;
        for (int misses = 0; m_visited < m_points && misses < mostMissesInARow; ++misses) {
            for (std::size_t index = 0; index < m_axes.size(); ++index) {
                m_position[index] = m_axes[index].values.size() > 1 ? m_random.below(m_axes[index].values.size()) : 0;
            }
            RunSpec spec = resolvePosition();
            m_space->rewindIdleAxes(spec, m_position);
            if (m_space->meetsConstraints(spec) && m_drawn.insert(packedPosition()).second) {
                ++m_visited;
                return spec;
            }
        }
        return std::nullopt;
    }

    std::unique_ptr<Space> m_space;
    const std::vector<Space::Axis>& m_axes;
    std::vector<std::size_t> m_position;
    std::int64_t m_points = 0;
    std::int64_t m_visited = 0;
    std::int64_t m_emitted = 0;
    bool m_isSmall = false;
    bool m_isSampled = false;
    Random m_random;
    std::set<std::string> m_drawn;
    const std::atomic<bool>* m_cancel = nullptr;
};

Sweep::Sweep(const Study& study, const Catalog& catalog, InputLibrary& inputs)
{
    for (std::unique_ptr<Space>& space : spacesOf(study, catalog, inputs)) {
        m_cases.push_back(std::make_unique<CaseSweep>(std::move(space), study));
    }
}

Sweep::~Sweep() = default;

std::optional<SweepPoint> Sweep::next(const std::atomic<bool>* cancel)
{
    for (; m_current < m_cases.size(); ++m_current) {
        if (std::optional<SweepPoint> point = m_cases[m_current]->next(m_current, cancel)) {
            return point;
        }
    }
    return std::nullopt;
}

std::vector<CaseSummary> Sweep::cases() const
{
    return mapped<CaseSummary>(m_cases, [](const auto& one) { return one->space().summary(); });
}

std::int64_t Sweep::expectedPoints() const
{
    return sumOf<std::int64_t>(m_cases, [](const auto& one) { return one->expectedPoints(); });
}

std::vector<std::string> Sweep::warnings() const
{
    auto all = mapped<std::string>(m_cases, [](const auto& one) { return one->shortfall(); });
    std::erase(all, "");
    return concatenated(
        {all, idleAxisWarnings(mapped<const Space*>(m_cases, [](const auto& one) { return &one->space(); }))});
}

} // namespace accelscope
