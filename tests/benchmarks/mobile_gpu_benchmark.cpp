#include "core/base/random.h"
#include "simulators/mobile_gpu/launch/flush_plan.h"
#include "simulators/mobile_gpu/launch/period_model.h"
#include "simulators/mobile_gpu/launch/simulation.h"
#include "simulators/mobile_gpu/mobile_gpu_simulator.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>

namespace {

using namespace accelscope;
using namespace accelscope::mobile_gpu;

constexpr LaunchCosts typicalCosts{.enqueueNs = 20'000, .flushNs = 60'000, .submitNs = 125'000, .batchNs = 30'000};
/// The planner's worst case: flushes cost next to nothing, so that many batches may pay.
constexpr LaunchCosts freeFlushes{.enqueueNs = 50'000, .batchNs = 1};

std::vector<Kernel> randomKernels(std::int64_t count)
{
    Random random(1);
    std::vector<Kernel> kernels(static_cast<std::size_t>(count));
    for (Kernel& kernel : kernels) {
        kernel.timeNs = random.between(5'000, 95'000);
    }
    return kernels;
}

/// Simulates every period, predicts every period, and plans.
void everyPeriodAndThePlan(benchmark::State& state, const LaunchCosts& costs)
{
    const std::vector<Kernel> kernels = randomKernels(state.range(0));
    for ([[maybe_unused]] auto iteration : state) {
        const Inference inference(kernels, costs);
        for (std::size_t period = 1; period <= kernels.size(); ++period) {
            benchmark::DoNotOptimize(simulateInference(inference, periodicSchedule(kernels.size(), period)));
        }
        benchmark::DoNotOptimize(PeriodCurve(inference));
        benchmark::DoNotOptimize(planFlushes(inference));
    }
}

/// All of that from a file, with the other rules, the plausible costs, the tables and the timeline.
void wholeRun(benchmark::State& state)
{
    std::string csv = "name,time_ns\n";
    for (const Kernel& kernel : randomKernels(state.range(0))) {
        csv += "convolution," + std::to_string(kernel.timeNs) + "\n";
    }
    const std::unique_ptr<Simulator> simulator = makeSimulator();
    const std::vector<InputFile> files{InputFile::fromBytes("p.csv", csv)};
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(testing::simulate(*simulator, {"profile=p.csv", "period=planned"}, files));
    }
}

void calibratedRun(benchmark::State& state)
{
    const std::unique_ptr<Simulator> simulator = makeSimulator();
    const Result device = testing::simulate(*simulator, {"enqueue_us=70", "flush_us=250"});
    const Table& curve = *device.findTable("curve");
    Random random(1);
    std::string csv = "period,latency_ms\n";
    for (std::size_t row = 0; row < curve.rowCount(); ++row) {
        const double ms = curve.at(row, "simulated_ms").number() * random.normal(1, 0.02);
        csv += curve.at(row, "flush_period").toString() + "," + std::to_string(ms) + "\n";
    }
    const std::vector<InputFile> files{InputFile::fromBytes("s.csv", csv)};
    for ([[maybe_unused]] auto iteration : state) {
        benchmark::DoNotOptimize(testing::simulate(*simulator, {"calibration=s.csv"}, files));
    }
}

} // namespace

BENCHMARK_CAPTURE(everyPeriodAndThePlan, typical, typicalCosts)->Arg(500)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(everyPeriodAndThePlan, freeFlushes, freeFlushes)->Arg(500)->Unit(benchmark::kMillisecond);
BENCHMARK(wholeRun)->Arg(50)->Arg(500)->Arg(maxKernels)->Unit(benchmark::kMillisecond);
BENCHMARK(calibratedRun)->Unit(benchmark::kMillisecond);
BENCHMARK_MAIN();
