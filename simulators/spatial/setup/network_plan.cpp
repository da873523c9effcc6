#include "simulators/spatial/setup/network_plan.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "simulators/spatial/timeloop/constraints_reader.h"

#include <fmt/core.h>

#include <tuple>

namespace accelscope::spatial {
namespace {

void warnOfClusters(const Architecture& architecture, std::vector<std::string>& warnings)
{
    for (const Level& level : architecture.levels) {
        if (level.clusterSize > 1 && !level.isEnergyEstimated) {
            warnings.push_back(
                fmt::format("the instances of {0} form clusters of {1}. Timeloop charges an access once for a "
                            "cluster, and we for each instance, so its energy here is up to {1} times Timeloop's",
                            level.name, level.clusterSize));
        }
    }
}

void warnOfEstimates(const Architecture& architecture, std::vector<std::string>& warnings)
{
    std::vector<std::string> names;
    if (architecture.arithmetic.isEnergyEstimated) {
        names.push_back(architecture.arithmetic.name);
    }
    for (const Level& level : architecture.levels) {
        if (level.isEnergyEstimated) {
            names.push_back(level.name);
        }
    }
    if (!names.empty()) {
        warnings.push_back(
            fmt::format("the energy of {} is an estimate from our table by size, not Accelergy's. To set it, give "
                        "'vector-access-energy' for a level and 'energy' for the MAC",
                        joined(names, ", ")));
    }
}

} // namespace

NetworkPlan::NetworkPlan(const Config& configuration, const RunContext& context)
    : config(configuration), warnings(config.network->warnings), m_context(context)
{
    const Architecture& architecture = config.hardware.architecture;
    warnOfEstimates(architecture, warnings);
    warnOfClusters(architecture, warnings);
    if (config.wantsLinks && config.isSearched()) {
        warnings.emplace_back("the search, its proof and these figures take links as off. To cost the schedule with "
                              "links, export it and give it as the mapping");
    }
    std::map<std::tuple<Extents, Extents, const Mapping*>, std::size_t> known;
    for (const NetworkLayer& layer : config.network->layers) {
        const Problem& problem = layer.shape.problem;
        const Mapping* mapping = config.mappings.find(layer, architecture, warnings);
        const auto [entry, isNew] = known.try_emplace({problem.sizes, problem.pitch, mapping}, tasks.size());
        if (isNew) {
            tasks.push_back(
                {.space = {architecture, problem,
                           bindConstraints(config.hardware.constraints, architecture, problem, layer.shape.names),
                           layer.shape.names},
                 .isGiven = mapping != nullptr});
        }
        checkpoint();
        Task& task = tasks[entry->second];
        task.layers.push_back(&layer);
        task.repeats = checkedAdd(task.repeats, layer.repeats);
        taskOfLayer.push_back(entry->second);
        if (isNew && mapping != nullptr) {
            task.outcome.best = bindMapping(*mapping, architecture, layer.shape, task.space.constraints());
            if (const std::string breach = task.space.findBreach(*task.outcome.best);
                !breach.empty() && config.hasUserConstraints) {
                warnings.push_back(
                    fmt::format("{}the given schedule breaks the constraints on {}", prefix(task), breach));
            }
        }
    }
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
