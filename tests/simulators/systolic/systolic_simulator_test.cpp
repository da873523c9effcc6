#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "simulators/systolic/systolic_simulator.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"
#include "tests/support/simulate.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const Simulator& simulator()
{
    static const std::unique_ptr<Simulator> made = systolic::makeSimulator();
    return *made;
}

Result run(const Arguments& arguments)
{
    return simulate(simulator(), arguments);
}

Result runFile(const std::string& parameter, const std::string& name, const std::string& content, Arguments arguments)
{
    arguments.push_back(parameter + "=" + name);
    return simulate(simulator(), arguments, {InputFile::fromBytes(name, content)});
}

Result runYaml(const std::string& content, const Arguments& arguments = {})
{
    return runFile("workload", "net.yaml", content, arguments);
}

std::int64_t count(const Result& result, std::string_view metric)
{
    return result.metrics[metric].integer();
}

/// One row of a reference table.
struct Row {
    const TextTable& table;
    std::size_t index = 0;

    std::string operator[](std::string_view column) const
    {
        return std::string(table.cell(index, table.column(column)));
    }
    [[nodiscard]] std::int64_t integer(std::string_view column) const
    {
        return table.integer(index, table.column(column));
    }
};

Result runReferenceCase(const Row& row)
{
    std::string topology = "layer";
    for (const char* column : row["form"] == "gemm" ? std::vector{"m", "n", "k"}
                                                    : std::vector{"ifmap_h", "ifmap_w", "filter_h", "filter_w",
                                                                  "channels", "filters", "stride"}) {
        topology += "," + row[column];
    }
    return runFile("workload", "case.csv", topology,
                   {"convention=scalesim", "dataflow=" + row["dataflow"], "rows=" + row["rows"], "cols=" + row["cols"],
                    "ifmap_kib=" + row["ifmap_kb"], "filter_kib=" + row["filter_kb"], "ofmap_kib=" + row["ofmap_kb"],
                    "bandwidth=" + (row["bw_mode"] == "USER" ? row["bandwidth"] : "unlimited")});
}

std::string publicFile(const std::string& name)
{
    return referencePath("scalesim/public/" + name);
}

const std::string smallConfig = "[architecture_presets]\nArrayHeight: 4\nArrayWidth = 6 # wide\nifmapsramszkb: 1\n"
                                "FilterSramSz: 2\nOfmapSramSzkB: 3\nDataflow : OS\n";

} // namespace

class SystolicSimulatorTest : public QObject {
    Q_OBJECT

private slots:
    void theScaleSimConventionIsExactOnEveryReferenceCase()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable cases = referenceTable("scalesim/cases.csv");
        QCOMPARE(cases.rowCount(), 258U);
        std::map<std::string, int> ruled;
        for (Row row{cases}; row.index < cases.rowCount(); ++row.index) {
            const Result result = runReferenceCase(row);
            for (const char* metric :
                 {"macs", "compute_cycles", "sram_ifmap_reads", "sram_filter_reads", "sram_ofmap_writes"}) {
                QCOMPARE(count(result, metric), row.integer(metric));
            }
            // There is a rule while the operand fits, and for reads only if bandwidth is unlimited.
            const bool isCalc = row["bw_mode"] == "CALC";
            const auto readLimit = [&](const char* sram) {
                return isCalc ? 50 * (row.integer(sram) * 1024 / 100) - 1 : 0;
            };
            const std::map<std::string, std::int64_t> limits{{"dram_ifmap_reads", readLimit("ifmap_kb")},
                                                             {"dram_filter_reads", readLimit("filter_kb")},
                                                             {"dram_ofmap_writes", row.integer("ofmap_kb") * 512}};
            for (const auto& [metric, limit] : limits) {
                if (count(result, metric) <= limit) {
                    QCOMPARE(count(result, metric), row.integer(metric));
                    ++ruled[metric];
                }
            }
            if (isCalc) {
                QCOMPARE(count(result, "total_cycles"), row.integer("total_cycles"));
            }
        }
        QCOMPARE(ruled["dram_ifmap_reads"], 158);
        QCOMPARE(ruled["dram_filter_reads"], 140);
        QCOMPARE(ruled["dram_ofmap_writes"], 180);
    }

    void stallsDifferFromScaleSimsAsTheManualSays()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable cases = referenceTable("scalesim/cases.csv");
        std::map<bool, std::vector<double>> ratios; // by whether SCALE-Sim stalls
        for (Row row{cases}; row.index < cases.rowCount(); ++row.index) {
            if (row["bw_mode"] == "USER") {
                const double ours = runReferenceCase(row).metrics["total_cycles"].number();
                ratios[row.integer("stall_cycles") > 0].push_back(ours /
                                                                  static_cast<double>(row.integer("total_cycles")));
            }
        }
        const auto summary = [](const std::vector<double>& values) {
            const auto [lowest, highest] = std::ranges::minmax(values);
            return QString::asprintf("%zu: %.2f (%.2f to %.1f)", values.size(), median(values), lowest, highest);
        };
        QCOMPARE(summary(ratios[true]), "57: 0.72 (0.04 to 3.3)");
        QCOMPARE(summary(ratios[false]), "33: 1.18 (1.00 to 20.8)");
    }

    void theExportedReportsHoldScaleSimsFigures()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable cases = referenceTable("scalesim/cases.csv");
        for (Row row{cases}; row.index < cases.rowCount(); ++row.index) {
            const std::vector<OutputFile> files = runReferenceCase(row).details.files;
            const TextTable compute = readTable(files.front().name, files.front().content);
            const auto agrees = [&](const char* ours, const char* theirs) {
                return std::abs(compute.number(0, compute.column(ours)) -
                                cases.number(row.index, cases.column(theirs))) < 1e-6;
            };
            QVERIFY(agrees("Mapping Efficiency %", "mapping_eff_pct") && agrees("Compute Util %", "compute_util_pct"));
            QVERIFY(row["bw_mode"] == "USER" || agrees("Overall Util %", "overall_util_pct"));
            const TextTable access = readTable(files.back().name, files.back().content);
            QCOMPARE(Row{access}["SRAM OFMAP Writes"], row["sram_ofmap_writes"]);
        }
    }

    void wholeNetworksTakeScaleSimsCyclesLayerByLayer()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable timing = referenceTable("scalesim/timing.csv");
        std::size_t layer = 0;
        for (Row row{timing}; row.index < timing.rowCount(); ++row.index) {
            const Result result =
                run({"convention=scalesim", "config=" + publicFile("v3_scale.cfg"), "rows=" + row["rows"],
                     "cols=" + row["cols"], "workload=" + referencePath("scalesim/" + row["topology"])});
            const bool isTotal = row["layer"] == "TOTAL";
            QCOMPARE(isTotal ? count(result, "total_cycles")
                             : result.findTable("layers")->at(layer, "total_cycles").integer(),
                     row.integer("total_cycles"));
            layer = isTotal ? 0 : layer + 1;
        }
    }

    void publicTopologiesHaveEachConventionsMacs()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable files = referenceTable("scalesim/public/expected.csv");
        for (Row row{files}; row.index < files.rowCount(); ++row.index) {
            if (row.integer("layers") > 0) {
                const std::string workload = "workload=" + publicFile(row["file"]);
                QCOMPARE(count(run({workload, "skip_bad_rows=true", "convention=scalesim"}), "macs"),
                         row.integer("macs_scalesim"));
                QCOMPARE(count(run({workload, "skip_bad_rows=true"}), "macs"), row.integer("macs_floor"));
            }
        }
    }

    void configFilesOfAllThreeVersionsAreRead()
    {
        REQUIRE_REFERENCE_DATA();
        const std::map<std::string, std::string> expected{{"v1_eyeriss.cfg", "12 14 ws 108 108 108 unlimited"},
                                                          {"v2_google.cfg", "256 256 ws 6144 6144 2048 unlimited"},
                                                          {"v3_scale.cfg", "32 32 ws 64 64 64 unlimited"}};
        for (const auto& [file, values] : expected) {
            const RunSpec spec = makeSpec(simulator(), {"config=" + publicFile(file)});
            std::vector<std::string> found;
            for (const char* name : {"rows", "cols", "dataflow", "ifmap_kib", "filter_kib", "ofmap_kib", "bandwidth"}) {
                found.push_back(spec.parameters[name].toString());
            }
            QCOMPARE(joined(found, " "), values);
            QVERIFY(run({"config=" + publicFile(file)}).warnings.empty());
        }
    }

    void aConfigFileYieldsToTheUserAndWarnsOfWhatIsNotModelled()
    {
        const Result result =
            runFile("config", "a.cfg", smallConfig + "Bandwidth: 2\nInterfaceBandwidth: USER\nUseRamulatorTrace: True",
                    {"rows=8"});
        QVERIFY(result.metrics ==
                run({"rows=8", "cols=6", "ifmap_kib=1", "filter_kib=2", "ofmap_kib=3", "dataflow=os", "bandwidth=2"})
                    .metrics);
        QCOMPARE(result.warnings.size(), 2U);
    }

    void sparseWeightsCostAsAShallowerProduct()
    {
        const InputFile config = InputFile::fromBytes("a.cfg", smallConfig + "SparsitySupport: true");
        const auto runRow = [&](const std::string& row, Arguments arguments) {
            arguments.insert(arguments.end(), {"config=a.cfg", "workload=net.csv", "filter_kib=64"});
            return simulate(simulator(), arguments,
                            {config, InputFile::fromBytes("net.csv", "Layer,M,N,K,Sparsity\n" + row)});
        };
        for (const char* dataflow : {"dataflow=ws", "dataflow=os", "dataflow=is"}) {
            const Result sparse = runRow("a,30,20,67,2:4", {dataflow}); // 16 blocks keep 2 each, and so do the last 3
            const Result shallow = runRow("a,30,20,34,1:1", {dataflow});
            const Result dense = runRow("a,30,20,67,2:4", {dataflow, "weight_sparsity=dense"});
            for (const char* metric : {"macs", "compute_cycles", "sram_filter_reads", "dram_filter_reads"}) {
                QCOMPARE(count(sparse, metric), count(shallow, metric));
            }
            QCOMPARE(count(sparse, "sram_ifmap_reads") * 34, count(shallow, "sram_ifmap_reads") * 67);
            QCOMPARE(flowBytes(sparse, "DRAM", "Filter SRAM"), 34 * 20 * (8 + 2) / 8.0);
            QCOMPARE(count(dense, "macs"), 30 * 20 * 67);
            QVERIFY(sparse.warnings.empty() && dense.warnings.size() == 1);
            QVERIFY(runRow("a,30,20,67,1:1", {dataflow, "weight_sparsity=2:4"}).metrics == sparse.metrics);
        }
        // Attention multiplies activations, which have no such pattern.
        QCOMPARE(count(run({"workload=bert-base", "weight_sparsity=2:4"}), "macs"),
                 12LL * 512 * (12 * 768 * 768 / 2 + 2 * 512 * 768));
    }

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

    void theWarningOnBandwidthIsTrueOfTheFilesVersion()
    {
        const auto warningOf = [](const std::string& keys) {
            return runFile("config", "a.cfg", smallConfig + "Bandwidth: 60\nInterfaceBandwidth: USER\n" + keys, {})
                .warnings.at(0);
        };
        VERIFY_CONTAINS(warningOf(""), "SCALE-Sim 2 gives the config file's Bandwidth of 60 to each operand");
        VERIFY_CONTAINS(warningOf(""), "bandwidth=180");
        const std::string banks = "[layout]\nIfmapSRAMBankBandwidth: 1024\nFilterSRAMBankBandwidth: 512";
        VERIFY_CONTAINS(warningOf(banks),
                        "SCALE-Sim 3 reads inputs at 1024 words a cycle (IfmapSRAMBankBandwidth) and filters at 512");
        VERIFY_CONTAINS(warningOf(banks), "bandwidth=1596");
        VERIFY_REFUSED(warningOf("IfmapSRAMBankBandwidth: fast"), "a.cfg:10: IfmapSRAMBankBandwidth is 'fast'");
    }

    void slipsInAConfigFileNameTheirLine()
    {
        const auto errorOf = [](const std::string& text) {
            return QString::fromStdString(inputErrorOf([&] { runFile("config", "a.cfg", text, {}); }));
        };
        QVERIFY(
            errorOf(smallConfig + "Bandwith: 3").contains("a.cfg:8: unknown key 'Bandwith'. Did you mean 'Bandwidth'"));
        QCOMPARE(errorOf(smallConfig + "OnChipMemoryBanks: 1\nOnChipMemoryBankPorts: 2"),
                 "no error"); // as in its eyeriss.cfg
        QVERIFY(errorOf(replacedAll(smallConfig, ": 4", ": 0")).contains("a.cfg:2: ArrayHeight is '0'"));
        QVERIFY(errorOf(replacedAll(smallConfig, "OS", "rs")).contains("a.cfg:7:"));
        QVERIFY(errorOf(smallConfig + "ArrayWidth: 8").contains("already set on line 3"));
        QVERIFY(errorOf(smallConfig + "InterfaceBandwidth: USER").contains("Bandwidth is missing"));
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
        for (const Choice& network : simulator().descriptor().findParameter("workload")->choices) {
            for (const Choice& preset : simulator().descriptor().findParameter("config")->choices) {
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
