// `show --table --column` on ten times the runs should take at most twelve times as long.

#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>

using namespace accelscope::testing;

namespace {

void storeSweep(const ScratchFolder& scratch, int runs)
{
    const std::string layers =
        scratch.write("layers.csv", "Layer,M,N,K\na,64,64,64\nb,128,32,256\nc,512,512,16\nd,1,1000,512\n");
    runToSuccess(scratch, {"run", "systolic", "workload=" + layers, "rows=1..100",
                           "cols=1.." + std::to_string(runs / 100), "--format", "csv"});
}

/// The sizes take turns, and the small one runs ten times a turn, so that a change in the machine's speed touches both.
void lineUpTenTimesTheRuns(benchmark::State& state)
{
    const ScratchFolder few;
    const ScratchFolder many;
    storeSweep(few, 10'000);
    storeSweep(many, 100'000);
    const std::vector<std::string> show{"show", "1", "--table", "layers", "--column", "total_cycles"};
    double fewSeconds = 0;
    double manySeconds = 0;
    while (state.KeepRunning()) {
        for (int time = 0; time < 10; ++time) {
            fewSeconds += runToSuccess(few, show).cpuSeconds / 10;
        }
        const Measured cost = runToSuccess(many, show);
        manySeconds += cost.cpuSeconds;
        state.counters["100k_MiB"] = cost.peakMib;
    }
    state.counters["10k_cpu_s"] = {fewSeconds, benchmark::Counter::kAvgIterations};
    state.counters["100k_cpu_s"] = {manySeconds, benchmark::Counter::kAvgIterations};
    state.counters["ratio"] = manySeconds / fewSeconds;
}

} // namespace

BENCHMARK(lineUpTenTimesTheRuns)->Iterations(3)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_MAIN();
