// How good the search's answers are, and what it costs. docs/validation.md has the figures.

#include "core/base/collections.h"
#include "tests/core/search/enumerated_spaces.h"
#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

void quality(benchmark::State& state)
{
    constexpr int seeds = 10;
    const SpaceCase& one = spaceCases().at(static_cast<std::size_t>(state.range(0)));
    state.SetLabel(one.name);
    while (state.KeepRunning()) {
        const EnumeratedSpace space(one.study);
        const Shortfalls best = space.measure(one.best, seeds);
        const Shortfalls front = space.measure(one.front, seeds);
        const auto near = [](const std::vector<double>& gaps) {
            return static_cast<double>(std::ranges::count_if(gaps, [](double gap) { return gap <= 0.02; }));
        };
        state.counters["points"] = static_cast<double>(space.size());
        state.counters["seeds_within_2pc"] = near(best.search);
        state.counters["gap_pc"] = 100 * mean(best.search);
        state.counters["volume_pc"] = 100 * (1 - mean(front.search));
        state.counters["volume_least_pc"] = 100 * (1 - std::ranges::max(front.search));
        state.counters["random_seeds_within_2pc"] = near(best.random);
        state.counters["random_gap_pc"] = 100 * mean(best.random);
        state.counters["random_volume_pc"] = 100 * (1 - mean(front.random));
    }
}

/// The whole command, in a space of 10^12 points with three objectives and a limit, against as many random points.
void cost(benchmark::State& state)
{
    const std::string runs = std::to_string(state.range(0));
    const std::vector<std::string> space{"run",
                                         "systolic",
                                         "workload=alexnet",
                                         "rows=1..256",
                                         "cols=1..256",
                                         "dataflow=ws,os,is",
                                         "ifmap_kib=8..1024:8",
                                         "filter_kib=8..1024:8",
                                         "ofmap_kib=16..1024:16",
                                         "bandwidth=8..128:x2",
                                         "--jobs",
                                         "1"};
    const auto with = [&](std::vector<std::string> more) {
        more.insert(more.begin(), space.begin(), space.end());
        return runToSuccess(ScratchFolder(), std::move(more));
    };
    while (state.KeepRunning()) {
        const Measured sample = with({"--sample", runs, "--format", "csv"});
        const Measured search = with({"--runs", runs, "--minimize", "latency_ms", "--minimize", "energy_pj",
                                      "--minimize", "area_mm2", "--subject-to", "utilization>=0.05"});
        state.counters["added_cpu_ms_a_run"] =
            1000 * (search.cpuSeconds - sample.cpuSeconds) / static_cast<double>(state.range(0));
        state.counters["MiB"] = search.peakMib;
    }
}

void bundledSpatialStudy(benchmark::State& state)
{
    while (state.KeepRunning()) {
        state.counters["first_front_s"] =
            runToSuccess(ScratchFolder(), {"run", "search-spatial", "--runs", "32", "--jobs", "2"}).seconds;
        state.counters["whole_s"] = runToSuccess(ScratchFolder(), {"run", "search-spatial", "--jobs", "2"}).seconds;
    }
}

} // namespace

BENCHMARK(quality)
    ->DenseRange(0, static_cast<int>(spaceCases().size()) - 1)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(cost)->Arg(300)->Arg(10'000)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(bundledSpatialStudy)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK_MAIN();
