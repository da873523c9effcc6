#pragma once

#include "simulators/spatial/fusion/model/tiles.h"
#include "simulators/spatial/setup/network_plan.h"

#include <map>

namespace accelscope::spatial::fusion {

/// The hardware as groups use it.
struct Site {
    /// `plan` has the schedule of each layer that runs alone, and must outlive this. Throws InputError if `levelName`
    /// is neither empty nor the name of a level.
    Site(const NetworkPlan& plan, const std::string& levelName, std::optional<Units> vectorUnit);

    [[nodiscard]] const Architecture& architecture() const { return plan.config.hardware.architecture; }
    [[nodiscard]] const Level& buffer() const { return architecture().levels[level]; }
    [[nodiscard]] double capacity() const { return obstacle.empty() ? static_cast<double>(buffer().capacity()) : 0; }

    const NetworkPlan& plan;
    std::optional<Units> vectorUnit;
    std::string obstacle;        ///< why no level can hold a group; then the rest means nothing
    std::size_t level = 0;       ///< that holds groups
    std::size_t weightLevel = 0; ///< the outermost on chip that takes weights, if they pass that one by
    Store store;
};

/// A nest for the scheduler: a layer that runs alone in less room, or one tile of a layer in a group.
struct Nest {
    enum class Kind {
        Alone,
        Held,     ///< a tile whose three operands all lie in the group's level
        Streamed, ///< its weights come from DRAM
        Kept,     ///< its weights stay in the weights' level
    };

    Kind kind = Kind::Alone;
    Problem problem;
    int task = -1;         ///< if it is alone
    std::int64_t room = 0; ///< likewise: the words that it may use

    friend auto operator<=>(const Nest&, const Nest&) = default;
};

struct ScheduledNest {
    SearchOutcome outcome; ///< without a best if there is no schedule
    Cost cost;
};

/// Runs the scheduler on nests, each once.
class NestBook {
public:
    NestBook(const Site& site, RunContext& context);

    /// Gives the nest of a layer that runs alone with so many words free. It is the layer's own if that fits.
    [[nodiscard]] Nest aloneIn(int task, double room) const;
    [[nodiscard]] bool has(const Nest& nest) const { return m_scheduled.contains(nest); }
    [[nodiscard]] const ScheduledNest& at(const Nest& nest) const { return m_scheduled.at(nest); }
    /// Schedules those that it does not have, in parallel.
    void schedule(std::vector<Nest> nests);
    /// The most MAC units that a tile can occupy; 0 if it has no schedule.
    [[nodiscard]] std::int64_t parallelism(const Nest& nest);

    [[nodiscard]] std::size_t searches() const { return m_searches; }
    [[nodiscard]] std::int64_t steps() const { return m_steps; }

private:
    [[nodiscard]] Architecture architectureFor(const Nest& nest) const;
    [[nodiscard]] SearchSpace spaceOf(const Nest& nest, const Architecture& architecture) const;
    [[nodiscard]] ScheduledNest search(const Nest& nest, std::size_t number) const;

    const Site& m_site;
    RunContext& m_context;
    std::map<Nest, ScheduledNest> m_scheduled;
    std::map<Nest, std::int64_t> m_parallelisms;
    std::size_t m_searches = 0;
    std::int64_t m_steps = 0;
};

} // namespace accelscope::spatial::fusion
