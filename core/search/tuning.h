#pragma once

#include "core/compare/designs.h"
#include "core/search/optimizer.h"
#include "core/study/space.h"

namespace accelscope::search {

/// The search of one alternative: it turns the optimizer's points into run specs.
class Tuning {
public:
    /// `start` gives the values of the alternative's own axes. `designs` tells what each axis is for. The last is
    /// called while points are tried against the constraints. The space and the designs must outlive it.
    Tuning(Space& space, std::size_t caseIndex, Space::Position start, const Designs& designs, std::uint64_t seed,
           const std::function<void()>& throwIfCancelled);
    Tuning(const Tuning&) = delete;
    Tuning& operator=(const Tuning&) = delete;

    [[nodiscard]] Optimizer& optimizer() { return m_optimizer; }
    /// A design's runs; none if one of them breaks a constraint, or a limit that reads only parameters. Dimensions that
    /// apply to none of them are moved to their first value.
    [[nodiscard]] std::vector<SweepPoint> runsOf(Point& point);

private:
    [[nodiscard]] bool allows(const RunSpec& spec) const;

    Space& m_space;
    std::size_t m_caseIndex;
    Space::Position m_start;
    std::vector<std::size_t> m_searched;
    std::vector<std::size_t> m_aggregated;
    std::vector<const Goal::Limit*> m_parameterLimits;
    Optimizer m_optimizer;
};

/// The space's axes that have one of these names, and several values.
[[nodiscard]] std::vector<std::size_t> axesAmong(const Space& space, const std::vector<std::string>& names);
/// How many combinations of values these axes have.
[[nodiscard]] double combinationsOf(const Space& space, const std::vector<std::size_t>& axes);
/// Moves on to the next of those, the last axis fastest. False once it is back at the first.
bool advance(const Space& space, const std::vector<std::size_t>& axes, Space::Position& position);
/// The limits that can be checked without a run.
[[nodiscard]] std::vector<const Goal::Limit*> limitsOnParameters(const Space& space, const Goal& goal);

} // namespace accelscope::search
