// Do energy, area and DRAM time follow from the design, and does the machine add up?

#include "core/base/units.h"
#include "simulators/batching/batching_simulator.h"
#include "simulators/shared/dram/playback.h"
#include "simulators/shared/technology/logic.h"
#include "tests/simulators/batching/toy_machine.h"
#include "tests/support/expectations.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <sstream>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// GNMT has 8 layers, each with so many weights, and as many MACs in a step.
constexpr double layerWeights = 4 * 1024 * 2048;

const Simulator& simulator()
{
    static const auto instance = batching::makeSimulator();
    return *instance;
}

Result run(const Arguments& changes = {})
{
    return simulate(simulator(),
                    overridden({"network=gnmt", "arrivals=saturated", "requests=300", "timeline_spans=0"}, changes));
}

double energyOf(const Result& result, const char* block)
{
    return ofBlock(result, block, "energy_pj").number();
}

double energyOnChip(const Result& result)
{
    return metric(result, "energy_pj") - energyOf(result, "DRAM");
}

std::string warningsOf(const Arguments& changes)
{
    std::string all;
    for (const std::string& warning : run(changes).warnings) {
        all += warning + "\n";
    }
    return all;
}

std::vector<dram::Request> requestsIn(const std::string& trace)
{
    std::vector<dram::Request> requests;
    std::istringstream lines(trace);
    std::string operation;
    for (dram::Request one; lines >> std::hex >> one.address >> operation >> std::dec >> one.earliest;) {
        one.isWrite = operation == "WRITE";
        requests.push_back(one);
    }
    return requests;
}

void addPresets()
{
    QTest::addColumn<QString>("preset");
    for (const char* name : {"epur", "tpu", "tpu-v1"}) {
        QTest::newRow(name) << QString("accelerator=") + name;
    }
}

} // namespace

class BatchingHardwareTest : public QObject {
    Q_OBJECT

private slots:
    void epurIsFourGateUnitsWithTheirBuffersAndLanes()
    {
        const Result result = run({"activations=dram"});
        QCOMPARE(ofBlock(result, "Gate unit", "instances").integer(), 4);
        QCOMPARE(ofBlock(result, "Weight buffer", "parent").text(), "Gate unit");
        QCOMPARE(ofBlock(result, "Weight buffer", "bytes").integer(), 2 * bytesPerMib);
        QCOMPARE(ofBlock(result, "Lane", "instances").integer(), 4 * 64);
        QCOMPARE(ofBlock(result, "Dot-product engine", "parent").text(), "Lane");
        QCOMPARE(ofBlock(result, "Multifunctional unit", "instances").integer(), 4 * 64);

        const double laneSteps = metric(result, "useful_steps");
        const double steps = metric(result, "passes") * metric(result, "steps_per_pass");
        QCOMPARE(flowBytes(result, "DRAM", "Weight buffer"), metric(result, "passes") * 8 * layerWeights);
        QCOMPARE(flowBytes(result, "Weight buffer", "Dot-product engine"), steps * 8 * layerWeights);
        QCOMPARE(flowBytes(result, "Input buffer", "Dot-product engine"), laneSteps * 8 * layerWeights);
        QCOMPARE(flowBytes(result, "Intermediate memory", "DRAM"),
                 8 * (laneSteps * 1024 + metric(result, "splits") * 2048));

        // An LSTM of this width keeps every MAC unit of a working lane busy, but for the stalls between steps.
        const double useful = result.findTable("lane_time")->at(0, "time_share").number();
        QVERIFY(isNear(ofBlock(result, "Dot-product engine", "busy").number(),
                       useful * (1 - metric(result, "pipeline_stalls")), 1e-5));
    }

    void theTpuIsAnArrayBetweenItsBuffers()
    {
        const Result result = run({"accelerator=tpu-v1"});
        QCOMPARE(ofBlock(result, "Array", "instances").integer(), 256 * 256);
        QCOMPARE(ofBlock(result, "Array", "instance_rows").integer(), 256);
        const double layerSteps = 8 * metric(result, "useful_steps");
        QCOMPARE(flowBytes(result, "Activation buffer", "Array"), layerSteps * 16 * 2048);
        QCOMPARE(flowBytes(result, "Array", "Accumulators"), layerSteps * 8 * 4096 * 4);
        QCOMPARE(flowBytes(result, "Vector unit", "Activation buffer"), layerSteps * 1024);
        QVERIFY(ofBlock(result, "DRAM", "busy").number() > 0.97);
    }

    void aBufferCostsWhatTheTechnologySays()
    {
        const Result result = run({"node_nm=32"});
        const SramCost sram = Process(32).sram(2 * bytesPerMib, 512);
        QCOMPARE(ofBlock(result, "Weight buffer", "area_mm2").number(), 4 * sram.areaUm2 / 1e6);
        QCOMPARE(energyOf(result, "Weight buffer"),
                 flowBytes(result, "Weight buffer", "Dot-product engine") / 64 * sram.readPj +
                     flowBytes(result, "DRAM", "Weight buffer") / 64 * sram.writePj +
                     4 * sram.leakageMw * metric(result, "duration_s") * 1e9);
    }

    void largerPartsAndOlderNodesCostMore_data() { addPresets(); }
    void largerPartsAndOlderNodesCostMore()
    {
        QFETCH(QString, preset);
        const Result before = run({preset.toStdString()});
        QVERIFY(before.warnings.empty());
        QVERIFY(energyOf(before, "Clock") > 0 && energyOf(before, "Wires") > 0);
        for (const char* change : {"node_nm=45", "activation_buffer_mib=64", "weight_bits=16", "activation_bits=16",
                                   "number_format=float"}) {
            const Result after = run({preset.toStdString(), change});
            QVERIFY2(energyOnChip(after) > energyOnChip(before), change);
            QVERIFY2(metric(after, "area_mm2") > metric(before, "area_mm2"), change);
        }
    }

    void precisionDecidesWhatABufferHolds()
    {
        const Result narrow = run();
        const Result wide = run({"weight_bits=16"});
        QCOMPARE(flowBytes(narrow, "DRAM", "Dot-product engine"), 0.0);
        QCOMPARE(flowBytes(wide, "DRAM", "Dot-product engine"), flowBytes(wide, "Weight buffer", "Dot-product engine"));

        // Half of a step's 2,048 operands fit.
        const Arguments small{"input_buffer_kib=2", "activation_bits=16"};
        const Result halved = run(small);
        QCOMPARE(flowBytes(halved, "Intermediate memory", "Dot-product engine"),
                 flowBytes(halved, "Input buffer", "Dot-product engine"));
        VERIFY_CONTAINS(warningsOf(small), "more than input_buffer_kib");

        const Arguments array{"accelerator=tpu-v1", "activation_buffer_mib=0.25"};
        QCOMPARE(flowBytes(run(array), "DRAM", "Activation buffer"), 0.0);
        const Result spilling = run(overridden(array, {"activation_bits=16"}));
        QCOMPARE(2 * flowBytes(spilling, "DRAM", "Activation buffer"),
                 flowBytes(spilling, "Activation buffer", "Array"));
        VERIFY_CONTAINS(spilling.warnings.at(0), "more than activation_buffer_mib");
    }

    void aGivenConstantReplacesOnlyItsOwnPart_data() { addPresets(); }
    void aGivenConstantReplacesOnlyItsOwnPart()
    {
        QFETCH(QString, preset);
        const Result modelled = run({preset.toStdString()});
        for (const auto& [constant, component] : {std::pair("static_w=0", "static"), std::pair("mac_pj=0", "compute"),
                                                  std::pair("operand_pj_per_byte=0", "lanes")}) {
            const Result given = run({preset.toStdString(), constant});
            QCOMPARE(metric(given, "area_mm2"), metric(modelled, "area_mm2"));
            const Table& parts = *given.findTable("energy");
            for (std::size_t row = 0; row < parts.rowCount(); ++row) {
                const double before = modelled.findTable("energy")->at(row, "energy_pj").number();
                QCOMPARE(parts.at(row, "energy_pj").number(),
                         parts.at(row, "component").text() == component ? 0 : before);
            }
        }
    }

    void aDeviceKeepsItsSpeedUnderAnyClock()
    {
        const auto loadSeconds = [](const Arguments& changes) {
            const Result result = run(overridden({"policy=padding"}, changes));
            return result.findTable("lane_time")->at(3, "time_share").number() * metric(result, "duration_s");
        };
        const double one = loadSeconds({"dram=ddr4"});
        QVERIFY(isNear(loadSeconds({"dram=ddr4", "clock_mhz=250"}), one, 1e-9));
        QVERIFY(isNear(loadSeconds({"dram=ddr4", "dram_channels=2"}), one / 2, 0.3));
        const double peak = dram::deviceNamed("ddr4").peakGbPerSecond();
        QVERIFY(one > 1.02 * loadSeconds({"dram_gb_per_s=" + std::to_string(peak)}));
    }

    void aLayerTakesAboutAsLongAsItsTraceDoes()
    {
        // Two lanes run one layer for one step, so the pass is that of the trace, but for the state.
        for (const dram::Device& device : dram::devices()) {
            const Result result = playOnToyMachine(simulator(), "0,1\n0,1\n",
                                                   {"dram=" + std::string(device.name), "depth=1", "clock_mhz=1000"});
            QCOMPARE(result.details.files.at(0).name, "dram_layer1.trace");
            const dram::Counts played = dram::play(device, requestsIn(result.details.files[0].content), 0, [] {});
            const double stallNs = result.findTable("lane_time")->at(3, "time_share").number() *
                                   metric(result, "duration_s") * nsPerSecond;
            const double playedNs = static_cast<double>(played.end) * device.cycleNs;
            QVERIFY2(isNear(stallNs, playedNs, 0.15),
                     qPrintable(QString("%1: %2").arg(std::string(device.name).c_str()).arg(stallNs / playedNs)));
        }
        VERIFY_REFUSED(run({"dram=ddr4", "trace_layer=9"}), "from 1 to 8");
    }

    void aFullDramAndASlowBufferAreNamed()
    {
        VERIFY_CONTAINS(warningsOf({"dram_gib=0.05"}), "whose capacity is");
        QCOMPARE(warningsOf({"dram_gib=0.1"}), "");
        VERIFY_CONTAINS(warningsOf({"accelerator=tpu", "clock_mhz=9000"}), "Weight buffer is too slow for the clock");
    }
};

QTEST_APPLESS_MAIN(BatchingHardwareTest)
#include "batching_hardware_test.moc"
