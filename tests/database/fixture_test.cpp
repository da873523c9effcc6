// Does a database of each released format still open whole, and draw? fixture/make says what each holds. These tests
// must pass whatever becomes of the models, so they ask for what was stored, never for what is computed today.

#include "app/gui.h"
#include "core/io/files.h"
#include "database/database.h"
#include "database/experiment_reader.h"
#include "database/history.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

QString fixture(qint64 format)
{
    return QString::fromStdString(sourcePath("tests/database/fixture")) + QString("/format-%1.db").arg(format);
}

} // namespace

class FixtureTest : public QObject {
    Q_OBJECT

    Finished call(const QString& line) { return callIn(m_folder->path(), line + " --db old.db"); }

    std::string sql(const QString& statement)
    {
        return runProgram("sqlite3", {"old.db", statement}, m_folder->path()).out;
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        QVERIFY(QFile::copy(fixture(1), m_folder->filePath("old.db")));
        QCOMPARE(call("list").status, 0); // upgrades it, if need be
    }

    void todaysFormatHasAFixture()
    {
        QCOMPARE(call("run batching requests=10").status, 0);
        QVERIFY(QFile::exists(fixture(std::stoll(sql("PRAGMA user_version")))));
    }

    void theFirstFormatIsUpgradedWithABackupAndThenRecordsExports()
    {
        QCOMPARE(runProgram("sqlite3", {"old.db.format-1.bak", "PRAGMA user_version; SELECT count(*) FROM runs"},
                            m_folder->path())
                     .out,
                 "1\n" + sql("SELECT count(*) FROM runs"));
        QCOMPARE(call("export 8 -o f.tex").status, 0);
        QCOMPARE(call("replay 8 --figures out --format json").json()["exports"][0]["verdict"].toString(), "same");
    }

    void anOlderFileKeepsItsBytesWhenItIsReplayedOrMergedFrom()
    {
        QVERIFY(QFile::remove(m_folder->filePath("old.db")) && QFile::copy(fixture(1), m_folder->filePath("old.db")));
        QVERIFY(QFile::copy(fixture(1), m_folder->filePath("theirs.db")));
        QCOMPARE(call("replay 8 --figures out").status, 0);
        const std::string released = readFile(fixture(1).toStdString());
        QVERIFY(readFile(m_folder->filePath("old.db").toStdString()) == released);
        QCOMPARE(call("merge theirs.db").status, 0);
        QVERIFY(readFile(m_folder->filePath("theirs.db").toStdString()) == released);
        QVERIFY(QFile::exists(m_folder->filePath("old.db.format-1.2.bak"))); // the first backup is kept
    }

    void theSecondFormatStillHasItsExports()
    {
        QVERIFY(QFile::remove(m_folder->filePath("old.db")) && QFile::copy(fixture(2), m_folder->filePath("old.db")));
        QCOMPARE(sql("SELECT group_concat(file || ' ' || kind, ', ') FROM exports"),
                 "gains.csv figure, runs.tex runs, reports files\n"s);
        const Finished replayed = call("replay 1 2 --figures out");
        for (const char* file : {"out/gains.csv", "out/runs.tex", "out/reports"}) {
            QVERIFY2(QFile::exists(m_folder->filePath(file)), replayed.err.c_str());
        }
        QCOMPARE(call("merge old.db").status, 0);
    }

    void theHistoryIsWhole()
    {
        QCOMPARE(
            sql("SELECT group_concat(experiment || ' ' || state || ' ' || run_count, ', ') FROM experiments"),
            "1 complete 4, 2 complete 2, 3 complete 2, 4 complete 2, 5 complete 1, 6 complete 2, 7 complete 10, 8 complete 2, 9 complete 6, 11 interrupted 1, 12 partial 2\n"s);
        QCOMPARE(sql("SELECT name, notes FROM experiments WHERE experiment = 7"),
                 "Chapter 3, µ-benchmarks|Two lines,\nwith \"quotes\" & <signs>\n"s);
        QCOMPARE(call("delete 10 --undo").status, 0);
        QCOMPARE(call("show 10 --format json").json()["runs"][0]["metrics"]["completed"].toInt(), 10);
    }

    void theViewsGiveWhatWasStored()
    {
        QCOMPARE(sql("SELECT group_concat(simulator) FROM (SELECT DISTINCT simulator FROM runs ORDER BY 1)"),
                 "batching,edge,external,ipu,mobile-gpu,spatial,systolic\n"s);
        QCOMPARE(sql("SELECT group_concat(status) FROM (SELECT DISTINCT status FROM runs ORDER BY 1)"),
                 "infeasible,ok,partial\n"s);
        QCOMPARE(sql("SELECT value FROM parameters WHERE experiment = 2 AND run = 2 AND name = 'dataflow'"), "os\n"s);
        QCOMPARE(sql("SELECT value FROM metrics WHERE experiment = 2 AND run = 2 AND name = 'total_cycles'"),
                 "5902\n"s);
        QCOMPARE(sql("SELECT digest FROM experiments WHERE experiment = 7"), "b9b8c8470780b7c2d097b54c4890a4dd\n"s);
    }

    void everyResultAndInputStillMatchesItsDigest()
    {
        // A merge checks each of them, and computes nothing.
        QVERIFY(QFile::rename(m_folder->filePath("old.db"), m_folder->filePath("theirs.db")));
        const Finished merged = call("merge theirs.db");
        QVERIFY2(merged.status == 0, merged.err.c_str());
        Database database(m_folder->filePath("old.db").toStdString());
        QCOMPARE(History(database).list().size(), 11U);
        for (const ExperimentSummary& one : History(database).list()) {
            QVERIFY(ExperimentReader(database).matchesDigest(one.id));
        }
        const InputFiles inputs =
            ExperimentReader(database).loadInputs(History(database).find("b9b8c8470780b7c2d097b54c4890a4dd"));
        QCOMPARE(std::ranges::count_if(inputs, [](const auto& input) { return isInputKey(input.first); }), 6);
    }

    void everyFigureDraws_data()
    {
        QTest::addColumn<int>("experiment");
        QTest::addColumn<int>("figures");
        const std::map<int, int> drawnAtRelease{{1, 10}, {2, 7}, {3, 12}, {4, 7},  {5, 5}, {6, 4},
                                                {7, 8},  {8, 2}, {9, 12}, {11, 9}, {12, 5}};
        for (const auto& [experiment, figures] : drawnAtRelease) {
            QTest::addRow("%d", experiment) << experiment << figures;
        }
    }
    void everyFigureDraws()
    {
        QFETCH(int, experiment);
        QFETCH(int, figures);
        const Finished drawn = call(QString("export %1 --figures out").arg(experiment));
        QVERIFY2(drawn.status == 0, drawn.err.c_str());
        const QFileInfoList files = QDir(m_folder->filePath("out")).entryInfoList(QDir::Files);
        QVERIFY2(files.size() >= figures, drawn.err.c_str());
        for (const QFileInfo& file : files) {
            QCOMPARE(file.suffix(), gui::canDraw() ? "pdf" : "csv");
            const std::string text = gui::canDraw() ? runProgram("pdftotext", {file.filePath(), "-"}, file.path()).out
                                                    : readFile(file.filePath().toStdString());
            QVERIFY2(text.size() > 10, qPrintable(file.fileName()));
        }
    }
};

QTEST_GUILESS_MAIN(FixtureTest)
#include "fixture_test.moc"
