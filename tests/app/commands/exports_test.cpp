// Is nothing overwritten unasked, and does what was exported come back?

#include "app/gui.h"
#include "core/io/files.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <csignal>
#include <filesystem>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

class ExportsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string at(const QString& name) const { return m_folder->filePath(name).toStdString(); }

    Finished call(const QString& line, const QString& database = "a.db")
    {
        return callIn(m_folder->path(), line + " --db " + database);
    }

    std::string sql(const QString& database, const QString& statement)
    {
        return runProgram("sqlite3", {database, statement}, m_folder->path()).out;
    }

    [[nodiscard]] QString filesIn(const QString& folder, const QString& pattern) const
    {
        return QDir(m_folder->filePath(folder)).entryList({pattern}, QDir::Files | QDir::Hidden).join(' ');
    }

    /// The message, if the command is refused and leaves the file as it was.
    std::string refusal(const QString& line, const QString& file)
    {
        const std::string before = readFile(at(file));
        const Finished refused = call(line);
        return refused.status == 2 && readFile(at(file)) == before ? refused.err : "not refused";
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        writeFile(at("net.csv"), "Layer,M,N,K,\nbig,64,64,64,\nsmall,2,2,2,\n");
        QCOMPARE(call("run systolic workload=net.csv rows=8,16").status, 0);
    }

    void aBundleReplacesNoExperimentThatWouldBeLost()
    {
        call("run batching requests=20", "theirs.db");
        VERIFY_CONTAINS(refusal("bundle 1 -o theirs.db", "theirs.db"), "is a database in use");
        call("annotate 1 --name frozen", "theirs.db");
        VERIFY_CONTAINS(refusal("bundle 1 -o theirs.db", "theirs.db"), "would be lost");
        VERIFY_CONTAINS(refusal("bundle 1 -o net.csv", "net.csv"), "--force");
        VERIFY_CONTAINS(refusal("bundle 1 -o a.db --force", "a.db"), "is the database itself");
        QCOMPARE(call("bundle 1 -o theirs.db --force").status, 0);
        QCOMPARE(sql("theirs.db", "SELECT DISTINCT simulator FROM runs"), "systolic\n"s);

        call("run batching requests=30");
        QCOMPARE(call("bundle 1 2 -o theirs.db").err.find("warning"), std::string::npos);
        VERIFY_CONTAINS(call("bundle 2 -o theirs.db").err, "theirs.db held 1 more");
    }

    void anExportReplacesOnlyEarlierExports()
    {
        QFile::copy(m_folder->filePath("a.db"), m_folder->filePath("copy.pdf"));
        std::filesystem::create_symlink("a.db", at("link.csv"));
        VERIFY_CONTAINS(refusal("export 1 -o link.csv --force", "net.csv"), "is a database");
        VERIFY_CONTAINS(refusal("export 1 --runs -o net.csv", "net.csv"), "is an input of this experiment");
        for (const QString file : {"paper.tex", "analysis.py", "ours.csv"}) {
            writeFile(at(file), "written by hand");
            VERIFY_CONTAINS(refusal("export 1 -o " + file, file), "is not an earlier export");
            QCOMPARE(call("export 1 --force -o " + file).status, 0);
        }
        const QString figure = gui::canDraw() ? "energy.pdf" : "energy.csv";
        writeFile(at("out/" + figure), "drawn by hand");
        VERIFY_CONTAINS(refusal("export 1 --figures out", "out/" + figure), "--force");
        VERIFY_CONTAINS(refusal("run --from 1 --figures out", "out/" + figure), "--force");
        writeFile(at("out/run-1-rows-8/COMPUTE_REPORT.csv"), "my notes");
        VERIFY_CONTAINS(refusal("export 1 --files out", "out/run-1-rows-8/COMPUTE_REPORT.csv"), "--force");
        if (gui::canDraw()) {
            VERIFY_CONTAINS(refusal("export 1 -o copy.pdf --force", "copy.pdf"), "is a database");
        }
    }

    void aScriptMayWriteItsOwnFilesAgainFromAnotherDatabase()
    {
        for (const QString columns : {"4", "32"}) {
            const QString database = columns + ".db";
            const QStringList lines{"run systolic workload=net.csv rows=8,16 --figures all cols=" + columns,
                                    "export 1 -o f.csv",
                                    "export 1 -o f.tex",
                                    "export 1 -o f.py",
                                    "export 1 --runs -o runs.csv",
                                    "export 1 --files reports",
                                    "replay 1 --figures again",
                                    "run mobile-gpu workload=net.csv period=" + columns,
                                    "export 2 --files plan",
                                    "export 2 --figure timeline -o t.json"};
            for (const QString& line : lines) {
                const Finished done = call(line, database);
                QVERIFY2(done.status == 0, done.err.c_str());
            }
        }
    }

    void aLayerAndAMomentAreExportedAndReplayed()
    {
        QCOMPARE(call("export 1 --figure machine --layer small --at 0.00001 -o m.csv").status, 0);
        const std::string exported = readFile(at("m.csv"));
        VERIFY_CONTAINS(exported, " working");
        QCOMPARE(call("replay 1 --figures again").status, 0);
        QCOMPARE(readFile(at("again/m.csv")), exported);

        VERIFY_CONTAINS(refusal("export 1 --figure machine --at 5 -o m.csv", "m.csv"), "ends at");
        VERIFY_CONTAINS(refusal("export 1 --figure machine --at soon -o m.csv", "m.csv"), "milliseconds");
        VERIFY_CONTAINS(refusal("export 1 --figure machine --layer smal -o m.csv", "m.csv"), "'small'");
        VERIFY_CONTAINS(refusal("export 1 --figure energy --at 0 -o m.csv", "m.csv"), "does not change with time");
    }

    void anInterruptedBundleLeavesNothingBehind_data()
    {
        QTest::addColumn<int>("signal");
        QTest::newRow("interrupted") << SIGINT;
        QTest::newRow("killed") << SIGKILL;
    }
    void anInterruptedBundleLeavesNothingBehind()
    {
        QFETCH(int, signal);
        // On a machine that is too fast to be interrupted, the bundle simply ends, and must leave nothing either.
        call("run batching requests=2 timeline_spans=0 seed=1..3000");
        QProcess bundle;
        bundle.setWorkingDirectory(m_folder->path());
        bundle.setChildProcessModifier([] { std::signal(SIGINT, SIG_DFL); });
        bundle.start(builtProgram(), {"bundle", "2", "-o", "b.db", "--db", "a.db"});
        while (filesIn(".", "*.part").isEmpty() && !bundle.waitForFinished(0)) {
        }
        if (bundle.state() == QProcess::Running) {
            kill(static_cast<pid_t>(bundle.processId()), signal);
            bundle.waitForFinished(-1);
        }
        writeFile(at("other.999999999.part"), "not ours");
        if (signal == SIGKILL) {
            writeFile(at("b.db.999999999.part"), "");
            writeFile(at("b.db.999999999.part-wal"), "");
            QCOMPARE(call("bundle 1 -o b.db").status, 0);
        }
        QCOMPARE(filesIn(".", "*.part*"), "other.999999999.part");
    }

    void exportsComeBackFromABundleAndThroughAMerge()
    {
        QStringList files{"table 1.tex", "runs.csv", "µ.py", "reports/run-2-rows-16/COMPUTE_REPORT.csv"};
        call("export 1 --figure energy -o \"paper/table 1.tex\"");
        call("export 1 --runs -o paper/runs.csv");
        call("export 1 --figure cycles -o paper/µ.py");
        call("export 1 --figure area -o paper/µ.py"); // takes the place of the last
        call("export 1 --files paper/reports");
        if (gui::canDraw()) {
            call("export 1 --figure energy --size ieee-page -o paper/wide.pdf");
            files << "wide.pdf";
        }
        call("bundle 1 -o b.db");
        QCOMPARE(sql("b.db", "SELECT DISTINCT folder FROM exports"), "\n"s);
        call("run systolic workload=net.csv rows=8,16", "c.db"); // it has the experiment, but not its exports
        call("merge b.db b.db", "c.db");
        for (const QString database : {"b.db", "c.db"}) {
            const Finished replayed = call("replay --all --format json --figures from-" + database, database);
            QVERIFY2(replayed.status == 0, replayed.err.c_str());
            QCOMPARE(replayed.json()["exports"].toArray().size(), files.size());
            for (const QString& file : files) {
                QVERIFY2(readFile(at("from-" + database + "/" + file)) == readFile(at("paper/" + file)),
                         qPrintable(file));
            }
            QVERIFY(!filesIn("from-" + database, "1-energy.*").isEmpty());
        }
    }

    void twoExportsOfOneNameBothComeBack()
    {
        call("export 1 --figure energy -o a/f.csv");
        call("export 1 --figure area -o b/f.csv");
        QCOMPARE(call("replay 1 --figures out").status, 0);
        QCOMPARE(readFile(at("out/f.csv")), readFile(at("b/f.csv")));
        QCOMPARE(readFile(at("out/f~2.csv")), readFile(at("a/f.csv")));
    }

    void anExportThatDiffersIsReportedAndTheOriginalIsKept()
    {
        call("export 1 --figure energy -o f.tex");
        call("export 1 --figure area -o g.tex");
        const std::string original = readFile(at("f.tex"));
        sql("a.db", "UPDATE export SET request = (SELECT request FROM export WHERE file = 'g.tex')");
        const Finished replayed = call("replay 1 --figures . --format json");
        QCOMPARE(replayed.status, 1);
        VERIFY_CONTAINS(replayed.err, "the export 'f.tex': it is not the same");
        QCOMPARE(replayed.json()["experiments"][0]["verdict"].toString(), "DIFFERS");
        QCOMPARE(replayed.json()["exports"][0]["written"].toString(), "./f~2.tex");
        QCOMPARE(replayed.json()["exports"][1]["verdict"].toString(), "same");
        QCOMPARE(readFile(at("f.tex")), original);
    }

    void aRecordedNameNeverLeadsOutOfTheFolder()
    {
        call("export 1 -o f.csv --files reports");
        std::filesystem::create_directories(at("in/out"));
        std::filesystem::create_directories(at("elsewhere"));
        std::filesystem::create_symlink("../../elsewhere", at("in/out/linked"));
        std::filesystem::create_symlink("../../elsewhere/f.csv", at("in/out/linked.csv"));
        for (const QString& name :
             QStringList{"../up.csv", m_folder->filePath("elsewhere/f.csv"), "..", "linked", "linked.csv", ""}) {
            sql("a.db", "UPDATE export SET file = '" + name + "'");
            const int status = call("replay 1 --force --figures in/out").status;
            QVERIFY(status == 0 || status == 1);
            QCOMPARE(QDir(m_folder->filePath("in")).entryList(QDir::AllEntries | QDir::NoDotAndDotDot).join(' '),
                     "out");
            QVERIFY2(std::filesystem::is_empty(at("elsewhere")), qPrintable(name));
        }
        QCOMPARE(filesIn("in/out", "*up*.csv"), "_.._up~2.csv"); // the folder of reports took the name first
    }

    void aTableThatPdflatexCannotSetGetsAWarning()
    {
        writeFile(at("s.yaml"), "simulator: systolic\nparameters: {workload: net.csv}\n"
                                "cases: [{name: Малый, parameters: {rows: 4}}, {name: large}]\n"
                                "figures: [{kind: bar, y: latency_ms}]");
        call("run s.yaml");
        VERIFY_CONTAINS(call("export 2 -o f.tex").err, "warning: ");
        VERIFY_CONTAINS(call("export 2 --runs -o runs.tex").err, "warning: ");
        QCOMPARE(call("export 1 --runs -o runs.tex").err, ""s);
    }

    void aDamagedRequestIsReported()
    {
        call("export 1 -o f.csv");
        for (const QString request : {"'{'", "'[]'", "json_set(request, '$.runs', 'x')"}) {
            sql("a.db", "UPDATE export SET request = " + request);
            QCOMPARE(call("replay 1 --figures out").status, 1);
        }
    }
};

QTEST_GUILESS_MAIN(ExportsTest)
#include "exports_test.moc"
