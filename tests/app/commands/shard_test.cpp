#include "app/workbench/execution.h"
#include "app/workbench/merging.h"
#include "app/workbench/replay.h"
#include "core/io/files.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/history.h"
#include "database/transfer.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/toy.h"

#include <QTemporaryDir>
#include <QTest>

#include <numeric>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

constexpr const char* grid = "{simulator: toy, parameters: {kind: [plain, fancy], size: 8..14, boost: [1, 2]}}";

} // namespace

class ShardTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::string at(const std::string& name) const { return m_folder->path().toStdString() + "/" + name; }

    Finished call(const QString& line) { return callIn(m_folder->path(), line); }

    ExecutionOutcome run(const std::string& file, const std::string& yaml, std::optional<Shard> shard = {})
    {
        Database database(at(file));
        return execute(database, toyCatalog(), {.study = parseStudy("study", yaml), .shard = shard});
    }

    /// Into the files "1", "2" and so on.
    void runShards(const std::string& yaml, std::int64_t count)
    {
        for (std::int64_t number = 1; number <= count; ++number) {
            run(std::to_string(number), yaml, Shard{number, count});
        }
    }

    MergeReport merge(const std::string& into, std::vector<std::string> files)
    {
        Database database(at(into));
        std::transform(files.begin(), files.end(), files.begin(), [&](const std::string& file) { return at(file); });
        return mergeDatabases(database, files);
    }

    /// All that should not depend on how the experiments came about.
    std::string content(const std::string& file)
    {
        Database database(at(file));
        std::string text;
        for (const ExperimentSummary& one : History(database).list()) {
            text += stateName(one.state) + " " + one.digest +
                    (ExperimentReader(database).matchesDigest(one.id) ? "\n" : " altered\n");
            for (const Run& run : ExperimentReader(database).load(one.id).runs) {
                text += std::to_string(run.caseIndex) + " " + run.digest +
                        (ExperimentReader(database).loadDetails(run) ? " +\n" : "\n");
            }
        }
        return text;
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void everyPointHasOneShardAndTheRuleNeverChanges()
    {
        std::string dealt;
        for (std::int64_t place = 0; place < 18; ++place) {
            dealt += std::to_string(shardAt(place, 3));
        }
        // Three times the fractional part of round x sqrt(2): 0, 1.2, 2.5, 0.7, 2.0 less a little, 0.2.
        QCOMPARE(dealt, "123231312123231123"s);
        for (const std::int64_t count : {1, 2, 7, 64}) {
            std::map<std::int64_t, std::int64_t> rounds;
            for (std::int64_t place = 0; place < 500; ++place) {
                const Shard shard{shardAt(place, count), count};
                QCOMPARE(shard.shareOf(place), rounds[shard.number]);
                QCOMPARE(shard.place(rounds[shard.number]++), place);
            }
        }
    }

    void sharesAreEvenWhenCostFollowsAnAxis()
    {
        // An axis of 2 to 16 values whose cost doubles at each, varying fastest or slowest, over 16,000 points.
        constexpr std::int64_t points = 16'000;
        for (const std::int64_t count : {2, 3, 4, 8}) {
            for (std::int64_t values = 2; values <= 16; ++values) {
                for (const std::int64_t stride : {std::int64_t{1}, points / values}) {
                    std::vector<double> costs(static_cast<std::size_t>(count));
                    for (std::int64_t place = 0; place < points; ++place) {
                        costs[static_cast<std::size_t>(shardAt(place, count) - 1)] += 1 << (place / stride % values);
                    }
                    const double mean = std::accumulate(costs.begin(), costs.end(), 0.0) / static_cast<double>(count);
                    QVERIFY(*std::max_element(costs.begin(), costs.end()) < 1.1 * mean);
                }
            }
        }
    }

    void mergedShardsAreTheLocalRun_data()
    {
        QTest::addColumn<QString>("yaml");
        QTest::newRow("idle axes") << grid;
        QTest::newRow("several batches") << "{simulator: toy, parameters: {size: 1..40, seed: 1..40}}";
        QTest::newRow("fewer points than shards") << "{simulator: toy}";
        QTest::newRow("cases and constraints")
            << "{simulator: toy, parameters: {size: 1..9}, constraints: [size*seed<12], cases: "
               "[{name: a, parameters: {seed: 1..3}}, {name: b, parameters: {kind: fancy}}]}";
        QTest::newRow("a sample") << "{simulator: toy, parameters: {size: 1..300, seed: 1..300}, sample: 37}";
    }

    void mergedShardsAreTheLocalRun()
    {
        QFETCH(QString, yaml);
        run("local", yaml.toStdString());
        runShards(yaml.toStdString(), 4);
        const std::string local = content("local");

        QVERIFY(merge("once", {"3", "1", "4", "2"}).warnings.empty());
        QCOMPARE(content("once"), local);

        QCOMPARE(merge("calls", {"4"}).warnings, std::vector{"experiment 1 still lacks shards 1-3 of 4"s});
        QCOMPARE(merge("calls", {"2", "4", "1"}).warnings, std::vector{"experiment 1 still lacks shard 3 of 4"s});
        merge("tree", {"3", "2"});
        merge("tree", {"calls"});
        QCOMPARE(content("tree"), local);
        QCOMPARE(merge("calls", {"3"}).experiments.at(0).experiment, 1);
        QCOMPARE(content("calls"), local);

        Database database(at("calls"));
        QVERIFY(replay(database, toyCatalog(), 1, {}).discrepancies.empty());
    }

    void mergingTwiceChangesNoByte()
    {
        runShards(grid, 3);
        for (const std::vector<std::string>& files : {std::vector{"1"s, "3"s}, std::vector{"1"s, "2"s, "3"s}}) {
            merge("all", files);
            const std::string before = readFile(at("all"));
            for (const MergedExperiment& one : merge("all", files).experiments) {
                QVERIFY(!one.isNew && one.experiment == 1);
            }
            QVERIFY(readFile(at("all")) == before);
        }
    }

    void aSweepThatIsHereAlreadyIsNotAddedAgain()
    {
        run("local", grid);
        const std::string local = content("local");
        runShards(grid, 2);
        QCOMPARE(merge("local", {"1", "2"}).experiments.at(0).experiment, 1);
        QCOMPARE(content("local"), local);
    }

    void shardsInOneDatabaseAreJoinedThere()
    {
        for (const char* yaml : {grid, "{simulator: toy}"}) {
            run("local", yaml);
            for (const std::int64_t number : {3, 1, 2}) {
                run("own", yaml, Shard{number, 3});
            }
            merge("own", {"own"});
            QCOMPARE(content("own"), content("local"));
        }
    }

    void aBundledPartStaysAsItWasAndStillMerges()
    {
        run("local", grid);
        runShards(grid, 3);
        merge("all", {"1", "2"});
        const std::string part = content("all");
        Transfer(*std::make_unique<Database>(at("all"))).bundle({1}, at("bundle"));
        merge("all", {"3"});
        QCOMPARE(content("all"), content("local") + part);
        merge("other", {"3", "bundle"});
        QCOMPARE(content("other"), content("local"));
    }

    void anUnfinishedShardIsLeftOutUntilItIsRunAgain()
    {
        const std::string yaml = "{simulator: toy, parameters: {size: 1..60, seed: 1..60}}";
        run("local", yaml);
        run("1", yaml, Shard{1, 2});
        {
            std::atomic<bool> cancel = false;
            Database database(at("2"));
            execute(
                database, toyCatalog(),
                {.study = parseStudy("study", yaml), .runner = {.jobs = 1, .cancel = &cancel}, .shard = Shard{2, 2}},
                {.stored = [&](const std::vector<Run>& /*runs*/) { cancel = true; }});
        }
        VERIFY_CONTAINS(merge("all", {"1", "2"}).warnings.at(1), "shard 2/2 is interrupted, so it is left out");
        QVERIFY(run("2", yaml, Shard{2, 2}).reused > 0);
        QVERIFY(merge("all", {"1", "2"}).warnings.empty());
        QCOMPARE(content("all"), content("local"));
    }

    void theSearchForTheNextPointCanBeCancelled()
    {
        InputLibrary inputs;
        Sweep sweep(parseStudy("study", "{simulator: toy, parameters: {size: 1..900}, constraints: [size>899]}"),
                    toyCatalog(), inputs);
        const std::atomic<bool> cancel = true;
        QVERIFY_THROWS_EXCEPTION(Cancelled, static_cast<void>(sweep.next(&cancel)));
    }

    void anAlteredShardIsRefusedAndNothingIsKept()
    {
        runShards(grid, 2);
        runProgram("sqlite3", {"2", "DELETE FROM experiment_run WHERE number = 3"}, m_folder->path());
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, merge("all", {"1", "2"}));
        QCOMPARE(content("all"), ""s);
    }

    void theCommandsJoinShardsOfOneInputOnly()
    {
        const QString sweep = "run batching lengths=l.csv lanes=4..8 requests=40 --name mine --format json ";
        writeFile(at("l.csv"), "length\n10\n25\n");
        const Finished local = call(sweep + "--db local");
        VERIFY_CONTAINS(call(sweep + "--shard 1/2 --db 1").err, "Stored shard 1/2 as experiment 1");
        writeFile(at("l.csv"), "length\n10\n26\n");
        QCOMPARE(call(sweep + "--shard 2/2 --db edited").status, 0);
        VERIFY_CONTAINS(call("merge 1 edited --db mixed").err, "belong together only if");

        VERIFY_CONTAINS(call("merge 1 --db all").err, "experiment 1 still lacks shard 2 of 2");
        VERIFY_CONTAINS(call("show 1 --db all").err, "is partial (shard 1 of 2)");
        QCOMPARE(call("run --from 1 --shard 2/2 --db 1").status, 0); // with the stored copy of the file
        QCOMPARE(call("merge 1 --db all").err, ""s);
        QCOMPARE(call("show 1 --format json --db all").out, local.out);
        QCOMPARE(content("all"), content("local"));

        for (const char* shard : {"0/2", "3/2", "2", "1/2/3", "a/b", "1/1000000"}) {
            VERIFY_CONTAINS(call(sweep + "--shard " + shard).err, "Give I/N");
        }
    }

    void includedRunsAreDealtToo()
    {
        for (const char* file : {"local", "1", "2"}) {
            run(file, grid);
        }
        const std::string yaml = "{simulator: toy, parameters: {size: 1..3}, include: ['1']}";
        run("local", yaml);
        runShards(yaml, 2);
        merge("all", {"2", "1"});
        QCOMPARE(content("all"), content("local"));
    }
};

QTEST_GUILESS_MAIN(ShardTest)
#include "shard_test.moc"
