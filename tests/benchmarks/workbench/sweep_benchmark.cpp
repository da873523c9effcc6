// Runs the program itself, so that each command's peak memory is its own.

#include "tests/support/reference.h"

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct Cost {
    double seconds = 0;
    double cpuSeconds = 0;
    double peakMib = 0;
};

class Scratch {
public:
    Scratch() { fs::create_directories(m_folder); }
    ~Scratch() { fs::remove_all(m_folder); }

    [[nodiscard]] std::string at(const std::string& name) const { return (m_folder / name).string(); }

    /// Its output is printed in full, and thrown away.
    [[nodiscard]] Cost call(Words words, const Words& more) const
    {
        words.insert(words.begin(), accelscope::testing::builtPath("accelscope"));
        words.insert(words.end(), more.begin(), more.end());
        std::vector<char*> arguments(words.size() + 1);
        std::transform(words.begin(), words.end(), arguments.begin(), [](std::string& word) { return word.data(); });
        const auto start = std::chrono::steady_clock::now();
        const pid_t child = fork();
        if (child == 0) {
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
            dup2(STDOUT_FILENO, STDERR_FILENO);
            _exit(chdir(m_folder.c_str()) == 0 ? execv(arguments[0], arguments.data()) : 1);
        }
        int status = 0;
        rusage used{};
        if (wait4(child, &status, 0, &used) != child || status != 0) {
            throw std::runtime_error("accelscope " + words[1] + " failed");
        }
        const auto inSeconds = [](timeval time) {
            return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
        };
        return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                inSeconds(used.ru_utime) + inSeconds(used.ru_stime), static_cast<double>(used.ru_maxrss) / 1024};
    }

private:
    fs::path m_folder = fs::temp_directory_path() / ("accelscope-sweep-" + std::to_string(getpid()));
};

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
        const Scratch scratch;
        one += scratch.call(sweep, {"--jobs", "1", "--db", "one.db"}).seconds;
        two += scratch.call(sweep, {"--jobs", "2", "--db", "two.db"}).seconds;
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

void report(benchmark::State& state, const std::string& command, const Cost& cost)
{
    const auto runs = static_cast<double>(state.range(0));
    state.counters[command + "_MiB"] = cost.peakMib;
    state.counters[command + "_s"] = cost.seconds;
    state.counters[command + "_cpu_us_a_run"] = cost.cpuSeconds * 1e6 / runs;
}

void cheapRuns(benchmark::State& state)
{
    while (state.KeepRunning()) {
        const Scratch scratch;
        report(state, "run", scratch.call(cheapSweep(state.range(0)), {"--db", "all.db"}));
        report(state, "show", scratch.call({"show", "1", "--format", "csv"}, {"--db", "all.db"}));
        report(state, "replay", scratch.call({"replay", "1"}, {"--db", "all.db"}));
        state.counters["file_MiB"] = static_cast<double>(fs::file_size(scratch.at("all.db"))) / (1 << 20);
    }
}

void mergeFourShards(benchmark::State& state)
{
    while (state.KeepRunning()) {
        const Scratch scratch;
        const Words files{"1", "2", "3", "4"};
        for (const std::string& file : files) {
            report(state, "shard", scratch.call(cheapSweep(state.range(0)), {"--shard", file + "/4", "--db", file}));
        }
        report(state, "merge", scratch.call({"merge", "--db", "all.db"}, files));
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
