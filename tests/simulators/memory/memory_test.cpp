#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "simulators/simulators.h"
#include "tests/simulators/memory/dram_cases.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"

#include <QTest>

#include <algorithm>
#include <cmath>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Result run(const Arguments& arguments, const std::vector<InputFile>& files = {})
{
    return simulate(builtInCatalog().at("memory"), arguments, files);
}

Result play(const std::string& trace, Arguments arguments = {})
{
    arguments.insert(arguments.end(), {"kind=dram", "trace=t.trace"});
    return run(arguments, {InputFile::fromBytes("t.trace", trace)});
}

/// In cycles of DDR4's clock.
long cyclesOf(const Result& result)
{
    return std::lround(result.metrics["latency_ms"].number() * 1e6 / 0.63);
}

double errorAt(std::vector<double> errors, double share)
{
    std::ranges::sort(errors);
    return errors.at(static_cast<std::size_t>(std::ceil(share * static_cast<double>(errors.size() - 1))));
}

} // namespace

class MemoryTest : public QObject {
    Q_OBJECT

private slots:
    // sram_fit_test holds the errors on points left out of the fit. This shows that the program evaluates that fit.
    void sramsCostWhatCactiSays_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<double>("median");
        QTest::addColumn<double>("tail");
        QTest::newRow("low standby power") << "sram.csv" << 0.075 << 0.2;
        QTest::newRow("other cells") << "sram_cells.csv" << 0.15 << 0.35;
    }
    void sramsCostWhatCactiSays()
    {
        REQUIRE_REFERENCE_DATA();
        QFETCH(QString, file);
        QFETCH(double, median);
        QFETCH(double, tail);
        const TextTable table = referenceTable("technology/" + file.toStdString());
        std::map<std::string, std::vector<double>> errors;
        for (std::size_t row = 0; row < table.rowCount(); ++row) {
            Arguments arguments;
            for (const std::string name : {"node_nm", "bytes", "width_bits", "banks", "cells"}) {
                if (const auto column = table.findColumn(name)) {
                    arguments.push_back(name + "=" + replacedAll(table.cell(row, *column), "itrs-", ""));
                }
            }
            const Result result = run(arguments);
            QVERIFY(result.warnings.empty());
            for (const char* metric : {"read_pj", "write_pj", "leakage_mw", "area_um2", "access_ns"}) {
                errors[metric].push_back(
                    std::abs(result.metrics[metric].number() / table.number(row, table.column(metric)) - 1));
            }
        }
        for (const auto& [metric, all] : errors) {
            qInfo("%s: %.3f, %.3f", metric.c_str(), errorAt(all, 0.5), errorAt(all, 0.9));
            QVERIFY2(errorAt(all, 0.5) <= median && errorAt(all, 0.9) <= tail, metric.c_str());
        }
    }

    void aLargerOrOlderSramCostsMore()
    {
        Random random(1);
        for (int trial = 0; trial < 500; ++trial) {
            const std::int64_t width = std::int64_t{1} << random.between(3, 12);
            const std::int64_t banks = std::int64_t{1} << random.between(0, 6);
            const std::int64_t bytes = std::min(width * banks / 8 << random.between(0, 20), std::int64_t{1} << 33);
            const std::int64_t node = random.between(7, 60);
            const auto sram = [&](std::int64_t ownBytes, std::int64_t ownNode) {
                return Arguments{"width_bits=" + std::to_string(width), "banks=" + std::to_string(banks),
                                 "bytes=" + std::to_string(ownBytes), "node_nm=" + std::to_string(ownNode)};
            };
            const Record base = run(sram(bytes, node)).metrics;
            for (const Arguments& dearer : {sram(2 * bytes, node), sram(bytes, node + 30)}) {
                const Record metrics = run(dearer).metrics;
                for (const char* metric : {"read_pj", "write_pj", "area_um2"}) {
                    QVERIFY2(metrics[metric].number() > base[metric].number(),
                             (metric + (" " + joined(dearer, " "))).c_str());
                }
            }
        }
    }

    void whatLiesBeyondTheFitSaysSo()
    {
        for (const char* beyond : {"node_nm=7", "bytes=1e8", "width_bits=2048", "banks=64"}) {
            VERIFY_CONTAINS(joined(run({beyond}).warnings, ""), "estimated");
        }
        VERIFY_REFUSED(run({"node_nm=5"}), "7 to 90");
        VERIFY_CONTAINS(run({"bytes=8", "width_bits=128"}).reason, "at least 16 bytes");
    }

    void dramPlaysAsDramsim3Does()
    {
        REQUIRE_REFERENCE_DATA();
        std::vector<double> bandwidth;
        std::vector<double> hits;
        std::vector<double> latency;
        forEachDramCase([&](const DramCase& one) {
            const dram::Counts counts = dram::play(*one.device, one.requests, one.outstanding, [] {});
            const auto requests = static_cast<double>(counts.reads + counts.writes);
            QCOMPARE(counts.reads + counts.writes, std::ssize(one.requests));
            bandwidth.push_back(std::abs(
                requests * one.device->requestBytes / (counts.end * one.device->cycleNs) / one.gbPerSecond - 1));
            hits.push_back(std::abs(counts.rowHits / requests - one.rowHitRate));
            if (one.readLatencyNs) {
                latency.push_back(std::abs(static_cast<double>(counts.readLatencyCycles) * one.device->cycleNs /
                                               counts.reads / *one.readLatencyNs -
                                           1));
            }
        });
        QCOMPARE(bandwidth.size(), 135U);
        for (const double share : {0.5, 0.9, 1.0}) {
            qInfo("%.4f %.4f %.4f", errorAt(bandwidth, share), errorAt(hits, share), errorAt(latency, share));
        }
        QVERIFY(errorAt(bandwidth, 1) < 0.04 && errorAt(hits, 1) < 0.01 && errorAt(latency, 0.9) < 0.03);
    }

    void singleRequestsTakeTheirTimings()
    {
        // A cycle to reach its bank, then tRCD, CL and the burst: 1 + 22 + 22 + 4.
        QCOMPARE(cyclesOf(play("0x0 READ 0")), 49);
        // A second read of that row follows after tCCD_L, and one in another bank group after tRRD_S.
        QCOMPARE(cyclesOf(play("0x0 READ 0\n0x40 READ 0")), 49 + 8);
        QCOMPARE(cyclesOf(play("0x0 READ 0\n0x2000 READ 0")), 49 + 4);
        // Another row of that bank waits for tRAS and tRP.
        QCOMPARE(cyclesOf(play("0x0 READ 0\n0x40000 READ 0")), 49 + 52 + 22);
        // With one read outstanding, the second enters when the first is back, and finds its row open.
        QCOMPARE(cyclesOf(play("0x0 READ 0\n0x40 READ 0", {"outstanding=1"})), 49 + 1 + 22 + 4);
        // A lone write is not left waiting for others: 1 + tRCD + CWL + the burst.
        QCOMPARE(cyclesOf(play("0x0 WRITE 0")), 1 + 22 + 16 + 4);
    }

    void aRefreshClosesRowsHoweverLongThePause()
    {
        QCOMPARE(play("0x0 READ 0\n0x40 READ 5000").metrics["row_hit_rate"].number(), 0.5);
        QCOMPARE(play("0x0 READ 0\n0x40 READ 1e15").metrics["row_hit_rate"].number(), 0.0);
    }

    void everyRequestIsServedWithinThePeak()
    {
        Random random(2);
        for (int trial = 0; trial < 200; ++trial) {
            dram::Device device = dram::devices()[random.below(dram::devices().size())];
            device.channels = random.between(1, 9);
            const std::uint64_t span = std::uint64_t{1} << random.between(8, 40);
            const std::uint64_t writeShare = random.below(5);
            std::vector<dram::Request> requests(random.below(2000) + 1);
            for (dram::Request& request : requests) {
                request.address = random.below(span);
                request.earliest = random.below(100) == 0 ? random.between(0, 50'000) : 0;
                request.isWrite = random.below(4) < writeShare;
            }
            const dram::Counts counts = dram::play(device, requests, random.between(0, 5), [] {});
            QCOMPARE(counts.writes, std::ranges::count(requests, true, &dram::Request::isWrite));
            QCOMPARE(counts.reads + counts.writes, std::ssize(requests));
            QVERIFY(counts.rowHits + counts.activations >= std::ssize(requests));
            QVERIFY(requests.size() * device.requestBytes / (counts.end * device.cycleNs) <= device.peakGbPerSecond());
        }
    }

    void channelsAddBandwidthAndCapacity()
    {
        const auto bandwidth = [](const char* channels) {
            return run({"kind=dram", "dram=ddr4_bg", channels}).metrics["gb_per_s"].number();
        };
        QVERIFY(bandwidth("dram_channels=3") > 2.8 * bandwidth("dram_channels=1"));
        VERIFY_CONTAINS(joined(play("0x400000000 READ 0").warnings, ""), "beyond the device's 16 GiB");
        QVERIFY(play("0x400000000 READ 0", {"dram_channels=2"}).warnings.empty());
    }

    void aTraceMayBeSavedInOtherWays()
    {
        const Record clean = play("0x1F40 READ 0\n0xA0000 WRITE 90\n").metrics;
        for (const char* saved :
             {"Layer 3\naddr,op,time\n\n0X1f40,read,0\na0000;Write;90",
              "Layer 3\nCycle;Note;Address;Operation\n0;first, cold;1F40;READ\n90,0;;0xA0000;WRITE\n",
              "1F40\tREAD\t0 # first\r\n0xA0000  WRITE  90\r\n"}) {
            QVERIFY2(play(saved).metrics == clean, saved);
        }
    }

    void aBadTraceNamesItsLine()
    {
        VERIFY_REFUSED(play("0x0 READ 0\n0xZZ READ 0"), "t.trace:2: '0xZZ' is not a hexadecimal address");
        VERIFY_REFUSED(play("x1F40 READ 0\n0x0 READ 0"), "t.trace:1: 'x1F40' is not a hexadecimal address");
        VERIFY_REFUSED(play("address,operation,cycle\n0x0,LOAD,0"), "t.trace:2: unknown operation 'LOAD'");
        VERIFY_REFUSED(play("address,operation,cycle\n0x0,READ,1,200"), "t.trace:2: it has more cells");
        VERIFY_REFUSED(play("0x0 REED 0"), "t.trace:1: unknown operation 'REED'");
        VERIFY_REFUSED(play("0x0 READ"), "t.trace:1: it has 2 field(s)");
        VERIFY_REFUSED(play("0x0 READ -1"), "t.trace:1: '-1' is not a cycle");
        VERIFY_REFUSED(play("# nothing\n"), "there are no requests");
        VERIFY_REFUSED(play(std::string(10'000'001, '\n')), "at most 10000000 lines");
        VERIFY_REFUSED(run({"kind=dram", "trace=tiles", "run_bytes=512", "stride_bytes=256"}), "stride_bytes");
    }
};

QTEST_APPLESS_MAIN(MemoryTest)
#include "memory_test.moc"
