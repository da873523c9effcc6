// On seeded random designs and layers, does the optimum move the way that physics says?

#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/expectations.h"

#include <QTest>

#include <fmt/core.h>

#include <map>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

constexpr int trials = 12;
constexpr double slack = 1 + 1e-9;

/// A preset with random sizes, and a small layer whose optimum `exact` proves at once.
struct Design {
    explicit Design(Random& random) : isSimba(random.chance(0.5))
    {
        const auto power = [&](int least, int most) { return static_cast<double>(1 << random.between(least, most)); };
        values = {{"input_buffer_words", power(3, 6)},
                  {"weight_buffer_words", power(3, 7)},
                  {"output_buffer_words", power(2, 5)},
                  {"global_buffer_words", power(6, 11)},
                  {"global_bandwidth", power(0, 4)},
                  {"batch", power(0, 1)},
                  {"scale", 1},
                  {"clock_mhz", 500},
                  {isSimba ? "pes" : "pe_columns", power(0, 2)},
                  {isSimba ? "lanes" : "pe_rows", power(0, 2)}};
        layer = fmt::format("problem: {{R: {}, P: {}, Q: {}, C: {}, K: {}, Wstride: {}}}", random.between(1, 3),
                            random.between(2, 12), random.between(1, 4), power(1, 4), 3 * power(0, 3),
                            random.between(1, 2));
    }

    [[nodiscard]] Record run(Arguments arguments = {}, const std::string& doubled = {}) const
    {
        arguments.insert(arguments.end(), {isSimba ? "arch=simba" : "arch=eyeriss", "workload=l.yaml"});
        for (const auto& [name, value] : values) {
            arguments.push_back(fmt::format("{}={}", name, name == doubled ? 2 * value : value));
        }
        return runSpatial(arguments, {InputFile::fromBytes("l.yaml", layer)}).metrics;
    }

    bool isSimba;
    std::map<std::string, double> values;
    std::string layer;
};

} // namespace

class SpatialSenseTest : public QObject {
    Q_OBJECT

private slots:
    void moreHardwareIsNeverSlower()
    {
        Random random(1);
        int gains = 0;
        for (int trial = 0; trial < trials; ++trial) {
            const Design design(random);
            const Record before = design.run();
            QCOMPARE(before["optimality_gap"].number(), 0.0);
            for (const auto& [name, value] : design.values) {
                const double ratio = design.run({}, name)["latency_ms"].number() / before["latency_ms"].number();
                // Two samples can always run one after the other.
                QVERIFY2(name == "batch" ? ratio >= 1 && ratio <= 2.01 : ratio <= 1.01,
                         fmt::format("{} in trial {}: {}", name, trial, ratio).c_str());
                gains += ratio < 0.99 ? 1 : 0;
            }
        }
        QVERIFY(gains > trials);
    }

    void eachObjectiveWinsItsOwnMetric()
    {
        Random random(2);
        for (int trial = 0; trial < trials; ++trial) {
            const Design design(random);
            const std::vector<Record> runs{design.run(), design.run({"objective=energy"}),
                                           design.run({"objective=edp"}), design.run({"scheduler=greedy"})};
            for (const Record& other : runs) {
                QVERIFY(runs[0]["cycles"].number() <= other["cycles"].number());
                QVERIFY(runs[1]["energy_pj"].number() <= other["energy_pj"].number() * slack);
                QVERIFY(runs[2]["edp"].number() <= other["edp"].number() * slack);
                QVERIFY(other["utilization"].number() <= 1 && other["macs"] == runs[0]["macs"]);
            }
        }
    }

    void nothingOutrunsDramOrMovesLessThanItsTensors()
    {
        Random random(3);
        for (int trial = 0; trial < trials; ++trial) {
            Design design(random);
            design.values["dram_bandwidth"] = 0.25 * static_cast<double>(random.between(1, 8));
            design.values["dram_pj"] = 100;
            const Record run = design.run();
            QVERIFY(run["dram_words"].number() <= run["cycles"].number() * design.values["dram_bandwidth"]);
            QVERIFY(run["energy_pj"].number() >= 100 * run["dram_words"].number());
            QVERIFY(design.run({}, "dram_bandwidth")["cycles"].number() <= run["cycles"].number());
            QVERIFY(design.run({"objective=energy"}, "dram_pj")["energy_pj"].number() >
                    design.run({"objective=energy"})["energy_pj"].number());
        }
    }

    void aFasterClockDoesNotSpeedUpAPresetsDram()
    {
        const InputFile layer = InputFile::fromBytes("l.yaml", "problem: {C: 1024, K: 1024}");
        for (const std::string arch : {"arch=simba", "arch=eyeriss"}) {
            const auto run = [&](Arguments arguments) {
                arguments.insert(arguments.end(), {arch, "workload=l.yaml"});
                return runSpatial(arguments, {layer});
            };
            const Result slow = run({"clock_mhz=2000"});
            const Result fast = run({"clock_mhz=4000"});
            QCOMPARE(slow.findTable("layers")->at(0, "limited_by").text().c_str(), "DRAM");
            QVERIFY(std::abs(fast.metrics["latency_ms"].number() / slow.metrics["latency_ms"].number() - 1) < 1e-4);
            QVERIFY(fast.warnings.empty());

            // A bandwidth that the user gives still counts words a cycle, and a warning says what that means.
            const Result given = run({"dram_bandwidth=2", "clock_mhz=4000"});
            QCOMPARE(given.metrics["cycles"], run({"dram_bandwidth=2"}).metrics["cycles"]);
            QVERIFY(hasWarning(given, "counts words a cycle, so at 4,000 MHz"));
        }
    }

    void aFilesDramThatFollowsTheClockIsWarnedOf()
    {
        const InputFile file = InputFile::fromBytes(
            "a.yaml", "arch: {arithmetic: {}, storage: [{name: DRAM, bandwidth: 2}]}\nproblem: {C: 8}");
        QVERIFY(!hasWarning(runSpatial({"arch=a.yaml", "workload=a.yaml"}, {file}), "words a cycle"));
        QVERIFY(
            hasWarning(runSpatial({"arch=a.yaml", "workload=a.yaml", "clock_mhz=2000"}, {file}), "2 times as fast"));
    }

    /// ViT's 197 tokens are a prime, which no buffer's tile can split.
    void greedyStaysNearTheOptimum()
    {
        for (const char* arch : {"arch=simba", "arch=eyeriss"}) {
            for (const char* workload : {"workload=vit-b", "workload=bert-base", "workload=resnet18"}) {
                const double ratio = runSpatial({arch, workload, "scheduler=greedy"}).metrics["cycles"].number() /
                                     runSpatial({arch, workload}).metrics["cycles"].number();
                QVERIFY2(ratio < 3, fmt::format("{} {}: {}", arch, workload, ratio).c_str());
            }
        }
    }
};

QTEST_APPLESS_MAIN(SpatialSenseTest)
#include "spatial_sense_test.moc"
