#include "tests/simulators/spatial/spatial_enumeration.h"

#include "simulators/spatial/model/cost_model.h"

#include <algorithm>

namespace accelscope::testing {

using namespace spatial;

namespace {

class Enumerator {
public:
    explicit Enumerator(const SearchSpace& space)
        : m_space(space), m_model(space.architecture(), space.problem()), m_schedule(space.levelCount())
    {
    }

    std::array<Ranking, 3> run()
    {
        factorise(0, 0, m_space.problem().sizes[0]);
        std::array<Ranking, 3> rankings;
        for (std::size_t objective = 0; objective < rankings.size(); ++objective) {
            const std::vector<Entry>& podium = m_podiums[objective];
            rankings[objective] = {.best = podium.empty() ? std::nullopt : std::optional(podium[0].performance),
                                   .runnerUp = podium.size() < 2 ? std::nullopt : std::optional(podium[1].schedule)};
        }
        return rankings;
    }

private:
    struct Entry {
        Performance performance;
        Schedule schedule;
    };

    void factorise(std::size_t dimension, std::size_t index, std::int64_t left)
    {
        const Slot slot{.level = index / 2, .isSpatial = index % 2 == 0};
        const bool isLast = index + 1 == 2 * m_schedule.size();
        const std::int64_t most = slot.isSpatial ? std::min(left, m_space.fanOut(slot.level).total()) : left;
        for (std::int64_t factor = isLast ? left : 1; factor <= most; ++factor) {
            if (left % factor != 0) {
                continue;
            }
            factorsAt(m_schedule, slot)[dimension] = factor;
            if (!isLast) {
                factorise(dimension, index + 1, left / factor);
            } else if (dimension + 1 < dimensionCount) {
                factorise(dimension + 1, 0, m_space.problem().sizes[dimension + 1]);
            } else {
                arrange(0);
            }
        }
    }

    void arrange(std::size_t level)
    {
        if (level == m_schedule.size()) {
            rank();
            return;
        }
        LevelSchedule& loops = m_schedule[level];
        Mask spread = 0;
        std::vector<Dimension> running;
        for (const Dimension dimension : allDimensions) {
            spread |= loops.spatial[dimension] > 1 ? bit(dimension) : 0;
            if (loops.temporal[dimension] > 1) {
                running.push_back(dimension);
            }
        }
        const LevelConstraints& rules = m_space.rules(level);
        for (loops.alongY = 0; loops.alongY <= spread; ++loops.alongY) {
            if ((loops.alongY & ~spread) != 0 || loops.spatialX() > m_space.fanOut(level).x ||
                loops.spatialY() > m_space.fanOut(level).y) {
                continue;
            }
            for (loops.kept = 0; loops.kept <= everyTensor; ++loops.kept) {
                for (bool hasOrder = (loops.kept & rules.mustBypass) == 0 && (rules.mustKeep & ~loops.kept) == 0;
                     hasOrder; hasOrder = std::ranges::next_permutation(running).found) {
                    loops.order = orderStartingWith(running);
                    arrange(level + 1);
                }
            }
        }
    }

    void rank()
    {
        const Cost& cost = m_model.evaluate(m_schedule);
        if (!cost.isBuildable() || !m_space.findBreach(m_schedule).empty()) {
            return;
        }
        const Performance performance{static_cast<double>(cost.cycles), cost.energyPj};
        for (const Objective objective : {Objective::Latency, Objective::Energy, Objective::Edp}) {
            std::vector<Entry>& podium = m_podiums[static_cast<std::size_t>(objective)];
            const auto place = std::ranges::find_if(
                podium, [&](const Entry& entry) { return !isBetter(objective, entry.performance, performance); });
            if (place != podium.end() && valueOf(objective, place->performance) == valueOf(objective, performance)) {
                place->performance = performance;
            } else if (place - podium.begin() < 2 &&
                       (place == podium.begin() ||
                        valueOf(objective, podium[0].performance) < valueOf(objective, performance))) {
                podium.insert(place, {performance, m_schedule});
                podium.resize(std::min<std::size_t>(podium.size(), 2));
            }
        }
    }

    const SearchSpace& m_space;
    CostModel m_model;
    Schedule m_schedule;
    std::array<std::vector<Entry>, 3> m_podiums; ///< the two best values
};

void limitLoops(Random& random, LevelConstraints& rules)
{
    for (FactorRule* rule : {&rules.temporal, &rules.spatial}) {
        for (const Dimension dimension : allDimensions) {
            const double draw = random.uniform();
            if (draw < 0.12) {
                rule->fixed[dimension] = 1;
            } else if (draw < 0.16 && (dimension == P || dimension == K || dimension == R)) {
                rule->fixed[dimension] = 2;
            } else if (draw > 0.95) {
                rule->most[dimension] = 2;
            }
        }
    }
    LoopOrder order = allDimensions;
    random.shuffle(order);
    rules.innermost.assign(order.begin(), order.begin() + random.between(0, 1) * random.between(1, 8));
    rules.mayLieAlongX &= ~bit(order[0]);
    rules.mayLieAlongY &= ~bit(order[1]);
}

} // namespace

std::array<Ranking, 3> enumerateSchedules(const SearchSpace& space)
{
    return Enumerator(space).run();
}

Constraints someConstraints(Random& random, const Architecture& architecture, bool limitsLoops)
{
    Constraints constraints{.levels = std::vector<LevelConstraints>(architecture.levels.size())};
    for (LevelConstraints& rules : constraints.levels) {
        for (const Tensor tensor : allTensors) {
            const double draw = random.uniform();
            rules.mustKeep |= draw < 0.55 ? bit(tensor) : 0;
            rules.mustBypass |= draw > 0.75 ? bit(tensor) : 0;
        }
        if (limitsLoops) {
            limitLoops(random, rules);
        }
    }
    constraints.levels.back().mustKeep = everyTensor;
    constraints.levels.back().mustBypass = 0;
    return constraints;
}

} // namespace accelscope::testing
