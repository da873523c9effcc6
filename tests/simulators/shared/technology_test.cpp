// The shared costs of logic and wires, and the walk over a layer's streams.

#include "simulators/shared/dram/streams.h"
#include "simulators/shared/technology/logic.h"

#include <QTest>

using namespace accelscope;

class TechnologyTest : public QObject {
    Q_OBJECT

private slots:
    void unitsAt45NmAreThePublishedOnes()
    {
        const Process process(45);
        QCOMPARE(process.mac({8, 8, 32}).energyPj, 0.2 + 0.1);
        QCOMPARE(process.mac({32, 32, 32}).areaUm2, 3495.0 + 137);
        QCOMPARE(process.mac({16, 16, 16, NumberFormat::Float}).energyPj, 1.1 + 0.4);
        QCOMPARE(process.mac({32, 32, 32, NumberFormat::Float}).areaUm2, 7700.0 + 4184);
        QVERIFY(process.mac({16, 16, 32, NumberFormat::Bfloat}).energyPj <
                process.mac({16, 16, 32, NumberFormat::Float}).energyPj);
    }

    void noPartGetsDearerAtASmallerNode()
    {
        const auto costsAt = [](double nm) {
            const Process process(nm);
            const SramCost sram = process.sram(1 << 20, 256);
            return std::array{process.mac({}).energyPj,
                              process.mac({}).areaUm2,
                              process.registerFile(512, 16).readPj,
                              process.wirePjPerBit(1),
                              process.clockPjPerCycle(process.mac({}).areaUm2),
                              sram.readPj,
                              sram.areaUm2};
        };
        for (int nm = 7; nm < 90; ++nm) {
            const auto smaller = costsAt(nm);
            const auto larger = costsAt(nm + 1);
            for (std::size_t cost = 0; cost < smaller.size(); ++cost) {
                QVERIFY2(smaller[cost] > 0 && smaller[cost] < larger[cost],
                         qPrintable(QString("cost %1 at %2 nm").arg(cost).arg(nm)));
            }
        }
    }

    void aTraceWalksTilesAlongTheRowsAndThenDown()
    {
        // Four rows of 256 bytes, in tiles of two rows and 128 bytes. A request of this device is 64 bytes.
        const std::array streams{dram::Stream{.runBytes = 128, .strideBytes = 256, .tileRows = 2, .bytes = 640}};
        QCOMPARE(dram::traceText(dram::requestsOf(dram::deviceNamed("ddr4"), streams, 100)),
                 "0x0 READ 0\n0x40 READ 0\n0x100 READ 0\n0x140 READ 0\n0x80 READ 0\n0xC0 READ 0\n0x180 READ 0\n"
                 "0x1C0 READ 0\n0x200 READ 0\n0x240 READ 0\n");
    }

    void aStreamNearsThePeakAndARowForEachRequestDoesNot()
    {
        for (const dram::Device& device : dram::devices()) {
            const double least = dram::leastNsPerByte(device);
            const double stream = dram::nsPerByte(device, {.runBytes = 4096, .strideBytes = 4096});
            const double scattered =
                dram::nsPerByte(device, {.runBytes = device.requestBytes, .strideBytes = 1 << 24, .tileRows = 1 << 20});
            QVERIFY2(stream >= least && stream < 2.2 * least, device.name.data());
            QVERIFY2(scattered > 3 * stream, device.name.data());
        }
    }
};

QTEST_APPLESS_MAIN(TechnologyTest)
#include "technology_test.moc"
