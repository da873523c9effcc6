// Do logs and tables become the measurements that they hold, and does each fault get a clear message?

#include "core/base/text.h"
#include "core/io/table_reader.h"
#include "tests/simulators/edge/edge_runs.h"
#include "tests/support/reference.h"

#include <QTest>

#include <map>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

std::string run(const std::string& model, const std::string& median, const std::string& between = "")
{
    return "Creating ncnn net: " + model + "\n" + between + "[9 iters] min = 1.00ms max = 99.00ms median = " + median +
           "ms mean = 50.00ms\n";
}

std::string latencies(const Result& result)
{
    return rowsOf(result, "measurements", {"model", "latency_ms"});
}

std::string errorOn(const std::string& name, const std::string& content, const Arguments& arguments = {})
{
    return inputErrorOf([&] { (void)runEdgeOn(name, content, arguments); });
}

std::string repeated(const std::string& line, int count)
{
    std::string text;
    for (int index = 0; index < count; ++index) {
        text += line + "\n";
    }
    return text;
}

} // namespace

#define VERIFY_STARTS(text, start) QCOMPARE((text).substr(0, std::string(start).size()), std::string(start))

class EdgeImportTest : public QObject {
    Q_OBJECT

private slots:
    void everyReferenceLogGivesTheRowsThatCiteIt()
    {
        REQUIRE_REFERENCE_DATA();
        const TextTable results = referenceTable("etbench/results.csv");
        std::map<std::string, std::vector<std::size_t>> rowsOfLog;
        for (std::size_t row = 0; row < results.rowCount(); ++row) {
            if (const std::string source(results.cell(row, results.column("source"))); source.starts_with("logs/")) {
                rowsOfLog[source].push_back(row);
            }
        }
        QCOMPARE(rowsOfLog.size(), 13U);
        for (const auto& [log, rows] : rowsOfLog) {
            const Result result = runEdgeOnReference(log);
            const Table& table = *result.findTable("measurements");
            QCOMPARE(table.rowCount(), rows.size());
            for (std::size_t at = 0; at < rows.size(); ++at) {
                QCOMPARE(table.at(at, "model").text(), std::string(results.cell(rows[at], results.column("model"))));
                QCOMPARE(table.at(at, "latency_ms").number(), results.number(rows[at], results.column("latency_ms")));
                QVERIFY(results.cell(rows[at], results.column("engine")).starts_with(table.at(at, "engine").text()));
                QVERIFY(table.at(at, "power_w").isMissing());
            }
        }
    }

    void aFolderOfLogsLosesNothingWithOrWithoutADevice()
    {
        REQUIRE_REFERENCE_DATA();
        for (const Arguments& arguments : {Arguments{}, Arguments{"device=Orin", "threads=1", "processor=CPU"}}) {
            const Result result = runEdgeOnReference("logs", arguments);
            QCOMPARE(result.metrics["measurement_count"].integer(), 352);
            QCOMPARE(result.metrics["series_count"].integer(), 11 + 12);
        }
    }

    void logsOfOneDeviceWithDifferentModelsAreOneSeries()
    {
        const InputFile folder =
            InputFile::fromMembers("logs", {InputFile::fromBytes("a.log", run("EMO_1M", "10")),
                                            InputFile::fromBytes("b.log", run("EMO_2M", "20")),
                                            InputFile::fromBytes("notes.csv", "who,when\nme,today\n")});
        const Result result = runEdge({"measurements=logs", "device=Pi"}, {folder});
        QCOMPARE(rowsOf(result, "measurements", {"device", "engine", "model"}), "Pi,ncnn,EMO_1M; Pi,ncnn,EMO_2M"s);
        VERIFY_STARTS(warningWith(result, "passed over"), "notes.csv: it lacks the column");
    }

    void eachRunnersLineNamesItsEngine()
    {
        std::string log;
        for (const char* words :
             {"Creating pytorch module", "Creating OpenVino infer request", "Load coreml model",
              "Creating TensorRT runtime execution context", "Creating cann om network", "Creating TVM module"}) {
            log += words + ": EMO_1M\nmin =1052.10ms max =1053.00ms median =1052.78ms mean =1052.70ms\n"s;
        }
        QCOMPARE(rowsOf(runEdgeOn("a.log", log), "measurements", {"engine"}),
                 "pytorch; openvino; coreml; tensorrt; cann; tvm module"s);
    }

    void aConfigurationLineGivesProcessorAndPrecision()
    {
        std::string log;
        for (const char* words : {"cpu: fp16 model + fp32 arith", "cpu: fp16 model + fp16 arith", "cpu: int8 model",
                                  "xnnpack: tinynn dynamic int8 model", "qnn: static ptq int8 model", "ECORE4: fp32"}) {
            log += ">>>>>>>>>>>"s + words + "<<<<<<<<<\n" + run("EMO_1M", "10");
        }
        QCOMPARE(
            rowsOf(runEdgeOn("a.log", log), "measurements", {"processor", "engine", "precision", "threads", "speedup"}),
            "CPU,ncnn,fp32 (fp16 weights),,; CPU,ncnn,fp16,,1; CPU,ncnn,int8,,1; "
            "CPU XNNPACK,ncnn tinynn,int8 (dynamic),,; QNN,ncnn,int8,,; CPU E-core,ncnn,fp32,4,"s);
    }

    void parametersFillInOnlyWhatTheLogLeavesOpen()
    {
        const Result result = runEdgeOn("a.txt", "INFO: Using num_threads == 2\n" + run("EMO_1M", "10"),
                                        {"device=Pi 5", "threads=4", "precision=FP32"});
        QCOMPARE(rowsOf(result, "measurements", {"device", "processor", "precision", "threads"}),
                 "Pi 5,not stated,fp32,2"s);
        VERIFY_STARTS(warningWith(result, "changes nothing"), "threads changes nothing");
    }

    void aLogFromWindowsOrAColourTerminalReadsTheSame()
    {
        const std::string log = run("EMO_1M", "10.5") + run("EMO_2M", "20.25");
        std::string utf16 = "\xFF\xFE";
        for (const char letter : replacedAll(log, "\n", "\r\n")) {
            utf16 += {letter, '\0'};
        }
        for (const std::string& form : {utf16, replacedAll(log, ".", ","), lowerCase(log),
                                        replacedAll(log, "Creating", "\x1B[1;32mCreating\x1B[0m")}) {
            QCOMPARE(latencies(runEdgeOn("a.log", form)), "EMO_1M,10.5; EMO_2M,20.25"s);
        }
    }

    void powerIsTheSteadyMeanLessIdle()
    {
        // 9 W is more than 20% from the median of 5 W, so the mean is of 4.5, 5, 5 and 5.5.
        const std::string wall = run("EMO_1M", "10", "4.5\n5\n9\n5\n5.5\n");
        QCOMPARE(rowsOf(runEdgeOn("a.log", wall, {"idle_power_w=1"}), "measurements", {"power_w", "energy_mj"}),
                 "4,40"s);
        VERIFY_STARTS(warningWith(runEdgeOn("a.log", wall), "idle"), "a.log: its power includes");

        const std::string battery = repeated("AN-sd8gen2,x,4000000,250", 3) + ">>>>>>>>>>>cpu: fp32<<<<<<<<<\n" +
                                    run("EMO_1M", "10",
                                        repeated("AN-sd8gen2,x,4000000,300", 9) + "(index: 985,  score: 13.1)\n" +
                                            repeated("AN-sd8gen2,x,4000000,1000", 3));
        const std::string turbostat = "PkgWatt CorWatt\n" + run("EMO_1M", "10", repeated("3.00 2.10", 3));
        const std::string hwInfo = run("EMO_1M", "10") + repeated("1.2.2024,10:00:01.000,3.0,", 3);
        const std::string usb =
            "power-z\n" + run("EMO_1M", "10", repeated("0,5,1.5", 30) + repeated("0,5,4", 20)) + repeated("0,5,1", 20);
        const std::string germanHwInfo = run("EMO_1M", "10") + repeated("1.2.2024;10:00:01,000;3,0;", 3);
        VERIFY_STARTS(warningWith(runEdgeOn("a.log", replacedAll(wall, ".", ",")), "two columns"),
                      "a.log: lines such as '5,5'");
        for (const std::string& log :
             {battery, turbostat, replacedAll(turbostat, ".", ","), hwInfo, germanHwInfo, usb}) {
            QCOMPARE(rowsOf(runEdgeOn("a.log", log), "measurements", {"power_w"}), "3"s);
        }
    }

    void aLogCutAnywhereNeverGivesAWrongLatency()
    {
        const std::string first = run("EMO_1M", "10.25");
        const std::string log = first + run("EMO_2M", "20.75", "(index: 985,  score: 13.1)\n");
        const std::size_t complete = log.find("20.75ms") + 7;
        for (std::size_t size = first.size() + 1; size < complete; ++size) {
            const Result result = runEdgeOn("a.log", log.substr(0, size));
            QCOMPARE(latencies(result), "EMO_1M,10.25"s);
            VERIFY_STARTS(warningWith(result, "cut off"), "a.log:");
        }
        QCOMPARE(warningWith(runEdgeOn("a.log", first + "Creating ncnn net: EMO_2M\n"), "cut off"),
                 "a.log:3: the log is cut off before the timing of 'EMO_2M', which is left out"s);
        VERIFY_STARTS(errorOn("a.log", "Creating ncnn net: EMO_2M\n"),
                      "a.log: it holds no measurement (a.log:1: the log is cut off");
    }

    void aLogThatEndsInZerosKeepsItsMeasurements()
    {
        const Result result =
            runEdgeOn("a.log", run("EMO_1M", "10") + "Creating ncnn net: EMO_2M\n" + std::string(500, '\0'));
        QCOMPARE(latencies(result), "EMO_1M,10"s);
        VERIFY_STARTS(warningWith(result, "cut off"), "a.log:3:");
    }

    void aTableCutInsideALatencyLosesThatRow()
    {
        const std::string csv = "model,latency_ms,statistic\nEMO_1M,10.5,median\nEMO_2M,2";
        QCOMPARE(latencies(runEdgeOn("a.csv", csv)), "EMO_1M,10.5"s);
        VERIFY_STARTS(warningWith(runEdgeOn("a.csv", csv), "cut off"), "a.csv:3:");
        QCOMPARE(latencies(runEdgeOn("a.csv", csv + "\n")), "EMO_1M,10.5; EMO_2M,2"s);
    }

    void aMisspeltColumnIsPointedOut()
    {
        QCOMPARE(warningWith(runEdgeOn("a.csv", "model,precison,latency_ms\nEMO_1M,int8,10\n"), "not read"),
                 "a.csv:1: the column 'precison' is not read. Did you mean 'precision'?"s);
    }

    void aRunThatFailedDoesNotTakeTheNextOnesTiming()
    {
        const Result result =
            runEdgeOn("a.log", "Creating ncnn net: EMO_1M\nSegmentation fault\n" + run("EMO_2M", "20"));
        QCOMPARE(latencies(result), "EMO_2M,20"s);
        VERIFY_STARTS(warningWith(result, "failed"), "a.log:1: 'EMO_1M' has no timing line");
    }

    void aRepeatedMeasurementKeepsTheFirstAndNamesBoth()
    {
        const Result result = runEdgeOn("a.csv", "model,latency_ms\nEMO_1M,10\nemo-1m,12\n");
        QCOMPARE(latencies(result), "EMO_1M,10"s);
        QCOMPARE(warningWith(result, "repeated"),
                 "a.csv:3: repeated measurement of 'emo-1m' on the same device, engine, precision and threads. The "
                 "first (10 ms, at a.csv:2) is kept, and this one (12 ms) is left out"s);

        const Result many = runEdgeOn("a.csv", "model,latency_ms\n" + repeated("EMO_1M,10", 1000));
        QCOMPARE(warningWith(many, "not listed"), "994 more repeated measurements are not listed"s);
    }

    void aZeroLatencyStopsTheImportUnlessBadRowsAreSkipped()
    {
        const std::string csv = "model,latency_ms\nEMO_1M,10\nEMO_2M,0\n";
        VERIFY_STARTS(errorOn("a.csv", csv), "a.csv:3: column 'latency_ms': '0' is a zero latency");
        VERIFY_STARTS(errorOn("a.log", run("EMO_1M", "0.00")),
                      "a.log:2: the median of 'EMO_1M', 0 ms, is a zero latency");
        const Result result = runEdgeOn("a.csv", csv, {"skip_bad_rows=true"});
        QCOMPARE(latencies(result), "EMO_1M,10"s);
        VERIFY_STARTS(warningWith(result, "zero latency"), "a.csv:3:");
    }

    void anUnknownModelIsShownButNotFitted()
    {
        const Result result = runEdgeOn("a.csv", "model,latency_ms\nEMO_1M,10\nresnet50,50\nmobilevit_smal,30\n");
        QCOMPARE(latencies(result), "EMO_1M,10; resnet50,50; mobilevit_smal,30"s);
        QCOMPARE(rowsOf(result, "predictions", {"fitted_models"}), "2"s);
        VERIFY_STARTS(warningWith(result, "unknown"),
                      "unknown model 'mobilevit_smal' (a.csv:4; did you mean 'mobilevit_small'?)");
    }

    void badCellsNameTheirLineAndColumn()
    {
        const std::string header = "model,latency_ms,threads,top1,power_w\n";
        VERIFY_STARTS(errorOn("a.csv", header + "x,-1,1,70,1\n"), "a.csv:2: column 'latency_ms': '-1' is a negative");
        VERIFY_STARTS(errorOn("a.csv", header + "x,1e300,1,70,1\n"), "a.csv:2: column 'latency_ms': '1e300' is not");
        VERIFY_STARTS(errorOn("a.csv", header + "x,1,-2,70,1\n"), "a.csv:2: column 'threads': '-2' is not a count");
        VERIFY_STARTS(errorOn("a.csv", header + "x,1,1,170,1\n"), "a.csv:2: column 'top1': '170' is not a percentage");
        VERIFY_STARTS(errorOn("a.csv", header + "x,1,1,70,-1\n"), "a.csv:2: column 'power_w': '-1' is not above 0");
        VERIFY_STARTS(errorOn("a.csv", "model,latncy_ms\nx,1\n"), "a.csv:1: there is no column 'latency_ms'");
    }

    void otherUnitsAndSpellingsOfColumnsAreRead()
    {
        const Result result = runEdgeOn(
            "a.csv",
            "Model;Runtime;Format;Latency (us);Top-1;Energy (mJ)\nEMO_1M.onnx;mnn;Float16;2500,5;71,5%;5,001\n");
        QCOMPARE(rowsOf(result, "measurements", {"model", "engine", "precision", "latency_ms", "top1", "power_w"}),
                 "EMO_1M,mnn,fp16,2.5005,0.715,2"s);
    }

    void etbenchsSummaryIsReadWithoutItsFamilyRows()
    {
        const Result result = runEdgeOn("a.csv", "model,median,score,g-mean,power,a-mean,perf/W\n"
                                                 "EMO_1M,27.775,10.00,,2.00\nEMO_2M,,,,\n,,,10.00,,2.00,5.00\n");
        QCOMPARE(rowsOf(result, "measurements", {"model", "score", "power_w"}), "EMO_1M,10,2"s);
        QCOMPARE(warningWith(result, "no latency"), "a.csv:3: 'EMO_2M' has no latency, so it is left out"s);
    }
};

QTEST_APPLESS_MAIN(EdgeImportTest)
#include "edge_import_test.moc"
