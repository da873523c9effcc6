#include "simulators/spatial/setup/plan.h"

#include "core/base/checked.h"
#include "core/base/text.h"
#include "simulators/spatial/setup/given_mappings.h"
#include "simulators/spatial/setup/hardware.h"
#include "simulators/spatial/timeloop/constraints_reader.h"

#include <fmt/core.h>

#include <tuple>

namespace accelscope::spatial {
namespace {

Objective objectiveOf(const RunSpec& spec)
{
    if (spec.is("objective", "edp")) {
        return Objective::Edp;
    }
    return spec.is("objective", "energy") ? Objective::Energy : Objective::Latency;
}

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

NetworkPlan::NetworkPlan(const RunSpec& spec, RunContext& context)
    : hardware(loadHardware(spec, context)), network(loadNetwork(spec, context)), objective(objectiveOf(spec)),
      isSearched(!spec.is("scheduler", "given") && !spec.has("schedule")),
      hasLinks(spec.boolean("links") && !isSearched), clockMhz(spec.number("clock_mhz")), warnings(network->warnings),
      obstacle(findDataflowMismatch(spec, hardware.architecture)), m_context(context)
{
    if (!obstacle.empty()) {
        return;
    }
    const Architecture& architecture = hardware.architecture;
    warnOfEstimates(architecture, warnings);
    warnOfClusters(architecture, warnings);
    if (spec.boolean("links") && isSearched) {
        warnings.emplace_back(
            "the search, its proof and these figures take links as off. To cost the schedule with links, "
            "export it and give it as the mapping");
    }
    const std::shared_ptr<const std::vector<Directive>> own = loadConstraints(spec, context);
    hardware.constraints.insert(hardware.constraints.end(), own->begin(), own->end());

    const GivenMappings given(spec, context, *network, architecture);
    std::map<std::tuple<Extents, Extents, const Mapping*>, std::size_t> known;
    for (const NetworkLayer& layer : network->layers) {
        const Problem& problem = layer.shape.problem;
        const Mapping* mapping = given.find(layer, warnings);
        const auto [entry, isNew] = known.try_emplace({problem.sizes, problem.pitch, mapping}, tasks.size());
        if (isNew) {
            tasks.push_back({.space = {architecture, problem,
                                       bindConstraints(hardware.constraints, architecture, problem, layer.shape.names),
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
                !breach.empty() && !own->empty()) {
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
    if (tasks.size() > manyTasks || network->layers.size() > manyLayers) {
        m_context.throwIfCancelled();
    }
}

std::string NetworkPlan::prefix(const Task& task) const
{
    return network->layers.size() == 1 ? "" : fmt::format("layer {}: ", inQuotes(task.name()));
}

} // namespace accelscope::spatial
