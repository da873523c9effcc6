// Do edge, ipu and mobile-gpu move the way that physics says, on random designs?

#include "core/base/random.h"
#include "core/base/text.h"
#include "simulators/edge/edge_simulator.h"
#include "simulators/ipu/ipu_simulator.h"
#include "simulators/mobile_gpu/mobile_gpu_simulator.h"
#include "tests/support/simulate.h"

#include <QTest>

#include <fmt/core.h>

#include <cmath>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// A parameter, with values in the order in which they should never raise the metric under test.
struct Axis {
    std::string name;
    std::vector<std::string> values;
};

Arguments drawn(Random& random, const std::vector<Axis>& axes)
{
    Arguments arguments;
    for (const Axis& axis : axes) {
        arguments.push_back(axis.name + "=" + axis.values[random.below(axis.values.size())]);
    }
    return arguments;
}

/// Draws designs, and walks each along one of the ordered axes. `cost` gives what must not rise, and `complaint` what
/// is wrong with one result. Returns the first faults.
std::string faultsOf(const Simulator& simulator, int trials, const std::vector<Axis>& free,
                     const std::vector<Axis>& ordered, const std::function<double(const Result&)>& cost,
                     const std::function<std::string(const Result&)>& complaint)
{
    Random random(1);
    std::vector<std::string> faults;
    int moved = 0;
    for (int trial = 0; trial < trials && faults.size() < 8; ++trial) {
        Arguments arguments = drawn(random, free);
        std::ranges::move(drawn(random, ordered), std::back_inserter(arguments));
        const Axis& axis = ordered[static_cast<std::size_t>(trial) % ordered.size()];
        double previous = HUGE_VAL;
        arguments.emplace_back();
        for (const std::string& value : axis.values) {
            arguments.back() = axis.name + "=" + value;
            const Result result = simulate(simulator, arguments);
            const bool isOk = result.status == Status::Ok;
            const double now = isOk ? cost(result) : HUGE_VAL;
            std::string fault = isOk ? complaint(result) : "";
            if (now > previous * (1 + 1e-4)) { // times are rounded to nanoseconds
                fault = fmt::format("the cost rose from {} to {}", previous, now);
            }
            if (!fault.empty()) {
                faults.push_back(fault + " at " + joined(arguments, " "));
            }
            moved += now < previous && std::isfinite(previous) ? 1 : 0;
            previous = now;
        }
    }
    return faults.empty() && moved < trials / 2 ? "too few designs respond to the axes" : joined(faults, "\n");
}

/// Complains of a negative number, and of a share above 1.
std::string rangeComplaint(const Result& result, const std::vector<std::string>& shares)
{
    for (std::size_t index = 0; index < result.metrics.size(); ++index) {
        const std::string& name = result.metrics.nameAt(index);
        const Value& value = result.metrics.valueAt(index);
        const double most = std::ranges::find(shares, name) != shares.end() ? 1 + 1e-6 : HUGE_VAL;
        if (value.isNumber() && (value.number() < 0 || value.number() > most)) {
            return name + " is " + value.toString();
        }
    }
    return {};
}

bool addsUp(const Result& result, const char* table, const char* column, const char* metric)
{
    const Table& parts = *result.findTable(table);
    double sum = 0;
    for (std::size_t row = 0; row < parts.rowCount(); ++row) {
        if (parts.at(row, column).number() < 0) {
            return false;
        }
        sum += parts.at(row, column).number();
    }
    return std::abs(sum - result.metrics[metric].number()) <= 1e-9 * sum;
}

} // namespace

class DevicesPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void edgePredictsLessTimeForLessWork()
    {
        const auto latency = [](const Result& result) {
            return result.metrics.has("best_latency_ms") ? result.metrics["best_latency_ms"].number() : HUGE_VAL;
        };
        const auto complaint = [](const Result& result) -> std::string {
            // No GPU of these devices reaches 10 TMAC/s in FP32.
            const Value& ms = result.metrics["best_latency_ms"];
            return !ms.isMissing() && result.metrics["macs"].number() / ms.number() > 1e10
                       ? "it beats the device's peak"
                       : rangeComplaint(result, {});
        };
        const std::string faults = faultsOf(*edge::makeSimulator(), 100,
                                            {{"workload",
                                              {"resnet50", "mobilenetv2", "squeezenet", "vgg16", "EMO_1M", "LeViT_128",
                                               "vit-b", "bert-base", "deepspeech2", "gnmt", "gpt2"}},
                                             {"only_engine", {"", "pytorch", "onnxruntime", "tflite"}}},
                                            {{"batch", {"4096", "64", "8", "2", "1"}}}, latency, complaint);
        QVERIFY2(faults.empty(), faults.c_str());
    }

    void ipusNeverSlowDownOnBetterHardware()
    {
        const auto timePerSample = [](const Result& result) { return 1 / result.metrics["samples_per_s"].number(); };
        const auto complaint = [](const Result& result) -> std::string {
            return addsUp(result, "time", "time_ms", "step_ms")
                       ? rangeComplaint(result, {"peak_share", "parallel_efficiency", "pipeline_utilization"})
                       : "the causes do not add up";
        };
        const std::string faults =
            faultsOf(*ipu::makeSimulator(), 600,
                     {{"workload", {"resnet18", "mobilenetv2", "alexnet", "bert-base", "hier-autoencoder", "gnmt"}},
                      {"mode", {"training", "inference"}},
                      {"schedule", {"sharded", "grouped", "interleaved"}},
                      {"ipus", {"1", "4", "16", "128"}},
                      {"micro_batch", {"1", "4", "16"}},
                      {"accumulation", {"8", "32"}},
                      {"packing", {"1", "2"}}},
                     {{"clock_mhz", {"400", "1330", "3000"}},
                      {"tile_macs", {"1", "16", "64", "256"}},
                      {"tile_kib", {"300", "624", "4000"}},
                      {"tiles", {"736", "1472", "2944"}},
                      {"exchange_bytes", {"1", "4", "64"}},
                      {"sync_cycles", {"900", "90", "0"}},
                      {"link_gb_per_s", {"2", "32", "500"}},
                      {"gateway_gb_per_s", {"2", "25", "500"}},
                      {"hop_us", {"50", "0.5", "0"}},
                      {"streaming_gb_per_s", {"1", "5", "100"}},
                      {"host_gb_per_s", {"1", "50", "1000"}},
                      {"hosts", {"1", "4", "16"}},
                      {"tile_efficiency", {"0.2", "0.6", "1", "10"}},
                      {"update_ms_per_mparam", {"2", "0.1", "0"}},
                      {"reserved_share", {"0.6", "0.15", "0"}},
                      {"weight_bits", {"32", "16", "4"}},
                      {"activation_bits", {"32", "16", "4"}}},
                     timePerSample, complaint);
        QVERIFY2(faults.empty(), faults.c_str());
    }

    void mobileGpusNeverSlowDownWithLowerCostsOrLessWork()
    {
        const auto latency = [](const Result& result) { return result.metrics["latency_ms"].number(); };
        const auto complaint = [](const Result& result) -> std::string {
            const Record& metrics = result.metrics;
            if (metrics["best_latency_ms"] < metrics["planned_latency_ms"] ||
                metrics["engine_latency_ms"] < metrics["best_latency_ms"] ||
                metrics["latency_ms"] < metrics["planned_latency_ms"]) {
                return "a lesser way to flush wins";
            }
            return addsUp(result, "overheads", "time_ms", "overhead_ms") ? rangeComplaint(result, {"overhead_share"})
                                                                         : "the causes do not add up";
        };
        const std::vector<std::string> falling{"400", "40", "4", "0"};
        const std::string faults =
            faultsOf(*mobile_gpu::makeSimulator(), 600,
                     {{"workload", {"resnet18", "mobilenetv2", "squeezenet", "alexnet", "vgg16", "vit-b"}},
                      {"gpu", {"adreno650", "adreno640", "malig76"}},
                      {"engine", {"tflite", "acl"}},
                      {"period", {"1", "7", "engine", "best", "planned", "end", "mace", "tnn"}}},
                     {{"enqueue_us", falling},
                      {"flush_us", falling},
                      {"flush_per_kernel_us", falling},
                      {"submit_us", falling},
                      {"batch_us", falling},
                      {"wait_us", falling},
                      {"fixed_us", falling},
                      {"kernel_factor", {"2", "1", "0.3"}},
                      {"compute_speed", {"0.5", "1", "4"}},
                      {"memory_speed", {"0.5", "1", "4"}},
                      {"bandwidth_gbs", {"3", "30", "300"}},
                      {"copy_gbs", {"0.5", "2", "50"}},
                      {"batch", {"16", "4", "2", "1"}},
                      {"weight_bits", {"32", "16", "4"}},
                      {"activation_bits", {"32", "16", "4"}}},
                     latency, complaint);
        QVERIFY2(faults.empty(), faults.c_str());
    }
};

QTEST_APPLESS_MAIN(DevicesPropertiesTest)
#include "devices_properties_test.moc"
