// How fast do DRAMsim3's recorded cases play, without making or parsing their requests?

#include "tests/simulators/memory/dram_cases.h"
#include "tests/support/reference.h"

#include <benchmark/benchmark.h>

#include <ctime>

using namespace accelscope;

namespace {

void recordedCases(benchmark::State& state)
{
    if (!testing::hasReferenceData()) {
        state.SkipWithError("the reference data (../shared/reference) is not beside this checkout");
        return;
    }
    double ours = 0;
    double theirs = 0;
    double requests = 0;
    while (state.KeepRunning()) {
        testing::forEachDramCase([&](const testing::DramCase& one) {
            const std::clock_t start = std::clock();
            benchmark::DoNotOptimize(dram::play(*one.device, one.requests, one.outstanding, [] {}));
            ours += static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
            theirs += one.cpuSeconds;
            requests += static_cast<double>(one.requests.size());
        });
    }
    state.counters["ns_a_request"] = 1e9 * ours / requests;
    state.counters["times_dramsim3"] = theirs / ours;
}

} // namespace

BENCHMARK(recordedCases)->Unit(benchmark::kMillisecond);

BENCHMARK_MAIN();
