#include "app/workbench/execution.h"
#include "app/workbench/replay.h"
#include "core/base/collections.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/toy.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Study toySearch(int runs)
{
    return parseStudy("study",
                      "{simulator: toy, parameters: {kind: [plain, fancy], size: 1..600, gain: 1..50, boost: 0..99, "
                      "seed: [1, 2]}, search: {maximize: speed, minimize: cost, subject_to: speed<=900, runs: " +
                          std::to_string(runs) + "}}");
}

std::vector<std::string> digestsIn(Database& database, std::int64_t experiment)
{
    return mapped<std::string>(ExperimentReader(database).load(experiment).runs, &Run::digest);
}

constexpr const char* arrays =
    "run systolic workload=alexnet rows=8..128:8 cols=8..128:8 dataflow=ws,os,is --minimize latency_ms ";

} // namespace

class SearchCommandTest : public QObject {
    Q_OBJECT

private slots:
    void theRunsAreTheSameForAnyJobsAndOnAnyMachine()
    {
        const ScratchFolder folder;
        for (const int jobs : {1, 2, 7}) {
            Database database(folder.at(std::to_string(jobs)));
            const ExecutionOutcome outcome =
                execute(database, toyCatalog(), {.study = toySearch(160), .runner = {.jobs = jobs}});
            // It moves only if the method does.
            QCOMPARE(digestOf(joined(digestsIn(database, outcome.experiment), "")).c_str(),
                     "f9a67e04e6a2ff86d0b13582c8814aa8");
            QCOMPARE(replay(database, toyCatalog(), outcome.experiment, {}).identical, 160);
        }
    }

    void aStoppedSearchGoesOnWhereItWas()
    {
        const ScratchFolder folder;
        Database database(folder.at("a"));
        std::atomic<bool> cancel = false;
        std::size_t stored = 0;
        const ExecutionOutcome stopped =
            execute(database, toyCatalog(), {.study = toySearch(160), .runner = {.cancel = &cancel}},
                    {.stored = [&](const std::vector<Run>& runs) { cancel = (stored += runs.size()) >= 60; }});
        QVERIFY(!stopped.isComplete && stopped.runs < 160 && stopped.runs % 2 == 0);
        const ExecutionOutcome resumed = execute(database, toyCatalog(), {.study = toySearch(160)});
        QCOMPARE(resumed.reused, stopped.runs);
        Database other(folder.at("b"));
        QCOMPARE(digestsIn(database, resumed.experiment),
                 digestsIn(other, execute(other, toyCatalog(), {.study = toySearch(160)}).experiment));
        // So does one that is given more runs.
        QCOMPARE(execute(database, toyCatalog(), {.study = toySearch(200)}).reused, 160);
    }

    void optionsMakeASearchAndTheAnswerNamesTheBest()
    {
        const ScratchFolder folder;
        const Finished table = callIn(folder, QString(arrays) + "--subject-to area_mm2<=12 --runs 40");
        QCOMPARE(table.status, 0);
        VERIFY_CONTAINS(table.out, "The best design has ");
        QVERIFY(std::ranges::count(table.out, '\n') < 20);
        const QJsonDocument json = callIn(folder, "show 1 --format json").json();
        QCOMPARE(json["runs"].toArray().size(), 40);
        const QJsonValue best = json["runs"][json["designs"][0]["run"].toInt() - 1]["metrics"];
        for (const QJsonValue& run : json["runs"].toArray()) {
            QVERIFY(run["metrics"]["area_mm2"].toDouble() > 12 ||
                    run["metrics"]["latency_ms"].toDouble() >= best["latency_ms"].toDouble());
        }
        QVERIFY(best["area_mm2"].toDouble() <= 12);
        VERIFY_CONTAINS(table.out, json["answer"].toString().toStdString());
        VERIFY_CONTAINS(callIn(folder, "show 1 --where on_front").err, "1 of 40 runs");
        VERIFY_CONTAINS(callIn(folder, "run --from 1 --runs 50").err, "10 computed, 40 reused");
    }

    void aSearchIsNotSplitOverMachines()
    {
        const ScratchFolder folder;
        const Finished refused = callIn(folder, QString(arrays) + "--shard 1/2");
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "a search learns from its runs");
    }
};

QTEST_GUILESS_MAIN(SearchCommandTest)
#include "search_command_test.moc"
