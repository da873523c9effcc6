// Does `accelscope-measure model` measure what it is given, and write what `edge` reads?

#include "core/io/files.h"
#include "core/io/table_reader.h"
#include "tests/core/workload/onnx_writer.h"
#include "tests/simulators/edge/edge_runs.h"
#include "tests/support/reference.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace accelscope::testing::onnx_writer;
using namespace std::string_literals;

namespace {

/// A BMP whose middle 6 x 6 pixels have one colour, in a wide frame of another. Colours are blue, green, red.
std::string bitmap(const std::string& middle, const std::string& frame)
{
    constexpr int width = 24;
    constexpr int height = 8;
    std::string bytes = "BM";
    for (const int word : {54 + 3 * width * height, 0, 54, 40, width, height, 24 << 16 | 1, 0, 0, 0, 0, 0, 0}) {
        for (int shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(word >> shift);
        }
    }
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            bytes += y >= 1 && y < 7 && x >= 9 && x < 15 ? middle : frame;
        }
    }
    return bytes;
}

struct Outcome {
    int status = -1;
    std::string csv;
    std::string messages;

    [[nodiscard]] bool says(std::string_view words) const { return messages.find(words) != std::string::npos; }
    [[nodiscard]] std::string cell(std::size_t row, std::string_view column) const
    {
        const TextTable table = readTable("out.csv", csv);
        return row < table.rowCount() ? std::string(table.cell(row, table.column(column))) : "no such row";
    }
};

} // namespace

class MeasureModelTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string path(const std::string& name) const { return m_folder.path().toStdString() + "/" + name; }

    void writeModel(const std::string& name, const std::string& graph)
    {
        const std::string opset17 = "\x42\x02\x10\x11";
        writeFile(path(name), model(graph, opset17).content);
    }

    /// Calls `meanwhile` every few milliseconds.
    Outcome measure(QStringList arguments, const std::function<void()>& meanwhile = [] {})
    {
        for (const QStringList& fallback :
             {QStringList{"--warmup", "0"}, QStringList{"--seconds", "0"}, QStringList{"--sensor", "no-sensors"}}) {
            arguments += arguments.contains(fallback[0]) ? QStringList() : fallback;
        }
        QProcess process;
        process.setWorkingDirectory(m_folder.path());
        process.start(QString::fromStdString(builtPath("accelscope-measure")), QStringList{"model"} + arguments);
        if (!process.waitForStarted()) {
            return {.messages = "accelscope-measure is not built"};
        }
        while (process.state() != QProcess::NotRunning && !process.waitForFinished(2)) {
            meanwhile();
        }
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
    }

private slots:
    void initTestCase()
    {
        writeFile(path("no-sensors/empty"), "");
        for (const auto& [name, width] : {std::pair("slim.onnx", 64), {"wide.onnx", 2048}}) {
            writeModel(name, input("x", {"batch", "256"}) + weights("w", {256, width}) +
                                 node("MatMul", {"x", "w"}, {"y"}) + node("Relu", {"y"}, {"z"}) + output("z"));
        }
        // Its class is the strongest colour: red, green or blue.
        writeModel("colour.onnx",
                   input("x", {"1", "3", "4", "4"}) + node("GlobalAveragePool", {"x"}, {"y"}) + output("y"));

        const Outcome outcome = measure({"slim.onnx"});
        if (outcome.says("ONNX Runtime is missing")) {
            QCOMPARE(outcome.status, 1);
            QVERIFY(outcome.says("scripts/install-onnxruntime"));
            QVERIFY2(!isUnderCi(), "CI needs ONNX Runtime: run scripts/install-onnxruntime");
            QSKIP("ONNX Runtime is not installed: run scripts/install-onnxruntime");
        }
        QVERIFY2(outcome.status == 0, outcome.messages.c_str());
    }

    void itsFileAloneLetsEdgeFitTheUsersModels()
    {
        const Outcome outcome = measure(
            {"--threads", "1,2", "slim.onnx", "wide.onnx", "--runs", "7", "--device", "Pi, rev. 2", "-o", "out.csv"});
        QCOMPARE(outcome.status, 0);
        QCOMPARE(outcome.csv, ""s);
        QCOMPARE(Outcome{.csv = readFile(path("out.csv"))}.cell(3, "runs"), "7"s);

        const Result result = runEdge({"measurements=" + path("out.csv"), "workload=" + path("wide.onnx")});
        QCOMPARE(rowsOf(result, "measurements", {"model", "precision", "threads", "power_w", "top1"}),
                 "slim,fp32,1,,; slim,fp32,2,,; wide,fp32,1,,; wide,fp32,2,,"s);
        QCOMPARE(rowsOf(result, "predictions", {"device", "fitted_models"}), "Pi, rev. 2,2; Pi, rev. 2,2"s);
        QCOMPARE(rowsOf(result, "models", {"macs", "is_workload"}), "16384,false; 524288,true"s);
    }

    void anEarlierFileIsReplacedOnlyByForce()
    {
        QCOMPARE(measure({"slim.onnx", "-o", "earlier.csv"}).status, 0);
        const std::string earlier = readFile(path("earlier.csv"));
        const Outcome refused = measure({"wide.onnx", "-o", "earlier.csv"});
        QVERIFY(refused.status == 2 && refused.says("--force"));
        QCOMPARE(readFile(path("earlier.csv")), earlier);
        QCOMPARE(measure({"wide.onnx", "-o", "earlier.csv", "--force"}).status, 0);
        QCOMPARE(Outcome{.csv = readFile(path("earlier.csv"))}.cell(0, "model"), "wide"s);
    }

    void aRejectedModelIsReportedAndTheRestGoOn()
    {
        writeFile(path("damaged.onnx"), "this is no model");
        writeModel("exotic.onnx", input("x", {"1", "4"}) + node("Teleport", {"x"}, {"y"}) + output("y"));
        const Outcome outcome = measure({"damaged.onnx", "exotic.onnx", "slim.onnx"});
        QCOMPARE(outcome.status, 0);
        QVERIFY(outcome.says("Measured 1 of 3 models; rejected: damaged.onnx, exotic.onnx"));
        QVERIFY(outcome.says("Teleport"));

        const Result result = runEdgeOn("out.csv", outcome.csv);
        QCOMPARE(rowsOf(result, "measurements", {"model"}), "slim"s);
        QVERIFY(warningWith(result, "Teleport").starts_with("out.csv:3: 'exotic' has no latency"));
        QCOMPARE(measure({"damaged.onnx"}).status, 1);
    }

    void anOpenSizeMustBeBound()
    {
        writeModel("text.onnx", input("x", {"batch", "tokens", "8"}) + weights("w", {8, 2}) +
                                    node("MatMul", {"x", "w"}, {"y"}) + output("y"));
        QVERIFY(measure({"text.onnx"}).says("Give --bind tokens=SIZE"));
        const Outcome outcome = measure({"--bind", "tokens=5", "text.onnx", "slim.onnx"});
        QCOMPARE(outcome.cell(0, "macs_linear"), "80"s);
        QCOMPARE(outcome.cell(1, "macs_linear"), "16384"s);
    }

    void formatsOfOneModelShareItsNameAndNamesakesDoNot()
    {
        writeFile(path("slim.int8.onnx"), readFile(path("slim.onnx")));
        writeFile(path("other/slim.onnx"), readFile(path("wide.onnx")));
        const Result result = runEdgeOn("out.csv", measure({"slim.onnx", "slim.int8.onnx", "other"}).csv);
        QCOMPARE(rowsOf(result, "measurements", {"model", "precision"}), "slim,fp32; slim,int8; slim (2),fp32"s);
    }

    void theGraphShowsItsNumberFormat()
    {
        const std::string x = input("x", {"1", "4"}) + output("z");
        // With its type, which the engine requires: name "to", value 10, type INT.
        const std::string toFloat16 = "\x2A\x09\x0A\x02to\x18\x0A\xA0\x01\x02";
        writeModel("half.onnx", x + node("Cast", {"x"}, {"y"}, toFloat16) + node("Relu", {"y"}, {"z"}));
        writeModel("bytes.onnx", x + weights("scale", {}) + node("QuantizeLinear", {"x", "scale"}, {"y"}) +
                                     node("DequantizeLinear", {"y", "scale"}, {"z"}));
        const Result result = runEdgeOn("out.csv", measure({"half.onnx", "bytes.onnx"}).csv);
        QCOMPARE(rowsOf(result, "measurements", {"precision"}), "fp16; int8"s);
    }

    void accuracyCountsTheImagesWhoseMiddleIsClassifiedRightly()
    {
        const std::string red = "\x00\x00\xFF"s;
        const std::string green = "\x00\xFF\x00"s;
        const std::string blue = "\xFF\x00\x00"s;
        writeFile(path("images/red/1.bmp"), bitmap(red, blue));
        writeFile(path("images/red/2.BMP"), bitmap(red, green));
        writeFile(path("images/red/wrong.bmp"), bitmap(blue, red));
        writeFile(path("images/green/1.bmp"), bitmap(green, red));
        writeFile(path("images/green/damaged.jpg"), "no image");
        writeFile(path("labels.txt"), "red\r\ngreen grass\r\nblue\r\n");

        const QStringList labelled{"colour.onnx", "--images", "images", "--labels", "labels.txt"};
        const Outcome outcome = measure(labelled);
        QCOMPARE(outcome.cell(0, "top1"), "75"s);
        QCOMPARE(outcome.cell(0, "accuracy_samples"), "4"s);
        QVERIFY(outcome.says("damaged.jpg"));
        QCOMPARE(measure(labelled + QStringList{"--bgr"}).cell(0, "top1"), "50"s);

        const Outcome unlabelled = measure({"colour.onnx", "slim.onnx", "--images", "images"});
        QCOMPARE(unlabelled.status, 0);
        QCOMPARE(unlabelled.cell(0, "top1"), ""s);
        QVERIFY(unlabelled.says("it has 3 classes, but there are 2 folders"));
        QVERIFY(unlabelled.says("(1x256) is not a colour image"));
    }

    void aPowerSensorIsFoundAndIdlePowerTakenOff()
    {
        writeFile(path("board/hwmon/hwmon0/name"), "amdgpu\n");
        writeFile(path("board/hwmon/hwmon0/power1_input"), "99000000\n");
        writeFile(path("board/hwmon/hwmon1/name"), "ina226\n");
        writeFile(path("board/hwmon/hwmon1/power1_input"), "2500000\n");
        QCOMPARE(measure({"slim.onnx", "--sensor", "board", "--idle", "0"}).cell(0, "power_w"), "2.5"s);

        const Outcome flat = measure({"slim.onnx", "--sensor", "board", "--idle", "0.05"});
        QCOMPARE(flat.cell(0, "idle_power_w"), "2.5"s);
        QCOMPARE(flat.cell(0, "power_w"), ""s);
    }

    void anEnergyCounterMayWrap()
    {
        // 10 W, on a counter that wraps every second.
        constexpr std::int64_t range = 10'000'000;
        const std::string zone = path("pc/powercap/intel-rapl:0/");
        writeFile(zone + "name", "package-0\n");
        writeFile(zone + "max_energy_range_uj", std::to_string(range));
        QElapsedTimer clock;
        clock.start();
        const auto count = [&] { writeFile(zone + "energy_uj", std::to_string(clock.nsecsElapsed() / 100 % range)); };
        count();
        const Outcome outcome = measure({"wide.onnx", "--sensor", "pc", "--idle", "0", "--seconds", "2.5"}, count);
        // Dropping the wraps would give 4 W at most. The margin is for the stalls of a busy machine.
        const double watts = QString::fromStdString(outcome.cell(0, "power_w")).toDouble();
        QVERIFY2(watts > 5 && watts < 15, outcome.csv.c_str());
    }

    void badArgumentsAreRefusedBeforeAnythingIsMeasured()
    {
        for (const QStringList& extra : std::vector<QStringList>{{"absent.onnx"},
                                                                 {"--threads", "0"},
                                                                 {"--seconds", "nan"},
                                                                 {"--bind", "tokens"},
                                                                 {"--mean", "1,2"},
                                                                 {"--images", "no-sensors"},
                                                                 {"--sensor", "absent"},
                                                                 {"-o", "absent/out.csv"},
                                                                 {"-o", "wide.onnx"}}) {
            const Outcome outcome = measure(QStringList{"slim.onnx"} + extra);
            QVERIFY2(outcome.status == 2 && !outcome.says("Measuring"), qPrintable(extra.join(' ')));
        }
    }

    void theNineReferenceGraphsRun()
    {
        REQUIRE_REFERENCE_DATA();
        const Outcome outcome = measure({QString::fromStdString(referencePath("etbench/graphs")), "--runs", "1"});
        QVERIFY2(outcome.says("Measured 9 of 9"), outcome.messages.c_str());
        QCOMPARE(rowsOf(runEdgeOn("out.csv", outcome.csv), "predictions", {"fitted_models", "fitted_families"}),
                 "9,9"s);
    }

private:
    QTemporaryDir m_folder;
};

QTEST_GUILESS_MAIN(MeasureModelTest)
#include "measure_model_test.moc"
