// Do the costs, the loads and the dynamic control agree with theory, and is bad input refused?

#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "core/run/local_context.h"
#include "simulators/batching/batching_simulator.h"
#include "simulators/batching/hardware/cost_model.h"
#include "tests/simulators/batching/toy_machine.h"
#include "tests/support/reference.h"

#include <QRegularExpression>
#include <QTest>

#include <cmath>

using namespace accelscope;
using namespace accelscope::testing;

#define VERIFY_NEAR(actual, expected, share)                                                                           \
    do {                                                                                                               \
        const double got = (actual);                                                                                   \
        const double wanted = (expected);                                                                              \
        QVERIFY2(std::abs(got / wanted - 1) <= (share), qPrintable(QString("%1 against %2").arg(got).arg(wanted)));    \
    } while (false)

namespace {

const Simulator& simulator()
{
    static const auto instance = batching::makeSimulator();
    return *instance;
}

/// Runs share a context, as those of a sweep do.
Record metricsOf(const Arguments& arguments, const Arguments& changes = {})
{
    static LocalContext context;
    return simulator().run(makeSpec(simulator(), overridden(arguments, changes)), context).metrics;
}

Result runWithFile(const Arguments& arguments, const std::string& name, const std::string& content)
{
    return simulate(simulator(), arguments, {InputFile::fromBytes(name, content)});
}

QString errorWithFile(const Arguments& arguments, const std::string& name, const std::string& content)
{
    return QString::fromStdString(inputErrorOf([&] { runWithFile(arguments, name, content); }));
}

double energyOf(const Result& result, std::string_view component)
{
    const Table& table = *result.findTable("energy");
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.at(row, "component").text() == component) {
            return table.at(row, "energy_pj").number();
        }
    }
    throw std::logic_error("no such component");
}

struct ReferenceTrace {
    explicit ReferenceTrace(const std::string& network)
    {
        const bool isSpeech = network == "deepspeech2";
        const std::string path = referencePath(isSpeech ? "batching/traces/librispeech_test_clean.csv"
                                                        : "batching/traces/wmt_newstest2019_en_de.csv");
        const std::string column = isSpeech ? "steps_20ms" : "src_tokens";
        arguments = {"network=" + network, "lengths=" + path, "length_column=" + column};
        const TextTable table = readTable(path, readFile(path));
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            lengths.push_back(table.number(row, table.column(column)));
        }
        std::ranges::sort(lengths);
    }

    /// The expected longest of `count` lengths drawn at random.
    [[nodiscard]] double expectedMaximum(int count) const
    {
        const auto size = static_cast<double>(lengths.size());
        double sum = 0;
        double rank = 0;
        for (const double length : lengths) {
            sum += length * (std::pow((rank + 1) / size, count) - std::pow(rank / size, count));
            ++rank;
        }
        return sum;
    }

    Arguments arguments;
    std::vector<double> lengths;
};

void addAcceleratorsAndNetworks()
{
    QTest::addColumn<QString>("accelerator");
    QTest::addColumn<QString>("network");
    for (const char* accelerator : {"epur", "tpu"}) {
        for (const char* network : {"deepspeech2", "gnmt"}) {
            QTest::addRow("%s %s", accelerator, network) << accelerator << network;
        }
    }
}

/// Holds max_steps=auto against the fixed limits at one load.
void checkDynamicControl(const Arguments& load)
{
    std::vector<std::pair<double, double>> fixed; // latency and efficiency
    for (int limit = 8; limit <= 512; limit *= 2) {
        const Record metrics = metricsOf(load, {"max_steps=" + std::to_string(limit)});
        fixed.emplace_back(metrics["latency_p99_ms"].number(), metrics["requests_per_joule"].number());
    }
    for (const double slack : {1.5, 3.0}) {
        const double target = slack * std::ranges::min(fixed).first;
        double best = 0;
        for (const auto& [latency, efficiency] : fixed) {
            if (latency <= target) {
                best = std::max(best, efficiency);
            }
        }
        const Record metrics = metricsOf(load, {"max_steps=auto", "latency_target_ms=" + std::to_string(target)});
        QVERIFY2(metrics["latency_p99_ms"].number() <= target, load.back().c_str());
        QVERIFY2(metrics["requests_per_joule"].number() >= 0.95 * best, load.back().c_str());
    }
}

} // namespace

class BatchingModelTest : public QObject {
    Q_OBJECT

private slots:
    void givenConstantsCostWhatTheEquationsSay_data()
    {
        // GNMT: 8 layers, each of M = 4 x 1024 x 2048 MACs and as many bytes, with K = 2048.
        constexpr double m = 4 * 1024 * 2048;
        QTest::addColumn<QString>("accelerator");
        QTest::addColumn<double>("layerUs");
        QTest::addColumn<double>("layerPj");
        // E-PUR's pipeline is 42 cycles deep, of which a step hides 16. An array's vector unit takes 9 operations a
        // unit.
        QTest::newRow("epur") << "epur" << m / 25.6e3 + (10 * (1024 * 32 + 26) + 16) / 500.0
                              << m * (50 + 3) + 10 * (2 * m + 0.2 * m + 0.5 * m);
        QTest::newRow("tpu") << "tpu" << m / 34e3 + 10 * (32 * (2048 + 128 + 254) + 9 * 1024) / 700.0
                             << m * (50 + 3) + 10 * (2 * m + 0.2 * m + 0.5 * 32 * 2048 + 50 * 2048);
        QTest::newRow("tpu-v1") << "tpu-v1" << 10 * (128 * std::ceil(65'536 * 0.7 / 34) + 9 * 512) / 700
                                << 10 * (50.0 * 65'536 * 128 + 0.2 * m + 0.5 * 256 * 128);
    }
    void givenConstantsCostWhatTheEquationsSay()
    {
        QFETCH(QString, accelerator);
        QFETCH(double, layerUs);
        QFETCH(double, layerPj);
        const Result result =
            runWithFile({"accelerator=" + accelerator.toStdString(), "network=gnmt", "policy=none", "requests=1",
                         "load_rps=1", "lengths=l.csv", "mac_pj=0.2", "dram_pj_per_byte=50", "sram_read_pj_per_byte=2",
                         "sram_write_pj_per_byte=3", "operand_pj_per_byte=0.5", "static_w=1.5"},
                        "l.csv", "10\n");
        VERIFY_NEAR(result.metrics["latency_mean_ms"].number(), 8 * layerUs / 1000, 1e-5);
        VERIFY_NEAR(result.metrics["energy_pj"].number(), 8 * (layerPj + 1.5 * layerUs * 1e6), 1e-5);
        QVERIFY(result.warnings.empty());
    }

    void costsNeedNoRunSpec()
    {
        // Each layer loads 2 MB in 2 ms, and takes 1,000 cycles a step.
        const batching::CostModel costs(
            {.dotWidth = 2000, .weightBufferMib = 2},
            batching::networkOf({.cell = batching::findCell("rnn"), .depth = 3, .width = 1000}));
        QCOMPARE(costs.passPhases(5, 0).stallNs, 3 * 2'000'000);
        QCOMPARE(costs.passPhases(5, 0).computeNs, 3 * 5'000'000);
    }

    void aLayerTooLargeForTheBufferIsStreamed()
    {
        // Half of the 2 MB is loaded, in 1 ms. The rest takes 1 ms at each step, which is longer than the compute.
        const Result result = playOnToyMachine(simulator(), "0,5\n",
                                               {"policy=none", "clock_mhz=4", "weight_buffer_mib=0.95367431640625"});
        QCOMPARE(result.metrics["latency_mean_ms"].number(), 2 * (1 + 5.0));
        QCOMPARE(energyOf(result, "dram"), 2 * 5 * 1e6 * 64);
        QVERIFY(result.warnings.at(0).find("streamed") != std::string::npos);
    }

    void gatingDecidesWhichLanesUseEnergy()
    {
        const auto poweredSteps = [](const std::string& option) {
            const Result result =
                playOnToyMachine(simulator(), "0,5\n0,2\n", {"policy=padding", "lanes=3", "mac_pj=0.2", option});
            return energyOf(result, "compute") / (2 * 2e6 * 0.2);
        };
        QCOMPARE(poweredSteps("gate_padding=false"), 10.0);
        QCOMPARE(poweredSteps("gate_padding=true"), 7.0);
        QCOMPARE(poweredSteps("gate_idle_lanes=false"), 15.0);
    }

    void anOverlappedLoadHidesBehindLongPassesOnly()
    {
        const Arguments overlapped{"policy=none", "overlap_loads=true"};
        QCOMPARE(playOnToyMachine(simulator(), "0,5\n", overlapped).metrics["latency_mean_ms"].number(), 10.0);
        QCOMPARE(playOnToyMachine(simulator(), "0,1\n", overlapped).metrics["latency_mean_ms"].number(), 4.0);
    }

    void paddingUsesTheMeanLengthOverTheExpectedLongest()
    {
        REQUIRE_REFERENCE_DATA();
        for (const char* network : {"deepspeech2", "gnmt"}) {
            const ReferenceTrace trace(network);
            for (const int lanes : {8, 64, 128}) {
                const Arguments padding{"policy=padding", "arrivals=saturated", "lanes=" + std::to_string(lanes)};
                const double expected = trace.expectedMaximum(1) / trace.expectedMaximum(lanes);
                VERIFY_NEAR(metricsOf(trace.arguments, padding)["lane_utilization"].number(), expected, 0.02);
                // The built-in quantiles stand for the same trace.
                VERIFY_NEAR(metricsOf({trace.arguments[0]}, padding)["lane_utilization"].number(), expected, 0.02);
            }
        }
    }

    void withoutBatchingLatencyIsThatOfAnMG1Queue()
    {
        REQUIRE_REFERENCE_DATA();
        for (const auto& [network, fixedS, stepS] :
             {std::tuple("deepspeech2", 5 * 150e-6, 5 * 40.06e-6), std::tuple("gnmt", 8 * 327.68e-6, 8 * 65.588e-6)}) {
            const ReferenceTrace trace(network);
            double mean = 0;
            double square = 0;
            for (const double length : trace.lengths) {
                mean += (fixedS + stepS * length) / static_cast<double>(trace.lengths.size());
                square += std::pow(fixedS + stepS * length, 2) / static_cast<double>(trace.lengths.size());
            }
            for (const double busy : {0.2, 0.5, 0.8}) {
                const double load = busy / mean;
                const Record metrics =
                    metricsOf(trace.arguments, {"policy=none", "requests=500000", "load_rps=" + std::to_string(load)});
                // Pollaczek and Khinchine's formula.
                VERIFY_NEAR(metrics["latency_mean_ms"].number(), 1000 * (mean + load * square / (2 * (1 - busy))),
                            0.03);
            }
        }
    }

    void saturatedPoliciesRankAsInTheReferenceModel_data() { addAcceleratorsAndNetworks(); }
    void saturatedPoliciesRankAsInTheReferenceModel()
    {
        REQUIRE_REFERENCE_DATA();
        QFETCH(QString, accelerator);
        QFETCH(QString, network);
        const ReferenceTrace trace(network.toStdString());
        Record worse;
        for (const std::string policy : {"none", "padding", "cellular", "bucketing", "ebatch"}) {
            const Record metrics = metricsOf(trace.arguments, {"accelerator=" + accelerator.toStdString(),
                                                               "arrivals=saturated", "policy=" + policy});
            QVERIFY2(worse["throughput_rps"] < metrics["throughput_rps"], policy.c_str());
            QVERIFY2(worse["requests_per_joule"] < metrics["requests_per_joule"], policy.c_str());
            worse = metrics;
        }
    }

    void dynamicControlMeetsItsTargetNearTheLeastEnergy_data()
    {
        addAcceleratorsAndNetworks();
        QTest::newRow("tpu-v1 gnmt") << "tpu-v1" << "gnmt";
    }
    void dynamicControlMeetsItsTargetNearTheLeastEnergy()
    {
        QFETCH(QString, accelerator);
        QFETCH(QString, network);
        const Arguments system{"accelerator=" + accelerator.toStdString(), "network=" + network.toStdString(),
                               "seed=101"};
        const double capacity = metricsOf(system, {"arrivals=saturated"})["throughput_rps"].number();
        for (int tenths = 1; tenths <= 9; ++tenths) {
            checkDynamicControl(overridden(system, {"load_rps=" + std::to_string(capacity * tenths / 10)}));
        }
    }

    void dynamicControlSaysWhenItMissesAndKeepsItsThroughput()
    {
        const Result missed = simulate(simulator(), {"max_steps=auto", "latency_target_ms=10", "requests=2000"});
        QVERIFY(missed.warnings.at(0).find("missed the target") != std::string::npos);
        QVERIFY(!missed.metrics["meets_target"].boolean());
        const Arguments saturated{"network=gnmt", "arrivals=saturated", "latency_target_ms=10"};
        VERIFY_NEAR(metricsOf(saturated, {"max_steps=auto"})["throughput_rps"].number(),
                    metricsOf(saturated)["throughput_rps"].number(), 0.03);
    }

    void aLoadAboveCapacityIsFlaggedEvenInAShortRun()
    {
        for (const std::string policy : {"none", "padding", "bucketing", "cellular", "ebatch"}) {
            const Arguments system{"network=gnmt", "policy=" + policy};
            const double capacity = metricsOf(system, {"arrivals=saturated"})["throughput_rps"].number();
            for (const double share : {0.95, 1.05}) {
                const Result result = simulate(
                    simulator(), overridden(system, {"requests=1000", "load_rps=" + std::to_string(share * capacity)}));
                QCOMPARE(result.metrics["overloaded"].boolean(), share > 1);
                QCOMPARE(result.warnings.size(), share > 1 ? 1U : 0U);
            }
        }
    }

    void theHighestLoadMeetsTheTargetAndALittleMoreDoesNot()
    {
        const Arguments system{"network=gnmt", "policy=padding", "latency_target_ms=80"};
        const double highest = metricsOf(system, {"find_max_load=true"})["max_load_rps"].number();
        QVERIFY(metricsOf(system, {"load_rps=" + std::to_string(highest * 0.97)})["meets_target"].boolean());
        QVERIFY(!metricsOf(system, {"load_rps=" + std::to_string(highest * 1.05)})["meets_target"].boolean());
        QCOMPARE(metricsOf(system, {"find_max_load=true", "latency_target_ms=1"})["max_load_rps"].number(), 0.0);
    }

    void burstsKeepTheMeanLoadAndLengthenTheTail()
    {
        const Arguments system{"network=gnmt", "policy=padding", "load_rps=1500", "requests=100000"};
        const Record bursty = metricsOf(system, {"arrivals=bursty"});
        VERIFY_NEAR(bursty["offered_rps"].number(), 1500, 0.03);
        QVERIFY(bursty["latency_p99_ms"].number() > 1.2 * metricsOf(system)["latency_p99_ms"].number());
    }

    void aPublishedTraceIsPlayedWholeOrInPart()
    {
        REQUIRE_REFERENCE_DATA();
        const Arguments azure{"arrivals=trace", "arrival_column=TIMESTAMP", "length_column=GeneratedTokens",
                              "lengths=" + referencePath("batching/traces/AzureLLMInferenceTrace_conv.csv")};
        const Record whole = metricsOf(azure);
        QCOMPARE(whole["completed"].integer(), 19'366);
        VERIFY_NEAR(whole["offered_rps"].number(), 5.53, 0.001);
        QVERIFY(!whole["overloaded"].boolean());
        QCOMPARE(metricsOf(azure, {"requests=2"})["useful_steps"].integer(), 44 + 109);
        QVERIFY(metricsOf(azure, {"trace_speedup=1000"})["overloaded"].boolean());
    }

    void everyFormOfATraceGivesTheSameRun()
    {
        const auto play = [](const Arguments& changes, const std::string& content) {
            return runWithFile(overridden({"arrivals=trace", "lengths=t"}, changes), "t", content).metrics;
        };
        const Record plain = play({}, "time,length\n0,7\n0.25,30\n");
        QVERIFY(plain == play({}, "Length;Timestamp\n30;2024-01-31 23:00:00,25\n7;2024-01-31 23:00:00\n"));
        QVERIFY(plain == play({"arrival_unit=us", "arrival_column=1", "length_column=2"}, "5,7\n250005,30\n"));
        QVERIFY(plain == play({"length_scale=50"}, "time,length\n0,0.14\n0.25,0.59\n"));
        QVERIFY(plain == play({"skip_bad_rows=true"}, "time,length\n0,7\n0.1,0\n0.2,\n0.25,30\n"));
        QVERIFY(plain ==
                play({"length_column=out.n", "arrival_unit=ms"},
                     "{\"time\":1700000000000,\"out\":{\"n\":7}}\n{\"time\":1700000000250,\"out\":{\"n\":30}}"));
    }

    void aTimeUnitIsNeverAssumedInSilence()
    {
        const auto play = [](const std::string& content, const Arguments& changes = {}) {
            const Result result = runWithFile(overridden({"arrivals=trace", "lengths=t"}, changes), "t", content);
            return QString("%1 %2")
                .arg(result.metrics["offered_rps"].number())
                .arg(result.warnings.empty() ? "" : result.warnings[0].c_str());
        };
        for (const std::string name : {"arrival_ms", "Time (ms)", "timestampMs", "TIMESTAMP_MS"}) {
            QCOMPARE(play(name + ",length\n0,1\n250,1\n"), "4 ");
        }
        QCOMPARE(play("t [microseconds],length\n0,1\n250000,1\n", {"arrival_column=1"}), "4 ");
        QCOMPARE(play("time,length\n0,1\n0.25,1\n", {"arrival_unit=s"}), "4 ");
        QVERIFY(play("time,length\n0,1\n0.25,1\n")
                    .startsWith("4 the trace's column 'time' names no unit, so it is read as seconds."));
        QVERIFY(play("time,length\n1700000000000,1\n1700000000250,1\n")
                    .contains(QRegularExpression("^4 .* milliseconds since 1970")));
        QVERIFY(play("time_ms,length\n0,1\n0.25,1\n", {"arrival_unit=s"})
                    .contains(QRegularExpression("^4 .* names milliseconds, but")));
        QVERIFY(play(R"({"timestamp": 0, "input_length": 50, "output_length": 12, "hash_ids": [1, 2]})"
                     "\n"
                     R"({"timestamp": 250, "input_length": 9, "output_length": 30, "hash_ids": []})",
                     {"length_column=output_length"})
                    .contains(QRegularExpression("^4 .* milliseconds, as in Mooncake")));
    }

    void aNetworkFileGivesTheSameRunAsItsParameters()
    {
        const Record file =
            runWithFile({"network=n.yaml", "requests=500"}, "n.yaml", "cell: GRU\ndepth: 5\nwidth: 800\n").metrics;
        QVERIFY(file == metricsOf({"requests=500"}));
    }

    void aWorkloadFileGivesItsRecurrentLayers()
    {
        const Result result = runWithFile({"network=n.yaml", "requests=500"}, "n.yaml",
                                          "input: [20, 800]\nlayers:\n- {type: gru, hidden: 800}\n"
                                          "- {type: gru, hidden: 800}\n- {type: dense, outputs: 29}\n");
        QVERIFY(result.metrics == metricsOf({"depth=2", "requests=500"}));
        QCOMPARE(result.warnings.size(), 1U);
        QVERIFY(result.warnings[0].starts_with("only the recurrent layers"));
    }

    void badInputNamesItsPlaceAndTheRemedy()
    {
        const auto lengths = [](const Arguments& changes, const std::string& content) {
            return errorWithFile(overridden({"lengths=t.csv"}, changes), "t.csv", content);
        };
        QVERIFY(lengths({}, "length\n5\n-3\n").contains("t.csv:3: column 'length': '-3' is not a length"));
        QVERIFY(lengths({}, "length\n2.5\n").contains("length_scale"));
        QVERIFY(lengths({}, "a,b\n1,2\n").contains("length_column: say which column of t.csv to use: one of a, b"));
        QVERIFY(lengths({"length_column=tokns"}, "id,tokens\n1,2\n").contains("Did you mean 'tokens'?"));
        QVERIFY(lengths({}, "length\n").contains("no rows"));
        QVERIFY(lengths({"arrivals=trace"}, "time,length\n0,1\nsoon,2\n").contains("t.csv:3: column 'time': 'soon'"));
        QVERIFY(lengths({"arrivals=trace"}, "time,length\n0,1\n1e15,2\n").contains("arrival_unit"));
        QVERIFY(lengths({"arrivals=trace"}, "time\n1\n2\n").contains("another of lengths"));
        QVERIFY(lengths({"requests=1000000"}, "1000000\n").contains("the limit is"));
        QVERIFY(errorWithFile({"arrivals=trace"}, "", "").contains("lengths=FILE"));
        QVERIFY(errorWithFile({"load_rps=0.001", "requests=5000000"}, "", "").contains("126 years"));
        QVERIFY(errorWithFile({"network=n.yaml"}, "n.yaml", "cell: lstn\ndepth: 1\nwidth: 8").contains("'lstm'"));
        QVERIFY(errorWithFile({"network=n.yaml"}, "n.yaml", "cell: gru\ndepth: 0\nwidth: 8").contains("n.yaml:2"));
    }

    void aCancelledRunStops()
    {
        const std::atomic<bool> cancel = true;
        LocalContext context({.cancel = &cancel});
        QVERIFY_THROWS_EXCEPTION(Cancelled, (void)simulator().run(makeSpec(simulator(), {"policy=cellular"}), context));
    }
};

QTEST_APPLESS_MAIN(BatchingModelTest)
#include "batching_model_test.moc"
