#include "core/io/files.h"
#include "core/io/table/date_time.h"
#include "core/io/table_reader.h"
#include "tests/support/reference.h"
#include "tests/support/simulate.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

TextTable read(std::string_view text, const TableOptions& options = {})
{
    return readTable("t.csv", text, options);
}

QString errorOf(const std::function<void()>& action)
{
    return QString::fromStdString(inputErrorOf(action));
}

} // namespace

class TableReaderTest : public QObject {
    Q_OBJECT

private slots:
    void everySpellingGivesTheSameTable_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const char* text) { QTest::newRow(name) << QByteArray(text); };
        add("clean", "name,run_ms,count\na,1.5,1200\nb,2.125,7\n");
        add("CRLF and a mark", "\xEF\xBB\xBFname,run_ms,count\r\na,1.5,1200\r\nb,2.125,7");
        add("semicolons", "name;run_ms;count\na;1,5;1.200\nb;2,125;7\n");
        add("tabs", "name\trun_ms\tcount\na\t1,5\t1200\nb\t2,125\t7\n");
        add("tabs that pad", "name,\trun_ms,\tcount\na,\t1.5,\t1200\nb,\t2.125,\t7\n");
        add("tabs for some commas", "name,run_ms,count\na\t1.5\t1200\nb,2.125\t7\n");
        add("sep line", "sep=|\nname|run_ms|count\na|1.5|1200\nb|2.125|7\n");
        add("quotes", "\"name\",\"run_ms\",\"count\"\n\"a\", \"1.5\" ,\"1,200\"\n\"b\",\"2.125\",\"7\"\n");
        add("spaced thousands", "name;run_ms;count\na;1,5;1\u00A0200\nb;2,125;7\n");
        add("header in words", " NAME ,\u00A0Run ms,Count,\na,1.5,1.2E+03,\nb,2.125,7.0,\n");
        add("units in cells", "name;run_ms;count\na;1,5 ms;1200\nb;2,125MS;7\n");
        add("Python's NaN", "{\"name\":\"a\",\"run_ms\":1.5,\"count\":1200,\"x\":NaN,\"y\":\"\\\"NaN\"}\n"
                            "{\"name\":\"b\",\"run_ms\":2.125,\"count\":7,\"x\":[-Infinity,Infinity]}");
        add("titles", "Results, final\nRows,2\n\nname,run_ms,count\na,1.5,1200\nb,2.125,7\n");
        add("groups and units", "What,Values,\nname,run_ms,count\n,ms,-\na,1.5,1200\nb,2.125,7\nTotal,3.625,1207\n");
        add("comments and blanks", "```\n# it's \"new\nname,run_ms,count\n\n,,\na,1.5,1200\n  \n// x\nb,2.125,7\n```");
        add("header in a comment", "# name,run_ms,count\na,1.5,1200\nb,2.125,7\n");
        add("repeated header", "name,run_ms,count\na,1.5,1200\nname,run_ms,count\nb,2.125,7\n");
        add("JSON Lines", "{\"name\":\"a\",\"run_ms\":1.5,\"count\":1200,\"x\":[{\"count\":1}]}\n\n"
                          "{\"count\":7,\"run_ms\":2.125,\"name\":\"b\"}");
        add("JSON array", "[{\"name\":\"a\",\n\"run_ms\":1.5,\"count\":1200},\n"
                          "{\"name\":\"b\",\"run_ms\":2.125,\"count\":7}]");
    }
    void everySpellingGivesTheSameTable()
    {
        QFETCH(QByteArray, text);
        const TextTable table = read(text.toStdString());
        QCOMPARE(table.rowCount(), 2U);
        QCOMPARE(table.cell(1, table.column("name")), "b");
        QCOMPARE(table.number(0, table.column("run_ms")), 1.5);
        QCOMPARE(table.number(1, table.column("run_ms")), 2.125);
        QCOMPARE(table.integer(0, table.column("count")), 1200);
        QCOMPARE(table.integer(1, table.column("count")), 7);
    }

    void quotedCellsHoldAnythingAndLinesStayTrue()
    {
        const TextTable table = read("a,b\n\"x,\"\"y\"\"\nz\",1\n5\" disk,2\n");
        QCOMPARE(table.cell(0, 0), "x,\"y\"\nz");
        QCOMPARE(table.cell(1, 0), "5\" disk");
        QCOMPARE(table.line(1), 4U);
    }

    void aQuotedLineBreakHidesNeitherTheSeparatorNorTheHeader()
    {
        const TextTable table = read("model,split,rate\n\"BERT\nlarge\",6; 4,10\nb,2; 1,20\nc,3; 1,30\n");
        QCOMPARE(table.cell(0, 0), "BERT\nlarge");
        QCOMPARE(table.integer(2, table.column("rate")), 30);
        const TextTable wrapped = read("name,\"run\ntime\"\n-,ms\na,2\n");
        QCOMPARE(wrapped.integer(0, wrapped.column("run_time")), 2);
    }

    void aColumnOfWholeNumbersSettlesItsThousands()
    {
        for (const char* text : {"M,N\n\"1,024\",\"2,000\"\n", "M;N\n1.024;2000\n", "M\tN\n1,024\t2000\n"}) {
            QCOMPARE(read(text).integer(0, 0), 1024);
            QCOMPARE(read(text).integer(0, 1), 2000);
            QVERIFY(errorOf([&] { (void)read(text).number(0, 0); }).contains("may mean"));
        }
        QVERIFY(errorOf([] { (void)read("M;N\n2,000;1\n").integer(0, 0); }).contains("may mean"));
        QVERIFY(errorOf([] { (void)read("M;N\n1,024;1\n2,5;1\n").integer(0, 0); }).contains("not a whole number"));
    }

    void aSingleColumnKeepsItsDecimalCommas()
    {
        const TextTable table = read("My lengths\n\nseconds\n1,5\n2\n2,250\n");
        QCOMPARE(table.columns(), std::vector<std::string>{"seconds"});
        QCOMPARE(table.number(2, 0), 2.25);
    }

    void aFirstRowOfDataIsNeverTakenForTheHeader()
    {
        QCOMPARE(read("ms\nNaN\n2\n").rowCount(), 2U);
        QCOMPARE(read("1,2\n3,4\n", {.expectedColumns = {"1", "2"}, .headerIsOptional = true}).rowCount(), 2U);
    }

    void aHeaderMayBeOptional()
    {
        const TextTable table = read("My network\nconv,3,4\nfc,5,6,#note\nend\n", {.headerIsOptional = true});
        QVERIFY(!table.hasHeader());
        QCOMPARE(table.rowCount(), 3U);
        QCOMPARE(table.cellCount(1), 4U);
        QCOMPARE(table.cell(2, 1), "");
        QCOMPARE(read("1  2\n3 4\n", {.headerIsOptional = true}).integer(1, 1), 4);
        QVERIFY(errorOf([] { read("1,2\n3,4\n"); }).startsWith("t.csv:1: the table has no header"));
    }

    void expectedNamesFindTheHeaderUnderMetadata()
    {
        const TextTable table = read("device,phone\nruns,2\nkernel,ms\nconv,1\n", {.expectedColumns = {"Kernel"}});
        QCOMPARE(table.headerLine(), 3U);
    }

    void nestedKeysAreJoined()
    {
        const TextTable table = read("{\"usage\":{\"tokens\":5},\"id\":1}\n{\"id\":2}\n");
        QCOMPARE(table.integer(0, table.column("usage.tokens")), 5);
        QCOMPARE(table.integer(0, table.column("id")), 1);
        QVERIFY(!table.optionalNumber(1, 0));
    }

    void errorsNameThePlaceAndTheValue()
    {
        const TextTable table = read("size;time\n#DIV/0!;1.234\n2.5x;\n");
        QCOMPARE(errorOf([&] { (void)table.number(0, 0); }), "t.csv:2: column 'size': '#DIV/0!' is not a number");
        QVERIFY(errorOf([&] { (void)table.number(0, 1); }).contains("'1.234' may mean 1.234 or 1234"));
        QVERIFY(errorOf([&] { (void)table.number(1, 1); }).startsWith("t.csv:3: column 'time': the cell is empty"));
        QCOMPARE(errorOf([&] { (void)table.column("sise"); }),
                 "t.csv:1: there is no column 'sise' in the header 'size, time'. Did you mean 'size'?");
        QVERIFY(errorOf([] { (void)read("a,a\n1,2\n").column("a"); }).contains("two columns"));
        QVERIFY(errorOf([] { (void)read("a\n1.5\n").integer(0, 0); }).contains("not a whole number"));
        QVERIFY(errorOf([] { read("a,b\n\"1,2\n"); }).startsWith("t.csv:2: a quotation mark"));
        QVERIFY(errorOf([] { read("{\"a\":1}\n{\"a\":}\n"); }).startsWith("t.csv:2: this is not valid JSON"));
        QVERIFY(errorOf([] { (void)read("run_ms\n1\n2 s\n").number(1, 0); }).contains("'2 s' is not a number"));
        QVERIFY(errorOf([] { read("\n \n"); }).contains("empty"));
    }

    void limitsAreRefused()
    {
        QVERIFY(errorOf([] { read(std::string(5000, ',') + "x"); }).contains("at most 4096 columns"));
        QVERIFY(errorOf([] { read("{\"a\":" + std::string(100'000, '[')); }).contains("nested"));
    }

    void datesAreReadInTheUsualSpellings()
    {
        constexpr std::int64_t expected = 1'706'724'946'680'000'000;
        for (const char* text :
             {"2024-01-31 18:15:46.6800000", "2024-01-31T18:15:46.68Z", "2024/01/31 18:15:46,68",
              "2024-01-31T19:45:46.68+01:30", "31.01.2024 18:15:46.68", "1/31/24 6:15:46.68 PM",
              "31 Jan 2024 18:15:46.68 UTC", "Wed, January 31, 2024 18:15:46.68", "31/Jan/2024:13:15:46.68 -0500",
              "31-JAN-24 18:15:46.68", "31. 01. 2024, 18:15:46.6800000004", "wednesday 2024-jan-31_18:15:46.68 gmt"}) {
            QVERIFY2(parseDateTimeNs(text, DateOrder::MonthFirst) == expected, text);
        }
        for (const char* text : {"2023-02-29", "2024-01-31 25:00", "12", "1.5", "1 2 3", "1.2.3", "Jan 2024 10:00",
                                 "2024-01-311", "3,3,64", "2024-01-31 x", ""}) {
            QVERIFY2(!parseDateTimeNs(text, DateOrder::MonthFirst), text);
        }
    }

    void theOrderOfDayAndMonthComesFromTheColumn()
    {
        constexpr std::int64_t day = 86'400'000'000'000;
        QCOMPARE(read("t\n12/01/2024\n13/01/2024\n").elapsedNs(0)[1], day);
        QCOMPARE(read("t\n2024-1-1\n2024-1-12\n").elapsedNs(0)[1], 11 * day);
        QCOMPARE(read("t\n01/12/2024\n01/13/2024\n").elapsedNs(0)[1], day);
        QCOMPARE(read("t\n01/02/2024 0:00\n01/02/2024 12:00\n").elapsedNs(0)[1], day / 2);
        QVERIFY(errorOf([] { (void)read("t\n01/02/2024\n01/03/2024\n").timesNs(0); }).contains("day or its month"));
    }

    void publishedFilesAreRead()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable azure = read(readFile(referencePath("batching/traces/AzureLLMInferenceTrace_conv.csv")));
        QCOMPARE(azure.rowCount(), 19'366U);
        QCOMPARE(azure.elapsedNs(azure.column("timestamp"))[1], 4'314'579'000);

        const TextTable index = read(readFile(referencePath("scalesim/public/expected.csv")));
        for (std::size_t row = 0; row < index.rowCount(); ++row) {
            const std::string name(index.cell(row, 0));
            const TextTable table =
                read(readFile(referencePath("scalesim/public/" + name)), {.headerIsOptional = true});
            QVERIFY2(table.headerLine() == 1 && table.columns().size() >= 4, name.c_str());
            QVERIFY2(static_cast<std::int64_t>(table.rowCount()) >= index.integer(row, 2), name.c_str());
        }
    }
};

QTEST_APPLESS_MAIN(TableReaderTest)
#include "table_reader_test.moc"
