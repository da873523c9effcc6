#include "tests/simulators/serving/measured_serving.h"

#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/serving/policies/policies.h"
#include "simulators/serving/serving_simulator.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace accelscope::testing {
namespace {

RunSpec servingSpec(const Arguments& arguments, const std::vector<InputFile>& files = {})
{
    static const std::unique_ptr<Simulator> simulator = serving::makeSimulator();
    return makeSpec(*simulator, arguments, files);
}

/// In our own form. A prompt that shares its start with an earlier one joins the group of that one.
std::string replayAsTrace(const TextTable& log)
{
    std::vector<std::size_t> groups;
    std::vector<std::int64_t> shared;
    for (std::size_t row = 0; row < log.rowCount(); ++row) {
        const std::size_t with = log.column("shared_with");
        groups.push_back(log.isMissing(row, with) ? row : groups.at(log.integer(row, with)));
        shared.push_back(log.integer(row, log.column("shared_tokens")));
        shared[groups.back()] = std::max(shared[groups.back()], shared.back());
    }
    std::string trace = "arrival_s,prompt,output,prefix_group,prefix_tokens\n";
    for (std::size_t row = 0; row < log.rowCount(); ++row) {
        const auto cell = [&](const char* name) { return log.cell(row, log.column(name)); };
        trace += fmt::format("{},{},{},{},{}\n", cell("arrival_s"), cell("input_tokens"), cell("output_tokens"),
                             groups[row], shared[row]);
    }
    return trace;
}

} // namespace

ServingRuns publishedRuns(const std::string& table, const std::string& device, const std::string& engine,
                          const std::string& model)
{
    LocalContext context;
    const RunSpec spec = servingSpec({"device=" + device, "calibration_engine=" + engine,
                                      "calibration=" + referencePath("serving/" + table + ".csv")});
    ServingRuns runs =
        serving::readMeasurements(spec, serving::deploymentOf(spec, serving::continuousPolicy(), context), {}, context)
            .runs;
    std::erase_if(runs, [&](const serving::Measurement& run) { return !model.empty() && byModel(run) != model; });
    return runs;
}

ServingRuns replayedRuns(const std::string& device)
{
    const TextTable replays = referenceTable("serving/replays.csv");
    ServingRuns runs;
    for (std::size_t row = 0; row < replays.rowCount(); ++row) {
        const auto cell = [&](const char* name) { return std::string(replays.cell(row, replays.column(name))); };
        const auto number = [&](const char* name) { return replays.number(row, replays.column(name)); };
        if (cell("device") != device) {
            continue;
        }
        // Attention replicas that share their experts are taken as one pool.
        Arguments arguments{"device=" + device,
                            "workload=" + cell("model"),
                            "gpus=" + cell("gpus"),
                            fmt::format("token_budget={}", number("token_budget") * number("gpus")),
                            fmt::format("max_sequences={}", number("max_sequences") * number("gpus")),
                            "trace=replay.csv",
                            "arrivals=trace"};
        if (!cell("blocks").empty()) {
            arguments.push_back("kv_blocks=" + cell("blocks"));
        }
        LocalContext context;
        const RunSpec spec = servingSpec(
            arguments, {InputFile::fromBytes("replay.csv", replayAsTrace(referenceTable("serving/" + cell("file"))))});
        serving::Measurement& run = runs.emplace_back(
            serving::Measurement{.deployment = serving::deploymentOf(spec, serving::continuousPolicy(), context),
                                 .requests = serving::requestsOf(serving::loadOf(spec, context), context),
                                 .measured = {number("ttft_ms"), number("tpot_ms"), number("latency_ms")}});
        if (const auto reason = serving::fitIntoMemory(run.deployment, presetSheet(device).memoryBytes, run.requests)) {
            throw std::logic_error(*reason);
        }
    }
    return runs;
}

ServingRuns runsOfPreset(const std::string& device)
{
    if (device == "h100-sxm" || device == "h200-sxm" || device == "b200-sxm") {
        return publishedRuns("closed-loop", device, "vllm");
    }
    return device == "a100-sxm-40" || device == "mi300x" ? publishedRuns("static-batch", device, "vllm")
                                                         : replayedRuns(device);
}

serving::GpuSheet presetSheet(const std::string& device)
{
    return serving::gpuSheetOf(servingSpec({"device=" + device}));
}

serving::GpuSheet sheetFittedTo(const ServingRuns& runs, const std::string& device)
{
    LocalContext context;
    serving::GpuSheet sheet = presetSheet(device);
    std::ranges::transform(serving::gpuConstants, sheet.tuning.begin(), &serving::GpuConstant::usual);
    sheet.tuning = serving::fitGpu(runs, sheet, context);
    return sheet;
}

std::vector<double> servingErrors(const ServingRuns& runs, const serving::GpuSheet& sheet, ServingTime time)
{
    const LocalContext context;
    const auto kind = static_cast<std::size_t>(time);
    std::vector<double> errors;
    for (const serving::Measurement& run : runs) {
        if (run.measured[kind] > 0) {
            errors.push_back(100 * std::abs(serving::predict(run, sheet, context)[kind] / run.measured[kind] - 1));
        }
    }
    return errors;
}

ServingErrors leftOutServingErrors(const ServingRuns& runs, const std::string& device,
                                   std::string (*groupOf)(const serving::Measurement&))
{
    std::set<std::string> groups;
    for (const serving::Measurement& run : runs) {
        groups.insert(groupOf(run));
    }
    ServingErrors all;
    for (const std::string& group : groups) {
        ServingRuns leftOut;
        ServingRuns others;
        for (const serving::Measurement& run : runs) {
            (groupOf(run) == group ? leftOut : others).push_back(run);
        }
        const serving::GpuSheet sheet = sheetFittedTo(others, device);
        for (std::size_t kind = 0; kind < all.size(); ++kind) {
            const std::vector<double> errors = servingErrors(leftOut, sheet, static_cast<ServingTime>(kind));
            all[kind].insert(all[kind].end(), errors.begin(), errors.end());
        }
    }
    return all;
}

std::string byGpuCount(const serving::Measurement& run)
{
    return std::to_string(run.deployment.placement.tensorChips);
}

std::string byModel(const serving::Measurement& run)
{
    return run.deployment.placement.model->network.name;
}

} // namespace accelscope::testing
