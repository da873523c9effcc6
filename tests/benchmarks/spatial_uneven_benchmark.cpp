// What searching uneven tiles gains, and how much longer it takes than divisors alone, on one thread. It times the
// searches alone, without reports.

#include "core/run/local_context.h"
#include "simulators/spatial/setup/network_plan.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <ctime>

using namespace accelscope;
using namespace accelscope::spatial;

namespace {

struct Searched {
    double seconds = 0;
    double value = 0; ///< of the objective, summed over the layers
    double bound = 0;
};

Searched searched(testing::Arguments arguments, bool hasRemainders)
{
    arguments.push_back(fmt::format("remainders={}", hasRemainders));
    LocalContext context;
    const Config config = configOf(testing::makeSpec(*makeSimulator(), arguments), context);
    NetworkPlan plan(config, context);
    const std::clock_t start = std::clock();
    benchmark::DoNotOptimize(searchNetwork(plan, context));
    Searched result{static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC};
    for (const Task& task : plan.tasks) {
        result.value += valueOf(config.search.objective, task.outcome.performance) * static_cast<double>(task.repeats);
        result.bound += task.outcome.bound * static_cast<double>(task.repeats);
    }
    return result;
}

void againstDivisors(benchmark::State& state, const testing::Arguments& arguments)
{
    for ([[maybe_unused]] const auto iteration : state) {
        const Searched even = searched(arguments, false);
        const Searched uneven = searched(arguments, true);
        state.counters["divisors_s"] = even.seconds;
        state.counters["times_as_long"] = uneven.seconds / even.seconds;
        state.counters["objective_ratio"] = uneven.value / even.value;
        state.counters["gap"] = uneven.value / uneven.bound - 1;
    }
}

void add(const char* scheduler, const char* arch, const char* workload, const char* objective)
{
    const testing::Arguments arguments{fmt::format("scheduler={}", scheduler), fmt::format("arch={}", arch),
                                       fmt::format("workload={}", workload), fmt::format("objective={}", objective)};
    benchmark::RegisterBenchmark(fmt::format("{}/{}/{}/{}", scheduler, arch, workload, objective).c_str(),
                                 againstDivisors, arguments)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
}

} // namespace

int main(int count, char** words)
{
    for (const char* arch : {"eyeriss", "simba"}) {
        for (const char* workload : {"alexnet", "resnet50", "mobilenetv2", "bert-base"}) {
            for (const char* objective : {"latency", "energy", "edp"}) {
                add("exact", arch, workload, objective);
            }
        }
    }
    for (const char* scheduler : {"annealing", "random", "gamma", "cosa", "greedy"}) {
        add(scheduler, "eyeriss", "alexnet", "edp");
    }
    benchmark::Initialize(&count, words);
    benchmark::RunSpecifiedBenchmarks();
}
