// Does what users wrote against a release still work? Each folder here is named after a release, and its files never
// change. Its extensions.db was made by that release with its three extensions, from the commands in `extensionRuns`.

#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope::testing;

namespace {

const QStringList extensionRuns{
    "run roofline workload=resnet50,gnmt dram_gbs=1..256:x16",
    "run batching network=gnmt policy=shortest-first slice_steps=8,32 load_rps=2000 requests=300 timeline_spans=100",
    "run spatial workload=alexnet scheduler=climbing objective=edp steps=200"};

QString released(const QString& name)
{
    return QString::fromStdString(sourcePath("tests/release/f7ec730")) + "/" + name;
}

} // namespace

class ReleaseTest : public QObject {
    Q_OBJECT

    Finished call(const QString& line)
    {
        return runProgram(QString::fromStdString(builtPath("tests/release/accelscope_extended")),
                          QProcess::splitCommand(line + " --db work.db"), m_folder->path());
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        QVERIFY(QFile::copy(released("extensions.db"), m_folder->filePath("work.db")));
    }

    void theManualsExtensionsGiveWhatTheyGave_data()
    {
        QTest::addColumn<int>("experiment");
        QTest::addColumn<QStringList>("metrics"); // those that no change of our models may move
        QTest::newRow("simulator") << 1 << QStringList{"latency_ms"};
        QTest::newRow("policy") << 2 << QStringList{"completed", "useful_steps"};
        QTest::newRow("scheduler") << 3 << QStringList{"macs", "evaluations"};
    }
    void theManualsExtensionsGiveWhatTheyGave()
    {
        QFETCH(int, experiment);
        QFETCH(QStringList, metrics);
        const QJsonArray before = call(QString("show %1 --format json").arg(experiment)).json()["runs"].toArray();
        const Finished again = call(extensionRuns[experiment - 1] + " --fresh --format json --figures figures");
        QVERIFY2(again.status == 0, again.err.c_str());
        const QJsonArray now = again.json()["runs"].toArray();
        QVERIFY(!before.isEmpty());
        QCOMPARE(now.size(), before.size());
        for (qsizetype run = 0; run < now.size(); ++run) {
            for (const QString& metric : metrics) {
                QVERIFY(before[run]["metrics"][metric].toDouble() > 0);
                QCOMPARE(now[run]["metrics"][metric], before[run]["metrics"][metric]);
            }
            if (now[run]["model_version"] == before[run]["model_version"]) {
                QCOMPARE(now[run]["digest"], before[run]["digest"]);
            }
        }
        QVERIFY(!QDir(m_folder->filePath("figures")).isEmpty());
    }

    void theUsersOwnSimulatorReplays()
    {
        const Finished replayed = call("replay 1");
        QVERIFY2(replayed.status == 0, (replayed.out + replayed.err).c_str());
    }

    void everyStudyFileRunsAndDraws_data()
    {
        QTest::addColumn<QString>("study");
        const QStringList names = QDir(released("studies")).entryList(QDir::Files);
        QVERIFY(!names.isEmpty());
        for (const QString& name : names) {
            QTest::addRow("%s", qPrintable(name)) << released("studies/" + name);
        }
    }
    void everyStudyFileRunsAndDraws()
    {
        QFETCH(QString, study);
        const QString budget = study.contains("ceiba") ? " steps=60 seed=1" : "";
        const Finished run = call("run \"" + study + "\" --figures figures" + budget);
        QVERIFY2(run.status == 0, run.err.c_str());
        QFile file(study);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QString figures = QString(file.readAll()).section("\nfigures:", 1);
        const qsizetype listed = figures.count("\n  - ");
        QVERIFY(listed > 0);
        QCOMPARE(QDir(m_folder->filePath("figures")).entryList(QDir::Files).size(), listed);
    }
};

QTEST_GUILESS_MAIN(ReleaseTest)
#include "release_test.moc"
