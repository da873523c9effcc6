// Do layers and networks cost what a calculation by hand says?

#include "tests/simulators/systolic/systolic_runs.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <algorithm>

using namespace accelscope;
using namespace accelscope::testing;

class SystolicSimulatorTest : public QObject {
    Q_OBJECT

private slots:
    void severalArraysDivideALayer()
    {
        // Four arrays side by side each take a quarter of the filters, and one with a single tile takes a quarter of
        // the rows.
        for (const auto& [whole, quarter] : {std::pair("m: 8, n: 512, k: 32", "m: 8, n: 128, k: 32"),
                                             {"m: 8, n: 32, k: 512", "m: 8, n: 32, k: 128"},
                                             {"m: 4000, n: 32, k: 32", "m: 1000, n: 32, k: 32"},
                                             {"m: 8, n: 32, k: 32, count: 12", "m: 8, n: 32, k: 32, count: 3"}}) {
            const auto cost = [](const std::string& sizes, const char* arrays) {
                return runYaml("layers: [{type: gemm, " + sizes + "}]", {arrays});
            };
            const Result four = cost(whole, "arrays=4");
            QCOMPARE(count(four, "total_cycles"), count(cost(quarter, "arrays=1"), "total_cycles"));
            QCOMPARE(count(four, "macs"), count(cost(whole, "arrays=1"), "macs"));
        }
        for (const char* workload :
             {"workload=resnet18", "workload=mobilenetv2", "workload=gnmt", "workload=llama3-8b-decode"}) {
            for (const char* memory : {"bandwidth=8", "dram=hbm2"}) {
                const Result one = run({workload, memory, "dataflow=best"});
                const Result six = run({workload, memory, "dataflow=best", "arrays=6"});
                QCOMPARE(count(six, "macs"), count(one, "macs"));
                QVERIFY(count(six, "total_cycles") < count(one, "total_cycles"));
                QVERIFY(6 * count(six, "compute_cycles") >= count(six, "macs") / 32 / 32);
            }
        }
        const Result tpu = runYaml("layers: [{type: gemm, m: 65536, n: 8192, k: 8192}]", {"config=tpu-v4"});
        QVERIFY(tpu.metrics["tops"].number() > 250 &&
                tpu.metrics["tops"].number() < 275.3); // its published peak is 275
    }

    void groupsDivideTheWork()
    {
        QCOMPARE(
            count(runYaml("{input: [4, 10, 10], layers: [{type: conv, filters: 4, kernel: 3, groups: 4}]}"), "macs"),
            2304);
    }

    void paddingCostsMacsButIsNotFetched()
    {
        const Result result = runYaml("{input: [1, 8, 8], layers: [{type: conv, filters: 1, kernel: 3, padding: 1}]}");
        QCOMPARE(count(result, "macs"), 576);
        QCOMPARE(count(result, "dram_ifmap_reads"), 64);
    }

    void aBatchSharesEachTilesFillAndDrain()
    {
        // 64 tiles of 2 x 8 + 8 + batch - 2 cycles.
        const std::string dense = "{input: [64], layers: [{type: dense, outputs: 64}]}";
        QCOMPARE(count(runYaml(dense, {"rows=8", "cols=8"}), "compute_cycles"), 1472);
        QCOMPARE(count(runYaml(dense, {"rows=8", "cols=8", "batch=8"}), "compute_cycles"), 1920);
    }

    void countsPast63BitsAreRefused()
    {
        const auto isRefused = [](const std::string& sizes, const Arguments& arguments) {
            const std::string error =
                inputErrorOf([&] { runYaml("layers: [{type: gemm, " + sizes + "}]", arguments); });
            return error.find("2^63") != std::string::npos;
        };
        QVERIFY(isRefused("m: 2097152, n: 2097152, k: 2097152", {}));
        QVERIFY(!isRefused("m: 2097151, n: 2097152, k: 2097152", {"rows=1024", "cols=1024"}));
        QVERIFY(isRefused("m: 1, n: 1000000000, k: 1000000000", {"rows=1", "cols=1", "bandwidth=0.001"}));
    }

    void oneLlamaDecodeStepEqualsACalculationByHand()
    {
        constexpr std::int64_t width = 4096;
        constexpr std::int64_t kvWidth = 1024;
        constexpr std::int64_t inner = 14336;
        constexpr std::int64_t vocabulary = 128256;
        constexpr std::int64_t context = 3000;
        constexpr std::int64_t weights = 32 * width * (2 * width + 2 * kvWidth + 3 * inner) + width * vocabulary;
        const Result result =
            run({"workload=llama3-8b-decode", "kv_length=3000", "weight_bits=4", "activation_bits=16"});

        // Each weight is used once. Each of the 32 heads scores, and then sums, 128 values for every position.
        QCOMPARE(count(result, "macs"), weights + 32 * (2 * width * context));
        // Four heads share each key and value, so the cache is read once.
        constexpr std::int64_t cache = 32 * (2 * kvWidth * context);
        QCOMPARE(count(result, "dram_filter_reads"), weights + cache);
        // Seven products of a block read a token's vector, one the scores, and one the feed-forward part's inner
        // vector.
        constexpr std::int64_t inputs = 32 * (7 * width + 32 * context + inner) + width;
        QCOMPARE(count(result, "dram_ifmap_reads"), inputs);
        constexpr std::int64_t outputs = 32 * (4 * width + 2 * kvWidth + 32 * context + 2 * inner) + vocabulary;
        QCOMPARE(count(result, "dram_ofmap_writes"), outputs);
        QCOMPARE(count(result, "dram_bytes"), weights / 2 + 2 * (cache + inputs + outputs));

        // With activations on chip, only the new keys and values and the logits are written.
        const Result kept = run({"workload=llama3-8b-decode", "kv_length=3000", "keep_activations=true"});
        QCOMPARE(count(kept, "dram_bytes"), weights + cache + 32 * (2 * kvWidth) + vocabulary);
    }

    void activationsStayOnChipWhileAllLiveOnesFit()
    {
        // The middle layer's input and output are 1 KiB each, and the first layer's input is 16 bytes.
        const std::string net = "{input: [16], layers: [{type: dense, outputs: 1024, activation: relu, repeat: 2}, "
                                "{type: dense, outputs: 8}]}";
        const Result fits = runYaml(net, {"keep_activations=true", "ifmap_kib=4"});
        QCOMPARE(count(fits, "dram_ifmap_reads"), 16);
        QCOMPARE(count(fits, "dram_ofmap_writes"), 8);
        const Result spills = runYaml(net, {"keep_activations=true", "ifmap_kib=3"});
        QCOMPARE(count(spills, "dram_ifmap_reads"), 16 + 2048);
        QCOMPARE(count(spills, "dram_ofmap_writes"), 8 + 2048);
    }

    void theVectorUnitIsCostedApartFromTheArray()
    {
        const std::string start = "{input: [64], layers: [{name: a, type: dense, outputs: 64}";
        const Arguments design{"vector_lanes=8", "bandwidth=4", "clock_mhz=1"};
        const Result plain = runYaml(start + "]}", design);
        const Result more = runYaml(start + ", {name: s, type: softmax}, {type: add, from: [s, input]}]}", design);
        QCOMPARE(count(more, "total_cycles"), count(plain, "total_cycles"));
        // Softmax is fused, and takes 5 x 64 / 8 cycles. The sum waits 64 / 4 cycles for its other operand.
        QCOMPARE(count(more, "vector_cycles"), 40 + 16);
        QCOMPARE(count(more, "vector_dram_bytes"), 64);
        QCOMPARE(more.metrics["latency_ms"].number(), plain.metrics["latency_ms"].number() + 0.056);
    }

    void energyAndAreaCanBeFollowedOnPaper()
    {
        const Result result = runYaml("layers: [{type: gemm, m: 4, n: 4, k: 4}]",
                                      {"rows=4", "cols=4", "ifmap_kib=1024", "filter_kib=1024", "ofmap_kib=4096",
                                       "mac_pj=1", "sram_pj_per_byte=2", "dram_pj_per_byte=10", "leakage_mw_per_mm2=3",
                                       "cell_um2=62500", "sram_mm2_per_mib=1", "lane_um2=250000"});
        QCOMPARE(result.metrics["area_mm2"].number(), 1.0 + 6 + 1);
        // Each operand's 16 words cross its SRAM twice, the largest at twice the cost. 24 mW leak for 14 ns.
        QCOMPARE(result.metrics["energy_pj"].number(), 64.0 + 32 * (2 + 2 + 4) + 48 * 10 + 24 * 14);
    }

    void eachLayerSaysWhatBoundsIt()
    {
        const auto boundOf = [](const std::string& sizes, const Arguments& arguments) {
            return runYaml("layers: [{type: gemm, " + sizes + "}]", arguments)
                .findTable("layers")
                ->at(0, "bound")
                .text();
        };
        QCOMPARE(boundOf("m: 4096, n: 64, k: 64", {}), "compute");
        QCOMPARE(boundOf("m: 4096, n: 1, k: 9", {}), "unused cells");
        QCOMPARE(boundOf("m: 1, n: 64, k: 64", {}), "fill and drain");
        QCOMPARE(boundOf("m: 4096, n: 64, k: 64", {"bandwidth=1"}), "bandwidth");
    }

    void everyNetworksPartsAddUpOnEveryPreset()
    {
        for (const Choice& network : systolicSimulator().descriptor().findParameter("workload")->choices) {
            for (const Choice& preset : systolicSimulator().descriptor().findParameter("config")->choices) {
                const Result result = run({"workload=" + network.name, "config=" + preset.name, "dataflow=best"});
                const Record& metrics = result.metrics;
                QCOMPARE(count(result, "total_cycles"),
                         count(result, "compute_cycles") + count(result, "stall_cycles"));
                QCOMPARE(metrics["utilization"].number() + metrics["lost_unused_cells"].number() +
                             metrics["lost_fill_drain"].number() + metrics["lost_stalls"].number(),
                         1.0);
                for (const char* metric : {"macs", "total_cycles", "vector_cycles", "latency_ms", "energy_pj"}) {
                    QCOMPARE(columnSum(result, "layers", metric), metrics[metric].number());
                }
                QCOMPARE(columnSum(result, "energy", "energy_pj"), metrics["energy_pj"].number());
                QCOMPARE(columnSum(result, "vector", "vector_cycles"), metrics["vector_cycles"].number());
            }
        }
    }

    void moreRoomForActivationsNeverCostsANetworkAnything()
    {
        for (const char* workload : {"workload=resnet50", "workload=squeezenet", "workload=vit-b", "workload=gnmt"}) {
            Result before = run({workload, "config=mobile", "ifmap_kib=1"});
            for (int kib = 50; kib < 20'000; kib += kib / 2) {
                Result after = run({workload, "config=mobile", "ifmap_kib=" + std::to_string(kib)});
                for (const char* metric : {"total_cycles", "vector_cycles", "dram_bytes", "vector_dram_bytes"}) {
                    QVERIFY(count(after, metric) <= count(before, metric));
                }
                before = std::move(after);
            }
        }
    }

    void theTpuPresetFollowsThePublishedRoofline()
    {
        // Jouppi et al., ISCA 2017: the applications' MACs for each weight byte, under 92 TOPS and 34 GB/s.
        for (const int intensity : {64, 96, 168, 200, 1750, 2888}) {
            const Result result = runYaml("{input: [2048], layers: [{type: dense, outputs: 2048, repeat: 12}]}",
                                          {"config=tpu-v1", "batch=" + std::to_string(intensity)});
            const double share = result.metrics["tops"].number() / std::min(92.0, 2 * intensity * 0.034);
            QVERIFY(share > 0.85 && share <= 1);
        }
    }
};

QTEST_APPLESS_MAIN(SystolicSimulatorTest)
#include "systolic_simulator_test.moc"
