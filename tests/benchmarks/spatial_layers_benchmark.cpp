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

/// Proves all of ResNet-50 for energy-delay on each of 64 Simba designs.
void provedDesigns(benchmark::State& state)
{
    for ([[maybe_unused]] const auto iteration : state) {
        const Measured usage = runToSuccess(
            ScratchFolder(), {"run", "spatial", "arch=simba", "workload=resnet50", "scheduler=exact", "objective=edp",
                              "pes=4..32:x2", "lanes=4..32:x2", "global_buffer_words=32768..262144:x2", "--jobs", "1"});
        state.counters["cpu_s_a_design"] = usage.cpuSeconds / 64;
    }
}

BENCHMARK(provedDesigns)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(differentLayers)->Arg(5000)->Arg(50'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);

} // namespace

BENCHMARK_MAIN();
