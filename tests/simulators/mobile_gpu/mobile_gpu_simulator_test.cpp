// Does the simulator answer as its parameters ask, and agree with the measured networks?

#include "core/base/resources.h"
#include "core/workload/networks/built_in.h"
#include "simulators/mobile_gpu/mobile_gpu_simulator.h"
#include "tests/simulators/mobile_gpu/preset_fit.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Result run(const Arguments& arguments, const std::string& profile = {})
{
    static const std::unique_ptr<Simulator> simulator = mobile_gpu::makeSimulator();
    return simulate(*simulator, arguments, {InputFile::fromBytes("p.csv", profile)});
}

double smallest(const Table& table, std::string_view column)
{
    double least = table.at(0, column).number();
    for (std::size_t row = 1; row < table.rowCount(); ++row) {
        least = std::min(least, table.at(row, column).number());
    }
    return least;
}

bool warns(const Result& result, std::string_view part)
{
    return std::ranges::any_of(result.warnings, [&](const std::string& text) { return text.find(part) != text.npos; });
}

std::string csvOf(const mobile_gpu::KernelList& list)
{
    std::string csv = "name,time_ns\n";
    for (const mobile_gpu::Kernel& kernel : list.kernels) {
        csv += kernel.name + "," + std::to_string(kernel.timeNs) + "\n";
    }
    return csv;
}

/// The launch test's worked example, in milliseconds.
Result workedExample(const std::string& flushing)
{
    return run({"profile=p.csv", "enqueue_us=4000", "flush_us=6000", "flush_per_kernel_us=1000", "submit_us=3000",
                "batch_us=2000", "wait_us=5000", "fixed_us=7000", "kernel_factor=1", "copy_gbs=0.001024", "input_kib=8",
                "output_kib=9", flushing},
               "name,time_ms\na,10\nb,30\nc,5\nd,20\n");
}

} // namespace

class MobileGpuSimulatorTest : public QObject {
    Q_OBJECT

private slots:
    void theMachineShowsWhoWorksAndWhoWaits()
    {
        // Kernel a is queued at 19 ms, and the flushes end at 31 and 47. The batches start at 34 and 76, so d starts
        // at 83, and the output is back at 117.
        const Result result = workedExample("period=2");
        QCOMPARE(metric(result, "latency_ms"), 117.0);
        QCOMPARE(ofBlock(result, "CPU thread", "busy").number(), (7 + 8 + 4 * 5 + 2 * 6 + 9) / 117.0);
        QCOMPARE(ofBlock(result, "Driver queue", "busy").number(), (83 - 19) / 117.0);
        QCOMPARE(ofBlock(result, "GPU", "busy").number(), (65 + 2 * 2) / 117.0);
        QCOMPARE(flowBytes(result, "CPU thread", "Memory"), 8 * 1024.0);
        QCOMPARE(flowBytes(result, "Memory", "CPU thread"), 9 * 1024.0);
        QVERIFY(ofBlock(result, "GPU", "energy_pj").isMissing());
        QCOMPARE(columnSum(result, "flows", "bytes"), 17 * 1024.0); // a profile tells nothing of the GPU's traffic

        // AlexNet's 61 million weights of 16 bits are nearly all that its kernels read.
        const double read = flowBytes(run({"workload=alexnet"}), "Memory", "GPU");
        QVERIFY(read > 122e6 && read < 1.05 * 122e6);
    }

    void everyWayToFlushGivesItsWorkedLatency_data()
    {
        QTest::addColumn<QString>("flushing");
        QTest::addColumn<double>("latencyMs");
        QTest::newRow("a period") << "period=2" << 117.0;
        QTest::newRow("a period past the end") << "period=1000" << 125.0;
        QTest::newRow("end") << "period=end" << 125.0;
        QTest::newRow("engine") << "period=engine" << 125.0;
        QTest::newRow("another engine") << "period=mnn" << 117.0;
        QTest::newRow("best") << "period=best" << 116.0;
        QTest::newRow("planned") << "period=planned" << 114.0;
        QTest::newRow("own points, in any order") << "flush_after=2 1 2" << 114.0;
    }

    void everyWayToFlushGivesItsWorkedLatency()
    {
        QFETCH(QString, flushing);
        QFETCH(double, latencyMs);
        const Result result = workedExample(flushing.toStdString());
        QCOMPARE(metric(result, "latency_ms"), latencyMs);
        QCOMPARE(metric(result, "kernel_ms"), 65.0);
        QCOMPARE(metric(result, "overhead_ms"), latencyMs - 65);
        QCOMPARE(result.metrics["best_period"].integer(), 1);
    }

    void theExportedPlanReadsBackAsFlushPoints()
    {
        const Result planned = run({"period=planned"});
        const Result replayed = run({"flush_after=" + planned.details.files.at(0).content});
        QCOMPARE(metric(replayed, "latency_ms"), metric(planned, "latency_ms"));
        QVERIFY(workedExample("period=2").details.files.at(1).content.ends_with("kFlushAfter[] = {1, 2, 4};\n"));
    }

    void aFlushPointPastTheLastKernelIsRefused()
    {
        QCOMPARE(inputErrorOf([] { workedExample("flush_after=2 5"); }),
                 "flush_after: 5 is past the last kernel. Give numbers from 1 to 4");
    }

    void aRuleThatCountsWorkGroupsNeedsThem()
    {
        QCOMPARE(workedExample("period=ncnn").status, Status::Infeasible);
        const Result result =
            run({"profile=p.csv", "period=ncnn", "window=10"}, "name,time_us,work_groups\na,9,6\nb,9,6\nc,9,6\n");
        QCOMPARE(result.metrics["flushes"].integer(), 2);
    }

    void itSaysWhenThePeriodHardlyMatters()
    {
        QVERIFY(warns(run({"gpu=adreno640", "workload=vgg16"}), "The period hardly matters"));
        QVERIFY(
            !warns(run({"gpu=malig76", "engine=tflite", "workload=mobilenetv2", "enqueue_us=100"}), "hardly matters"));
    }

    void armComputeLibraryChainsSixteenKernels()
    {
        const auto latencyMs = [](const std::string& period) {
            return metric(run({"engine=acl", "period=" + period}), "latency_ms");
        };
        QCOMPARE(latencyMs("engine"), latencyMs("16"));
        QCOMPARE(latencyMs("acl-2022"), latencyMs("1"));

        const std::unique_ptr<Simulator> simulator = mobile_gpu::makeSimulator();
        const Parameter& period = *simulator->descriptor().findParameter("period");
        VERIFY_CONTAINS(period.findChoice("acl-2022")->help, "(estimated: ");
        VERIFY_CONTAINS(period.findChoice("acl-2024")->help, "(published: ");
    }

    void anotherPrecisionWarnsAndNeverSpeedsUpArithmetic()
    {
        const Result measured = run({});
        const Result narrow = run({"activation_bits=8"});
        const Result wide = run({"weight_bits=32", "activation_bits=32"});
        QVERIFY(!warns(measured, "16 bits") && warns(narrow, "16 bits only") && warns(wide, "16 bits only"));
        QVERIFY(warns(run({"weight_bits=8"}), "16 bits only"));
        QCOMPARE(metric(narrow, "latency_ms"), metric(measured, "latency_ms"));
        QVERIFY(metric(wide, "kernel_ms") > 1.3 * metric(measured, "kernel_ms"));
    }

    void fasterKernelsLeaveTheOverheadPositive()
    {
        // The GPU runs two kernels of 5 ms, and the only other cost is 1 ms.
        const Result result =
            run({"profile=p.csv", "kernel_factor=0.5", "fixed_us=1000", "enqueue_us=0", "flush_us=0",
                 "flush_per_kernel_us=0", "submit_us=0", "batch_us=0", "wait_us=0", "input_kib=0", "output_kib=0"},
                "name,time_ms\na,10\nb,10\n");
        QCOMPARE(metric(result, "latency_ms"), 11.0);
        QCOMPARE(metric(result, "kernel_ms"), 20.0);
        QCOMPARE(metric(result, "overhead_ms"), 1.0);
        QVERIFY(warns(result, "kernel factor of 0.5"));
    }

    void onlyTheMeasuredPairsAreMarkedAsFitted()
    {
        const std::unique_ptr<Simulator> simulator = mobile_gpu::makeSimulator();
        for (const std::string engine : {"tflite", "acl"}) {
            for (const Choice& gpu : simulator->descriptor().findParameter(engine + "_costs")->choices) {
                const auto factor = std::ranges::find(gpu.settings, "kernel_factor", &Setting::parameter);
                const bool isMeasured = engine == "tflite" && gpu.name != "adreno650";
                QCOMPARE(factor->provenance.mark, isMeasured ? Mark::Fitted : Mark::Estimated);
            }
        }
    }

    void everyNetworkRunsOnEveryPreset()
    {
        for (const BuiltInNetwork& network : builtInNetworks()) {
            for (const std::string engine : {"engine=tflite", "engine=acl"}) {
                std::vector<double> kernelMs;
                for (const std::string gpu : {"gpu=adreno650", "gpu=adreno640", "gpu=malig76"}) {
                    const Result result = run({"workload=" + network.name, engine, gpu, "period=planned"});
                    QCOMPARE(metric(result, "latency_ms"), smallest(*result.findTable("rules"), "simulated_ms"));
                    QVERIFY(metric(result, "overhead_ms") > 0);
                    kernelMs.push_back(metric(result, "kernel_ms"));
                }
                QVERIFY(kernelMs[0] > 0 && kernelMs[0] <= kernelMs[1]);
            }
        }
    }

    void aLargeModelIsNoFasterThanItsWeightsArrive()
    {
        // Llama-3-8B multiplies 7.5 billion weights of two bytes, and Adreno 640 reads 30.06 GB/s.
        const double wideMs = metric(run({"gpu=adreno640", "workload=llama3-8b-decode"}), "kernel_ms");
        QVERIFY(wideMs >= 15'000 / 30.06);
        QVERIFY(metric(run({"gpu=adreno640", "workload=llama3-8b-decode", "weight_bits=4"}), "kernel_ms") < wideMs / 2);
    }

    void thePresetsEqualARefitAndMeetTheErrorBounds()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<Refit> refits{refit("adreno640"), refit("malig76")};
        QCOMPARE(fittedYaml(refits), std::string(resource(mobile_gpu::fittedResource)));
        QVERIFY(refits[0].fromProfile.median <= 0.03);
        QVERIFY(refits[1].fromProfile.median <= 0.06);
        for (const Refit& one : refits) {
            QCOMPARE(one.networks, 102U);
            QVERIFY(one.fromShapes.median <= 0.12);
        }
    }

    void onEveryMeasuredNetworkTheBestPeriodAndThePlanHold()
    {
        REQUIRE_REFERENCE_DATA();
        for (const auto& [gpu, bound] : {std::pair<std::string, double>{"adreno640", 0.03}, {"malig76", 0.06}}) {
            std::vector<double> errors;
            for (const MeasuredNetwork& network : readMeasuredNetworks(gpu)) {
                for (const std::string engine : {"tflite", "acl"}) {
                    const Result result =
                        run({"gpu=" + gpu, "engine=" + engine, "profile=p.csv", "period=best"}, csvOf(network.profile));
                    const Table& curve = *result.findTable("curve");
                    QCOMPARE(curve.rowCount(), network.profile.kernels.size());
                    QCOMPARE(metric(result, "latency_ms"), smallest(curve, "simulated_ms"));
                    QVERIFY(metric(result, "planned_latency_ms") <= smallest(curve, "simulated_ms"));
                    if (engine == "tflite") {
                        errors.push_back(metric(result, "engine_latency_ms") * 1e6 / network.latencyNs - 1);
                    }
                }
            }
            QVERIFY(summarize(errors).median <= bound);
        }
    }

    void reportsAndBuiltInNetworksAgreeWithTheMeasurements()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, std::string> builtIn{{"mobilenet_w1", "mobilenetv1"},
                                                         {"mobilenetv2_w1", "mobilenetv2"},
                                                         {"resnet18", "resnet18"},
                                                         {"squeezenet_v1_1", "squeezenet"}};
        for (const std::string gpu : {"adreno640", "malig76"}) {
            for (const MeasuredNetwork& network : readMeasuredNetworks(gpu)) {
                if (!builtIn.contains(network.name)) {
                    continue;
                }
                const std::string path =
                    referencePath("mobile-gpu/traces/tflite-form/" + network.name + "." + gpu + ".txt");
                const Result report = run({"gpu=" + gpu, "profile=" + path});
                const Result table = run({"gpu=" + gpu, "profile=p.csv"}, csvOf(network.profile));
                QVERIFY(std::abs(metric(report, "latency_ms") - metric(table, "latency_ms")) < 1e-4);

                const Result predicted = run({"gpu=" + gpu, "workload=" + builtIn.at(network.name)});
                const double error = metric(predicted, "latency_ms") * 1e6 / network.latencyNs - 1;
                QVERIFY2(std::abs(error) <= 0.12, (network.name + " on " + gpu + ": " + std::to_string(error)).c_str());
            }
        }
    }
};

QTEST_APPLESS_MAIN(MobileGpuSimulatorTest)
#include "mobile_gpu_simulator_test.moc"
