#include "app/workbench/execution.h"
#include "database/history.h"
#include "simulators/simulators.h"
#include "tests/support/scratch_folder.h"

#include <benchmark/benchmark.h>

using namespace accelscope;

namespace {

/// 10,000 experiments of four batching runs each.
class LongHistory {
public:
    LongHistory() : m_database(m_folder.at("history.db"))
    {
        for (int index = 0; index < 10'000; ++index) {
            const Study study{.title = "Study " + std::to_string(index),
                              .simulator = "batching",
                              .parameters = {{"policy", "padding,ebatch"},
                                             {"lanes", "32,64"},
                                             {"requests", "20"},
                                             {"timeline_spans", "0"},
                                             {"load_rps", std::to_string(10 + index % 500)}}};
            execute(m_database, builtInCatalog(), {.study = study, .runner = {.jobs = 1}});
        }
    }

    Database& database() { return m_database; }

private:
    testing::ScratchFolder m_folder;
    Database m_database;
};

/// As the window does it: the newest thousand that match.
void searchHistory(benchmark::State& state, const char* search)
{
    static LongHistory history;
    while (state.KeepRunning()) {
        state.counters["found"] =
            static_cast<double>(History(history.database()).list({.search = search, .limit = 1000}).size());
    }
}

} // namespace

BENCHMARK_CAPTURE(searchHistory, everything, "")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(searchHistory, rare_text, "9876")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(searchHistory, never_met, "lanes=64 latency_p99_ms<1")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(searchHistory, seldom_met, "load_rps=77 policy=ebatch")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(searchHistory, often_met, "lanes=64 latency_p99_ms<500")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(searchHistory, inside_every_span_but_never_met, "lanes=48")->Unit(benchmark::kMillisecond);
BENCHMARK_MAIN();
