// The systolic array on the shared hardware model: technology, DRAM devices, blocks and flows.

#include "core/base/text.h"
#include "core/model/declarations.h"
#include "simulators/shared/technology/logic.h"
#include "simulators/simulators.h"
#include "tests/simulators/systolic/systolic_runs.h"
#include "tests/support/expectations.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <cmath>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Result runProduct(const std::string& sizes, const Arguments& arguments)
{
    return runYaml("layers: [{type: gemm, " + sizes + "}]", arguments);
}

double metric(const Arguments& arguments, std::string_view name)
{
    return run(arguments).metrics[name].number();
}

std::string warningsOf(const Arguments& arguments)
{
    return joined(run(arguments).warnings, "\n");
}

} // namespace

class SystolicHardwareTest : public QObject {
    Q_OBJECT

private slots:
    void blocksAndFlowsCanBeFollowedOnPaper()
    {
        // Two row folds of 14 cycles each. The second reads back the partial sums of the first.
        const Result result = runProduct("m: 4, n: 4, k: 8", {"rows=4", "cols=4", "accumulator_bits=32"});
        QCOMPARE(flowBytes(result, "DRAM", "Input SRAM"), 32.0);
        QCOMPARE(flowBytes(result, "Filter SRAM", "Array"), 32.0);
        QCOMPARE(flowBytes(result, "Array", "Output SRAM"), 2 * 16 * 4.0);
        QCOMPARE(flowBytes(result, "Output SRAM", "Array"), 16 * 4.0);
        QCOMPARE(flowBytes(result, "Output SRAM", "DRAM"), 16.0);
        QCOMPARE(ofBlock(result, "Array", "busy").number(), 128.0 / 16 / 28);
        QCOMPARE(ofBlock(result, "Input SRAM", "busy").number(), 8.0 / 28);

        // The input SRAM is four bytes wide, is written and read eight times, and leaks for 28 ns.
        const Process process(45);
        const SramCost sram = process.sram(512 * 1024, 32);
        QCOMPARE(ofBlock(result, "Input SRAM", "energy_pj").number(),
                 8 * (sram.readPj + sram.writePj) + 28 * sram.leakageMw);
        const LogicCost cell = process.mac({}) + process.registers(48);
        QCOMPARE(ofBlock(result, "Array", "energy_pj").number(),
                 128 * cell.energyPj + 28 * process.leakageMw(16 * cell.areaUm2));
        QVERIFY(ofBlock(result, "Clock", "energy_pj").number() > 28 * process.clockPjPerCycle(16 * cell.areaUm2));
        QVERIFY(ofBlock(result, "Wires", "energy_pj").number() > 0);
        QVERIFY(ofBlock(result, "DRAM", "area_mm2").isMissing());
    }

    void costsFollowTheNodeTheSizesAndThePrecision_data()
    {
        QTest::addColumn<QString>("dearer");
        for (const char* setting : {"node_nm=65", "weight_bits=16", "activation_bits=16", "number_format=float",
                                    "accumulator_bits=32", "filter_kib=8192"}) {
            QTest::newRow(setting) << setting;
        }
    }
    void costsFollowTheNodeTheSizesAndThePrecision()
    {
        QFETCH(QString, dearer);
        const Record base = runProduct("m: 256, n: 256, k: 256", {}).metrics;
        const Record changed = runProduct("m: 256, n: 256, k: 256", {dearer.toStdString()}).metrics;
        QVERIFY(changed["energy_pj"].number() > base["energy_pj"].number());
        QVERIFY(changed["area_mm2"].number() > base["area_mm2"].number());
    }

    void aDeviceKeepsItsSpeedUnderAnyClock()
    {
        const auto dramMs = [](const char* clock, const char* channels) {
            return metric({"workload=gnmt", "dram=lpddr4", "dram_layout=tiled", clock, channels}, "dram_ms");
        };
        const double one = dramMs("clock_mhz=500", "dram_channels=1");
        QVERIFY(std::abs(dramMs("clock_mhz=2000", "dram_channels=1") / one - 1) < 1e-3);
        QVERIFY(std::abs(4 * dramMs("clock_mhz=500", "dram_channels=4") / one - 1) < 0.1);
    }

    void shortStridedRowsAreSlowerThanAStream()
    {
        const auto on = [](const char* layout) {
            return runProduct("m: 2048, n: 2048, k: 2048", {"rows=16", "cols=16", "dram=ddr4_bg", layout});
        };
        const Result strided = on("dram_layout=row-major");
        const Result tiled = on("dram_layout=tiled");
        QCOMPARE(strided.metrics["dram_bytes"].integer(), tiled.metrics["dram_bytes"].integer());
        // A run of 16 bytes uses a quarter of a request.
        QVERIFY(strided.metrics["dram_ms"].number() > 3.5 * tiled.metrics["dram_ms"].number());
        QVERIFY(strided.metrics["total_cycles"].integer() > tiled.metrics["total_cycles"].integer());
        VERIFY_CONTAINS(joined(strided.warnings, "\n"), "Give dram_layout=tiled");
        QVERIFY(tiled.warnings.empty());
    }

    void aLayersEstimateIsCloseToPlayingItsTrace()
    {
        std::vector<double> errors;
        int turn = 0;
        for (const char* device : {"dram=ddr4", "dram=ddr4_bg", "dram=lpddr4", "dram=gddr6", "dram=hbm2"}) {
            for (const char* dataflow : {"dataflow=ws", "dataflow=os", "dataflow=is"}) {
                for (const char* side : {"16", "32", "128"}) {
                    const std::size_t layer = static_cast<std::size_t>(turn++ * 5 % 21);
                    const Result result = run({"workload=resnet18", device, dataflow, std::string("rows=") + side,
                                               std::string("cols=") + side, "trace_layer=" + std::to_string(layer + 1),
                                               "trace_requests=5000000"});
                    const OutputFile& trace = result.details.files.back();
                    QCOMPARE(trace.name, "dram_layer" + std::to_string(layer + 1) + ".trace");
                    const Result played =
                        simulate(builtInCatalog().at("memory"), {"kind=dram", device, "outstanding=0", "trace=t.trace"},
                                 {InputFile::fromBytes("t.trace", trace.content)});
                    errors.push_back(std::abs(result.findTable("layers")->at(layer, "dram_ms").number() /
                                                  played.metrics["latency_ms"].number() -
                                              1));
                }
            }
        }
        std::ranges::sort(errors);
        const double middle = errors[errors.size() / 2];
        qInfo("%zu layers: median %.3f, 90th percentile %.3f, worst %.3f", errors.size(), middle,
              errors[errors.size() * 9 / 10], errors.back());
        QVERIFY(middle <= 0.1);
    }

    void aRunThatOverfillsDramSaysSo()
    {
        const Arguments decode{"config=tpu-v1", "workload=llama3-8b-decode"};
        VERIFY_CONTAINS(warningsOf(concatenated<std::string>({decode, {"batch=512", "kv_length=131072"}})),
                        "TiB in DRAM, whose capacity is 8 GiB");
        QVERIFY(warningsOf(concatenated<std::string>({decode, {"weight_bits=4"}})).find("capacity") ==
                std::string::npos);
    }

    void aBufferTooSlowForTheClockSaysSo()
    {
        VERIFY_CONTAINS(warningsOf({"ifmap_kib=65536", "clock_mhz=3000"}), "the ifmap SRAM is too slow for the clock");
        for (const Choice& preset : builtInCatalog().at("systolic").descriptor().findParameter("config")->choices) {
            QCOMPARE(warningsOf({"config=" + preset.name}), "");
        }
    }

    void badHardwareNamesWhatIsAllowed()
    {
        VERIFY_REFUSED(run({"dram=ddr5"}), "hbm2");
        VERIFY_REFUSED(run({"node_nm=3"}), "7");
        VERIFY_REFUSED(run({"dram=ddr4", "trace_layer=55"}), "from 1 to 54");
    }
};

QTEST_APPLESS_MAIN(SystolicHardwareTest)
#include "systolic_hardware_test.moc"
