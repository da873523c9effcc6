#include "simulators/spatial/setup/network_plan.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/spatial/model/uneven/remainders.h"
#include "simulators/spatial/timeloop/constraints_reader.h"

#include <fmt/core.h>

#include <map>
#include <tuple>

namespace accelscope::spatial {

NetworkPlan::NetworkPlan(const Config& configuration, const RunContext& context)
    : config(configuration), warnings(concatenated({config.network->warnings, config.hardware.warnings})),
      m_context(context)
{
    if (config.wantsLinks && config.isSearched()) {
        warnings.emplace_back("the search, its proof and these figures take links as off. To cost the schedule with "
                              "links, export it and give it as the mapping");
    }
    if (config.hardware.asksForRemainders && config.isSearched() && !config.wantsRemainders) {
        warnings.emplace_back(
            "the template 'ruby' lets Timeloop's mapper use factors with remainders. This search, and its "
            "proof, cover only factors that divide their dimensions, unless you set remainders=true");
    }
    std::map<std::tuple<Problem, const Mapping*, Densities>, std::size_t> known;
    for (const NetworkLayer& layer : config.network->layers) {
        const Mapping* mapping = config.mappings.find(layer, config.hardware.architecture, warnings);
        const Densities densities = config.sparsity.densitiesOf(layer);
        const auto [entry, isNew] = known.try_emplace({layer.shape.problem, mapping, densities}, tasks.size());
        if (isNew) {
            tasks.push_back({.isGiven = mapping != nullptr, .densities = densities});
        }
        checkpoint();
        Task& task = tasks[entry->second];
        task.layers.push_back(&layer);
        task.repeats = checkedAdd(task.repeats, layer.repeats);
        taskOfLayer.push_back(entry->second);
        if (isNew && mapping != nullptr) {
            bind(*mapping, task);
        }
        if (isNew && (config.wantsRemainders || (task.isGiven && isUneven(task.outcome.best.value()))) &&
            sparsityOf(task) != nullptr) {
            obstacle = "sparsity is not modelled together with remainders=true or a schedule with uneven tiles. Use "
                       "one of them";
        }
    }
}

void NetworkPlan::bind(const Mapping& mapping, Task& task)
{
    const SearchSpace space = spaceOf(task);
    std::string misfit;
    task.outcome.best =
        bindMapping(mapping, space.architecture(), task.layers.front()->shape, space.constraints(), misfit);
    if (!misfit.empty() && obstacle.empty()) {
        obstacle = prefix(task) + misfit;
    }
    if (config.hasLinks() && isUneven(*task.outcome.best)) {
        warnings.push_back(prefix(task) +
                           "links are not modelled under uneven tiles, so these figures take them as off");
    }
    if (const std::string breach = space.findBreach(*task.outcome.best); !breach.empty()) {
        warnings.push_back(
            fmt::format("{}the given schedule breaks the constraints on {}. Schedulers search only within "
                        "the constraints, so it may beat their proved optimum",
                        prefix(task), breach));
    }
}

SearchSpace NetworkPlan::spaceOf(const Task& task) const
{
    return spaceOf(task, task.problem());
}

SearchSpace NetworkPlan::spaceOf(const Task& task, const Problem& problem) const
{
    const Hardware& hardware = config.hardware;
    return {hardware.architecture, problem,
            bindConstraints(hardware.constraints, hardware.architecture, problem, task.names()), task.names(),
            sparsityOf(task)};
}

std::shared_ptr<const Sparsity> NetworkPlan::sparsityOf(const Task& task) const
{
    return config.sparsity.bind(config.hardware, task.layers.front()->shape, task.densities);
}

const Units& NetworkPlan::limitOf(const Task& task, const Cost& cost) const
{
    const Architecture& architecture = config.hardware.architecture;
    if (vectorUnit && task.execution->isVectorLimited) {
        return *vectorUnit;
    }
    return cost.limitingLevel ? architecture.levels[*cost.limitingLevel] : architecture.arithmetic;
}

std::int64_t NetworkPlan::layersLeftOut() const
{
    if (vectorUnit || !config.network->workload) {
        return 0;
    }
    return std::ranges::count_if(config.network->workload->layers, [](const Layer& layer) {
        return !layer.isCompute() && layer.kind != LayerKind::View;
    });
}

void NetworkPlan::checkpoint() const
{
    constexpr std::size_t manyTasks = 200;
    constexpr std::size_t manyLayers = 5000;
    if (tasks.size() > manyTasks || config.network->layers.size() > manyLayers) {
        m_context.throwIfCancelled();
    }
}

std::string NetworkPlan::prefix(const Task& task) const
{
    return config.network->layers.size() == 1 ? "" : fmt::format("layer {}: ", inQuotes(task.name()));
}

} // namespace accelscope::spatial
