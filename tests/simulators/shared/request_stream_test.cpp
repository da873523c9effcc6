// Do traces, arrivals and the capacity search serve any simulator, without batching's parameters?

#include "core/run/local_context.h"
#include "simulators/shared/requests/request_stream.h"
#include "tests/support/expectations.h"

#include <QTest>

using namespace accelscope;

namespace {

RequestTrace promptsAndOutputs(const std::string& rows, bool skipsBadRows = false)
{
    return readTrace(InputFile::fromBytes("t.csv", "output,at,prompt\n" + rows),
                     {.lengths = {{"prompt_column", {}, {"prompt"}}, {"output_column", {}, {"output"}}},
                      .arrivals = TraceColumn{"time_column", "at"},
                      .timeUnit = "ms",
                      .skipsBadRows = skipsBadRows});
}

} // namespace

class RequestStreamTest : public QObject {
    Q_OBJECT

private slots:
    void aRequestMayHaveSeveralLengths()
    {
        const std::string rows = "7,30,100\n0,20,200\n9,10,300\n";
        VERIFY_REFUSED(promptsAndOutputs(rows), "t.csv:3: column 'output'");
        const RequestTrace trace = promptsAndOutputs(rows, true);
        QCOMPARE(trace.lengths, (std::vector<std::vector<std::int32_t>>{{100, 300}, {7, 9}}));

        const RequestStream stream =
            makeStream({.process = ArrivalProcess::Trace, .traceSpeedup = 4}, trace, LocalContext());
        QCOMPARE(stream.rows, (std::vector<std::int32_t>{1, 0}));
        QCOMPARE(stream.arrivalNs, (std::vector<std::int64_t>{0, 5'000'000}));
    }

    void anotherLoadDrawsTheSameRows()
    {
        const RequestTrace trace = promptsAndOutputs("1,0,1\n2,0,2\n3,0,3\n");
        const RequestStream slow = makeStream({.loadRps = 10, .requests = 10'000}, trace, LocalContext());
        const RequestStream fast = makeStream({.loadRps = 500, .requests = 10'000}, trace, LocalContext());
        QCOMPARE(slow.rows, fast.rows);
        QVERIFY(std::abs(ratePerSecond(fast.arrivalNs) / 500 - 1) < 0.03);
        QVERIFY(std::abs(ratePerSecond(fast.arrivalNs) / ratePerSecond(slow.arrivalNs) - 50) < 1e-6);
    }

    void theHighestLoadIsFoundToOnePercent()
    {
        const double found = highestLoadRps(1000, [](double load) { return load <= 123; });
        QVERIFY(found <= 123 && found >= 0.99 * 123);
        QCOMPARE(highestLoadRps(1000, [](double) { return false; }), 0.0);
    }
};

QTEST_APPLESS_MAIN(RequestStreamTest)
#include "request_stream_test.moc"
