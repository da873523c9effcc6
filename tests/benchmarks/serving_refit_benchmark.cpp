// Refits serving's GPUs to the reference data, and prints their lines and the errors that docs/validation.md gives.
// An argument picks one part: presets, closed-loop, static-batch or replays.

#include "core/base/statistics.h"
#include "tests/simulators/serving/measured_serving.h"
#include "tests/support/reference.h"

#include <fmt/core.h>

#include <algorithm>

using namespace accelscope;
using namespace accelscope::testing;
using enum ServingTime;

namespace {

std::string spread(const std::vector<double>& errors)
{
    return errors.empty() ? "" : fmt::format("{:.1f}, {:.0f}", quantile(errors, 0.5), quantile(errors, 0.9));
}

std::string markOf(const ServingRuns& runs, const std::string& device)
{
    if (runs.size() <= 2) {
        return fmt::format("to the means of {} of vLLM 0.19; nothing was left out",
                           runs.size() == 1 ? "one replay" : "two replays");
    }
    const bool isStatic = runs.front().requests.clients == 0;
    const auto byLine = [](const serving::Measurement& run) { return std::to_string(run.line % 2); };
    const ServingErrors errors = leftOutServingErrors(runs, device, isStatic ? byModel : +byLine);
    return isStatic ? fmt::format("to {} static batches of vLLM in 2024; median error {:.0f}% on a model left out",
                                  runs.size(), quantile(errors[2], 0.5))
                    : fmt::format("to {} closed-loop runs of vLLM; median error {:.0f}% a token on rows left out",
                                  runs.size(), quantile(errors[1], 0.5));
}

void printPresets()
{
    for (const std::string device :
         {"a100-sxm-40", "h100-sxm", "h200-sxm", "b200-sxm", "rtx-4090", "rtx-pro-6000", "mi300x"}) {
        const ServingRuns runs = runsOfPreset(device);
        const serving::GpuSheet sheet = sheetFittedTo(runs, device);
        const bool hasExperts =
            std::ranges::any_of(runs, [](auto& run) { return run.deployment.placement.model->expertWeights > 0; });
        const bool hasLinks = std::ranges::any_of(runs, [](auto& run) { return byGpuCount(run) != "1"; });
        fmt::print("{}:\n", device);
        std::string mark = fmt::format("&{}-fit \"{}\"", device, markOf(runs, device));
        for (std::size_t index = 0; index < sheet.tuning.size(); ++index) {
            const std::string_view name = serving::gpuConstants[index].name;
            if ((hasExperts || !name.starts_with("expert")) && (hasLinks || name != "all_reduce_us")) {
                fmt::print("    {}: {{value: {:.3g}, fitted: {}}}\n", name, sheet.tuning[index], mark);
                mark = fmt::format("*{}-fit", device);
            }
        }
    }
}

void printClosedLoop()
{
    fmt::print(
        "| Model | Device | Engine | Rows | TPOT | TTFT | TPOT, left out | TTFT, left out | TPOT, preset | TTFT, "
        "preset |\n");
    for (const std::string engine : {"vllm", "trtllm"}) {
        for (const char* model : {"llama-3.1-70b", "gpt-oss-120b", "llama-3.1-8b"}) {
            for (const char* device : {"h100-sxm", "h200-sxm", "b200-sxm"}) {
                const ServingRuns runs = publishedRuns("closed-loop", device, engine, model);
                if (runs.empty()) {
                    continue;
                }
                const serving::GpuSheet sheet = sheetFittedTo(runs, device);
                const bool hasCounts = byGpuCount(runs.front()) != byGpuCount(runs.back());
                const ServingErrors leftOut =
                    hasCounts ? leftOutServingErrors(runs, device, byGpuCount) : ServingErrors();
                const ServingRuns ofPreset = engine == "vllm" ? runs : ServingRuns();
                fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {} | {} |\n", model, device, engine, runs.size(),
                           spread(servingErrors(runs, sheet, LaterToken)),
                           spread(servingErrors(runs, sheet, FirstToken)), spread(leftOut[1]), spread(leftOut[0]),
                           spread(servingErrors(ofPreset, presetSheet(device), LaterToken)),
                           spread(servingErrors(ofPreset, presetSheet(device), FirstToken)));
            }
        }
    }
}

void printStaticBatches()
{
    fmt::print("| Device | Engine | Rows | The same rows | A model left out | Preset |\n");
    for (const auto& [device, engine] : {std::pair("a100-sxm-40", "vllm"),
                                         {"a100-sxm-40", "trtllm"},
                                         {"h100-sxm", "vllm"},
                                         {"h100-sxm", "trtllm"},
                                         {"mi300x", "vllm"}}) {
        const ServingRuns runs = publishedRuns("static-batch", device, engine);
        fmt::print("| {} | {} | {} | {} | {} | {} |\n", device, engine, runs.size(),
                   spread(servingErrors(runs, sheetFittedTo(runs, device), Whole)),
                   spread(leftOutServingErrors(runs, device, byModel)[2]),
                   engine == std::string("vllm") ? spread(servingErrors(runs, presetSheet(device), Whole)) : "");
    }
}

void printReplays()
{
    fmt::print("| Model | Device | TTFT, TPOT and latency with the preset | With the other GPU's constants |\n");
    for (const auto& [device, other] : {std::pair("rtx-4090", "rtx-pro-6000"), {"rtx-pro-6000", "rtx-4090"}}) {
        serving::GpuSheet borrowed = presetSheet(device);
        borrowed.tuning = presetSheet(other).tuning;
        for (const serving::Measurement& run : replayedRuns(device)) {
            const auto errors = [&](const serving::GpuSheet& sheet) {
                const auto of = [&](ServingTime time) { return servingErrors({run}, sheet, time).front(); };
                return fmt::format("{:.1f}, {:.1f}, {:.1f}", of(FirstToken), of(LaterToken), of(Whole));
            };
            fmt::print("| {} | {} | {} | {} |\n", byModel(run), device, errors(presetSheet(device)), errors(borrowed));
        }
    }
}

} // namespace

int main(int count, char** arguments)
{
    if (!hasReferenceData()) {
        fmt::print(stderr, "The refit needs {}\n", referencePath("serving"));
        return 1;
    }
    const std::string_view wanted = count > 1 ? arguments[1] : "";
    for (const auto& [part, print] : {std::pair("presets", &printPresets),
                                      {"closed-loop", &printClosedLoop},
                                      {"static-batch", &printStaticBatches},
                                      {"replays", &printReplays}}) {
        if (wanted.empty() || wanted == part) {
            print();
        }
    }
    return 0;
}
