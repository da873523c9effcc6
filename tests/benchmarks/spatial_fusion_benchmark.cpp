// The whole command with fusion=auto, and the wait for a fused run's first result.

#include "core/run/local_context.h"
#include "simulators/spatial/spatial_simulator.h"
#include "tests/support/measured_program.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>

#include <atomic>
#include <chrono>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const Arguments resNet{"fusion=auto", "vector_lanes=64", "workload=resnet50"};
const Arguments llamaBlock{
    "fusion=auto",     "vector_lanes=64", "workload=transformer", "depth=1",           "width=4096",
    "heads=32",        "kv_heads=8",      "ffn_width=14336",      "block_style=llama", "sequence_length=2048",
    "causal_mask=true"};

void wholeCommand(benchmark::State& state, Arguments arguments, const char* more)
{
    arguments.insert(arguments.begin(), {"run", "spatial", "--jobs", "1", more});
    for ([[maybe_unused]] const auto iteration : state) {
        const Measured usage = runToSuccess(ScratchFolder(), arguments);
        state.counters["cpu_s"] = usage.cpuSeconds;
        state.counters["peak_mib"] = usage.peakMib;
    }
}

void firstResult(benchmark::State& state, const Arguments& arguments)
{
    const std::unique_ptr<Simulator> simulator = spatial::makeSimulator();
    const RunSpec spec = makeSpec(*simulator, arguments);
    for ([[maybe_unused]] const auto iteration : state) {
        const auto start = std::chrono::steady_clock::now();
        std::atomic<bool> hasResult = false;
        const auto noteResult = [&] {
            if (!hasResult.exchange(true)) {
                state.SetIterationTime(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            }
        };
        LocalContext context({.onPartial = [&](double /*progress*/, const Result& result) {
            if (result.metrics.has("cycles")) {
                noteResult();
            }
        }});
        static_cast<void>(simulator->run(spec, context));
        noteResult();
    }
}

void once(benchmark::internal::Benchmark* benchmark)
{
    benchmark->Iterations(1)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(wholeCommand, resnet50, resNet, "objective=latency")->Apply(once)->UseRealTime();
BENCHMARK_CAPTURE(wholeCommand, resnet50_edp, resNet, "objective=edp")->Apply(once)->UseRealTime();
BENCHMARK_CAPTURE(wholeCommand, resnet50_1MiB, resNet, "global_buffer_words=1MiB")->Apply(once)->UseRealTime();
BENCHMARK_CAPTURE(wholeCommand, llama_block, llamaBlock, "objective=latency")->Apply(once)->UseRealTime();
BENCHMARK_CAPTURE(wholeCommand, llama_block_16MiB, llamaBlock, "global_buffer_words=16MiB")->Apply(once)->UseRealTime();
BENCHMARK_CAPTURE(firstResult, resnet50, resNet)->Apply(once)->UseManualTime();
BENCHMARK_CAPTURE(firstResult, llama_block, llamaBlock)->Apply(once)->UseManualTime();

} // namespace

BENCHMARK_MAIN();
