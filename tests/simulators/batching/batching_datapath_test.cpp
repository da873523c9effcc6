// Does a layer take on E-PUR what its pipeline takes cycle by cycle, and on a TPU what `systolic` says?

#include "core/base/random.h"
#include "simulators/batching/batching_simulator.h"
#include "simulators/batching/hardware/cost_model.h"
#include "simulators/systolic/systolic_simulator.h"
#include "tests/simulators/batching/toy_machine.h"
#include "tests/support/result_tables.h"

#include <QTest>

#include <cmath>
#include <deque>

using namespace accelscope;
using namespace accelscope::batching;
using namespace accelscope::testing;

namespace {

/// One lane of E-PUR, a cycle at a time. It shares no code with the closed form.
class SlowPipeline {
public:
    explicit SlowPipeline(const Hardware& hardware) : m_hardware(hardware) {}

    std::int64_t cycles = 0;
    std::int64_t macs = 0;

    void runDirection(const RecurrentLayer& layer, std::int64_t steps)
    {
        std::int64_t inputs = layer.inputs;
        if (m_hardware.hasWeightLocality) {
            for (std::int64_t step = 0; step < steps; ++step) {
                queue(layer.cell->gates, layer.width, inputs, 0);
            }
            runUntilEmpty();
            inputs = 0;
        }
        for (std::int64_t step = 0; step < steps; ++step) {
            queue(layer.cell->gates, layer.width, inputs, layer.outputs());
            if (layer.projection > 0) {
                queue(layer.projection, 1, 0, layer.width);
            }
        }
        runUntilEmpty();
    }

private:
    struct Row {
        int matrix = 0;
        std::int64_t early = 0; ///< values that are there from the start
        std::int64_t late = 0;  ///< and those that the matrix before makes
    };
    struct Unit {
        std::deque<Row> rows;
        std::int64_t taken = 0; ///< values of the first row
        std::int64_t sinceSum = 1'000'000;
        std::deque<int> stages; ///< of the tree and the multifunctional unit: the matrix of the sum in each, or -1
    };

    /// Deals groups of rows to the units in turn.
    void queue(std::int64_t groups, std::int64_t rows, std::int64_t early, std::int64_t late)
    {
        m_units.resize(static_cast<std::size_t>(m_hardware.gateUnits));
        for (std::int64_t row = 0; row < rows * groups; ++row) {
            m_units[static_cast<std::size_t>(row % groups) % m_units.size()].rows.push_back(
                {static_cast<int>(m_unwritten.size()), early, late});
        }
        m_unwritten.push_back(rows * groups);
    }

    /// Multiplies the next values if it can. Gives the matrix of the row that this ends, or -1.
    int issue(Unit& unit)
    {
        ++unit.sinceSum;
        if (unit.rows.empty()) {
            return -1;
        }
        const Row row = unit.rows.front();
        const std::int64_t end = std::min(unit.taken + m_hardware.dotWidth, row.early + row.late);
        const bool isLast = end == row.early + row.late;
        const bool lacksValues =
            end > row.early && row.matrix > 0 && m_unwritten[static_cast<std::size_t>(row.matrix - 1)] > 0;
        const bool isMuBusy = unit.sinceSum < m_hardware.muInterval && unit.sinceSum <= m_hardware.muCycles;
        if (lacksValues || (isLast && isMuBusy)) {
            return -1;
        }
        macs += end - unit.taken;
        unit.taken = isLast ? 0 : end;
        if (isLast) {
            unit.rows.pop_front();
            unit.sinceSum = 0;
        }
        return isLast ? row.matrix : -1;
    }

    void runUntilEmpty()
    {
        std::int64_t stages = m_hardware.muCycles;
        for (std::int64_t sums = m_hardware.dotWidth; sums > 1; sums = (sums + 1) / 2) {
            stages += m_hardware.adderCycles;
        }
        for (Unit& unit : m_units) {
            unit.stages.assign(static_cast<std::size_t>(stages), -1);
        }
        for (; m_unwritten.back() > 0; ++cycles) {
            for (Unit& unit : m_units) {
                unit.stages.push_back(issue(unit));
            }
            for (Unit& unit : m_units) {
                if (unit.stages.front() >= 0) {
                    --m_unwritten[static_cast<std::size_t>(unit.stages.front())];
                }
                unit.stages.pop_front();
            }
        }
        m_units.clear();
        m_unwritten.clear();
    }

    const Hardware& m_hardware;
    std::vector<Unit> m_units;
    std::vector<std::int64_t> m_unwritten; ///< results of each matrix
};

/// Requests of one length that all wait from the start.
Result runEqual(std::int64_t count, std::int64_t length, const Arguments& changes)
{
    static const auto simulator = makeSimulator();
    return simulate(*simulator,
                    overridden({"network=gnmt", "policy=padding", "arrivals=saturated", "lengths=l.csv",
                                "requests=" + std::to_string(count)},
                               changes),
                    {InputFile::fromBytes("l.csv", std::to_string(length) + "\n")});
}

} // namespace

class BatchingDatapathTest : public QObject {
    Q_OBJECT

private slots:
    void theClosedFormEqualsThePipelineCycleByCycle()
    {
        Random random(1);
        int stalled = 0;
        for (int trial = 0; trial < 500; ++trial) {
            Hardware hardware{.gateUnits = random.between(1, 4),
                              .dotWidth = random.between(1, 40),
                              .adderCycles = random.between(0, 3),
                              .muCycles = random.chance(0.1) ? 0 : random.between(1, 40),
                              .muInterval = random.between(1, 9),
                              .clockMhz = 1000,
                              .weightBufferMib = 8};
            const RecurrentLayer layer{.cell = &cells().at(random.below(3)),
                                       .inputs = random.between(1, random.chance(0.3) ? 600 : 40),
                                       .width = random.between(1, 40),
                                       .projection = random.chance(0.3) ? random.between(1, 30) : 0,
                                       .directions = random.between(1, 2)};
            const std::int64_t steps = random.between(1, 5);
            for (const bool hasWeightLocality : {false, true}) {
                hardware.hasWeightLocality = hasWeightLocality;
                SlowPipeline slow(hardware);
                for (std::int64_t direction = 0; direction < layer.directions; ++direction) {
                    slow.runDirection(layer, steps);
                }
                const CostModel costs(hardware, Network{.layers = {layer}});
                QCOMPARE(costs.passPhases(steps, 0).computeNs, slow.cycles);
                QCOMPARE(std::llround(costs.actions.macs) * steps, slow.macs);
                stalled += costs.actions.stalledCycles > 0 ? 1 : 0;
            }
        }
        QVERIFY(stalled > 500 && stalled < 1000);
    }

    void aSmallLayerWaitsForItsLastStep()
    {
        // A row of 32 + 32 values takes one cycle, but the multifunctional unit takes one in five. The first waits for
        // 6 levels and 36 cycles. So 32 of 43 + 31 x 5 cycles do work.
        QCOMPARE(metric(runEqual(1, 10, {"width=32"}), "pipeline_stalls"), 1 - 32.0 / 198);
        // Of the same 42 cycles, a row of 1,024 + 1,024 values hides 16.
        QCOMPARE(metric(runEqual(1, 10, {}), "pipeline_stalls"), 26.0 / (1024 * 32 + 26));
    }

    void weightLocalityNeedsHalfTheBufferAndRoomForPartialResults()
    {
        const Result whole = runEqual(64, 20, {});
        const Result halved = runEqual(64, 20, {"weight_buffer_mib=4"});
        const Result local = runEqual(64, 20, {"weight_buffer_mib=4", "weight_locality=true"});
        QVERIFY(flowBytes(halved, "DRAM", "Dot-product engine") > 0);
        QVERIFY(local.warnings.empty());
        QCOMPARE(flowBytes(local, "DRAM", "Dot-product engine"), 0.0);
        QCOMPARE(flowBytes(local, "DRAM", "Weight buffer"), flowBytes(whole, "DRAM", "Weight buffer"));
        QVERIFY(metric(local, "duration_s") < 1.01 * metric(whole, "duration_s"));

        // 1,280 steps keep 2 KiB each, which fit in 6 MiB. With 4 KiB of partial results, a fifth does not.
        QCOMPARE(metric(whole, "spilled_bytes"), 0.0);
        QVERIFY(std::abs(metric(local, "spilled_bytes") - 8 * 1280 * 10 * 1024 / 5.0) <= 16);
        QCOMPARE(flowBytes(local, "Intermediate memory", "DRAM"), metric(local, "spilled_bytes") / 2);
        QCOMPARE(metric(runEqual(64, 20, {"weight_locality=true", "activation_buffer_mib=7.5"}), "spilled_bytes"), 0.0);
    }

    void spillsTakeTimeOnceTheStepsCannotHideThem()
    {
        // At 1 GB/s, a layer's 8 MiB of weights and 64 x 20 x 2 KiB of activations take longer than its steps.
        const Result result = runEqual(64, 20, {"activations=dram", "dram_gb_per_s=1"});
        QCOMPARE(metric(result, "duration_s"), 8 * (8 * 1024 * 1024 + 64 * 20 * 2048) / 1e9);
        QVERIFY(metric(runEqual(64, 20, {"dram_gb_per_s=1"}), "duration_s") < 0.9 * metric(result, "duration_s"));
    }

    void anLstmTakesAsLongAsInTheSystolicSimulator_data()
    {
        QTest::addColumn<Arguments>("ours");
        QTest::addColumn<Arguments>("theirs");
        QTest::addColumn<double>("tolerance");
        const Arguments fast{"dram_gb_per_s=1000000", "keep_weights=true", "weight_buffer_mib=1000"};
        QTest::newRow("weight stationary")
            << overridden(fast, {"accelerator=tpu-v1"}) << Arguments{"config=tpu-v1", "bandwidth=unlimited"} << 1e-4;
        QTest::newRow("output stationary") << overridden(fast, {"accelerator=tpu"})
                                           << Arguments{"rows=96", "cols=128", "dataflow=os", "clock_mhz=700"} << 1e-4;
        // There the layer's first input and last output cross the weights' channel too.
        QTest::newRow("TPU v1 with its DRAM") << Arguments{"accelerator=tpu-v1"} << Arguments{"config=tpu-v1"} << 0.05;
    }
    void anLstmTakesAsLongAsInTheSystolicSimulator()
    {
        QFETCH(Arguments, ours);
        QFETCH(Arguments, theirs);
        QFETCH(double, tolerance);
        for (const std::string width : {"600", "1024", "1500"}) {
            const std::string layer = "{input: [20, " + width + "], layers: [{type: lstm, hidden: " + width + "}]}";
            const Result there =
                simulate(*systolic::makeSimulator(), overridden(theirs, {"workload=n.yaml", "batch=96"}),
                         {InputFile::fromBytes("n.yaml", layer)});
            const Result here = runEqual(96, 20, overridden(ours, {"lanes=96", "depth=1", "width=" + width}));
            const double ratio = metric(here, "latency_mean_ms") / metric(there, "latency_ms");
            QVERIFY2(std::abs(ratio - 1) < tolerance, qPrintable(QString::number(ratio)));
        }
    }

    void tpuV1sLstmsLieBetweenTheChipsRatesAndItsRoofline()
    {
        // Jouppi et al., ISCA 2017: LSTM0 has 52 million weights and a batch of 64, and LSTM1 34 million and 96.
        for (const auto& [lanes, depth, measured] : {std::tuple(64, "depth=6", 3.7), std::tuple(96, "depth=4", 2.8)}) {
            const Result result = runEqual(lanes, 50, {"accelerator=tpu-v1", "lanes=" + std::to_string(lanes), depth});
            QVERIFY(metric(result, "useful_tops") > measured);
            QVERIFY(metric(result, "useful_tops") < 2 * lanes * 0.034);
            QVERIFY(std::abs(metric(result, "power_w") / 40 - 1) < 0.15);
        }
    }
};

QTEST_APPLESS_MAIN(BatchingDatapathTest)
#include "batching_datapath_test.moc"
