#include "core/formats/result_codec.h"
#include "core/run/runner.h"
#include "core/run/worker_pool.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Job toyJob(const Arguments& arguments, const std::vector<InputFile>& files = {})
{
    return {toyCatalog().at("toy"), makeSpec(toyCatalog().at("toy"), arguments, files), true};
}

std::vector<std::string> digestsOfSizes(int first, int last, int jobs)
{
    std::vector<std::string> digests;
    runJobs({.jobs = jobs},
            {[&] { return first <= last ? std::optional(toyJob({"size=" + std::to_string(first++)})) : std::nullopt; },
             [&](std::vector<Run>& runs) {
                 for (const Run& run : runs) {
                     digests.push_back(run.digest);
                 }
             }});
    return digests;
}

} // namespace

class RunnerTest : public QObject {
    Q_OBJECT

private slots:
    void runsComeInOrderWhateverTheNumberOfThreads()
    {
        const std::vector<std::string> alone = digestsOfSizes(1, 600, 1);
        QCOMPARE(alone.size(), 600U);
        QCOMPARE(alone[41], runJob(toyJob({"size=42"}), {}).digest);
        QVERIFY(digestsOfSizes(1, 600, 8) == alone);
    }

    void badInputInOneRunStopsTheSweep() { VERIFY_REFUSED(digestsOfSizes(600, 900, 4), "size: is cursed"); }

    void cancellingKeepsTheBestSoFar()
    {
        std::atomic<bool> cancel = false;
        std::vector<Run> delivered;
        const bool isComplete =
            runJobs({.jobs = 1, .cancel = &cancel},
                    {[] { return toyJob({"seconds=600"}); }, [&](std::vector<Run>& runs) { delivered = runs; },
                     [&](const std::vector<Run>& underWay, double /*work*/) { cancel = cancel || !underWay.empty(); }});
        QVERIFY(!isComplete);
        QCOMPARE(delivered.size(), 1U);
        QCOMPARE(delivered[0].status, Status::Partial);
        QVERIFY(delivered[0].reuseKey.empty());
    }

    void aSearchLimitedBySecondsReplaysByItsSteps()
    {
        const Run first = runJob(toyJob({"seconds=0.01"}), {});
        QCOMPARE(first.steps.at("search"), first.metrics["steps"].integer());
        QVERIFY(first.reuseKey.empty());

        Job again = toyJob({"seconds=0.01"});
        again.run.steps = first.steps;
        QCOMPARE(runJob(again, {}).digest, first.digest);
    }

    void aDigestFollowsAFilesContentAndNotItsPathOrTheDetails()
    {
        const auto digestWith = [](const std::string& name, const std::string& content, bool details) {
            Job job = toyJob({"data=" + name}, {InputFile::fromBytes(name, content)});
            job.wantsDetails = details;
            return runJob(job, {}).digest;
        };
        QCOMPARE(digestWith("a.dat", "abc", true), digestWith("b.dat", "abc", false));
        QVERIFY(digestWith("a.dat", "abc", true) != digestWith("a.dat", "abd", true));
    }

    void nestedLoopsFinishAndReportTheirFirstError()
    {
        WorkerPool pool(3);
        std::atomic<int> calls = 0;
        pool.parallelFor(20,
                         [&](std::size_t /*outer*/) { pool.parallelFor(20, [&](std::size_t /*inner*/) { ++calls; }); });
        QCOMPARE(calls.load(), 400);
        VERIFY_REFUSED(pool.parallelFor(100,
                                        [](std::size_t index) {
                                            static_cast<void>(index >= 7 &&
                                                              toyJob({"size=-" + std::to_string(index)}).wantsDetails);
                                        }),
                       "'-7'");
    }

    void encodedResultsReadBackAndCutOnesAreRefused()
    {
        const Result result = *runJob(toyJob({}), {}).whole;
        const std::string details = encodeDetails(result.details);
        QCOMPARE(encodeDetails(decodeDetails(details)), details);
        QCOMPARE(decodeDetails(details).timelines.at(0).tracks.at(0).spans.at(1).endNs, 8000);
        QCOMPARE(decodeTables(encodeTables(result.tables)).at(0).at(1, "cost").number(), 12.0);
        for (std::size_t length = 0; length < details.size(); ++length) {
            QVERIFY_THROWS_EXCEPTION(std::runtime_error, static_cast<void>(decodeDetails(details.substr(0, length))));
        }
    }
};

QTEST_APPLESS_MAIN(RunnerTest)
#include "runner_test.moc"
