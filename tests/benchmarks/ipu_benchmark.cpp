// Every iteration starts with nothing shared, so it builds and costs its networks too.

#include "core/run/local_context.h"
#include "core/run/shared_values.h"
#include "core/study/study_file.h"
#include "core/study/sweep.h"
#include "simulators/ipu/ipu_simulator.h"
#include "tests/support/simulate.h"

#include <benchmark/benchmark.h>

using namespace accelscope;

namespace {

/// All runs of a bundled study, with their timelines, on one thread.
void study(benchmark::State& state, const char* name)
{
    const Catalog catalog({ipu::makeSimulator()});
    const Study bundled = findStudy(name, catalog);
    int runs = 0;
    while (state.KeepRunning()) {
        InputLibrary inputs;
        Sweep sweep(bundled, catalog, inputs);
        const auto shared = std::make_shared<SharedValues>();
        for (runs = 0; const std::optional<SweepPoint> point = sweep.next(); ++runs) {
            LocalContext context({.details = point->wantsDetails, .shared = shared});
            benchmark::DoNotOptimize(point->simulator->run(point->spec, context));
        }
    }
    state.counters["runs"] = runs;
}

/// One design on 256 IPUs, with the search for its stages and split, and its timeline.
void design(benchmark::State& state, testing::Arguments arguments)
{
    const auto simulator = ipu::makeSimulator();
    arguments.emplace_back("ipus=256");
    const RunSpec spec = testing::makeSpec(*simulator, arguments);
    while (state.KeepRunning()) {
        LocalContext context({.details = true});
        if (simulator->run(spec, context).status != Status::Ok) {
            state.SkipWithError("the design is infeasible");
        }
    }
}

void inMilliseconds(benchmark::internal::Benchmark* runs)
{
    runs->Unit(benchmark::kMillisecond);
}

} // namespace

BENCHMARK_CAPTURE(study, transcyclegan, "ipu-transcyclegan")->Apply(inMilliseconds);
BENCHMARK_CAPTURE(study, autoencoder, "ipu-autoencoder")->Apply(inMilliseconds);
BENCHMARK_CAPTURE(study, schedules, "ipu-schedules")->Apply(inMilliseconds);
BENCHMARK_CAPTURE(study, mlperf, "ipu-mlperf")->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, resnet50, {"workload=resnet50"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, autoencoder, {"workload=hier-autoencoder"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, transcyclegan, {"workload=transcyclegan"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, bert, {"workload=bert-large"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, bert_64_stages, {"workload=bert-large", "stages=64", "accumulation=128"})
    ->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, bert_all_open, {"workload=bert-large", "recompute=auto", "accumulation=512"})
    ->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, gan_all_open, {"workload=transcyclegan", "recompute=auto", "accumulation=512"})
    ->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, gan_interleaved, {"workload=transcyclegan", "schedule=interleaved"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, gan_sharded, {"workload=transcyclegan", "schedule=sharded"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, gan_interleaved_32, {"workload=transcyclegan", "schedule=interleaved", "stages=32"})
    ->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, bert_interleaved, {"workload=bert-large", "schedule=interleaved"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, bert_inference, {"workload=bert-large", "mode=inference"})->Apply(inMilliseconds);
BENCHMARK_CAPTURE(design, bert_calibrated, {"workload=bert-large", "series=mlperf-v1.1-bert"})->Apply(inMilliseconds);

BENCHMARK_MAIN();
