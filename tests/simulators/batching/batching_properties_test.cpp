// Does better hardware never cost time, on seeded random machines?

#include "core/base/random.h"
#include "simulators/batching/batching_simulator.h"
#include "simulators/batching/hardware/cost_model.h"
#include "tests/simulators/batching/toy_machine.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::batching;
using namespace accelscope::testing;

namespace {

/// One layer on a machine whose buffer holds anything from none to all of it.
struct RandomMachine {
    explicit RandomMachine(Random& random)
        : cell(cells().at(random.below(3))), width(random.between(100, 1500)), steps(random.between(1, 30))
    {
        hardware = {.lanes = static_cast<std::int32_t>(random.between(1, 256)),
                    .datapath = static_cast<Datapath>(random.below(3)),
                    .gateUnits = random.between(1, 4),
                    .dotWidth = random.between(16, 256),
                    .arrayRows = random.between(16, 256),
                    .arrayColumns = random.between(16, 256),
                    .clockMhz = random.uniform(100, 2000),
                    .weightBufferMib = random.uniform(0, 1.5 * weightBytes() / bytesPerMib),
                    .dramBytesPerNs = random.uniform(5, 300),
                    .overlapsLoads = random.chance(0.5),
                    .keepsWeights = random.chance(0.2)};
    }

    [[nodiscard]] double weightBytes() const { return static_cast<double>(cell.gates * 2 * width * width); }
    [[nodiscard]] std::int64_t passNs(const Hardware& on) const
    {
        const LayerPhases pass =
            CostModel(on, networkOf({.cell = &cell, .depth = 1, .width = width})).passPhases(steps, 2);
        return pass.stallNs + pass.computeNs + pass.stateNs;
    }

    Cell cell;
    std::int64_t width;
    std::int64_t steps;
    Hardware hardware;
};

Record saturated(const Arguments& arguments, const Arguments& changes)
{
    static const auto simulator = makeSimulator();
    const Arguments load{"network=gnmt", "arrivals=saturated", "requests=500", "timeline_spans=0"};
    return simulate(*simulator, overridden(overridden(load, arguments), changes)).metrics;
}

} // namespace

class BatchingPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void moreBufferBandwidthOrClockNeverLengthensAPass()
    {
        Random random(1);
        for (int trial = 0; trial < 20'000; ++trial) {
            const RandomMachine machine(random);
            const std::int64_t allowedNs = machine.passNs(machine.hardware) + machine.steps + 2; // for rounding
            for (double Hardware::* amount :
                 {&Hardware::weightBufferMib, &Hardware::dramBytesPerNs, &Hardware::clockMhz}) {
                Hardware better = machine.hardware;
                better.*amount *= random.uniform(1, 3);
                QVERIFY(machine.passNs(better) <= allowedNs);
            }
            Hardware overlapping = machine.hardware;
            overlapping.overlapsLoads = true;
            QVERIFY(machine.passNs(overlapping) <= allowedNs);
        }
    }

    void noPassMovesItsWeightsFasterThanDramCan()
    {
        Random random(2);
        for (int trial = 0; trial < 20'000; ++trial) {
            RandomMachine machine(random);
            machine.hardware.keepsWeights = false;
            const double heldBytes = std::min(machine.weightBytes(), machine.hardware.weightBufferMib * bytesPerMib);
            const double bytes = heldBytes + static_cast<double>(machine.steps) * (machine.weightBytes() - heldBytes);
            QVERIFY(static_cast<double>(machine.passNs(machine.hardware) + machine.steps + 2) >=
                    bytes / machine.hardware.dramBytesPerNs);
        }
    }

    void halfTheBufferIsNoFasterWhereStreamingHidesBehindTheSteps()
    {
        const Arguments system{"accelerator=tpu", "policy=cellular", "dram_gb_per_s=50"};
        QVERIFY(saturated(system, {"weight_buffer_mib=4"})["throughput_rps"].number() <=
                1.00001 * saturated(system, {"weight_buffer_mib=8"})["throughput_rps"].number());
    }

    void everyPolicyGainsFromBetterHardwareAndPaysForMoreWork()
    {
        Random random(3);
        const auto oneOf = [&random](const Arguments& words) { return words.at(random.below(words.size())); };
        for (int trial = 0; trial < 150; ++trial) {
            const Arguments system{"accelerator=" + oneOf({"epur", "tpu", "tpu-v1"}),
                                   "policy=" + oneOf({"none", "padding", "bucketing", "cellular", "ebatch"}),
                                   "lanes=" + oneOf({"4", "64", "512"}),
                                   "overlap_loads=" + oneOf({"true", "false"}),
                                   "weight_buffer_mib=" + oneOf({"1", "4", "6"}),
                                   "dram_gb_per_s=" + oneOf({"10", "50", "200"}),
                                   "seed=" + std::to_string(trial)};
            const Record before = saturated(system, {});
            const auto gain = [&](const char* change, const char* metric) {
                return saturated(system, {change})[metric].number() / before[metric].number();
            };
            for (const char* better : {"weight_buffer_mib=8", "dram_gb_per_s=400", "clock_mhz=1500", "weight_bits=4"}) {
                QVERIFY2(gain(better, "throughput_rps") > 0.9999, better);
            }
            for (const char* more : {"depth=9", "width=1536", "state_bits=32"}) {
                QVERIFY2(gain(more, "throughput_rps") <= 1 && gain(more, "energy_pj") >= 1, more);
            }
        }
    }
};

QTEST_APPLESS_MAIN(BatchingPropertiesTest)
#include "batching_properties_test.moc"
