// Runs the program itself, so that each command's peak memory is its own.

#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>

using namespace accelscope::testing;

namespace {

using Words = std::vector<std::string>;

Measured call(const ScratchFolder& scratch, Words words, const Words& more)
{
    words.insert(words.end(), more.begin(), more.end());
    return runToSuccess(scratch, std::move(words));
}

/// One job and two take turns, so that a change in the machine's speed touches both.
void twoJobsAgainstOne(benchmark::State& state)
{
    const Words sweep{"run",
                      "batching",
                      "policy=padding,bucketing,cellular,ebatch",
                      "load_rps=200..1000:200",
                      "seed=1..4",
                      "requests=1000000",
                      "--format",
                      "csv"};
    double one = 0;
    double two = 0;
    while (state.KeepRunning()) {
        const ScratchFolder scratch;
        one += call(scratch, sweep, {"--jobs", "1", "--db", "one.db"}).seconds;
        two += call(scratch, sweep, {"--jobs", "2", "--db", "two.db"}).seconds;
    }
    state.counters["one_job_s"] = one / static_cast<double>(state.iterations());
    state.counters["two_jobs_s"] = two / static_cast<double>(state.iterations());
    state.counters["speedup"] = one / two;
}

Words cheapSweep(std::int64_t runs)
{
    return {"run",      "batching", "requests=1", "load_rps=1..1000", "seed=1.." + std::to_string(runs / 1000),
            "--format", "csv"};
}

void report(benchmark::State& state, const std::string& command, const Measured& cost)
{
    const auto runs = static_cast<double>(state.range(0));
    state.counters[command + "_MiB"] = cost.peakMib;
    state.counters[command + "_s"] = cost.seconds;
    state.counters[command + "_cpu_us_a_run"] = cost.cpuSeconds * 1e6 / runs;
}

void cheapRuns(benchmark::State& state)
{
    while (state.KeepRunning()) {
        const ScratchFolder scratch;
        report(state, "run", call(scratch, cheapSweep(state.range(0)), {"--db", "all.db"}));
        report(state, "show", call(scratch, {"show", "1", "--format", "csv"}, {"--db", "all.db"}));
        report(state, "replay", call(scratch, {"replay", "1"}, {"--db", "all.db"}));
        state.counters["file_MiB"] = static_cast<double>(std::filesystem::file_size(scratch.at("all.db"))) / (1 << 20);
    }
}

void mergeFourShards(benchmark::State& state)
{
    while (state.KeepRunning()) {
        const ScratchFolder scratch;
        const Words files{"1", "2", "3", "4"};
        for (const std::string& file : files) {
            report(state, "shard", call(scratch, cheapSweep(state.range(0)), {"--shard", file + "/4", "--db", file}));
        }
        report(state, "merge", call(scratch, {"merge", "--db", "all.db"}, files));
    }
}

} // namespace

BENCHMARK(twoJobsAgainstOne)->Iterations(3)->UseRealTime()->Unit(benchmark::kSecond);
BENCHMARK(cheapRuns)
    ->RangeMultiplier(10)
    ->Range(10'000, 1'000'000)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK(mergeFourShards)
    ->RangeMultiplier(10)
    ->Range(10'000, 1'000'000)
    ->Iterations(1)
    ->UseRealTime()
    ->Unit(benchmark::kSecond);
BENCHMARK_MAIN();
