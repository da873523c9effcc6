// The systolic simulator as users meet it: the whole command in a child process, with a new database each time.

#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/systolic/systolic_simulator.h"
#include "tests/support/measured_program.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// Returns the mean processor time of the command.
double measureCommand(benchmark::State& state, const Arguments& arguments)
{
    double cpuSeconds = 0;
    double peakMib = 0;
    for ([[maybe_unused]] const auto iteration : state) {
        const Measured usage = runToSuccess(ScratchFolder(), arguments);
        cpuSeconds += usage.cpuSeconds / static_cast<double>(state.max_iterations);
        peakMib = std::max(peakMib, usage.peakMib);
    }
    state.counters["cpu_ms"] = 1e3 * cpuSeconds;
    state.counters["peak_mib"] = peakMib;
    return cpuSeconds;
}

void againstScaleSim(benchmark::State& state, std::string_view network)
{
    if (!hasReferenceData()) {
        state.SkipWithError("the reference data is not beside this checkout");
        return;
    }
    const TextTable timing = referenceTable("scalesim/timing.csv");
    std::size_t row = 0;
    const auto cell = [&](std::string_view column) { return std::string(timing.cell(row, timing.column(column))); };
    while (cell("network") != network || cell("layer") != "TOTAL") {
        ++row;
    }
    const double cpuSeconds = measureCommand(
        state, {"run", "systolic", "convention=scalesim", "workload=" + referencePath("scalesim/" + cell("topology")),
                "config=" + referencePath("scalesim/public/v3_scale.cfg"), "rows=" + cell("rows"),
                "cols=" + cell("cols"), "ifmap_kib=" + cell("sram_kb_each"), "filter_kib=" + cell("sram_kb_each"),
                "ofmap_kib=" + cell("sram_kb_each")});
    state.counters["times_faster"] = timing.number(row, timing.column("cpu_seconds")) / cpuSeconds;
}

void tenThousandDesignsOfResNet50(benchmark::State& state)
{
    measureCommand(state, {"run", "systolic", "workload=resnet50", "rows=8..200:8", "cols=8..160:8", "dataflow=ws,os",
                           "bandwidth=16..160:16", "--jobs", "1"});
}

void bundledStudy(benchmark::State& state, const char* name)
{
    measureCommand(state, {"run", name, "--jobs", "1"});
}

/// One run in this process, as in a sweep. The batch shows that time does not grow with the layers' sizes.
void oneDesignOfResNet50(benchmark::State& state)
{
    const std::unique_ptr<Simulator> simulator = systolic::makeSimulator();
    const RunSpec spec = makeSpec(*simulator, {"bandwidth=32", "batch=" + std::to_string(state.range(0))});
    LocalContext context;
    for ([[maybe_unused]] const auto iteration : state) {
        benchmark::DoNotOptimize(simulator->run(spec, context));
    }
}

} // namespace

BENCHMARK_CAPTURE(againstScaleSim, alexnet, "alexnet")->Iterations(20)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(againstScaleSim, resnet18, "resnet18")->Iterations(20)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(tenThousandDesignsOfResNet50)->Iterations(2)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bundledStudy, dataflows, "systolic-dataflows")
    ->Iterations(5)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bundledStudy, shapes, "systolic-shapes")->Iterations(5)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(bundledStudy, bandwidth, "systolic-bandwidth")
    ->Iterations(5)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK(oneDesignOfResNet50)->Arg(1)->Arg(1'000'000)->Unit(benchmark::kMicrosecond);

BENCHMARK_MAIN();
