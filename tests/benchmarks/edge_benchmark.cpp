// The edge simulator's whole command, with a new database each time. The time is the child's processor time.

#include "core/base/random.h"
#include "simulators/edge/models/known_models.h"
#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

constexpr std::size_t manyMeasurements = 100'000;

void timeRun(benchmark::State& state, const std::vector<std::string>& arguments)
{
    for ([[maybe_unused]] const auto iteration : state) {
        const Measured measured = runToSuccess(ScratchFolder(), arguments);
        state.SetIterationTime(measured.cpuSeconds);
        state.counters["wall_s"] = measured.seconds;
        state.counters["peak_mib"] = measured.peakMib;
    }
}

void study(benchmark::State& state, const char* name)
{
    timeRun(state, {"run", name});
}

/// Made-up latencies of the suite's models, so that every series is fitted and checked: the most work for each row.
template <typename Line>
void importMany(benchmark::State& state, const std::string& name, std::string text, const std::string& option,
                const Line& line)
{
    Random random(1);
    const std::vector<edge::Model>& models = edge::suiteModels();
    for (std::size_t index = 0; index < manyMeasurements; ++index) {
        const edge::Model& model = models[index % models.size()];
        const double latencyMs = (static_cast<double>(model.counts->macs()) / 2e7 + 10) * random.uniform(0.7, 1.3);
        text += line(index / models.size(), model.name, latencyMs);
    }
    const ScratchFolder inputs;
    timeRun(state, {"run", "edge", "measurements=" + inputs.write(name, text), option});
}

void importTable(benchmark::State& state, const char* option)
{
    importMany(
        state, "many.csv", "device,processor,engine,model,precision,threads,latency_ms,statistic,top1,power_w,source\n",
        option, [](std::size_t series, const std::string& model, double latencyMs) {
            return fmt::format("Development board {},CPU,onnxruntime-1.24.2,{},{},{},{:.2f},median,{:.1f},{:.2f},"
                               "logs/board.log\n",
                               series / 8, model, series % 2 == 0 ? "fp32" : "int8", series / 2 % 4 + 1, latencyMs,
                               60 + latencyMs / 30, 1 + latencyMs / 100);
        });
}

void importLog(benchmark::State& state)
{
    importMany(
        state, "many.log", "", "--format=json", [](std::size_t series, const std::string& model, double latencyMs) {
            return fmt::format("INFO: Using CPU backend\nINFO: Using num_threads == {0}\nCreating ncnn net: {1}\n"
                               "(index: 985,  score: 13.187500), (index: 308,  score: 4.398438),\n"
                               "[126 iters] min ={2:7.2f}ms max ={2:7.2f}ms median ={2:7.2f}ms mean ={2:7.2f}ms\n",
                               series + 1, model, latencyMs);
        });
}

BENCHMARK_CAPTURE(study, defaults, "edge")->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(10);
BENCHMARK_CAPTURE(study, int8, "edge-int8")->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(10);
BENCHMARK_CAPTURE(study, engines, "edge-engines")->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(10);
BENCHMARK_CAPTURE(importTable, json, "--format=json")->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(3);
BENCHMARK_CAPTURE(importTable, everyRow, "max_rows=100000")
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond)
    ->Iterations(3);
BENCHMARK(importLog)->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(3);

} // namespace

BENCHMARK_MAIN();
