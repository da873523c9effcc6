#pragma once

#include "core/model/declarations.h"
#include "core/run/local_context.h"
#include "simulators/spatial/setup/network_plan.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/simulators/spatial/spatial_examples.h"

// What the schedulers' tests run on.
namespace accelscope::testing {

inline const InputFile convolution =
    InputFile::fromBytes("layer.yaml", "problem: {R: 3, S: 3, P: 28, Q: 28, C: 96, K: 128}");

inline spatial::Config configWith(const Arguments& arguments, const std::vector<InputFile>& files = {})
{
    LocalContext context;
    return spatial::configOf(makeSpec(*spatial::makeSimulator(), arguments, files), context);
}

/// Of the problem, under the constraints of the run's first layer. The configuration must outlive it.
inline spatial::SearchSpace spaceOf(const spatial::Config& config, const spatial::Problem& problem)
{
    const LocalContext context;
    const spatial::NetworkPlan plan(config, context);
    return {config.hardware.architecture, problem, plan.spaceOf(plan.tasks.front()).constraints()};
}

/// One layer on a machine.
struct Case {
    explicit Case(const Arguments& machine, const InputFile& layer = convolution)
        : config(configWith(concatenated({machine, Arguments{"workload=layer.yaml"}}), {layer})),
          space(spaceOf(config, config.network->layers.front().shape.problem))
    {
    }

    spatial::Config config;
    spatial::SearchSpace space;
};

inline Result runCeiba(Arguments arguments, const InputFile& layer = convolution)
{
    arguments.insert(arguments.begin(), {"scheduler=ceiba", "arch=ceiba-simba", "workload=layer.yaml"});
    return runSpatial(arguments, {layer});
}

} // namespace accelscope::testing
