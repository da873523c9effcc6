#include "app/workbench/execution.h"
#include "app/workbench/importing.h"
#include "app/workbench/replay.h"
#include "app/workbench/stored_results.h"
#include "core/io/files.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/experiment_writer.h"
#include "database/format/schema.h"
#include "database/history.h"
#include "database/transfer.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTemporaryDir>
#include <QTest>

#include <filesystem>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

class DatabaseTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string at(const char* name) const { return m_folder->filePath(name).toStdString(); }

    ExecutionOutcome store(const std::string& yaml, const Catalog& catalog = toyCatalog(), bool isFresh = false)
    {
        return execute(*m_database, catalog,
                       {.study = parseStudy("s", "simulator: toy\n" + yaml, &catalog), .isFresh = isFresh});
    }

    void tamper(const char* statement)
    {
        sql::Connection(at("a.db"), sql::Connection::Mode::Existing).runScript(statement);
    }

    std::string found(const char* search)
    {
        std::string ids;
        for (const ExperimentSummary& one : History(*m_database).list({.search = search})) {
            ids += std::to_string(one.id);
        }
        return ids;
    }

    std::unique_ptr<QTemporaryDir> m_folder;
    std::unique_ptr<Database> m_database;

private slots:
    void init()
    {
        m_database.reset();
        m_folder = std::make_unique<QTemporaryDir>();
        m_database = std::make_unique<Database>(at("a.db"));
    }

    void anExperimentComesBackAsItWasComputed()
    {
        const std::string yaml = "parameters: {kind: [plain, fancy], size: [4, 13], tag: \"it's; DROP TABLE result\"}";
        const Experiment loaded =
            ExperimentReader(*std::make_unique<Database>(at("a.db"))).load(store(yaml).experiment);
        const Comparison computed = runInMemory("simulator: toy\n" + yaml);
        QCOMPARE(loaded.summary.state, ExperimentState::Complete);
        QCOMPARE(loaded.runs.size(), 4U);
        QCOMPARE(loaded.runs[1].reason, "unlucky"s);
        QVERIFY(loaded.study == computed.experiment().study);
        QVERIFY(loaded.runs[2].parameters == computed.runs()[2].parameters &&
                loaded.runs[2].metrics == computed.runs()[2].metrics);
        QCOMPARE(ExperimentReader(*m_database).loadResult(loaded.runs[2]).tables.at(0).at(1, "cost").number(), 12.0);
    }

    void manyRunsLoadInOrderAndADamagedOneIsNamed()
    {
        const std::int64_t id = store("parameters: {size: 2, seed: 1..10240}").experiment;
        const std::vector<Run> runs = ExperimentReader(*m_database).load(id).runs;
        QCOMPARE(runs.size(), 10'240U);
        for (std::size_t index = 0; index < runs.size(); ++index) {
            QCOMPARE(runs[index].parameters["seed"].integer(), static_cast<std::int64_t>(index + 1));
            QCOMPARE(runs[index].metrics["speed"].number() - runs[0].metrics["speed"].number(), 1.0 * index);
            QVERIFY(runs[index].metrics.names() == runs[0].metrics.names());
        }
        tamper("UPDATE experiment_run SET parameters = '{' WHERE number = 5000");
        std::string message;
        try {
            static_cast<void>(ExperimentReader(*m_database).load(id));
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        VERIFY_CONTAINS(message, "experiment 1, run 5000:");
    }

    void aStoredRunIsNotComputedAgain()
    {
        QCOMPARE(store("parameters: {size: 1..3}").reused, 0);
        QCOMPARE(store("parameters: {size: 2..5}").reused, 2);
        QCOMPARE(store("parameters: {size: 2..5}", toyCatalog(), true).reused, 0);
        QCOMPARE(store("parameters: {size: 2..5}", revisedToyCatalog()).reused, 0);
        store("parameters: {seconds: 0.001}");
        QCOMPARE(store("parameters: {seconds: 0.001}").reused, 0);
        QVERIFY(replay(*m_database, toyCatalog(), 6, {}).discrepancies.empty());
    }

    void aChangedFileOrAnAlteredResultIsNotReused()
    {
        const std::string yaml = "parameters: {data: " + at("in.dat") + "}";
        writeFile(at("in.dat"), "one");
        store(yaml);
        writeFile(at("in.dat"), "three");
        QCOMPARE(store(yaml).reused, 0);
        tamper("UPDATE result SET metrics = json_set(metrics, '$.cost', 1)");
        QCOMPARE(store(yaml).reused, 0);
    }

    void filesAndFoldersReplayAfterTheyAreGone()
    {
        writeFile(at("in/a.dat"), "12345");
        const std::int64_t id = store("parameters: {data: [" + at("in") + ", " + at("in/a.dat") + "]}").experiment;
        std::filesystem::remove_all(at("in"));
        QCOMPARE(replay(*m_database, toyCatalog(), id, {}).identical, 2);
    }

    void replayNamesWhatWasAltered_data()
    {
        QTest::addColumn<QByteArray>("statement");
        QTest::addColumn<qint64>("run");
        QTest::newRow("metric") << QByteArray("UPDATE result SET metrics = json_set(metrics, '$.cost', 5) WHERE id = 2")
                                << 2LL;
        QTest::newRow("parameter")
            << QByteArray("UPDATE experiment_run SET parameters = json_set(parameters, '$.size', 9) WHERE number = 3")
            << 3LL;
        QTest::newRow("table") << QByteArray("UPDATE result_tables SET tables = substr(tables, 1, 20) WHERE result = 1")
                               << 1LL;
        QTest::newRow("timeline") << QByteArray("UPDATE result_details SET details = x'00' WHERE result = 2") << 2LL;
        QTest::newRow("lost run") << QByteArray("DELETE FROM experiment_run WHERE number = 3") << 0LL;
    }

    void replayNamesWhatWasAltered()
    {
        QFETCH(QByteArray, statement);
        QFETCH(qint64, run);
        store("parameters: {size: 1..3}");
        tamper(statement);
        const ReplayReport report = replay(*m_database, toyCatalog(), 1, {});
        QCOMPARE(report.discrepancies.size(), 1U);
        QCOMPARE(report.discrepancies[0].run, run);
    }

    void replayNamesBothModelVersionsAndWhatMoved()
    {
        VERIFY_CONTAINS(replay(*m_database, revisedToyCatalog(), store("").experiment, {}).discrepancies.at(0).what,
                        "model version 1, and this is version 2: speed 4 -> 5");
    }

    void aLargeSweepComputesDetailsWhenTheyAreOpened()
    {
        const Experiment experiment =
            ExperimentReader(*m_database).load(store("parameters: {size: 20..60}").experiment);
        QVERIFY(!ExperimentReader(*m_database).loadDetails(experiment.runs[0]));
        QCOMPARE(StoredResults(*m_database, toyCatalog(), 1).details(experiment.runs[0])->files.at(0).content, "20"s);
        QVERIFY(ExperimentReader(*m_database).loadDetails(experiment.runs[0]));
        QVERIFY(!StoredResults(*m_database, revisedToyCatalog(), 1).details(experiment.runs[1]));
    }

    void badInputLeavesNothingBehind()
    {
        VERIFY_REFUSED(store("parameters: {size: 666}"), "cursed");
        VERIFY_REFUSED(store("figures: [{y: sped}]"), "Did you mean 'speed'?");
        VERIFY_REFUSED(store("constraints: size>100"), "no point meets the constraints");
        QCOMPARE(found(""), ""s);
    }

    void aCompleteExperimentSupersedesItsInterruptedAttempts()
    {
        const std::string yaml = "simulator: toy\nparameters: {size: 1001..3000}";
        const auto attempt = [&](const std::string& study, const std::string& name, std::int64_t least) {
            std::atomic<bool> cancel = false;
            std::int64_t stored = 0;
            execute(*m_database, toyCatalog(),
                    {.study = parseStudy("s", study, &toyCatalog()), .name = name, .runner = {1, &cancel}},
                    {.stored = [&](const std::vector<Run>& runs) { cancel = (stored += std::ssize(runs)) >= least; }});
        };
        attempt(yaml, "", 1);
        ExperimentWriter(*m_database).freeze(1);
        attempt(yaml, "", 1);
        History(*m_database).annotate(2, "", "odd");
        attempt(yaml, "other", 1);
        attempt("title: Other\n" + yaml, "", 1);
        attempt(yaml, "mine", 1);
        attempt(yaml, "mine", 1000);
        QCOMPARE(found(""), "64321"s);
        attempt(yaml, "", 1);
        QCOMPARE(found(""), "764321"s);
        attempt(yaml, "mine", 9999);
        QCOMPARE(found(""), "84321"s);

        attempt(yaml, "", 1);
        execute(*m_database, revisedToyCatalog(), {.study = parseStudy("s", yaml, &toyCatalog())});
        QCOMPARE(History(*m_database).find("9"), 9); // it holds the older model's numbers
    }

    void aFrozenExperimentNeverChangesAgain()
    {
        Study study = ExperimentReader(*m_database).loadHeader(store("parameters: {size: 1..2}").experiment).study;
        study.baseline = "size=2";
        QCOMPARE(ExperimentWriter(*m_database).replaceStudy(1, study), 1);
        History(*m_database).annotate(1, "Figure 7", "");
        const std::string digest = History(*m_database).summary(1).digest;
        study.baseline = "size=1";
        QCOMPARE(ExperimentWriter(*m_database).replaceStudy(1, study), 2);
        QCOMPARE(History(*m_database).summary(1).digest, digest);
        QCOMPARE(History(*m_database).summary(2).lineage, 1);
        QCOMPARE(History(*m_database).summary(2).name, "Figure 7"s);
        QCOMPARE(replay(*m_database, toyCatalog(), 2, {}).identical, 2);
        QVERIFY(ExperimentReader(*m_database).matchesDigest(2));
    }

    void theViewsDerivedMetricsFollowEachEdit()
    {
        Study study = ExperimentReader(*m_database).loadHeader(store("parameters: {size: 1..2}").experiment).study;
        const auto afterEdit = [&](const Assignments& derived) {
            study.derived = derived;
            return m_database->connection().text(
                "SELECT derived FROM experiment_run WHERE experiment = ? AND number = 2",
                {ExperimentWriter(*m_database).replaceStudy(1, study)});
        };
        QCOMPARE(afterEdit({{"big", "size > 1"}}), R"({"big":true})"s);
        QCOMPARE(afterEdit({}), "{}"s);
        QCOMPARE(afterEdit({{"big", "size > 2"}}), R"({"big":false})"s);
        ExperimentWriter(*m_database).freeze(1);
        QCOMPARE(afterEdit(study.derived), R"({"big":false})"s);
    }

    void searchWantsOneRunToMeetEveryCondition()
    {
        store("title: 100% Small\nparameters: {size: [1, 9]}");
        store("parameters: {size: [5, 6], kind: fancy}");
        History(*m_database).annotate(2, "", "for the Thesis");
        QCOMPARE(found("size=5"), "2"s);
        QCOMPARE(found("cost<30"), "21"s);
        QCOMPARE(found("size=9 cost<30"), ""s);
        QCOMPARE(found("kind=FANCY speed>=12 thesis"), "2"s);
        QCOMPARE(found("kind!=fancy"), "1"s);
        QCOMPARE(found("%"), "1"s);
        QCOMPARE(found("') OR 1=1 --"), ""s);
    }

    void deletingCanBeUndoneUntilItIsPurged()
    {
        store("parameters: {size: 1..2}");
        store("parameters: {size: 2..3}");
        History(*m_database).setDeleted(1, true);
        QCOMPARE(found(""), "2"s);
        History(*m_database).setDeleted(1, false);
        QCOMPARE(found(""), "21"s);
        History(*m_database).setDeleted(1, true);
        QCOMPARE(History(*m_database).purge(), 1);
        QCOMPARE(replay(*m_database, toyCatalog(), 2, {}).identical, 2); // though it shared a result with the other
    }

    void aBundleStandsAloneAndMergingTwiceChangesNothing()
    {
        writeFile(at("in.dat"), "abc");
        store("");
        store("parameters: {data: " + at("in.dat") + ", size: 1..3}");
        Transfer(*m_database).bundle({2}, at("b.db"));
        const std::string bytes = readFile(at("b.db"));
        Database bundle(at("b.db"));
        QCOMPARE(History(bundle).list().size(), 1U);
        QCOMPARE(History(bundle).summary(1).digest, History(*m_database).summary(2).digest);
        QCOMPARE(replay(bundle, toyCatalog(), 1, {}).identical, 3);

        Database other(at("c.db"));
        QVERIFY(Transfer(other).copyFrom(bundle, 1).second);
        QVERIFY(!Transfer(other).copyFrom(bundle, 1).second);
        QVERIFY(readFile(at("b.db")) == bytes);
        VERIFY_REFUSED(Transfer(other).bundle({1}, at("a.db")), "is a database in use");

        tamper("UPDATE result SET metrics = json_set(metrics, '$.cost', 5) WHERE id = 1");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, Transfer(other).copyFrom(*m_database, 1));
        QCOMPARE(History(other).list().size(), 1U);
    }

    void importedAndOlderRunsStandBesideAStudy()
    {
        writeFile(at("ours.csv"), "Kind;Size;Speed\r\nOurs;4;10,5\r\n");
        importRuns(*m_database, toyCatalog(), at("ours.csv"));
        const std::int64_t id = store("parameters: {kind: [plain, fancy]}\ninclude: 1\nbaseline: kind=ours").experiment;
        const Comparison comparison = loadComparison(*m_database, toyCatalog(), id);
        QCOMPARE(comparison.runs().at(2).simulator, "external"s);
        QCOMPARE(comparison.ratio(1, "speed").number(), 8 / 10.5);
        QCOMPARE(comparison.figures().at(0).name, "all-speed"s);
        QCOMPARE(replay(*m_database, toyCatalog(), id, {}).onlyChecked, 1);

        const std::int64_t mixed = store("include: 2", revisedToyCatalog()).experiment;
        StoredResults source(*m_database, toyCatalog(), mixed);
        const Plot plot = buildPlot(loadComparison(*m_database, toyCatalog(), mixed),
                                    {.kind = FigureKind::Bar, .y = {"speed"}}, source);
        VERIFY_CONTAINS(plot.notes.at(0), "Mixes model versions 1 and 2");
    }

    void aMigrationTakesABackupAndFailsWhole()
    {
        store("");
        m_database.reset();
        std::vector<const char*> scripts(migrations().begin(), migrations().end());
        scripts.push_back("ALTER TABLE experiment ADD COLUMN added; SELECT nonsense");
        QVERIFY_THROWS_EXCEPTION(std::runtime_error,
                                 static_cast<void>(openDatabase(at("a.db"), DatabaseAccess::Existing, scripts)));
        QCOMPARE(History(*std::make_unique<Database>(at("a.db"))).list().size(), 1U);

        scripts.back() = "ALTER TABLE experiment ADD COLUMN added";
        QCOMPARE(openDatabase(at("a.db"), DatabaseAccess::Existing, scripts)
                     ->scalar("SELECT count(*) FROM experiment WHERE added IS NULL"),
                 1);
        QCOMPARE(
            History(*std::make_unique<Database>(at("a.db") + ".format-" + std::to_string(migrations().size()) + ".bak"))
                .list()
                .size(),
            1U);
    }
};

QTEST_APPLESS_MAIN(DatabaseTest)
#include "database_test.moc"
