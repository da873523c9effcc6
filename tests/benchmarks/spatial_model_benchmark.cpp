// Valid schedules fully costed a processor second, with links off, and the allocations that each takes.

#include "core/run/local_context.h"
#include "simulators/spatial/search/draft.h"
#include "simulators/spatial/setup/network_plan.h"
#include "simulators/spatial/sparsity/sparse_model.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>

#include <cstdlib>

namespace {

std::size_t allocations = 0;

} // namespace

void* operator new(std::size_t bytes)
{
    ++allocations;
    void* memory = std::malloc(bytes);
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept
{
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*bytes*/) noexcept
{
    std::free(memory);
}

namespace accelscope::spatial {
namespace {

/// There are enough different schedules that the processor cannot learn their branches.
void costSchedules(benchmark::State& state, const std::string& architecture, const std::string& problem,
                   testing::Arguments arguments = {})
{
    arguments.insert(arguments.end(), {"arch=" + architecture, "workload=layer.yaml"});
    LocalContext context;
    const Config config = configOf(
        testing::makeSpec(*makeSimulator(), arguments, {InputFile::fromBytes("layer.yaml", "problem: " + problem)}),
        context);
    const NetworkPlan plan(config, context);
    const SearchSpace space = plan.spaceOf(plan.tasks.front());
    Random random(1);
    Draft draft(space);
    std::vector<Schedule> schedules(2048);
    for (Schedule& schedule : schedules) {
        schedule = randomSchedule(space, draft, random);
    }
    SparseModel model(space.architecture(), space.problem(), space.sparsity());
    std::size_t count = 0;
    std::size_t valid = 0;
    std::size_t allocated = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        const std::size_t before = allocations;
        valid += model.evaluate(schedules[count++ % schedules.size()]).isValid() ? 1 : 0;
        allocated += allocations - before;
    }
    state.counters["valid_per_s"] = benchmark::Counter(static_cast<double>(valid), benchmark::Counter::kIsRate);
    state.counters["allocations"] = static_cast<double>(allocated);
}

BENCHMARK_CAPTURE(costSchedules, simbaSmall, "simba", "{R: 3, S: 3, P: 14, Q: 14, C: 32, K: 32}");
BENCHMARK_CAPTURE(costSchedules, simbaResnet, "simba", "{R: 3, S: 3, P: 56, Q: 56, C: 64, K: 64}");
BENCHMARK_CAPTURE(costSchedules, simbaHuge, "simba", "{R: 3, S: 3, P: 896, Q: 896, C: 1024, K: 1024, N: 64}");
BENCHMARK_CAPTURE(costSchedules, eyerissResnet, "eyeriss", "{R: 3, S: 3, P: 56, Q: 56, C: 64, K: 64}");
BENCHMARK_CAPTURE(costSchedules, simbaSkipping, "simba", "{R: 3, S: 3, P: 56, Q: 56, C: 64, K: 64}",
                  testing::Arguments{"sparsity=skipping", "weight_density=0.3", "input_density=0.5"});

} // namespace
} // namespace accelscope::spatial

BENCHMARK_MAIN();
