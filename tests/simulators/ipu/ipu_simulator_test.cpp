// Does the simulator answer a user's set-ups, good and bad, as its page says?

#include "core/base/text.h"
#include "simulators/ipu/ipu_simulator.h"
#include "tests/support/expectations.h"
#include "tests/support/result_tables.h"
#include "tests/support/simulate.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const Simulator& simulator()
{
    static const std::unique_ptr<Simulator> one = ipu::makeSimulator();
    return *one;
}

/// Later words win.
Result run(const std::string& words, const std::string& file = "", const std::string& name = "runs.csv")
{
    Arguments arguments;
    for (const std::string_view word : split(trimmed(words), ' ')) {
        arguments.emplace_back(word);
    }
    return simulate(simulator(), arguments, {InputFile::fromBytes(name, file)});
}

double metric(const std::string& words, const char* name = "samples_per_s", const std::string& file = "")
{
    return run(words, file).metrics[name].number();
}

double sumOf(const Result& result, const char* table, const char* column)
{
    double sum = 0;
    for (std::size_t row = 0; row < result.findTable(table)->rowCount(); ++row) {
        sum += result.findTable(table)->at(row, column).number();
    }
    return sum;
}

const std::string header = "series,model,chip,ipus,ipus_per_replica,micro_batch,accumulation,samples_per_s\n";

/// A row of ResNet-18 as the simulator itself gives it under known costs.
std::string madeRow(const std::string& series, int ipus, int accumulation, const std::string& costs)
{
    const std::string ipusText = std::to_string(ipus);
    const std::string accumulationText = std::to_string(accumulation);
    const Value rate =
        metric("workload=resnet18 stages=2 ipus=" + ipusText + " accumulation=" + accumulationText + " " + costs);
    return series + ",ResNet-18,GC200," + ipusText + ",2,4," + accumulationText + "," + rate.toString() + "\n";
}

} // namespace

class IpuSimulatorTest : public QObject {
    Q_OBJECT

private slots:
    void theMachineShowsWhereAStepsTimeAndBytesGo()
    {
        const std::string pod =
            "workload=resnet50 ipus=128 pod_ipus=64 stages=4 accumulation=16 optimizer_state=streamed";
        const Result result = run(pod);
        QCOMPARE(ofBlock(result, "Replica", "instances").integer(), 32);
        QCOMPARE(ofBlock(result, "IPU 3", "parent").text(), "Replica");
        QVERIFY(ofBlock(result, "IPU 3", "energy_pj").isMissing());
        double busy = 0;
        for (const char* ipu : {"IPU 0", "IPU 1", "IPU 2", "IPU 3"}) {
            busy += ofBlock(result, ipu, "busy").number() / 4;
        }
        QCOMPARE(busy, result.metrics["parallel_efficiency"].number());

        // Images and gradients have 16 bits a value, and Adam keeps 8 bytes. Each of two pods has a ring of 16.
        const double parameters = sumOf(result, "stages", "parameters");
        QCOMPARE(flowBytes(result, "Host", "IPU 0"), result.metrics["samples_per_step"].number() * 224 * 224 * 3 * 2);
        QVERIFY(flowBytes(result, "IPU 1", "IPU 2") > 0);
        QCOMPARE(flowBytes(result, "IPU 2", "IPU 1"), flowBytes(result, "IPU 1", "IPU 2"));
        QVERIFY(isNear(flowBytes(result, "Replica", "Links"), 32 * (2 * 15 / 16.0) * 2 * parameters, 1e-6));
        QVERIFY(isNear(flowBytes(result, "Replica", "Gateways"), 2 * 2 * parameters, 1e-6));
        QCOMPARE(flowBytes(result, "Streaming memory", "Replica"), 8 * parameters);

        const Result inference = run("workload=resnet50 ipus=8 stages=4 mode=inference host_samples_per_s=10");
        QCOMPARE(flowBytes(inference, "IPU 2", "IPU 1") + flowBytes(inference, "Replica", "Links"), 0.0);
        QCOMPARE(ofBlock(inference, "Host", "busy").number(), 1.0);
    }

    void everyBuiltInNetworkRunsOrSaysWhyNot()
    {
        for (const Choice& network : simulator().descriptor().findParameter("workload")->choices) {
            const std::string words = "workload=" + network.name;
            if (network.name.starts_with("llama")) {
                VERIFY_CONTAINS(run(words).reason, "a layer is never divided among IPUs: use a smaller");
                VERIFY_CONTAINS(run(words + " mode=inference").reason, "among IPUs: lower weight_bits");
                QVERIFY(metric(words + " mode=inference ipus=256 micro_batch=1 sequence_length=64 weight_bits=8") > 0);
            } else {
                QVERIFY2(metric(words + " mode=inference") >= metric(words), words.c_str());
            }
        }
    }

    void aListOfLayersRunsAsAChain()
    {
        const std::string list = "Layer,M,N,K\nup,256,1024,256\nmiddle,256,1024,1024\ndown,256,256,1024\n";
        const Result result = run("workload=net.csv ipus=2 stages=2", list, "net.csv");
        QCOMPARE(sumOf(result, "stages", "layers"), 3.0);
        QCOMPARE(sumOf(result, "stages", "parameters"), 2.0 * 256 * 1024 + 1024 * 1024);
        VERIFY_CONTAINS(run("workload=net.csv ipus=4 stages=4", list, "net.csv").reason,
                        "it has 3 compute layers, and each stage needs one. Set stages to 1, 2 or auto");
    }

    void aVeryDeepNetworkKeepsAllItsLayers()
    {
        const Result result = run("workload=transformer depth=300 width=64 heads=1 sequence_length=16 stages=16");
        QCOMPARE(sumOf(result, "stages", "layers"), 300.0 * 8);
    }

    void impossibleSetUpsSayWhatToChange()
    {
        VERIFY_CONTAINS(run("workload=alexnet stages=16").reason, "Set stages to 1, 2, 4, 8 or auto");
        VERIFY_CONTAINS(run("ipus=16 stages=3").reason, "or ipus to a multiple of 3 such as 18");
        VERIFY_CONTAINS(run("ipus=2 stages=4").reason,
                        "Set stages to 1, 2 or auto, or ipus to a multiple of 4 such as 4");
        VERIFY_CONTAINS(run("stages=4 accumulation=6").reason, "Raise accumulation to at least 7");
        VERIFY_CONTAINS(run("stages=4 accumulation=auto global_batch=16").reason, "global_batch to at least 112");
        VERIFY_CONTAINS(run("split=20;20").reason, "Make it add up to 54");
        VERIFY_CONTAINS(run("split=20;34 stages=4").reason, "Set stages=2 or stages=auto");
    }

    void everyRemedyForADesignThatDoesNotFitWorks()
    {
        for (const std::string words :
             {"workload=bert-large ipus=1", "workload=bert-large stages=8 micro_batch=2 recompute=false",
              "workload=bert-large ipus=4 stages=4 micro_batch=1 optimizer_state=replicated",
              "stages=1 micro_batch=256", "workload=bert-large ipus=1 accumulation=1 micro_batch=4096",
              "workload=bert-large split=1;1;1;189"}) {
            const Result result = run(words);
            QCOMPARE(result.status, Status::Infeasible);
            const double excess = result.metrics["memory_peak_mib"].number() - 897;
            VERIFY_CONTAINS(result.reason, "which is " + readableNumber(excess) + " MiB over");
            VERIFY_CONTAINS(result.reason, "It fits with ");
            const std::string remedies =
                replacedAll(result.reason.substr(result.reason.find("fits with") + 9), ", or with", "|");
            for (const std::string_view remedy : split(remedies, '|')) {
                QCOMPARE(run(words + std::string(remedy)).reason, "");
            }
        }
        QVERIFY(run("workload=bert-large split=1;1;1;189").reason.starts_with("IPU 3 needs"));
    }

    void theChosenSplitCanBeGivenBack()
    {
        const Result chosen = run("stages=2");
        const Table& stages = *chosen.findTable("stages");
        const std::string words =
            "split=" + stages.at(0, "layers").toString() + ";" + stages.at(1, "layers").toString();
        QVERIFY(run(words).metrics == chosen.metrics);
        QVERIFY(metric("split=1;53") < chosen.metrics["samples_per_s"].number());
    }

    void schedulesAndRecomputationTradeTimeForMemory()
    {
        const std::string base = "workload=bert-base stages=4 micro_batch=1 recompute=false ";
        for (const char* name : {"samples_per_s", "memory_peak_mib"}) {
            QVERIFY(metric(base + "schedule=grouped", name) > metric(base + "schedule=interleaved", name));
            QVERIFY(metric(base + "schedule=interleaved", name) > metric(base + "schedule=sharded", name));
            QVERIFY(metric(base, name) > metric(base + "recompute=true", name));
        }
        const std::string large = "workload=bert-large stages=4 micro_batch=1 schedule=";
        QVERIFY(metric(large + "interleaved", "memory_peak_mib") < metric(large + "grouped", "memory_peak_mib"));
        QCOMPARE(metric(base + "recompute=auto"), metric(base));
        QCOMPARE(metric(base + "recompute=auto micro_batch=16", "recomputes"), 1.0);
    }

    void packingAndTheGlobalBatchCountSequences()
    {
        const std::string bert = "workload=bert-base sequence_length=64 stages=2 ";
        QCOMPARE(metric(bert + "packing=2"), 2 * metric(bert));
        QVERIFY(run(bert + "packing=2").warnings.empty());
        QCOMPARE(metric(bert + "packing=2 accumulation=auto global_batch=640", "micro_batches"), 10.0);
        VERIFY_CONTAINS(run(bert + "packing=65").reason, "a pack of 64 tokens cannot hold");
    }

    void imagesAreNotPacked()
    {
        QCOMPARE(metric("packing=8"), metric("packing=1"));
        VERIFY_CONTAINS(run("packing=8").warnings.at(0), "packing is ignored");
        const Result file = run("workload=net.csv packing=8", "Layer,M,N,K\na,64,64,64\n", "net.csv");
        VERIFY_CONTAINS(joined(file.warnings, "\n"), "neither attention nor recurrence");
    }

    void aPrecisionThatTheChipLacksGainsNoTime()
    {
        const Result narrow = run("weight_bits=2 activation_bits=2");
        QVERIFY(narrow.metrics == run("weight_bits=16").metrics);
        VERIFY_CONTAINS(narrow.warnings.at(0), "compute only in 16 or 32 bits");
        QCOMPARE(metric("weight_bits=24"), metric("weight_bits=32"));
        QVERIFY(run("weight_bits=32").warnings.empty());
        VERIFY_CONTAINS(run("weight_bits=64").warnings.at(0), "too fast");

        const std::string inference = "mode=inference stages=1 ";
        QCOMPARE(metric(inference + "weight_bits=4"), metric(inference));
        QVERIFY(metric(inference + "weight_bits=4", "memory_peak_mib") < metric(inference, "memory_peak_mib"));
    }

    void noEfficiencyPassesThePeak()
    {
        const Result result = run("tile_efficiency=5 mode=inference ipus=1");
        QVERIFY(result.metrics["peak_share"].number() <= 1);
        VERIFY_CONTAINS(result.warnings.at(0), "raise clock_mhz or tile_macs");
        QVERIFY(metric("tile_efficiency=1 tile_macs=1 mode=inference ipus=1", "peak_share") <= 1);
    }

    void slowHostsSetTheThroughput()
    {
        QVERIFY(isNear(metric("ipus=64 host_samples_per_s=500"), 4 * 500, 1e-6));
        QVERIFY(isNear(metric("ipus=64 hosts=1 host_gb_per_s=1"), 1e9 / (3 * 224 * 224 * 2), 1e-6));
        QCOMPARE(metric("ipus=64 host_samples_per_s=500", "ipus_per_replica"), 1.0);
    }

    void theCausesAndTheTimelineFillTheStep()
    {
        for (const std::string words : {"schedule=sharded", "schedule=grouped optimizer_state=streamed",
                                        "schedule=interleaved host_samples_per_s=100", "mode=inference"}) {
            const Result result = run("stages=4 accumulation=8 " + words);
            const double stepMs = result.metrics["step_ms"].number();
            QVERIFY(isNear(sumOf(result, "time", "time_ms"), stepMs, 1e-9));
            QVERIFY(isNear(sumOf(result, "memory", "size_mib"), sumOf(result, "stages", "memory_mib"), 1e-9));
            for (const Track& track : result.details.timelines.at(0).tracks) {
                std::int64_t coveredNs = 0;
                for (const Span& span : track.spans) {
                    coveredNs += span.endNs - span.startNs;
                }
                QCOMPARE(static_cast<double>(coveredNs) / 1e6, stepMs);
            }
        }
        QVERIFY(run("stages=4 max_spans=100").details.timelines.at(0).isCut);
    }

    void calibrationRecoversTheCostsThatMadeItsRows()
    {
        const std::string first = "tile_efficiency=0.3 update_ms_per_mparam=0.9";
        const std::string second = "tile_efficiency=0.8 update_ms_per_mparam=0.1";
        const std::string file = header + madeRow("a", 4, 64, first) + madeRow("a", 128, 4, first) +
                                 madeRow("b", 4, 64, second) + madeRow("b", 128, 4, second);
        const std::string words = "workload=resnet18 ipus=32 stages=2 accumulation=16 ";
        const Result result = run(words + "calibration=runs.csv series=A", file);
        QVERIFY(isNear(result.metrics["fitted_efficiency"].number(), 0.3, 1e-3));
        QVERIFY(isNear(result.metrics["fitted_update_ms_per_mparam"].number(), 0.9, 1e-3));
        QVERIFY(result.warnings.empty());
        QVERIFY(isNear(metric(words + "calibration=runs.csv series=b", "samples_per_s", file), metric(words + second),
                       1e-3));
    }

    void oneRowFitsTheEfficiencyAlone()
    {
        const std::string file =
            "ipus;replicas;micro_batch;global_batch;samples_per_s\n8;8;4;320;5000,5\n16;16;4;640;\n";
        const Result result = run("ipus=8 stages=1 accumulation=10 calibration=runs.csv", file);
        QVERIFY(isNear(result.metrics["samples_per_s"].number(), 5000.5, 1e-4));
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "only the efficiency is fitted");
        VERIFY_CONTAINS(joined(result.warnings, "\n"), "lack of a samples_per_s: 1");
    }

    void withoutASeriesTheRowsMostLikeTheRunAreFitted()
    {
        const std::string file = header + "x,ResNet-18,GC200,4,1,4,8,9000\nx,ResNet-18,Bow,8,1,4,8,20000\n"
                                          "x,BERT-Base seq 128,Bow,16,2,4,8,5000\nx,BERT-Base,Bow,32,2,4,8,2000\n";
        const auto ipusFitted = [&](const std::string& words) {
            return sumOf(run("calibration=runs.csv " + words, file), "measured", "measured_ipus");
        };
        QCOMPARE(ipusFitted("workload=resnet18 chip=bow"), 8.0);
        QCOMPARE(ipusFitted("workload=bert-base chip=bow sequence_length=128"), 16.0);
        QCOMPARE(ipusFitted("workload=bert-base chip=gc200"), 32.0);
        QCOMPARE(ipusFitted("workload=vgg16 chip=gc200"), 4.0);
    }

    void mlperfPointsGoOnlyWithTheirWorkload()
    {
        QCOMPARE(sumOf(run("workload=resnet50 chip=bow"), "measured", "measured_ipus"), 16.0 + 64 + 256);
        QVERIFY(run("workload=bert-large sequence_length=128").findTable("measured") == nullptr);
        QVERIFY(run("workload=transcyclegan").findTable("measured") == nullptr);
    }

    void badCalibrationsNameTheLineAndTheCause()
    {
        const auto errorOf = [](const std::string& rows, const std::string& words = "") {
            return inputErrorOf([&] { static_cast<void>(run("calibration=runs.csv " + words, header + rows)); });
        };
        VERIFY_CONTAINS(errorOf(""), "nothing to calibrate on");
        VERIFY_CONTAINS(errorOf("mine,resnet50,bow,4,1,4,8,-5\n"), "runs.csv:2: column 'samples_per_s': '-5'");
        VERIFY_CONTAINS(errorOf("mine,resnet50,gc20,4,1,4,8,5\n"), "Did you mean 'gc200'");
        VERIFY_CONTAINS(errorOf("mine,resnet50,bow,4,3,4,8,5\n"), "runs.csv:2: ipus is 4, which is not replicas times");
        VERIFY_CONTAINS(errorOf("mine,resnet50,bow,4,1,,8,5\n"), "'micro_batch'");
        VERIFY_CONTAINS(errorOf("mine,resnet50,bow,4,4,4,2,5\n"), "runs.csv:2: an accumulation of 2 cannot fill");
        VERIFY_CONTAINS(errorOf("mine,resnet50,bow,4,1,4,8,5e6\n"), "times the peak of 4 IPUs");
        VERIFY_CONTAINS(errorOf("mine,resnet50,bow,4,1,4,8,5\n", "series=mne"), "Did you mean 'mine'");
    }
};

QTEST_APPLESS_MAIN(IpuSimulatorTest)
#include "ipu_simulator_test.moc"
