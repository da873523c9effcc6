// Do the predictions, the presets and the two models agree with the reference data?

#include "core/base/resources.h"
#include "core/io/table_reader.h"
#include "core/workload/networks/definitions.h"
#include "simulators/ipu/ipu_simulator.h"
#include "tests/simulators/ipu/scaling_reference.h"
#include "tests/support/reference.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// The first block of the reference table whose parameters or MACs differ from its layers'; empty if none does.
std::string firstDifference(const Workload& workload, const std::string& file, const std::string& network,
                            const std::string& prefix, std::int64_t passes)
{
    const TextTable table = referenceTable("ipu/" + file);
    int blocks = 0;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.cell(row, table.column("network")) != network) {
            continue;
        }
        std::string block = prefix + std::string(table.cell(row, table.column("block")));
        Workload part;
        for (const Layer& layer : workload.layers) {
            if (layer.name == block || layer.name.starts_with(block + ".")) {
                part.layers.push_back(layer);
            }
        }
        if (part.parameters() != table.integer(row, table.column("params")) ||
            part.macs() != passes * table.integer(row, table.column("forward_macs"))) {
            return block;
        }
        ++blocks;
    }
    return blocks > 0 ? "" : "no blocks";
}

} // namespace

class IpuReferenceTest : public QObject {
    Q_OBJECT

private slots:
    void eachMlperfRowIsPredictedFromTheOtherTwoWithin15Percent()
    {
        REQUIRE_REFERENCE_DATA();
        int checked = 0;
        for (const ScalingRow& row : scalingRows()) {
            if (row.isMlperf()) {
                QVERIFY2(std::abs(leftOutError(row)) < 0.15, row.line.c_str());
                ++checked;
            }
        }
        QCOMPARE(checked, 12);
    }

    void everyRowThatRanIsFeasible()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<ScalingRow> rows = scalingRows();
        QCOMPARE(rows.size(), 24U);
        for (const ScalingRow& row : rows) {
            QCOMPARE(simulate(*ipu::makeSimulator(), row.arguments).reason, "");
        }
    }

    void thePresetsEqualARefit()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string_view presets = resource("presets/ipu/chips.yaml");
        const std::size_t bow = presets.find("\nbow:");
        QVERIFY(presets.find(refittedPresetLines("gc200")) < bow);
        QVERIFY(presets.find(refittedPresetLines("bow"), bow) != std::string_view::npos);
    }

    void theBuiltInSeriesEqualTheReference()
    {
        REQUIRE_REFERENCE_DATA();
        const std::vector<ScalingRow> rows = scalingRows();
        for (std::size_t index = 0; rows[index].isMlperf(); index += 3) {
            Arguments arguments = rows[index].arguments;
            arguments.push_back("series=" + rows[index].series);
            const Result builtIn = simulate(*ipu::makeSimulator(), arguments);
            arguments.emplace_back("calibration=rows.csv");
            QVERIFY(builtIn.metrics == simulate(*ipu::makeSimulator(), arguments, {scalingFile(rows)}).metrics);
        }
    }

    void theStudysModelsEqualTheReferenceBlockByBlock()
    {
        REQUIRE_REFERENCE_DATA();
        const std::string gan = "transcyclegan_layers.csv";
        const Workload training = networks::transCycleGan(1);
        for (const std::string side : {"_a.", "_b."}) {
            QCOMPARE(firstDifference(training, gan, "generator", "generator" + side, 2), "");
            QCOMPARE(firstDifference(training, gan, "discriminator", "discriminator" + side, 3), "");
        }
        QCOMPARE(firstDifference(networks::transCycleGanGenerator(1), gan, "generator", "generator.", 1), "");
        QCOMPARE(
            firstDifference(networks::hierarchicalAutoencoder(5), "hier_autoencoder_layers.csv", "autoencoder", "", 5),
            "");
    }
};

QTEST_APPLESS_MAIN(IpuReferenceTest)
#include "ipu_reference_test.moc"
