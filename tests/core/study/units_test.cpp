#include "core/base/collections.h"
#include "core/base/quantity.h"
#include "core/base/text.h"
#include "core/model/parameter_builder.h"
#include "core/study/resolver.h"
#include "core/study/value_set.h"
#include "tests/support/expectations.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

const Descriptor& machine()
{
    using namespace declare;
    static const Descriptor descriptor{
        .id = "machine",
        .parameters = {integer("buffer_kib", "Buffer", "").unit("KiB").range(1, 1e9), integer("rows", "Rows", ""),
                       number("bandwidth", "Bandwidth", "").unit("bytes/cycle").range(1, 1e6),
                       number("clock_mhz", "Clock", "").unit("MHz"), number("wait_ms", "Wait", "").unit("ms"),
                       number("level.", "Level", ""), integer("bind.", "Size", "")}};
    return descriptor;
}

std::string valuesOf(const char* name, const char* text)
{
    return joined(mapped<std::string>(parseValueSet(*machine().findParameter(name), name, text), &Value::toString),
                  "|");
}

Value bandwidthAt(const char* bandwidth, const Value& clockMhz)
{
    Record given;
    given.set("bandwidth", parseValue(*machine().findParameter("bandwidth"), "bandwidth", bandwidth));
    given.set("clock_mhz", clockMhz);
    InputLibrary inputs;
    return Resolver(machine(), inputs).resolve(given).parameters["bandwidth"];
}

} // namespace

class UnitsTest : public QObject {
    Q_OBJECT

private slots:
    void quantitiesConvertIntoTheDeclaredUnit()
    {
        QCOMPARE(valuesOf("buffer_kib", "1MiB, 0.5 mib, 2048B, 3"), "1024|512|2|3"s);
        QCOMPARE(valuesOf("clock_mhz", "1.1GHz,1e6Hz,2ghz"), "1100|1|2000"s);
        QCOMPARE(valuesOf("wait_ms", "2s,250us,1min"), "2000|0.25|60000"s);
        QCOMPARE(parseQuantity("1GiB/s", "GB/s"), 1.073741824);
        QCOMPARE(parseQuantity("35%", "share"), 0.35);
    }

    void spellingsThatCouldMisleadAreRefused()
    {
        QVERIFY(!parseQuantity("64KB", "B"));
        QVERIFY(!parseQuantity("10Gb/s", "GB/s"));
        QVERIFY(!parseQuantity("1MW", "W"));
        QVERIFY(!parseQuantity("1e308TiB", "B"));
        QVERIFY(!parseQuantity("MiB", "B"));
    }

    void rangesTakeUnits()
    {
        QCOMPARE(valuesOf("buffer_kib", "256KiB..4MiB:x2"), "256|512|1024|2048|4096"s);
        QCOMPARE(valuesOf("buffer_kib", "1MiB..3MiB"), "1024|2048|3072"s);
        QCOMPARE(valuesOf("clock_mhz", "500MHz..1GHz:0.25GHz"), "500|750|1000"s);
        VERIFY_REFUSED(valuesOf("buffer_kib", "256..4MiB:x2"), "needs a unit on each of its ends");
        VERIFY_REFUSED(valuesOf("clock_mhz", "1GHz..2GHz:250"), "needs a unit on each of its ends");
    }

    void aWrongUnitNamesThoseAllowed()
    {
        VERIFY_REFUSED(valuesOf("buffer_kib", "1GHz"),
                       "buffer_kib: '1GHz' is not allowed. The units allowed are B, KiB, MiB, GiB, TiB, kB, MB, GB.");
        VERIFY_REFUSED(valuesOf("clock_mhz", "1GHz..2MiB"), "The units allowed are Hz, kHz, MHz, GHz.");
        VERIFY_REFUSED(valuesOf("buffer_kib", "1MB"), "That is 976.5625 KiB. Give a whole number");
        VERIFY_REFUSED(valuesOf("rows", "4KiB"), "Leave out the unit.");
        VERIFY_REFUSED(valuesOf("bind.height", "4KiB"), "Leave out the unit.");
    }

    void aRateBecomesBytesACycleAtEachRunsClock()
    {
        QCOMPARE(bandwidthAt("25.6GB/s", 1000).number(), 25.6);
        QCOMPARE(bandwidthAt("25.6GB/s", 500).number(), 51.2);
        QCOMPARE(bandwidthAt("64 B/cycle", 500).number(), 64.0);
        QCOMPARE(valuesOf("bandwidth", "500GB/s..2TB/s:x2"), "500GB/s|1TB/s|2TB/s"s);
        VERIFY_REFUSED(bandwidthAt("100MB/s", 1000), "'100MB/s' is 0.1 bytes a cycle at 1 GHz. Give a number from 1");
        VERIFY_REFUSED(bandwidthAt("1GB/s", {}), "needs a clock");
    }

    void aFamilyWithoutAUnitKeepsQuantitiesForItsSimulator()
    {
        QCOMPARE(valuesOf("level.Buffer.words", "512KiB..2MiB:x2, 1024 KiB, 4096"), "512KiB|1MiB|2MiB|4096"s);
        QCOMPARE(valuesOf("level.DRAM.bandwidth", "25.6 gb/s"), "25.6GB/s"s);
        VERIFY_REFUSED(valuesOf("level.Buffer.words", "1GHz"), "The units allowed are B, KiB");
    }

    void quantitiesAreSpeltExactlyInTheirShortestUnit()
    {
        QCOMPARE(spelledQuantity(1536, "KiB"), "1.5 MiB"s);
        QCOMPARE(spelledQuantity(1100, "KiB"), "1,100 KiB"s);
        QCOMPARE(spelledQuantity(0.5, "MiB"), "512 KiB"s);
        QCOMPARE(spelledQuantity(700, "MHz"), "700 MHz"s);
        QCOMPARE(spelledQuantity(0.35, "share"), "35%"s);
        QCOMPARE(spelledQuantity(4500, "requests/s"), "4,500 requests/s"s);
    }
};

QTEST_APPLESS_MAIN(UnitsTest)
#include "units_test.moc"
