// Are SCALE-Sim's files read, and does its convention give its figures?

#include "core/base/statistics.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "tests/simulators/systolic/systolic_runs.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <algorithm>
#include <cmath>
#include <map>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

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

class SystolicScalesimTest : public QObject {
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
            const RunSpec spec = makeSpec(systolicSimulator(), {"config=" + publicFile(file)});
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
            return simulate(systolicSimulator(), arguments,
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
};

QTEST_APPLESS_MAIN(SystolicScalesimTest)
#include "systolic_scalesim_test.moc"
