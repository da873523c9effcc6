// Do a design's costs follow from its sizes, its node and its DRAM, and does what the user gives win?

#include "core/base/text.h"
#include "simulators/shared/technology/logic.h"
#include "tests/simulators/spatial/spatial_examples.h"
#include "tests/support/expectations.h"
#include "tests/support/result_tables.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string design = R"(architecture:
  nodes:
    - !Container {name: System, attributes: {technology: 32nm, datawidth: 8}}
    - !Component {name: DRAM, class: DRAM, attributes: {type: DDR3}}
    - !Component {name: Buffer, class: SRAM, attributes: {depth: 1024, width: 64}}
    - !Container {name: PE, spatial: {meshX: 2, meshY: 2}}
    - !Component {name: Spad, class: regfile, attributes: {entries: 16}}
    - !Component {name: mac, class: intmac, attributes: {multiplier_width: 8}}
problem: {P: 64, C: 64, K: 4}
)";

/// Two elements have a filter each. A tile in Buffer is 8 channels of all 64 positions, and it takes 8,192 cycles.
const std::string schedule = "schedule={DRAM: {temporal: C8 K2}, Buffer: {temporal: P64}, PE: {keep: [], x: K2}, Spad: "
                             "{keep: [Weights], temporal: C8}}";

Result runDesign(Arguments arguments, const std::string& text = design, const std::string& table = {})
{
    arguments.insert(arguments.begin(), {"arch=d.yaml", "workload=d.yaml", "links=false"});
    return runSpatial(arguments, {InputFile::fromBytes("d.yaml", text), InputFile::fromBytes("table.yaml", table)});
}

Result runGiven(Arguments arguments = {}, const std::string& text = design, const std::string& table = {})
{
    arguments.push_back(schedule);
    return runDesign(arguments, text, table);
}

Result runPreset(Arguments arguments)
{
    arguments.insert(arguments.end(), {"workload=l.yaml", "scheduler=greedy"});
    return runSpatial(arguments, {InputFile::fromBytes("l.yaml", "problem: {R: 3, S: 3, P: 14, Q: 14, C: 32, K: 64}")});
}

double energyOf(const Result& result, std::string_view level, std::string_view tensor)
{
    const Table& table = *result.findTable("energy");
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.at(row, "level").text() == level && table.at(row, "tensor").text() == tensor) {
            return table.at(row, "energy_pj").number();
        }
    }
    return 0;
}

} // namespace

class SpatialHardwareTest : public QObject {
    Q_OBJECT

private slots:
    void aFilesComponentsCostWhatTheTechnologySays()
    {
        const Result result = runGiven();
        const Process process(32);
        const SramCost sram = process.sram(8192, 64);
        // Twice over, 64 x 64 inputs are written to Buffer and read from it, 8 to a block.
        QCOMPARE(energyOf(result, "Buffer", "Inputs"), 1024 * (sram.readPj + sram.writePj));
        QCOMPARE(energyOf(result, "Buffer", "Leakage"), sram.leakageMw * 8192);
        QCOMPARE(ofBlock(result, "Buffer", "area_mm2").number(), sram.areaUm2 / 1e6);
        QCOMPARE(energyOf(result, "mac", "Arithmetic"), 16384 * process.mac({8, 8, 16}).energyPj);
        QCOMPARE(energyOf(result, "DRAM", "Inputs"), 8192.0 * 8 * 70);
        const double logicUm2 = 4 * (process.mac({8, 8, 16}).areaUm2 + process.registerFile(16, 8).areaUm2);
        QCOMPARE(ofBlock(result, "Clock", "energy_pj").number(), 8192 * process.clockPjPerCycle(logicUm2));
        QCOMPARE(metric(result, "area_mm2"), (sram.areaUm2 + logicUm2 + Process::wiringUm2(logicUm2)) / 1e6);
        QVERIFY(ofBlock(result, "Wires", "energy_pj").number() > 0);
        QCOMPARE(columnSum(result, "energy", "energy_pj"), metric(result, "energy_pj"));
        QVERIFY(hasWarning(result, "by our model at 32 nm"));
    }

    void theUsersNodeAndDramKindWinOverTheFiles()
    {
        QCOMPARE(ofBlock(runGiven({"node_nm=7"}), "Buffer", "area_mm2").number(),
                 Process(7).sram(8192, 64).areaUm2 / 1e6);
        QCOMPARE(energyOf(runGiven({"dram_kind=lpddr4"}), "DRAM", "Inputs"), 8192.0 * 8 * 8);
        QCOMPARE(energyOf(runGiven({"dram=hbm2"}), "DRAM", "Inputs"), 8192 * 8 * 3.9);
        QVERIFY(energyOf(runGiven({}, replacedAll(design, "intmac", "fpmac")), "mac", "Arithmetic") !=
                energyOf(runGiven(), "mac", "Arithmetic"));
    }

    void blocksNestAsTheInstancesDo()
    {
        const Result simba = runPreset({});
        QCOMPARE(ofBlock(simba, "WeightBuffer", "parent").text().c_str(), "Lane");
        QCOMPARE(ofBlock(simba, "Lane", "parent").text().c_str(), "PE");
        QCOMPARE(ofBlock(simba, "Lane", "instances").integer(), 128);
        QCOMPARE(ofBlock(simba, "AccumulationBuffer", "bytes").integer(), 64 * 3);
        QVERIFY(ofBlock(simba, "DRAM", "parent").isMissing() && ofBlock(simba, "DRAM", "area_mm2").isMissing());
        VERIFY_CONTAINS(ofBlock(simba, "InputBuffer", "parameters").text(), "input_buffer_words");
        QCOMPARE(ofBlock(simba, "MAC", "busy").number(), metric(simba, "utilization"));
        QCOMPARE(ofBlock(runPreset({"arch=eyeriss"}), "PE", "instance_rows").integer(), 12);

        const Result file = runGiven();
        QCOMPARE(ofBlock(file, "Spad", "parent").text().c_str(), "PE");
        QCOMPARE(flowBytes(file, "DRAM", "Buffer"), 8192.0 + 256);
        QCOMPARE(flowBytes(file, "Buffer", "DRAM"), 256.0);
        QCOMPARE(flowBytes(file, "Spad", "mac"), 16384.0);
        QCOMPARE(flowBytes(file, "mac", "Buffer"), 16384.0);
        const Result clash = runDesign({}, replacedAll(replacedAll(design, "Buffer", "Clock"), "Spad", "PE"));
        QCOMPARE(ofBlock(clash, "Clock", "kind").text().c_str(), "sram");
    }

    void aLargerBufferCostsMoreEnergyAndArea()
    {
        for (const std::string level : {"Buffer", "Spad"}) {
            Result before = runGiven({"level." + level + ".words=1024"});
            for (int words = 4096; words <= 1 << 24; words *= 4) {
                Result after = runGiven({"level." + level + ".words=" + std::to_string(words)});
                QVERIFY(energyOf(after, level, "Weights") > energyOf(before, level, "Weights"));
                QVERIFY(metric(after, "area_mm2") > metric(before, "area_mm2"));
                before = std::move(after);
            }
        }
    }

    void aGivenEnergyIsAllThatItsPartCosts()
    {
        const Result some = runPreset({"arch=eyeriss", "mac_pj=2"});
        QCOMPARE(ofBlock(some, "MAC", "energy_pj").number(), 2 * metric(some, "macs"));
        QVERIFY(ofBlock(some, "Clock", "energy_pj").number() <
                ofBlock(runPreset({"arch=eyeriss"}), "Clock", "energy_pj").number());
        const Result all = runPreset({"arch=eyeriss", "mac_pj=2", "input_buffer_pj=0", "weight_buffer_pj=0",
                                      "output_buffer_pj=0", "global_buffer_pj=0", "dram_pj=0"});
        QCOMPARE(metric(all, "energy_pj"), 2 * metric(all, "macs"));
        QCOMPARE(all.metrics["area_mm2"], some.metrics["area_mm2"]);
    }

    void precisionChangesMacsCapacityAndTraffic()
    {
        const Result usual = runGiven();
        QCOMPARE(runGiven({"weight_bits=8", "activation_bits=8"}).metrics["energy_pj"], usual.metrics["energy_pj"]);
        const Result narrow = runGiven({"weight_bits=4"});
        QCOMPARE(countsOf(usual, "Spad", "Weights").c_str(), "8 2 8192 128 0");
        QCOMPARE(countsOf(narrow, "Spad", "Weights").c_str(), "4 2 4096 64 0");
        QCOMPARE(countsOf(narrow, "Buffer", "Inputs"), countsOf(usual, "Buffer", "Inputs"));
        QCOMPARE(energyOf(narrow, "mac", "Arithmetic"), 16384 * Process(32).mac({4, 8, 12}).energyPj);
        QCOMPARE(flowBytes(runGiven({"activation_bits=16"}), "Buffer", "DRAM"), 512.0);
        VERIFY_CONTAINS(runGiven({"weight_bits=32"}).reason, "Spad needs a capacity of 32 words");

        // Simba's 8-bit register widens to hold a weight, and its 24-bit sums grow with the product.
        QCOMPARE(runPreset({"weight_bits=8", "activation_bits=8"}).metrics["edp"], runPreset({}).metrics["edp"]);
        const Result wide = runPreset({"weight_bits=16", "activation_bits=16"});
        QCOMPARE(ofBlock(wide, "Registers", "bytes").integer(), 2);
        QVERIFY(std::abs(flowBytes(wide, "MAC", "AccumulationBuffer") /
                             flowBytes(runPreset({}), "MAC", "AccumulationBuffer") -
                         40.0 / 24) < 0.01);
    }

    void aLevelsSettingsAreThoseOfThePresetOrTheFile()
    {
        const auto isSame = [](const Result& a, const Result& b) {
            return a.metrics["edp"] == b.metrics["edp"] && a.metrics["area_mm2"] == b.metrics["area_mm2"];
        };
        QVERIFY(isSame(runPreset({"level.GlobalBuffer.words=4096"}), runPreset({"global_buffer_words=4096"})));
        QVERIFY(isSame(runPreset({"arch=eyeriss", "level.GlobalBuffer.words=1MiB"}),
                       runPreset({"arch=eyeriss", "global_buffer_words=524288"})));
        QVERIFY(isSame(runPreset({"arch=eyeriss", "global_buffer_words=8KiB", "dram_bandwidth=0.4GB/s"}),
                       runPreset({"arch=eyeriss", "global_buffer_words=4096", "dram_bandwidth=1"})));
        QVERIFY(isSame(runPreset({"level.DRAM.bandwidth=2GB/s"}), runPreset({"dram_bandwidth=2"})));
        QVERIFY(isSame(runPreset({"level.InputBuffer.instances=4"}), runPreset({"pes=4"})));
        QVERIFY(isSame(runPreset({"level.PE.instances=4", "level.Lane.instances=8"}), runPreset({"pes=4", "lanes=2"})));
        QVERIFY(isSame(runPreset({"arch=eyeriss", "level.MAC.instances=336"}),
                       runPreset({"arch=eyeriss", "pe_columns=28"})));
        QVERIFY(
            isSame(runDesign({"level.PE.instances=8"}), runDesign({}, replacedAll(design, "meshX: 2", "meshX: 4"))));
        QVERIFY(isSame(runGiven({"level.Spad.word_bits=16"}),
                       runGiven({}, replacedAll(design, "entries: 16", "entries: 16, datawidth: 16"))));
        QCOMPARE(runGiven({"level.DRAM.bandwidth=0.5"}).metrics["cycles"].integer(), 2 * (8192 + 256 + 256));
        QVERIFY(hasWarning(runPreset({"global_buffer_pj=1", "level.GlobalBuffer.words=4096"}),
                           "GlobalBuffer keeps the energy"));
    }

    void badSettingsAreNamed()
    {
        VERIFY_REFUSED(runGiven({"level.Bufer.words=8"}),
                       "level.Bufer.words: unknown level 'Bufer'. Did you mean 'Buffer'?");
        VERIFY_REFUSED(runGiven({"level.Buffer.word=8"}), "Did you mean 'words'?");
        VERIFY_REFUSED(runGiven({"level.Buffer=8"}), "as in level.NAME.words");
        VERIFY_REFUSED(runGiven({"level.Buffer.words=1.5"}), "is not a whole number");
        VERIFY_REFUSED(runGiven({"level.Buffer.words=1GB/s"}), "nor a size such as 64KiB");
        VERIFY_REFUSED(runGiven({"level.Buffer.bandwidth=1MiB"}), "words a cycle");
        VERIFY_REFUSED(runGiven({"level.mac.words=8"}), "stores nothing");
        VERIFY_REFUSED(runPreset({"level.WeightBuffer.instances=24"}), "Give a multiple of 16");
        VERIFY_REFUSED(runGiven({"node_nm=3"}), "from 7 to 90 nm");
        VERIFY_REFUSED(runGiven({}, replacedAll(design, "32nm", "130nm")), "d.yaml:3: 'technology' is '130nm'");
        VERIFY_REFUSED(runDesign({"dram=ddr4"}, replacedAll(design, "class: DRAM, attributes: {type: DDR3}",
                                                            "class: SRAM, attributes: {entries: 9999}")),
                       "is no DRAM");
        VERIFY_REFUSED(runGiven({"dram=ddr4", "trace_layer=2"}), "there is no layer 2");
    }

    void aTableReplacesOnlyThePartsThatItNames()
    {
        const std::string tables = R"(ERT:
  tables:
    - {name: "top.Buffer[1..1]", actions: [{name: read, energy: 2}, {name: write, energy: 3}, {name: leak, energy: 0.5}]}
ART:
  tables:
    - {name: "top.PE[0..3].mac", area: 100}
    - {name: "top.PE[0..3].router[1..2]", area: 1000}
)";
        const Result result = runGiven({"ert=table.yaml", "art=table.yaml"}, design, tables);
        QCOMPARE(energyOf(result, "Buffer", "Inputs"), 1024.0 * (2 + 3));
        QCOMPARE(energyOf(result, "Buffer", "Leakage"), 0.5 * 8192);
        QCOMPARE(energyOf(result, "mac", "Arithmetic"), energyOf(runGiven(), "mac", "Arithmetic"));
        QCOMPARE(ofBlock(result, "mac", "area_mm2").number(), 400e-6);
        QCOMPARE(ofBlock(result, "router", "area_mm2").number(), 8000e-6);

        const auto with = [&](const std::string& from, const std::string& to) {
            return runGiven({"ert=table.yaml", "art=table.yaml"}, design, replacedAll(tables, from, to));
        };
        VERIFY_REFUSED(with("energy: 2", "energy: -2"), "table.yaml:3");
        VERIFY_REFUSED(with("area: 100}", "area: big}"), "table.yaml:6");
        VERIFY_REFUSED(with("name: read", "name: fetch"), "table.yaml:3: 'Buffer' has no action 'read'");
        VERIFY_REFUSED(with("top.Buffer", "top.Bufer"), "Did you mean 'Buffer'?");
        VERIFY_REFUSED(with("ERT:", "Energy:"), "there is no 'ERT' section");
    }

    void shortStridedRunsAreSlowerThanAStream()
    {
        const auto latency = [](const Arguments& arguments) { return metric(runGiven(arguments), "latency_ms"); };
        // With channels innermost, a tile is 64 runs of 8 bytes. With the width innermost, it is one run.
        const double strided = latency({"dram=ddr4", "clock_mhz=100000"});
        QVERIFY(strided > 4 * latency({"dram=ddr4", "clock_mhz=100000", "dram_layout=nchw"}));
        QVERIFY(strided < latency({"dram=ddr4", "clock_mhz=100000", "packed_weights=false"}));
        QVERIFY(std::abs(latency({"dram=ddr4", "clock_mhz=200000"}) / strided - 1) < 1e-4);
        QVERIFY(latency({"dram=ddr4", "clock_mhz=100000", "dram_channels=4"}) <= strided);
    }

    void whatDoesNotFitOrKeepUpIsWarnedOf()
    {
        QVERIFY(
            hasWarning(runSpatial({"workload=llama3-8b-decode", "scheduler=greedy", "dram=gddr6", "weight_bits=32"}),
                       "in DRAM, whose capacity is"));
        QVERIFY(hasWarning(runPreset({"dram_gib=1e-5"}), "in DRAM, whose capacity is"));
        QVERIFY(hasWarning(runPreset({"level.GlobalBuffer.words=1GiB"}), "GlobalBuffer is too slow for the clock"));
        QVERIFY(runPreset({"dram=ddr4"}).warnings.empty());
    }

    void oneLayerRunsAlone()
    {
        const Result all = runSpatial({"workload=alexnet", "scheduler=greedy"});
        const Table& layers = *all.findTable("layers");
        const Result one =
            runSpatial({"workload=alexnet", "scheduler=greedy", "layer=" + layers.at(2, "layer").text()});
        QCOMPARE(one.metrics["energy_pj"], layers.at(2, "energy_pj"));
        VERIFY_REFUSED(runSpatial({"layer=conv_1"}), "Did you mean 'conv1'?");
    }
};

QTEST_APPLESS_MAIN(SpatialHardwareTest)
#include "spatial_hardware_test.moc"
