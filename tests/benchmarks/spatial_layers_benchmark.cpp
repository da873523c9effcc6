// The memory and time of the whole command on a network whose layers all differ.

#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

using namespace accelscope::testing;

namespace {

void differentLayers(benchmark::State& state)
{
    std::string rows = "Layer,M,N,K\n";
    for (std::int64_t index = 0; index < state.range(0); ++index) {
        rows += fmt::format("layer{},{},{},{}\n", index, 8 * (1 + index % 50), 16 * (1 + index / 50 % 40),
                            24 * (1 + index / 2000));
    }
    for ([[maybe_unused]] const auto iteration : state) {
        const ScratchFolder folder;
        const Measured usage = runToSuccess(
            folder, {"run", "spatial", "scheduler=greedy", "workload=" + folder.write("net.csv", rows), "--jobs", "1"});
        state.counters["cpu_s"] = usage.cpuSeconds;
        state.counters["peak_mib"] = usage.peakMib;
    }
}

BENCHMARK(differentLayers)->Arg(5000)->Arg(50'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

} // namespace

BENCHMARK_MAIN();
