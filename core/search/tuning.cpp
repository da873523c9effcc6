#include "core/search/tuning.h"

#include "core/base/collections.h"
#include "core/base/quantity.h"
#include "core/study/value_set.h"

#include <ranges>

namespace accelscope::search {
namespace {

/// A size or a rate may stay text, such as "1MiB".
Dimension dimensionOf(const Space::Axis& axis)
{
    return Dimension(mapped<std::optional<double>>(axis.values, [&](const Value& value) -> std::optional<double> {
        if (value.isText() && isNumeric(*axis.parameter)) {
            return parseQuantity(value.text(), unitOfText(*axis.parameter, value.text()));
        }
        return value.isNumber() ? std::optional(value.number()) : std::nullopt;
    }));
}

} // namespace

Tuning::Tuning(Space& space, std::size_t caseIndex, Space::Position start, const Designs& designs, std::uint64_t seed,
               const std::function<void()>& throwIfCancelled)
    : m_space(space), m_caseIndex(caseIndex), m_start(std::move(start)),
      m_searched(axesAmong(space, designs.searchedAxes())), m_aggregated(axesAmong(space, designs.aggregatedAxes())),
      m_parameterLimits(limitsOnParameters(space, designs.goal())),
      m_optimizer(mapped<Dimension>(m_searched, [&](std::size_t axis) { return dimensionOf(space.axes()[axis]); }),
                  designs.goal().objectives().size(), Random(seed), [this, throwIfCancelled](Point& point) {
                      throwIfCancelled();
                      return !runsOf(point).empty();
                  })
{
}

bool Tuning::allows(const RunSpec& spec) const
{
    const Expression::Fields fields = [&](const std::string& name) { return spec.parameters[name]; };
    return m_space.meetsConstraints(spec) &&
           std::ranges::all_of(m_parameterLimits, [&](const Goal::Limit* limit) { return limit->margin(fields) <= 0; });
}

std::vector<SweepPoint> Tuning::runsOf(Point& point)
{
    Space::Position position = m_start;
    for (std::size_t index = 0; index < point.size(); ++index) {
        position[m_searched[index]] = point[index];
    }
    std::vector<SweepPoint> runs;
    for (bool isLeft = true; isLeft; isLeft = advance(m_space, m_aggregated, position)) {
        RunSpec spec = m_space.resolve(position);
        if (!allows(spec)) {
            return {};
        }
        const auto isRepeat = [&](std::size_t axis) {
            return position[axis] > 0 && !spec.has(m_space.axes()[axis].name);
        };
        if (std::ranges::none_of(m_aggregated, isRepeat)) {
            runs.push_back({m_caseIndex, &m_space.simulator(), std::move(spec)});
        }
    }
    const auto applies = [&](std::size_t axis) {
        return std::ranges::any_of(runs,
                                   [&](const SweepPoint& run) { return run.spec.has(m_space.axes()[axis].name); });
    };
    for (std::size_t axis = 0; axis < m_start.size(); ++axis) {
        if (m_start[axis] > 0 && !applies(axis)) {
            return {}; // it belongs to the alternative with that axis's first value
        }
    }
    for (std::size_t index = 0; index < point.size(); ++index) {
        point[index] = point[index] > 0 && applies(m_searched[index]) ? point[index] : 0;
    }
    return runs;
}

std::vector<std::size_t> axesAmong(const Space& space, const std::vector<std::string>& names)
{
    std::vector<std::size_t> axes;
    for (std::size_t index = 0; index < space.axes().size(); ++index) {
        if (space.axes()[index].values.size() > 1 && contains(names, space.axes()[index].name)) {
            axes.push_back(index);
        }
    }
    return axes;
}

double combinationsOf(const Space& space, const std::vector<std::size_t>& axes)
{
    double count = 1;
    for (const std::size_t axis : axes) {
        count *= static_cast<double>(space.axes()[axis].values.size());
    }
    return count;
}

bool advance(const Space& space, const std::vector<std::size_t>& axes, Space::Position& position)
{
    for (const std::size_t axis : std::views::reverse(axes)) {
        if (++position[axis] < space.axes()[axis].values.size()) {
            return true;
        }
        position[axis] = 0;
    }
    return false;
}

std::vector<const Goal::Limit*> limitsOnParameters(const Space& space, const Goal& goal)
{
    const Descriptor& descriptor = space.simulator().descriptor();
    const auto isParameter = [&](const std::string& name) {
        return descriptor.findParameter(name) != nullptr && descriptor.findMetric(name) == nullptr;
    };
    std::vector<const Goal::Limit*> limits;
    for (const Goal::Limit& limit : goal.limits()) {
        if (std::ranges::all_of(limit.expression.fields(), isParameter)) {
            limits.push_back(&limit);
        }
    }
    return limits;
}

} // namespace accelscope::search
