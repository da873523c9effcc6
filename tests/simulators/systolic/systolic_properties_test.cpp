// Do whole networks move the right way as the design changes, on seeded random designs?

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/run/local_context.h"
#include "tests/simulators/systolic/systolic_runs.h"
#include "tests/support/expectations.h"

#include <QTest>

#include <map>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

using Design = std::map<std::string, std::string>;

/// Runs share a context, as those of a sweep do.
Result evaluate(const Design& design, Design changes = {})
{
    static LocalContext context;
    changes.insert(design.begin(), design.end());
    Arguments arguments;
    for (const auto& [name, value] : changes) {
        arguments.push_back(name + "=" + value);
    }
    return systolicSimulator().run(makeSpec(systolicSimulator(), arguments), context);
}

double latencyMs(const Design& design, const Design& changes = {})
{
    return evaluate(design, changes).metrics["latency_ms"].number();
}

Design doubled(const Design& design, const std::string& name)
{
    return {{name, std::to_string(2 * std::stoll(design.at(name)))}};
}

Design randomNetworkDesign(Random& random)
{
    const auto oneOf = [&random](const Arguments& words) { return words.at(random.below(words.size())); };
    const auto power = [&random](int lowest, int highest) {
        return std::to_string(1 << random.between(lowest, highest));
    };
    return {{"workload", oneOf({"resnet18", "mobilenetv2", "bert-base", "gnmt"})},
            {"batch", power(0, 5)},
            {"rows", power(3, 8)},
            {"cols", power(3, 8)},
            {"dataflow", oneOf({"ws", "os", "is", "best"})},
            {"bandwidth", power(2, 8)},
            {"clock_mhz", power(8, 11)},
            {"ifmap_kib", power(5, 13)},
            {"filter_kib", power(5, 13)},
            {"ofmap_kib", power(5, 13)},
            {"keep_activations", oneOf({"true", "false"})},
            {"overlap_weights", oneOf({"true", "false"})},
            {"max_stream", oneOf({"unlimited", "auto", "1024"})}};
}

} // namespace

class SystolicPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void moreOfAResourceNeverCostsTimeAndNothingBeatsItsRoofs()
    {
        Random random(1);
        for (int trial = 0; trial < 300; ++trial) {
            const Design design = randomNetworkDesign(random);
            const Record metrics = evaluate(design).metrics;
            const double before = metrics["latency_ms"].number();
            for (const char* resource : {"bandwidth", "clock_mhz", "ifmap_kib", "filter_kib", "ofmap_kib"}) {
                QVERIFY2(latencyMs(design, doubled(design, resource)) <= before, resource);
            }
            QVERIFY(latencyMs(design, {{"dataflow", "best"}}) <= before);
            QVERIFY(latencyMs(design, {{"max_stream", "auto"}}) <= latencyMs(design, {{"max_stream", "unlimited"}}));
            QVERIFY(latencyMs(design, doubled(design, "batch")) > before);
            QVERIFY(metrics["utilization"].number() <= 1);
            QVERIFY(metrics["dram_bytes"].number() <=
                    metrics["total_cycles"].number() * std::stod(design.at("bandwidth")));
        }
    }

    void aBatchThatLosesThroughputSaysSo()
    {
        Random random(2);
        int losses = 0;
        for (int trial = 0; trial < 300; ++trial) {
            const Design design = randomNetworkDesign(random);
            const Result larger = evaluate(design, doubled(design, "batch"));
            if (larger.metrics["latency_ms"].number() > 1.02 * 2 * latencyMs(design)) {
                VERIFY_CONTAINS(joined(larger.warnings, "\n"), " is faster");
                ++losses;
            }
        }
        QVERIFY(losses > 5);
        VERIFY_CONTAINS(evaluate({{"config", "tpu-v1"}, {"batch", "64"}}).warnings.at(0), "batch=4 is faster");
        QVERIFY(evaluate({{"config", "tpu-v1"}, {"batch", "4"}}).warnings.empty());
    }

    void withAutomaticStreamsAWeightStationaryBatchLosesNothing()
    {
        Random random(3);
        for (int trial = 0; trial < 300; ++trial) {
            Design design = randomNetworkDesign(random);
            design["dataflow"] = "ws";
            design["max_stream"] = "auto";
            design["keep_activations"] = "false";
            QVERIFY(latencyMs(design, doubled(design, "batch")) <= 1.001 * 2 * latencyMs(design));
        }
    }

    void spilledPartialSumsNameTheirRemedy()
    {
        const Design design{{"bandwidth", "16"}, {"batch", "64"}};
        VERIFY_CONTAINS(evaluate(design).warnings.at(0), "partial sums do not fit");
        const Result mended = evaluate(design, {{"max_stream", "auto"}});
        QVERIFY(mended.warnings.empty());
        QVERIFY(mended.metrics["latency_ms"].number() < latencyMs(design) / 2);
    }

    void aPresetsStreamFollowsItsColumns()
    {
        const Design design{{"workload", "bert-base"}, {"config", "mobile"}, {"cols", "512"}};
        QCOMPARE(makeSpec(systolicSimulator(), {"config=mobile", "cols=512"}).integer("max_stream"), 256);
        QCOMPARE(evaluate(design).metrics["dram_ofmap_reads"].integer(), 0);
        QVERIFY(evaluate(design, {{"max_stream", "2048"}}).metrics["dram_ofmap_reads"].integer() > 0);
    }

    void aPresetsDramKeepsItsSpeedUnderAnyClock()
    {
        for (const char* preset : {"tpu-v1", "datacenter", "mobile"}) {
            const auto gbPerS = [&](const Arguments& arguments) {
                const RunSpec spec = makeSpec(systolicSimulator(), arguments);
                return spec.number("bandwidth") * spec.number("clock_mhz") / 1000;
            };
            const std::string config = std::string("config=") + preset;
            QCOMPARE(gbPerS({config, "clock_mhz=333"}), gbPerS({config}));
            QCOMPARE(gbPerS({config, "clock_mhz=2000", "bandwidth=32"}), 64.0);
        }
        const Design design{{"workload", "gnmt"}, {"config", "tpu-v1"}};
        QVERIFY(latencyMs(design, {{"clock_mhz", "1400"}}) > 0.99 * latencyMs(design));
    }
};

QTEST_APPLESS_MAIN(SystolicPropertiesTest)
#include "systolic_properties_test.moc"
