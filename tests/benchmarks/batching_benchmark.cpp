#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/batching/batching_simulator.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>
#include <sys/resource.h>

using namespace accelscope;

namespace {

/// Whole runs, from drawing the requests to the percentiles. The peak of memory is the process's so far.
void serve(benchmark::State& state, const char* policy, const char* load)
{
    const auto simulator = batching::makeSimulator();
    const RunSpec spec = testing::makeSpec(*simulator, {policy, load, "requests=" + std::to_string(state.range(0))});
    while (state.KeepRunning()) {
        LocalContext context;
        benchmark::DoNotOptimize(simulator->run(spec, context));
    }
    state.SetItemsProcessed(state.iterations() * state.range(0));
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["peak_mib"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

/// The policies of docs/examples, which must serve 200,000 requests a CPU-second.
void script(benchmark::State& state, const std::string& name, testing::Arguments arguments)
{
    constexpr std::int64_t requests = 300'000;
    const auto simulator = batching::makeSimulator();
    arguments.insert(arguments.end(),
                     {"policy=script", "requests=" + std::to_string(requests),
                      "script=" + (name.empty() ? "example" : testing::sourcePath("docs/examples/" + name))});
    const RunSpec spec = testing::makeSpec(*simulator, arguments);
    while (state.KeepRunning()) {
        LocalContext context;
        benchmark::DoNotOptimize(simulator->run(spec, context));
    }
    state.SetItemsProcessed(state.iterations() * requests);
}

void sizes(benchmark::internal::Benchmark* runs)
{
    runs->RangeMultiplier(10)->Range(100'000, 10'000'000)->Unit(benchmark::kMillisecond);
}

void readTrace(benchmark::State& state)
{
    std::string text = "TIMESTAMP,ContextTokens,GeneratedTokens\n";
    for (std::int64_t row = 0; row < state.range(0); ++row) {
        text += "2023-11-16 18:15:46." + std::to_string(1'000'000 + row) + ",374," + std::to_string(row % 999) + "\n";
    }
    while (state.KeepRunning()) {
        const TextTable table = readTable("trace.csv", text);
        benchmark::DoNotOptimize(table.elapsedNs(0));
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            benchmark::DoNotOptimize(table.integer(row, 2));
        }
    }
    state.SetItemsProcessed(state.iterations() * state.range(0));
}

} // namespace

// DeepSpeech2 on E-PUR, where padding sustains 250 requests/s and E-BATCH 850.
BENCHMARK_CAPTURE(serve, ebatch_light, "policy=ebatch", "load_rps=20")->Apply(sizes);
BENCHMARK_CAPTURE(serve, ebatch_heavy, "policy=ebatch", "load_rps=750")->Apply(sizes);
BENCHMARK_CAPTURE(serve, ebatch_overload, "policy=ebatch", "load_rps=5000")->Apply(sizes);
BENCHMARK_CAPTURE(serve, ebatch_auto, "max_steps=auto", "load_rps=500")->Apply(sizes);
BENCHMARK_CAPTURE(serve, padding_light, "policy=padding", "load_rps=20")->Apply(sizes);
BENCHMARK_CAPTURE(serve, padding_heavy, "policy=padding", "load_rps=220")->Apply(sizes);
BENCHMARK_CAPTURE(serve, padding_overload, "policy=padding", "load_rps=5000")->Apply(sizes);
BENCHMARK_CAPTURE(serve, bucketing, "policy=bucketing", "load_rps=500")->Arg(1'000'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(serve, cellular, "policy=cellular", "load_rps=400")->Arg(1'000'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(serve, cellular_light, "policy=cellular", "load_rps=20")
    ->Arg(1'000'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(serve, bidirectional, "network=deepspeech2-bidirectional", "load_rps=300")
    ->Arg(1'000'000)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(serve, decoder, "network=gnmt-full", "load_rps=300")->Arg(1'000'000)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, padding_light, "padding.lua", {"load_rps=20"})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, padding_heavy, "padding.lua", {"load_rps=220"})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, ebatch_light, "ebatch.lua", {"load_rps=20"})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, ebatch_heavy, "ebatch.lua", {"load_rps=750"})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, ebatch_overload, "ebatch.lua", {"load_rps=5000"})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, ebatch_auto, "ebatch.lua", {"load_rps=500", "max_steps=auto"})->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(script, example, "", {"network=gnmt", "load_rps=2500"})->Unit(benchmark::kMillisecond);
BENCHMARK(readTrace)->Arg(1'000'000)->Unit(benchmark::kMillisecond);

BENCHMARK_MAIN();
