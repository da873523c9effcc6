// Whole commands, with their table of requests stored and printed.

#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>

#include <string>

using namespace accelscope::testing;

namespace {

void command(benchmark::State& state, std::vector<std::string> arguments)
{
    const std::int64_t requests = state.range(0);
    if (requests > 0) {
        arguments.push_back("requests=" + std::to_string(requests));
    }
    while (state.KeepRunning()) {
        const ScratchFolder folder;
        const Measured measured = runToSuccess(folder, arguments);
        state.SetIterationTime(measured.seconds);
        state.counters["peak_mib"] = measured.peakMib;
        if (requests > 0) {
            state.counters["cpu_us_per_request"] = 1e6 * measured.cpuSeconds / static_cast<double>(requests);
        }
    }
}

void sizes(benchmark::internal::Benchmark* runs)
{
    runs->Arg(100'000)->Arg(1'000'000)->UseManualTime()->Unit(benchmark::kMillisecond);
}

void once(benchmark::internal::Benchmark* runs)
{
    runs->Arg(0)->UseManualTime()->Unit(benchmark::kMillisecond);
}

} // namespace

// The work on which Vidur takes 3.3 ms a request.
BENCHMARK_CAPTURE(command, vidur,
                  {"run", "serving", "workload=llama-2-7b", "device=a100-sxm-80", "token_budget=512",
                   "max_sequences=128", "trace=azure-chat", "load_rps=2", "--format", "json"})
    ->Apply(sizes);
BENCHMARK_CAPTURE(command, saturated, {"run", "serving", "trace=azure-chat", "arrivals=saturated"})->Apply(sizes);
BENCHMARK_CAPTURE(command, array, {"run", "serving", "device=array", "trace=azure-chat", "load_rps=2"})->Apply(sizes);
BENCHMARK_CAPTURE(command, policies, {"run", "serving-policies"})->Apply(once);
BENCHMARK_CAPTURE(command, gpus, {"run", "serving-gpus"})->Apply(once);
BENCHMARK_CAPTURE(command, arrays, {"run", "serving-arrays"})->Apply(once);

BENCHMARK_MAIN();
