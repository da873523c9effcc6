// `show --table --column` on ten times the runs should take at most twelve times as long.

#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>

#include <algorithm>

using namespace accelscope::testing;

namespace {

/// Gives the least of three tries.
Measured lineUp(std::int64_t runs)
{
    const ScratchFolder scratch;
    const std::string layers =
        scratch.write("layers.csv", "Layer,M,N,K\na,64,64,64\nb,128,32,256\nc,512,512,16\nd,1,1000,512\n");
    runToSuccess(scratch, {"run", "systolic", "workload=" + layers, "rows=1..100",
                           "cols=1.." + std::to_string(runs / 100), "--format", "csv"});
    const auto show = [&] {
        return runToSuccess(scratch, {"show", "1", "--table", "layers", "--column", "total_cycles"});
    };
    return std::ranges::min({show(), show(), show()}, {}, &Measured::cpuSeconds);
}

void lineUpTenTimesTheRuns(benchmark::State& state)
{
    while (state.KeepRunning()) {
        const Measured few = lineUp(10'000);
        const Measured many = lineUp(100'000);
        state.counters["10k_cpu_s"] = few.cpuSeconds;
        state.counters["100k_cpu_s"] = many.cpuSeconds;
        state.counters["100k_MiB"] = many.peakMib;
        state.counters["ratio"] = many.cpuSeconds / few.cpuSeconds;
    }
}

} // namespace

BENCHMARK(lineUpTenTimesTheRuns)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_MAIN();
