// Does a file ten times as large cost about ten times as much? The real program reads each form at both sizes. Time is
// the processor's, the least of three runs; time and peak memory are less those of the same command on a tiny file.

#include "core/base/text.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/support/measured_program.h"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <fstream>
#include <functional>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

using Writer = std::function<void(std::ostream&, int)>;

struct Form {
    std::string name;
    int usualSize = 0;
    std::string file;
    std::string command;
    Writer write;
    std::string preparation; ///< a command that is not measured
};

/// In `row`, {0} is the row's number, {1} is a length from 1 to 97, and {2} is a time of day that rises.
Writer rows(const std::string& head, const std::string& row, const std::string& tail = "")
{
    return [=](std::ostream& out, int count) {
        out << head;
        for (int index = 0; index < count; ++index) {
            const std::string time = fmt::format("{:02}:{:02}:{:02}.{:03}", index / 3'600'000, index / 60'000 % 60,
                                                 index / 1000 % 60, index % 1000);
            out << fmt::format(fmt::runtime(row), index, 1 + index % 97, time);
        }
        out << tail;
    };
}

void writeOnnx(std::ostream& out, int count)
{
    using namespace testing::onnx_writer;
    std::string graph = input("t0", {"1", "8"});
    for (int index = 0; index < count; ++index) {
        const std::string number = std::to_string(index);
        // Weights that are given at run time are inputs of the graph.
        graph += input("w" + number, {"8", "8"}) +
                 node("MatMul", {"t" + number, "w" + number}, {"t" + std::to_string(index + 1)});
    }
    out << model(graph).content;
}

void writeWideTable(std::ostream& out, int columns)
{
    for (int row = 0; row <= 100; ++row) {
        for (int column = 0; column < columns; ++column) {
            out << (row == 0 ? "metric_" : "") << row + column << (column + 1 < columns ? ',' : '\n');
        }
    }
}

/// No two rows leave the same cells blank.
void writeSparseTable(std::ostream& out, int count)
{
    out << "id,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p\n";
    for (int row = 0; row < count; ++row) {
        out << row;
        for (int bit = 0; bit < 16; ++bit) {
            out << ((row >> bit & 1) == 0 ? ",1" : ",");
        }
        out << '\n';
    }
}

std::vector<Form> forms()
{
    const std::string trace = "run batching lengths=f requests=10 arrivals=trace";
    const std::string edge = "run edge workload=EMO_1M measurements=";
    const std::string timing = "min = 1.00ms max = 99.00ms median = {1}.5ms mean = 50.00ms\n";
    const Writer ours = rows("policy,seed,throughput_rps,latency_p99_ms\n", "ebatch,{0},{1}.5,{1}\n");
    return {
        {"trace_csv", 100'000, "f", trace, rows("timestamp,length\n", "2024-01-31 {2},{1}\n")},
        {"trace_semicolons", 100'000, "f", trace, rows("Title\r\n\r\narrival;length\r\n", "{0},25;{1}\r\n")},
        {"trace_json", 100'000, "f", trace, rows("", "{{\"arrival\": {0}.25, \"length\": {1}}}\n")},
        {"topology", 10'000, "f.csv", "workload f.csv", rows("", "layer{0},56,56,3,3,{1},64,1,\n")},
        {"layer_list", 5000, "f.yaml", "workload f.yaml",
         rows("input: [8]\nlayers:\n", "  - {{type: dense, outputs: {1}}}\n")},
        {"unnamed_layers", 10'000, "f.yaml", "workload f.yaml", rows("input: [8]\nlayers:\n", "  - type: relu\n")},
        {"onnx", 3000, "f.onnx", "workload f.onnx", writeOnnx},
        {"study_values", 40'000, "f.yaml", "run f.yaml",
         rows("simulator: systolic\nsample: 1\nparameters:\n  clock_mhz:\n", "    - 1.{0}1\n")},
        {"study_cases", 500, "f.yaml", "run f.yaml",
         rows("simulator: systolic\nparameters: {workload: alexnet}\ncases:\n",
              "  - {{name: c{0}, parameters: {{rows: {1}}}}}\n")},
        {"scalesim_config", 100'000, "f.cfg", "run systolic workload=alexnet config=f.cfg",
         rows("ArrayHeight: 8\nArrayWidth: 8\nIfmapSramSzkB: 64\nFilterSramSzkB: 64\nOfmapSramSzkB: 64\nDataflow: os\n",
              "# remark {0}\n")},
        {"timeloop_constraints", 1000, "f.yaml", "run spatial workload=alexnet scheduler=greedy constraints=f.yaml",
         rows("constraints:\n", "  - {{target: GlobalBuffer, type: temporal, factors: N<={1}}}\n")},
        {"tflite_profile", 5000, "f", "run mobile-gpu period=8 profile=f",
         rows("Per kernel timing:\n", "  conv {0} - 0.{1} ms\n")},
        {"acl_profile", 5000, "f", "run mobile-gpu period=8 profile=f",
         rows("", "OpenCLTimer/L{0}/gemm GWS[8,8,1] #{0}: AVG={1} us\n")},
        {"kernel_table", 5000, "f", "run mobile-gpu period=8 profile=f", rows("name,time_us\n", "conv{0},{1}\n")},
        {"gpu_calibration", 50'000, "f", "run mobile-gpu period=8 calibration=f",
         rows("period,latency_ms\n", "{1},20.{1}\n")},
        {"edge_table", 5000, "f.csv", edge + "f.csv", rows("device,model,latency_ms\n", "phone{0},EMO_1M,{1}\n")},
        {"edge_log", 5000, "f.log", edge + "f.log", rows("", "Creating ncnn net: net{0}\n" + timing)},
        {"edge_power", 100'000, "f.log", edge + "f.log",
         rows("Creating ncnn net: EMO_1M\n", "4.{1}\n", "min = 1ms median = 2ms\n")},
        {"ipu_calibration", 2000, "f.csv", "run ipu workload=resnet18 calibration=f.csv series=s1",
         rows("series,model,ipus,ipus_per_replica,micro_batch,accumulation,samples_per_s\n",
              "s{0},resnet18,4,1,8,16,9{1}0\n")},
        {"import", 5000, "f.csv", "import f.csv", ours},
        {"import_wide", 200, "f.csv", "import f.csv", writeWideTable},
        {"import_wide_as_csv", 200, "f.csv", "import f.csv --format csv", writeWideTable},
        {"diff_wide", 200, "f.csv", "diff 1 1", writeWideTable, "import f.csv"},
        {"import_sparse", 2000, "f.csv", "import f.csv", writeSparseTable},
        {"merge", 5000, "f.csv", "merge theirs.db", ours, "import f.csv --db theirs.db"},
    };
}

Measured measure(const Form& form, int size)
{
    const auto run = [](const ScratchFolder& folder, const std::string& command) {
        const std::vector<std::string_view> words = split(command, ' ');
        return runToSuccess(folder, {words.begin(), words.end()});
    };
    Measured least{.cpuSeconds = 1e9};
    for (int repeat = 0; repeat < 3; ++repeat) {
        const ScratchFolder folder;
        std::ofstream file(folder.at(form.file), std::ios::binary);
        form.write(file, size);
        file.close();
        if (!form.preparation.empty()) {
            run(folder, form.preparation);
        }
        const Measured measured = run(folder, form.command);
        least = measured.cpuSeconds < least.cpuSeconds ? measured : least;
    }
    return least;
}

void readAtBothSizes(benchmark::State& state, const Form& form)
{
    try {
        while (state.KeepRunning()) {
            const Measured tiny = measure(form, 10);
            const Measured usual = measure(form, form.usualSize);
            const Measured large = measure(form, 10 * form.usualSize);
            state.SetIterationTime(large.cpuSeconds);
            state.counters["items"] = 10 * form.usualSize;
            state.counters["usual_mib"] = usual.peakMib;
            state.counters["large_mib"] = large.peakMib;
            state.counters["time_ratio"] = (large.cpuSeconds - tiny.cpuSeconds) / (usual.cpuSeconds - tiny.cpuSeconds);
            state.counters["memory_ratio"] = (large.peakMib - tiny.peakMib) / (usual.peakMib - tiny.peakMib);
        }
    } catch (const std::runtime_error& error) {
        state.SkipWithError(error.what());
    }
}

} // namespace

int main(int count, char** arguments)
{
    for (const Form& form : forms()) {
        benchmark::RegisterBenchmark(form.name.c_str(), readAtBothSizes, form)
            ->Iterations(1)
            ->UseManualTime()
            ->Unit(benchmark::kMillisecond);
    }
    benchmark::Initialize(&count, arguments);
    benchmark::RunSpecifiedBenchmarks();
}
