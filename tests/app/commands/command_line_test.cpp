#include "app/gui.h"
#include "core/io/files.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

class CommandLineTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string at(const char* name) const { return m_folder->filePath(name).toStdString(); }

    Finished call(const QString& line, const QByteArray& input = {}) { return callIn(m_folder->path(), line, input); }

    std::string sql(const QString& statement)
    {
        return runProgram("sqlite3", {"data/accelscope/experiments.db", statement}, m_folder->path()).out;
    }

    /// Starts a long sweep, and returns once it has printed a few runs.
    std::unique_ptr<QProcess> startSweep(const QString& line)
    {
        auto process = std::make_unique<QProcess>();
        process->start(builtProgram(), QProcess::splitCommand(line)
                                           << "--format" << "csv" << "--db" << m_folder->filePath("long.db"));
        process->waitForReadyRead(-1);
        return process;
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aScriptIsStoredBundledAndReplayed()
    {
        writeFile(at("lottery.lua"), R"(
local share = parameter{name = "share", label = "Lanes used", default = 0.5, max = 1}
function enqueue(request) queue.push(request, math.random()) end
function form() for lane = 1, math.min(queue.size(), share * machine.lanes) do batch.add(lane, queue.pop()) end end)");
        const Finished ran = call("run batching policy=script script=lottery.lua script.share=0.25..1:x2 requests=300");
        QVERIFY2(ran.status == 0, ran.err.c_str());
        VERIFY_CONTAINS(call("evaluate batching policy=script script=lottery.lua", R"({"script.shore": 1})").err,
                        "Did you mean 'script.share'?");
        QCOMPARE(call("bundle 1 -o sent.db").status, 0);
        const std::string text = readFile(at("lottery.lua"));
        QVERIFY(QFile::remove(m_folder->filePath("lottery.lua")));

        QCOMPARE(call("replay --all --db sent.db").status, 0);
        QCOMPARE(call("run --from 1 script.share=0.125,0.25 --db sent.db").status, 0);
        VERIFY_CONTAINS(call("show 1 --db sent.db").out, "Raising the lanes used from 0.25 to 1");
        VERIFY_CONTAINS(call("explain 1 --effects --runs 2 --db sent.db").out, "script.share");
        QCOMPARE(call("export 1 --files out --db sent.db").status, 0);
        QCOMPARE(readFile(at("out/run-1-script.share-0.25/lottery.lua")), text);
    }

    void runAndShowPrintTheSameJson()
    {
        const Finished ran = call("run batching policy=padding,ebatch lanes=8..16:x2 requests=300 --format json");
        QCOMPARE(ran.status, 0);
        QCOMPARE(ran.json()["experiment"].toInt(), 1);
        const QJsonValue second = ran.json()["runs"][1];
        QCOMPARE(second["status"].toString(), "ok");
        QCOMPARE(second["parameters"]["policy"].toString(), "padding");
        QCOMPARE(second["parameters"]["lanes"].toInt(), 16);
        QVERIFY(second["tables"]["energy"][0]["energy_pj"].toDouble() > 0);
        VERIFY_CONTAINS(ran.out, "\"completed\":300,");
        QCOMPARE(call("show 1 --format json").out, ran.out);
        QCOMPARE(call("show 1 --format csv").out, call("run --from 1 --format csv --jobs 1 --fresh").out);
        QCOMPARE(sql("SELECT value FROM metrics WHERE experiment = 1 AND run = 2 AND name = 'completed'"), "300\n"s);
        QCOMPARE(sql("SELECT value FROM parameters WHERE experiment = 2 AND run = 3 AND name = 'policy'"), "ebatch\n"s);
        QCOMPARE(sql("PRAGMA journal_mode"), "wal\n"s);
    }

    void aPublishedTraceReplaysAfterItIsDeletedAndAnAlteredResultIsNamed()
    {
        REQUIRE_REFERENCE_DATA();
        writeFile(at("trace.csv"), readFile(referencePath("batching/traces/AzureLLMInferenceTrace_conv.csv")));
        const Finished ran =
            call("run batching policy=padding,bucketing,cellular,ebatch arrivals=trace arrival_column=TIMESTAMP "
                 "length_column=GeneratedTokens lengths=trace.csv --format json");
        QCOMPARE(ran.json()["runs"][3]["metrics"]["completed"].toInt(), 19366);
        QVERIFY(QFile::remove(m_folder->filePath("trace.csv")));
        QCOMPARE(call("replay --all").status, 0);
        QCOMPARE(call("run --from 1 lanes=8").status, 0);

        sql("UPDATE result SET metrics = json_set(metrics, '$.throughput_rps', 9.0) WHERE id = 3");
        const Finished replayed = call("replay --all");
        QCOMPARE(replayed.status, 1);
        VERIFY_CONTAINS(replayed.err, "experiment 1, run 3 (batching policy=cellular");
    }

    void badInputExitsWithTwoAndHarmsNothing_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("message");
        const std::map<QString, QString> rows{{"rnu batching", "Did you mean 'run'?"},
                                              {"run batchign", "Did you mean 'batching'?"},
                                              {"run batching lanse=4", "Did you mean 'lanes'?"},
                                              {"run batching lanes=0", "lanes: '0' is not allowed"},
                                              {"run batching lanes", "key=value"},
                                              {"run batching --jobs 0", "--jobs"},
                                              {"run batching --frmat json", "Did you mean '--format'?"},
                                              {"run batching lengths=in/bad.csv", "in/bad.csv:3"},
                                              {"run in/bad.yaml", "in/bad.yaml:3"},
                                              {"run batching --baseline lanse=4", "Did you mean 'lanes'?"},
                                              {"run batching --sample", "--sample"},
                                              {"show 1 --column macs", "--column needs --table"},
                                              {"rnu delete 1", "Did you mean 'run'?"},
                                              {"list --version", "unknown option"},
                                              {"diff 1", "too few"},
                                              {"describe a b", "too many"},
                                              {"rnu --help", "Did you mean 'run'?"},
                                              {"list --format jsno", "Did you mean 'json'?"},
                                              {"show 7", "no experiment '7'"},
                                              {"replay", "--all"},
                                              {"replay --all --db none.db", "no such database"},
                                              {"export 1 -o f.docx", "unknown extension"},
                                              {"export 1 -o f.csv --figure enrgy", "Did you mean 'energy'?"},
                                              {"export 1 -o f.pdf --size 0x2in", "from 1 to 40 inches"},
                                              {"import in/bad.csv", "in/bad.csv:3"},
                                              {"open", "window"}};
        for (const auto& [line, message] : rows) {
            QTest::newRow(qPrintable(line)) << line << message;
        }
    }

    void badInputExitsWithTwoAndHarmsNothing()
    {
        QFETCH(QString, line);
        QFETCH(QString, message);
        writeFile(at("in/bad.csv"), "length\n5\nfive\n7\n");
        writeFile(at("in/bad.yaml"), "simulator: batching\nparameters:\n  policy: paddin\n");
        call("run batching requests=100");
        const std::string before = sql(".dump result experiment_run");
        const Finished refused = call(line);
        QCOMPARE(refused.status, 2);
        QCOMPARE(refused.out, ""s);
        VERIFY_CONTAINS(refused.err, message.toStdString());
        QCOMPARE(sql(".dump result experiment_run"), before);
    }

    void optionsMayStandAnywhere()
    {
        QCOMPARE(call("--db list --fresh --format JSON run --sample 1e0 batching -j2 requests=100 --name run").status,
                 0);
        const std::string listed = call("list run --latest --db list").out;
        VERIFY_CONTAINS(listed, "complete");
        QCOMPARE(call("--latest --db=list list run").out, listed);
        VERIFY_CONTAINS(call("list [run,run] --db list").err, "No experiment matches");
        VERIFY_CONTAINS(call("help run").out, "--fresh");
        QCOMPARE(call("-h run").out, call("run --help").out);
    }

    void withNoDisplayItRunsTheFirstStudyAndWritesItsFigures()
    {
        const Finished ran = call("");
        QCOMPARE(ran.status, 0);
        VERIFY_CONTAINS(ran.out, "ebatch");
        QVERIFY(QDir(m_folder->filePath("accelscope-figures")).entryList(QDir::Files).size() >= 6);
    }

    void anExportedFigureLeadsBackToItsExperimentOnAnotherMachine()
    {
        if (!gui::canDraw()) {
            QSKIP("this build draws no figures");
        }
        call("run batching requests=200");
        call("run batching policy=padding,ebatch requests=200");
        QCOMPARE(call("bundle 2 -o paper.db").status, 0);
        for (const QString file : {"f.pdf", "f.svg", "f.png", "f.tex", "f.py"}) {
            QCOMPARE(call("export 2 --figure gains -o " + file).status, 0);
            QCOMPARE(call("show " + file + " --format json").json()["experiment"].toInt(), 2);
        }
        QCOMPARE(call("replay --all --db paper.db --figures redrawn").status, 0);
        QVERIFY(readFile(at("redrawn/1-gains.pdf")) == readFile(at("f.pdf")));
        const Finished more = call("run --from f.pdf policy=padding,ebatch,cellular --db paper.db");
        VERIFY_CONTAINS(more.err, "1 computed, 2 reused");
    }

    void importedNumbersServeAsTheBaseline()
    {
        writeFile(at("ours.csv"), "policy,throughput_rps\n=1+1,1\n");
        QCOMPARE(call("import ours.csv --format json").json()["runs"][0]["simulator"].toString(), "external");
        QCOMPARE(call("run batching policy=padding,ebatch requests=200 --with 1 --baseline case=ours").status, 0);
        QCOMPARE(call("export 2 --figure gains -o gains.csv").status, 0);
        VERIFY_CONTAINS(readFile(at("gains.csv")), ",'=1+1,Throughput relative to ours,1,");
    }

    void listDiffAnnotateAndDeleteManageTheHistory()
    {
        call("run batching lanes=8 requests=200");
        call("run batching lanes=16 requests=200");
        VERIFY_CONTAINS(call("diff 1 2 --format csv").out, "parameter,lanes,8,16,2,1,1\n");
        call("annotate 1 --name thesis");
        QCOMPARE(call("list thesis lanes<10 --format json").json()["experiments"].toArray().size(), 1);
        call("delete 1");
        QCOMPARE(call("list --format json").json()["experiments"][0]["experiment"].toInt(), 2);
        call("delete --undo 1");
        QCOMPARE(call("list --format json").json()["experiments"][0]["title"].toString(), "thesis");
    }

    void aMisspeltFieldInASearchGetsAHint()
    {
        call("run batching requests=100");
        VERIFY_CONTAINS(call("list lanse=64").err, "Did you mean 'lanes'?");
        QVERIFY(call("list lanes=63 bind.height=1").err.find("No simulator") == std::string::npos);
    }

    void runAndShowEndWithTheAnswer()
    {
        const QString answer = call("run systolic dataflow=ws,os --format json").json()["answer"].toString();
        QVERIFY2(answer.contains("stationary has the "), qPrintable(answer));
        QCOMPARE(call("show 1 --format json").json()["answer"].toString(), answer);
        VERIFY_CONTAINS(call("show 1").out, "\n" + answer.toStdString() + "\n");
        QVERIFY(call("show 1 --format csv").out.find("has the") == std::string::npos);
    }

    void aDerivedMetricThatNoRunHasGetsAWarning()
    {
        for (const QString format : {"table", "json", "csv"}) {
            const QString line = "run batching requests=100 policy=padding,ebatch --format " + format + " --derive ";
            VERIFY_CONTAINS(call(line + "x=policy*2").err, "x has no value in any run: policy is text");
            QVERIFY(call(line + "x=wait_ms*2").err.find("no value") == std::string::npos); // E-BATCH alone has it
        }
    }

    void aWarningNamesItsRunsUnlessAllHaveIt()
    {
        VERIFY_CONTAINS(call("run batching policy=none load_rps=1,5000 requests=300").err, "warning: run 2: ");
        const std::string all = call("run batching policy=none load_rps=5000 requests=300").err;
        VERIFY_CONTAINS(all, "warning: ");
        QVERIFY2(all.find("warning: run") == std::string::npos, all.c_str());
    }

    void showFindsTheBestRunsUnderALimit()
    {
        // With 32 columns, an array of 64 rows takes 7.8 mm2, and one of 128 rows 10.2.
        call("run systolic rows=16..128:x2 cell_um2=1200 sram_mm2_per_mib=4 lane_um2=10000");
        const QString line = "show 1 --where area_mm2<9 --sort samples_per_s --top 2";
        const QJsonArray runs = call(line + " --format json").json()["runs"].toArray();
        QCOMPARE(runs.size(), 2);
        QCOMPARE(runs.at(0)["parameters"]["rows"].toInt(), 64);
        QCOMPARE(runs.at(1)["parameters"]["rows"].toInt(), 32);
        VERIFY_CONTAINS(call(line).out, "samples_per_s\n  3    64");
        VERIFY_CONTAINS(call(line + " --format csv").out, "\n3,");
        QCOMPARE(call("show 1 --sort latency_ms --format json").json()["runs"][0]["parameters"]["rows"].toInt(), 128);
        QCOMPARE(call("show 1 --where rows>64 --table area --format json").json()["area"].toArray().size(), 5);
        QCOMPARE(call("show 1 --sort dataflow").status, 2);
    }

    void aValueCanBeAddedToAStudysSet()
    {
        writeFile(at("cases.yaml"),
                  "simulator: systolic\nparameters: {workload: alexnet}\n"
                  "cases: [{name: a, parameters: {rows: 8..16:8}}, {name: b, parameters: {rows: 4}}]");
        call("run cases.yaml");
        VERIFY_CONTAINS(call("run --from 1 workload+=vgg16 rows+=64").err, "7 computed, 3 reused");
        VERIFY_CONTAINS(call("run --from 1 cols+=64").err, "nothing to add to");
    }

    void evaluateAnswersEveryLineAndStoresNothing()
    {
        const Finished ran = call("evaluate batching requests=100",
                                  "{\"lanes\": 4}\n\n{\"lanse\": 4}\n{\"requests\":50,\"policy\":\"none\"}\n");
        const QList<QByteArray> lines = QByteArray::fromStdString(ran.out).split('\n');
        QCOMPARE(QJsonDocument::fromJson(lines.at(0))["metrics"]["completed"].toInt(), 100);
        QCOMPARE(QJsonDocument::fromJson(lines.at(1))["status"].toString(), "error");
        QCOMPARE(QJsonDocument::fromJson(lines.at(2))["metrics"]["completed"].toInt(), 50);
        QCOMPARE(ran.status, 2);
        QVERIFY(!QFile::exists(m_folder->filePath("data")));
    }

    void describeAndWorkloadPrintJson()
    {
        QCOMPARE(call("describe --format json").json()["simulators"][0]["simulator"].toString(), "batching");
        QCOMPARE(call("describe batching --format json").json()["parameters"][0]["name"].toString(), "accelerator");
        const QJsonDocument network = call("workload resnet18 batch=2 --format json").json();
        QCOMPARE(network["layers"].toArray().size(), 21);
        QCOMPARE(network["layers"][0]["macs"].toInteger(), 2 * 112 * 112 * 64 * 7 * 7 * 3);
    }

    void aStoppedSweepKeepsWhatItReportedAndResumes_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("interrupted") << SIGINT;
        QTest::newRow("killed") << SIGKILL;
    }

    void aStoppedSweepKeepsWhatItReportedAndResumes()
    {
        QFETCH(int, signal);
        const auto sweep = startSweep("run batching requests=200 seed=1..900000");
        kill(static_cast<pid_t>(sweep->processId()), signal);
        QVERIFY(sweep->waitForFinished(-1));
        const qsizetype reported = sweep->readAllStandardOutput().count('\n') - 1;
        const QJsonValue stored = call("list --db long.db --format json").json()["experiments"][0];
        QCOMPARE(stored["state"].toString(), "interrupted");
        QVERIFY(reported > 0 && stored["runs"].toInteger() >= reported);
        VERIFY_CONTAINS(call(QString("run batching requests=200 seed=1..%1 --db long.db").arg(reported)).err,
                        " 0 computed");
    }
};

QTEST_GUILESS_MAIN(CommandLineTest)
#include "command_line_test.moc"
