// The studies of Ceiba's paper, each of which should show something within 5 s and end within 5 minutes on two cores;
// and `cosa`, which should take at most 5 s of processor time for any of the paper's layers.

#include "app/workbench/execution.h"
#include "core/run/local_context.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "simulators/spatial/setup/network_plan.h"
#include "tests/support/measured_program.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <limits>

using namespace accelscope;

namespace {

/// The least ratio, over all layers, of another scheduler's cycles to those of `exact`. It must not be below 1.
double leastOverExact(const std::vector<Run>& runs)
{
    const auto isExact = [](const Run& run) { return run.parameters["scheduler"].text() == "exact"; };
    double least = std::numeric_limits<double>::infinity();
    for (const Run& exact : runs) {
        for (const Run& other : runs) {
            const auto agrees = [&](const char* name) { return exact.parameters[name] == other.parameters[name]; };
            if (!isExact(exact) || isExact(other) ||
                !std::ranges::all_of(std::array{"arch", "workload", "batch", "scale"}, agrees)) {
                continue;
            }
            const Table& proved = *exact.whole->findTable("layers");
            for (std::size_t row = 0; row < proved.rowCount(); ++row) {
                least = std::min(least, other.whole->findTable("layers")->at(row, "cycles").number() /
                                            proved.at(row, "cycles").number());
            }
        }
    }
    return least;
}

void wholeStudy(benchmark::State& state, const char* name)
{
    while (state.KeepRunning()) {
        const testing::ScratchFolder scratch;
        Database database(scratch.at("studies.db"));
        const auto start = std::chrono::steady_clock::now();
        const auto note = [&](const std::vector<Run>& runs) {
            if (!runs.empty()) {
                state.counters.try_emplace(
                    "first_s", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
            }
        };
        std::vector<Run> finished;
        const auto keep = [&](const std::vector<Run>& runs) {
            note(runs);
            finished.insert(finished.end(), runs.begin(), runs.end());
        };
        execute(database, builtInCatalog(), {.study = findStudy(name, builtInCatalog()), .runner = {.jobs = 2}},
                {.stored = keep, .progress = [&](const std::vector<Run>& runs, double, std::int64_t) { note(runs); }});
        state.counters["least_over_exact"] = leastOverExact(finished);
    }
}

/// The arguments are the batch and the scale.
void cosaLayers(benchmark::State& state, const std::string& architecture)
{
    double worstSeconds = 0;
    double layers = 0;
    while (state.KeepRunning()) {
        for (const std::string workload : {"resnet50", "resnext50-folded", "vgg16", "deepbench"}) {
            LocalContext context;
            const RunSpec spec =
                testing::makeSpec(builtInCatalog().at("spatial"),
                                  {"arch=" + architecture, "workload=" + workload, "scheduler=cosa",
                                   fmt::format("batch={}", state.range(0)), fmt::format("scale={}", state.range(1))});
            const spatial::Config config = spatial::configOf(spec, context);
            const spatial::NetworkPlan plan(config, context);
            for (const spatial::Task& task : plan.tasks) {
                const spatial::SearchSpace space = plan.spaceOf(task);
                Budget budget(context, task.name(), 1);
                spatial::Search search(space, budget, {});
                const std::clock_t start = std::clock();
                config.search.scheduler->run(search, spec);
                worstSeconds = std::max(worstSeconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
                ++layers;
                if (!search.outcome().best) {
                    state.SkipWithError("it found no schedule");
                }
            }
        }
    }
    state.counters["layers"] = layers;
    state.counters["worst_layer_cpu_s"] = worstSeconds;
}

void onePaperSweep(benchmark::internal::Benchmark* benchmark)
{
    benchmark->Args({1, 1})->Args({64, 1})->Args({1, 64})->Iterations(1)->Unit(benchmark::kSecond);
}

void once(benchmark::internal::Benchmark* benchmark)
{
    benchmark->Iterations(1)->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kSecond);
}

} // namespace

BENCHMARK_CAPTURE(cosaLayers, simba, "ceiba-simba")->Apply(onePaperSweep);
BENCHMARK_CAPTURE(cosaLayers, eyeriss, "ceiba-eyeriss")->Apply(onePaperSweep);
BENCHMARK_CAPTURE(wholeStudy, networks, "schedulers-networks")->Apply(once);
BENCHMARK_CAPTURE(wholeStudy, batch, "schedulers-batch")->Apply(once);
BENCHMARK_CAPTURE(wholeStudy, scale, "schedulers-scale")->Apply(once);
BENCHMARK_CAPTURE(wholeStudy, ablation, "ceiba-ablation")->Apply(once);
BENCHMARK_MAIN();
