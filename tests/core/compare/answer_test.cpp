#include "core/compare/answer/running_answer.h"
#include "core/compare/phrases.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/support/answer_check.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

const TableSource wholeResults = [](const Run& run) { return run.whole; };

Answer toyAnswer(const std::string& yaml)
{
    return answerTo(runInMemory("simulator: toy\n" + yaml));
}

/// As the command line does it, in parts of a few runs.
Answer inParts(const Comparison& whole, std::size_t size)
{
    Experiment header = whole.experiment();
    header.runs.clear();
    RunningAnswer answer(header);
    for (std::size_t first = 0; first < whole.runs().size(); first += size) {
        Experiment part = header;
        part.runs.assign(whole.runs().begin() + static_cast<std::ptrdiff_t>(first),
                         whole.runs().begin() +
                             static_cast<std::ptrdiff_t>(std::min(first + size, whole.runs().size())));
        answer.add(Comparison(std::make_shared<const Experiment>(part), toyCatalog()));
    }
    return std::move(answer).finish(toyCatalog(), wholeResults);
}

} // namespace

// The toy's speed is size x gain + seed - 1, with a gain of 2 if it is fancy, and its cost is size x size + boost.
class AnswerTest : public QObject {
    Q_OBJECT

private slots:
    void theSentenceFollowsFromTheRuns_data()
    {
        QTest::addColumn<QString>("study");
        QTest::addColumn<QString>("sentence");
        const auto row = [](const char* name, const char* study, const char* sentence) {
            QTest::newRow(name) << study << sentence;
        };
        row("one run", "parameters: {size: 3}", "Speed is 3 and cost is 9 pJ.");
        row("two choices", "parameters: {kind: [plain, fancy]}", "Fancy has the highest speed, 8: 2× Plain.");
        row("a number", "parameters: {size: 2..5}",
            "Raising the size from 2 to 5 gives 2.5× the speed and 6.25× the cost.");
        row("two axes", "parameters: {kind: [plain, fancy], size: [3, 4]}",
            "Fancy with size 4 has the highest speed, 8: 33% above the next best (Fancy with size 3), and 2× the "
            "baseline (Plain).");
        row("the first metric that differs", "parameters: {kind: fancy, boost: [0, 8]}",
            "Raising the boost from 0 to 8 gives 50% higher cost and the same speed.");
        row("one winner everywhere",
            "parameters: {kind: [plain, fancy], size: 2..4}\nanswer: {compare: kind, metric: speed}",
            "Fancy has the highest speed for all 3 values of size: 2× Plain.");
        row("winners that differ",
            "cases: [{name: a, parameters: {size: [1, 4], gain: 1, seed: 5}}, {name: b, parameters: {size: [1, 4], "
            "gain: 3}}]\n"
            "answer: {compare: case, metric: speed}",
            "A has the highest speed for size 1; b for size 4.");
        row("a limit", "parameters: {size: 1..9}\nanswer: {metric: speed, limit: cost<=30}",
            "Choosing size 5 gives the highest speed with cost at most 30 pJ, 5: 25% above the next best (size 4).");
        row("a limit that none meets", "parameters: {size: 7..9}\nanswer: {metric: speed, limit: cost<=30}",
            "No alternative has cost at most 30 pJ.");
        row("the least that suffices",
            "parameters: {kind: [plain, fancy], size: 1..4}\nanswer: {metric: size, goal: lowest, limit: speed>=6, "
            "for: kind, lead: 'To reach {limit},', says: '{kind} needs {size}'}",
            "To reach 6, none of those tried suffices for Plain and Fancy needs 3.");
        row("each, with ranges",
            "parameters: {kind: [plain, fancy], size: [2, 4]}\nanswer: {form: each, compare: kind, metric: speed}",
            "Speed is 2 to 4 for Plain and 4 to 8 for Fancy.");
        row("the extremes", "parameters: {size: 1..9}\nanswer: {form: range, metric: cost}",
            "Cost runs from 1 pJ for size 1 to 81 pJ for size 9.");
        row("a table", "answer: {table: parts, metric: cost, goal: highest}", "B has the highest cost, 12 pJ: 3× a.");
        row("against the baseline",
            "parameters: {kind: [plain, fancy], size: [1, 4], seed: 2}\n"
            "answer: {form: change, metric: speed, compare: size, relative: true}",
            "Raising the size from 1 to 4 takes speed against Plain from 1.5× to 1.8×.");
        row("nothing feasible", "parameters: {size: 13}", "It is infeasible: unlucky.");
        // Case a has 4 and 5, and b has 4.1 and 6.1: the intervals dwarf the gap.
        row("noise",
            "cases: [{name: a, parameters: {seed: [1, 2]}}, {name: b, parameters: {gain: 1.025, seed: [1, 3]}}]",
            "B has the highest speed, 5.1: 13% above a, which is within the seeds' noise.");
        // Each seed gives the same gap, however far the seeds lie apart.
        row("paired seeds", "parameters: {kind: [plain, fancy], seed: [1, 101]}",
            "Fancy has the highest speed, 58: 7.4% above Plain.");
    }

    void theSentenceFollowsFromTheRuns()
    {
        QFETCH(QString, study);
        QFETCH(QString, sentence);
        QCOMPARE(QString::fromStdString(toyAnswer(study.toStdString()).sentence), sentence);
    }

    void theConditionsNameSharedSettingsSeedsAndInfeasibleRuns()
    {
        QCOMPARE(toyAnswer("parameters: {kind: fancy, size: 12..14, seed: 1..2}").conditions,
                 "Kind: Fancy. Means of 2 seeds. 2 runs are infeasible. The first: unlucky."s);
    }

    void aQuestionThatNoLongerFitsGivesWayToTheDefault()
    {
        const Answer slip = toyAnswer("parameters: {size: 3}\nanswer: {metric: sped}");
        QCOMPARE(slip.sentence, "Speed is 3 and cost is 9 pJ."s);
        VERIFY_CONTAINS(slip.problem, "Did you mean 'speed'?");
        const Answer edited =
            toyAnswer("parameters: {size: [2, 4]}\nanswer: {form: best, compare: kind, metric: speed}");
        VERIFY_CONTAINS(edited.sentence, "Raising the size from 2 to 4");
        QCOMPARE(edited.problem, ""s);
    }

    void theQuestionIsCheckedAndSurvivesWriting()
    {
        const Study study = parseStudy(
            "s.yaml", "simulator: toy\nanswer: {metric: [speed, cost], says: '{name}: 50% #1'}", &toyCatalog());
        QVERIFY(parseStudy("s.yaml", writeStudy(study), &toyCatalog()) == study);
        VERIFY_REFUSED(parseStudy("s.yaml", "simulator: toy\nanswer: {metrik: speed}", &toyCatalog()),
                       "Did you mean 'metric'?");
        VERIFY_REFUSED(parseStudy("s.yaml", "simulator: toy\nanswer:\n  form: bst", &toyCatalog()),
                       "Did you mean 'best'?");
    }

    void runsThatStreamGiveTheSameAnswerOrTheBestSingleRun()
    {
        const Comparison small =
            runInMemory("simulator: toy\nparameters: {seed: 1..3, kind: [plain, fancy], size: 1..9}");
        QCOMPARE(inParts(small, 7).sentence, answerTo(small).sentence);
        const Comparison large = runInMemory("simulator: toy\nparameters: {kind: [plain, fancy], size: 1..550, gain: "
                                             "[1, 2]}\nanswer: {limit: cost<=100}");
        QCOMPARE(inParts(large, 300).sentence,
                 "Of 2,200 runs, the highest speed with cost at most 100 pJ is 20, with Plain, size 10 and gain 2."s);
    }

    void designsAreRankedByTheirTimeAndNotByTheirCycles()
    {
        // At the same GB/s, the slower clock stalls for fewer cycles.
        const Comparison sweep =
            runInMemory("{simulator: systolic, parameters: {workload: alexnet, bandwidth: 8GB/s}, cases: [{name: Slow, "
                        "parameters: {clock_mhz: 200}}, {name: Fast, parameters: {clock_mhz: 1000}}]}",
                        builtInCatalog());
        QVERIFY(sweep.field(0, "total_cycles").number() < sweep.field(1, "total_cycles").number());
        VERIFY_CONTAINS(answerTo(sweep).sentence, "Fast has the lowest latency");
    }

    void oneOfAThingIsSingularAndAFilesNameKeepsItsCase()
    {
        const Comparison run = runInMemory("{simulator: systolic, parameters: {workload: alexnet}}", builtInCatalog());
        QCOMPARE(spokenSetting(run, "arrays", 1), "1 array"s);
        QCOMPARE(spokenSetting(run, "arrays", 2), "2 arrays"s);
        QCOMPARE(spokenSetting(run, "workload", "My net.onnx"), "My net.onnx"s);
        QCOMPARE(capitalised("net.onnx, with 2 arrays"), "net.onnx, with 2 arrays"s);
        QCOMPARE(capitalised("none. It is net.onnx"), "None. It is net.onnx"s);
        QCOMPARE(capitalised("layer1.0 is slow"), "Layer1.0 is slow"s);
    }

    void designsAreComparedWithinEachWorkload()
    {
        const Comparison sweep = runInMemory(
            "simulator: systolic\nparameters: {workload: [mobilenetv2, resnet18], rows: [16, 32], cols: [16, 32]}",
            builtInCatalog());
        QCOMPARE(sweep.baselineSelector(), "rows=16 cols=16"s);
        for (std::size_t run = 0; run < sweep.runs().size(); ++run) {
            QCOMPARE(sweep.baselineOf(run), run / 4 * 4);
        }
        VERIFY_CONTAINS(answerTo(sweep).sentence, "for both workloads");
        QCOMPARE(runInMemory("simulator: systolic\nparameters: {workload: [mobilenetv2, resnet18]}", builtInCatalog())
                     .baselineSelector(),
                 ""s);
        QCOMPARE(runInMemory("simulator: systolic\nparameters: {workload: [mobilenetv2, resnet18]}\n"
                             "figures: [{name: time, kind: bar, x: workload, y: latency_ms, normalize: true}]",
                             builtInCatalog())
                     .baselineSelector(),
                 "workload=mobilenetv2"s);
    }

    void oneRunAnswersItsSimulatorsQuestion()
    {
        const Comparison one = runInMemory("simulator: mobile-gpu", builtInCatalog());
        const std::string sentence = answerTo(one).sentence;
        VERIFY_CONTAINS(sentence, "Latency is ");
        VERIFY_CONTAINS(sentence,
                        " ms at the best flush period, " + one.field(0, "best_period").toString() + " kernels.");
    }

    void theCheckOfBundledAnswersMissesNoNumber()
    {
        WholeResults source;
        const std::string study =
            "simulator: toy\nparameters: {kind: [plain, fancy]}\nanswer: {form: best, metric: speed, compare: kind";
        QCOMPARE(answerFault(runInMemory(study + "}"), source), ""s);
        VERIFY_CONTAINS(answerFault(runInMemory(study + ", says: 'Plain reaches 7'}"), source),
                        "lacks 8, the winner, Fancy");
    }
};

QTEST_APPLESS_MAIN(AnswerTest)
#include "answer_test.moc"
