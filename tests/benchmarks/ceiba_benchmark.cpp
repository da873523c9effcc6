// Ceiba's small policy beside the published one, and beside even chances.

#include "simulators/spatial/spatial_simulator.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>
#include <sys/resource.h>

#include <array>

using namespace accelscope;

namespace {

constexpr std::size_t lateEpochs = 5;

void policy(benchmark::State& state, const char* setting)
{
    const std::array layers{"problem: {R: 3, S: 3, P: 7, Q: 7, C: 512, K: 512, Wstride: 2, Hstride: 2}",
                            "problem: {P: 14, Q: 14, C: 512, K: 1024, Wstride: 2, Hstride: 2}"};
    const InputFile layer = InputFile::fromBytes("layer.yaml", layers.at(static_cast<std::size_t>(state.range(0))));
    const std::unique_ptr<Simulator> simulator = spatial::makeSimulator();
    int seed = 0;
    double cycles = 0;
    double lateCycles = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        const Result result = testing::simulate(
            *simulator,
            {"scheduler=ceiba", "arch=ceiba-simba", "workload=layer.yaml", setting, fmt::format("seed={}", ++seed)},
            {layer});
        const Table& epochs = *result.findTable("training");
        cycles += result.metrics["cycles"].number();
        for (std::size_t row = epochs.rowCount() - lateEpochs; row < epochs.rowCount(); ++row) {
            lateCycles += epochs.at(row, "epoch_mean").number() / lateEpochs;
        }
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    state.counters["best_cycles"] = cycles / seed;
    state.counters["late_sample_cycles"] = lateCycles / seed;
    state.counters["peak_mib"] = static_cast<double>(usage.ru_maxrss) / 1024;
}

// Two layers of ResNet-50 on which chance does worst, at 480 samples. Each iteration has another seed, and the counters
// are means.
BENCHMARK_CAPTURE(policy, even, "learning=false")->DenseRange(0, 1)->Iterations(10)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(policy, small, "policy_size=small")->DenseRange(0, 1)->Iterations(10)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(policy, published, "policy_size=published")
    ->DenseRange(0, 1)
    ->Iterations(1)
    ->Unit(benchmark::kSecond);

} // namespace

BENCHMARK_MAIN();
