// Each simulator's own files. Where a run is quick, the target goes on to simulate what it read.

#include "core/run/local_context.h"
#include "simulators/batching/batching_config.h"
#include "simulators/ipu/calibration/measured_runs.h"
#include "simulators/ipu/ipu_config.h"
#include "simulators/mobile_gpu/calibration/sweep.h"
#include "simulators/serving/analysis/calibration.h"
#include "simulators/serving/policies/policies.h"
#include "simulators/simulators.h"
#include "tests/fuzz/accounts.h"
#include "tests/fuzz/targets.h"
#include "tests/support/simulate.h"

#include <fmt/core.h>

namespace accelscope::fuzz {
namespace {

using testing::Arguments;

std::string readTrace(std::string_view bytes)
{
    const auto read = [&](const Arguments& arguments) {
        LocalContext context;
        const RunSpec spec = testing::makeSpec(builtInCatalog().at("batching"), arguments,
                                               {InputFile::fromBytes("trace.csv", std::string(bytes))});
        const std::shared_ptr<const batching::Trace> trace = batching::configOf(spec, context).trace;
        const std::vector<std::int32_t>& lengths = trace->lengths.front();
        std::string account;
        for (std::size_t row = 0; row < lengths.size(); ++row) {
            expect(lengths[row] >= 1 && lengths[row] <= maxLength, "a length is within limits");
            account += fmt::format("{} at {}; ", lengths[row], trace->arrivalNs.empty() ? 0 : trace->arrivalNs.at(row));
        }
        return account;
    };
    const std::string lenient =
        orRefused([&] { return read({"lengths=trace.csv", "length_scale=2.5", "skip_bad_rows=true"}); });
    return lenient + read({"lengths=trace.csv", "arrivals=trace"});
}

std::string readGpuSweep(std::string_view bytes)
{
    const std::vector<mobile_gpu::Kernel> kernels(16, {.timeNs = 300'000});
    std::string account;
    for (const auto& series : mobile_gpu::readSweep({"sweep.csv", std::string(bytes)}, kernels).series) {
        for (const auto& point : series.points) {
            expect(point.period >= 1 && point.period < series.elapsedNs.size(), "a period is within its kernels");
            account += fmt::format("{}, {}: {}\n", series.name, point.period, point.latencyNs);
        }
    }
    return account;
}

std::string readIpuRuns(std::string_view bytes)
{
    static const ipu::Config config =
        ipu::configOf(testing::makeSpec(builtInCatalog().at("ipu"), {"workload=resnet18"}));
    std::string account;
    for (const ipu::MeasuredRun& run :
         ipu::selectRuns(ipu::readMeasuredRuns("runs.csv", bytes), "auto", config.target).runs) {
        expect(run.design.stages >= 1 && run.design.ipus % run.design.stages == 0, "replicas have whole IPUs");
        account += fmt::format("{} {} {} {} {} {} {}\n", run.workload, run.chip, run.design.stages,
                               static_cast<int>(run.design.schedule), run.design.recomputes,
                               run.design.samplesPerStep(), run.samplesPerS);
    }
    return account;
}

std::string readTokenTrace(std::string_view bytes)
{
    const serving::TokenTrace trace =
        serving::readTokenTrace(testing::makeSpec(builtInCatalog().at("serving"), {"trace=trace.csv", "arrivals=trace"},
                                                  {InputFile::fromBytes("trace.csv", std::string(bytes))}));
    std::string account;
    for (std::size_t row = 0; row < trace.rowCount(); ++row) {
        const std::int32_t shared = trace.prefixes ? trace.prefixes->byRow.at(row).tokens : 0;
        expect(shared >= 0 && shared <= trace.lengths[0][row], "a shared start lies within its prompt");
        account += fmt::format("{} {} {} at {}; ", trace.lengths[0][row], trace.lengths[1][row], shared,
                               trace.firstArrivalNs + trace.arrivalNs.at(row));
    }
    return account;
}

std::string readServingRuns(std::string_view bytes)
{
    LocalContext context;
    const RunSpec spec = testing::makeSpec(builtInCatalog().at("serving"), {"calibration=runs.csv"},
                                           {InputFile::fromBytes("runs.csv", std::string(bytes))});
    const serving::Deployment deployment = serving::deploymentOf(spec, serving::continuousPolicy(), context);
    std::string account;
    for (const serving::Measurement& run : serving::readMeasurements(spec, deployment, {}, context).runs) {
        account += fmt::format("{} {} {} {} {}\n", run.deployment.chips(), run.requests.size(), run.measured[0],
                               run.measured[1], run.measured[2]);
    }
    return account;
}

std::vector<std::string> decoderConfigs()
{
    std::vector<std::string> seeds = targetNamed("model-config").seeds();
    std::erase_if(seeds, [](const std::string& seed) { return seed.find("bert") != std::string::npos; });
    return seeds;
}

} // namespace

std::vector<Target> simulatorTargets()
{
    const auto gpuProfile = running("mobile-gpu", "profile.txt", {"profile=profile.txt"});
    const auto edgeLog = running("edge", "runs.log", {"measurements=runs.log", "workload=EMO_1M"});
    const auto addressTrace = running("memory", "dram.trace", {"kind=dram", "trace=dram.trace"});
    return {
        {"trace", Form::Table, readTrace},
        {"token-trace", Form::Table, readTokenTrace},
        {"mooncake-trace", Form::Text, readTokenTrace},
        {"serving-calibration", Form::Table, readServingRuns},
        {"served-model", Form::Text,
         running("serving", "config.json",
                 {"workload=config.json", "requests=2", "input_tokens=20", "output_tokens=3"}),
         decoderConfigs},
        {"recurrent-network", Form::Text,
         running("batching", "net.yaml", {"network=net.yaml", "lengths=wmt", "requests=2", "arrivals=saturated"})},
        {"policy-script", Form::Text,
         running("batching", "s.lua",
                 {"policy=script", "script=s.lua", "network=gnmt", "requests=9", "arrivals=saturated"})},
        {"scalesim-config", Form::Text, running("systolic", "array.cfg", {"config=array.cfg", "workload=small.csv"})},
        {"gpu-report", Form::Text, gpuProfile},
        {"gpu-table", Form::Table, gpuProfile},
        {"gpu-calibration", Form::Table, readGpuSweep},
        {"edge-table", Form::Table, running("edge", "runs.csv", {"measurements=runs.csv", "workload=EMO_1M"})},
        {"edge-log", Form::Text, edgeLog},
        {"edge-power", Form::Text, edgeLog},
        {"address-trace", Form::Text, addressTrace},
        {"address-table", Form::Table, addressTrace},
        {"ipu-calibration", Form::Table, readIpuRuns}};
}

} // namespace accelscope::fuzz
