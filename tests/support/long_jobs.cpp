#include "tests/support/long_jobs.h"

#include "core/model/run_context.h"
#include "core/run/shared_values.h"
#include "simulators/simulators.h"

#include <fmt/core.h>

#include <array>

namespace accelscope::testing {
namespace {

class WatchedContext final : public RunContext {
public:
    explicit WatchedContext(std::function<bool()> isCancelled) : m_isCancelled(std::move(isCancelled)) {}

    [[nodiscard]] bool isCancelled() const override { return m_isCancelled(); }
    [[nodiscard]] bool wantsDetails() const override { return true; }
    void publish(double /*progress*/, const std::function<Result()>& /*make*/) override {}
    void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) override
    {
        for (std::size_t index = 0; index < count; ++index) {
            body(index);
        }
    }

private:
    std::shared_ptr<const void> findShared(const std::string& key,
                                           const std::function<std::shared_ptr<const void>()>& make) override
    {
        return m_shared.find(key, make);
    }
    [[nodiscard]] std::optional<std::int64_t> recordedSteps(const std::string& /*name*/) const override { return {}; }
    void recordSteps(const std::string& /*name*/, std::int64_t /*steps*/) override {}

    std::function<bool()> m_isCancelled;
    SharedValues m_shared;
};

InputFile table(const std::string& name, std::string text, double rows, const std::function<std::string(int)>& line)
{
    for (int row = 0; row < rows; ++row) {
        text += line(row);
    }
    return InputFile::fromBytes(name, std::move(text));
}

std::vector<Choice> choicesOf(std::string_view simulator, const std::string& parameter)
{
    return builtInCatalog().at(simulator).descriptor().findParameter(parameter)->choices;
}

} // namespace

std::vector<LongJob> longJobs(double scale)
{
    const InputFile layers = table("layers.csv", "Layer,M,N,K,\n", 200'000 * scale, [](int row) {
        return fmt::format("l{},{},{},{},\n", row, 64 + row % 977, 32 + row % 1013, 16 + row % 499);
    });
    const InputFile kernels = table("kernels.csv", "name,time_us\n", 50'000 * scale,
                                    [](int row) { return fmt::format("k{},{}\n", row, 20 + row * 37 % 61); });
    const InputFile sweep = table("sweep.csv", "period,latency_ms\n", 100, [&](int row) {
        return fmt::format("{},{}\n", row + 1, scale * (3000 + 2000.0 / (row + 1) + row % 7));
    });
    const InputFile measured = table("measured.csv", "model,device,latency_ms\n", 1'000'000 * scale, [](int row) {
        constexpr std::array models{"alexnet", "vgg16", "resnet18", "resnet50", "squeezenet", "mobilenetv1", "vit-b"};
        return fmt::format("{},d{},{}\n", models.at(row % models.size()), row / models.size(), 1 + row * 37 % 61);
    });
    const std::string requests = fmt::format("requests={:.0f}", 25e6 * scale);

    std::vector<LongJob> jobs{
        {"batching/bursty", "batching", {requests, "arrivals=bursty"}},
        {"batching/highest-load", "batching", {requests, "find_max_load=true"}},
        {"serving", "serving", {fmt::format("requests={:.0f}", 2e6 * scale), "load_rps=30", "find_max_load=true"}},
        {"systolic", "systolic", {"workload=layers.csv", "dataflow=best", "bandwidth=3", "max_stream=16"}, {layers}},
        {"ipu/deep", "ipu", {"workload=transformer", "depth=2048", "ipus=256", "accumulation=65536"}},
        {"ipu/too-large",
         "ipu",
         {"workload=layers.csv", "ipus=256", "micro_batch=4096", "accumulation=1024"},
         {layers}},
        {"mobile-gpu/plan", "mobile-gpu", {"profile=kernels.csv", "period=planned"}, {kernels}},
        {"mobile-gpu/calibration", "mobile-gpu", {"profile=kernels.csv", "calibration=sweep.csv"}, {kernels, sweep}},
        {"edge", "edge", {"measurements=measured.csv"}, {measured}},
        {"spatial/many-layers", "spatial", {"workload=layers.csv", "scheduler=greedy"}, {layers}}};
    for (const Choice& policy : choicesOf("batching", "policy")) {
        jobs.push_back(
            {"batching/" + policy.name, "batching", {requests, "arrivals=saturated", "policy=" + policy.name}});
    }
    for (const Choice& scheduler : choicesOf("spatial", "scheduler")) {
        if (scheduler.name != "given" && scheduler.name != "greedy") {
            jobs.push_back({"spatial/" + scheduler.name,
                            "spatial",
                            {"scheduler=" + scheduler.name, "steps=1000000000000", "batch=720", "objective=edp"}});
        }
    }
    return jobs;
}

bool runWatched(const LongJob& job, const std::function<bool()>& isCancelled)
{
    const Simulator& simulator = builtInCatalog().at(job.simulator);
    WatchedContext context(isCancelled);
    try {
        return simulator.run(makeSpec(simulator, job.arguments, job.files), context).status != Status::Partial;
    } catch (const Cancelled&) {
        return false;
    }
}

} // namespace accelscope::testing
