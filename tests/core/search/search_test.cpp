#include "core/base/collections.h"
#include "core/compare/answer/answer.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/kinds/parallel.h"
#include "core/search/optimizer.h"
#include "core/study/study_file.h"
#include "tests/core/search/enumerated_spaces.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

Comparison searchToy(const std::string& parameters, const std::string& search, const std::string& more = {})
{
    return runInMemory("{simulator: toy, parameters: {" + parameters + "}, search: {" + search + "}" + more + "}");
}

Value ofChosen(const Comparison& comparison, const std::string& field)
{
    return comparison.field(comparison.designs()->chosen()->firstRun, field);
}

} // namespace

class SearchTest : public QObject {
    Q_OBJECT

private slots:
    void theBestUnderALimitIsFoundAmongATrillionPoints()
    {
        // speed = size x gain, and cost = size x size + boost.
        const Comparison found = searchToy("kind: fancy, size: 1001..11000, gain: 1..10000, boost: 0..9999",
                                           "maximize: speed, subject_to: [cost<=25.01e6, speed/size<=300], runs: 100");
        QCOMPARE(found.runs().size(), 100U);
        QVERIFY(ofChosen(found, "speed").number() <= 5000 * 300);
        QVERIFY(ofChosen(found, "speed").number() >= 0.98 * 5000 * 300);
    }

    void aSmallSpaceIsRunWholeAndEachPointOnce()
    {
        const Comparison found = searchToy("kind: [plain, fancy], size: 10..19, boost: [1, 2, auto]", "minimize: cost");
        QCOMPARE(found.runs().size(), 10U + 30U);
        const auto digests = mapped<std::string>(found.runs(), &Run::digest);
        QCOMPARE(std::set(digests.begin(), digests.end()).size(), 40U);
        QCOMPARE(ofChosen(found, "cost"), Value(100));
        QCOMPARE(found.designs()->ranked().size(), 36U); // a size of 13 is infeasible
    }

    void constraintsAndLimitsOnParametersCostNoRuns()
    {
        const Comparison found =
            searchToy("size: 1..600, gain: 1..100", "maximize: speed, subject_to: gain>90, runs: 60",
                      ", constraints: [size*gain<=2000]");
        QCOMPARE(found.runs().size(), 60U);
        for (const Run& run : found.runs()) {
            QVERIFY(run.parameters["gain"].number() > 90 &&
                    run.parameters["gain"].number() * run.parameters["size"].number() <= 2000);
        }
        QCOMPARE(ofChosen(found, "speed"), Value(2000));
    }

    void theFrontHoldsWhatNothingBeats()
    {
        const Comparison found =
            searchToy("size: 1..6, gain: [1, 2]", "maximize: speed, minimize: cost, subject_to: cost<30");
        const auto front = mapped<double>(found.designs()->front(), [&](const Design* design) {
            return found.field(design->firstRun, "speed").number();
        });
        QCOMPARE(front, std::vector<double>({2, 4, 6, 8, 10}));
        VERIFY_CONTAINS(answerTo(found).sentence,
                        "Of the 5 designs on the front, the best balanced has size 2 and gain 2");
    }

    void objectivesAggregateAndLimitsHoldForEveryRun()
    {
        // At size 3, the speeds are 3 and 12. At size 4, one of them breaks the limit.
        for (const auto& [aggregate, value] : {std::pair("mean", 7.5), {"geomean", 6.0}, {"worst", 3.0}}) {
            const Comparison found =
                searchToy("size: 1..9, gain: [1, 4]",
                          std::string("maximize: speed, subject_to: speed<=15, over: gain, aggregate: ") + aggregate);
            QCOMPARE(found.designs()->all().size(), 9U);
            QCOMPARE(ofChosen(found, "size"), Value(3));
            QCOMPARE(ofChosen(found, "objective_1").number(), value);
            QCOMPARE(ofChosen(found, "limit_1"), Value(12));
        }
    }

    void seedsAreNeverChosenAndADesignIsNeverCut()
    {
        const Comparison found = searchToy("size: 1..12, seed: 1..3", "maximize: speed, runs: 20");
        QCOMPARE(found.runs().size(), 18U);
        QCOMPARE(ofChosen(found, "objective_1").number(), ofChosen(found, "size").number() + 1);
    }

    void alternativesAreTunedAlikeAndComparedAtTheirBest()
    {
        const Comparison found = searchToy("kind: [plain, fancy], size: 20..600",
                                           "maximize: speed, subject_to: cost<=10000, for_each: kind, runs: 80");
        QCOMPARE(
            std::ranges::count(found.runs(), Value("plain"), [](const Run& run) { return run.parameters["kind"]; }),
            40);
        QCOMPARE(answerTo(found).sentence,
                 "The best design is Fancy with size 100: speed 200 and cost 10 nJ; at its best, "
                 "Plain reaches 100 (50% less).");
    }

    void aCaseWithFewPointsLeavesItsRunsToTheOthers()
    {
        const Comparison found = searchToy("", "minimize: cost, runs: 30",
                                           ", cases: [{name: ours, parameters: {size: 2..600}}, {name: theirs}]");
        QCOMPARE(std::ranges::count(found.runs(), 0U, &Run::caseIndex), 29);
        VERIFY_CONTAINS(answerTo(found).sentence, "theirs reaches 16 pJ");
    }

    void aLimitThatNothingMeetsIsNamedWithTheNearestDesigns()
    {
        const Comparison found =
            searchToy("size: 20..600", "maximize: speed, subject_to: [speed>=1, cost<=100], runs: 40");
        QCOMPARE(answerTo(found).sentence,
                 "No design that was tried meets the limit cost<=100; the nearest has size 20: cost 400 pJ.");
        const Table nearest = bestDesignsTable(found);
        QCOMPARE(nearest.rowCount(), 5U);
        QCOMPARE(nearest.at(0, "cost"), Value(400));
        VERIFY_CONTAINS(answerTo(searchToy("size: 1..9", "maximize: speed, subject_to: [speed>=8, cost<=9]")).sentence,
                        "has speed at least 8 and cost at most 9 pJ at once");
        VERIFY_CONTAINS(answerTo(searchToy("size: 1..9", "minimize: bytes")).sentence,
                        "No design has a value of bytes");
    }

    void mistakesAreRefusedByName()
    {
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cots"), "unknown field 'cots'. Did you mean 'cost'?");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost, subject_to: area<3"), "subject_to: in 'area<3'");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost, subject_to: cost+3"), "is not a condition");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost<3"), "goes under subject_to");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: kind"), "'kind' is not a number");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimise: cost"), "Did you mean 'minimize'?");
        VERIFY_REFUSED(searchToy("size: 1..9", "runs: 5"), "needs something to minimize or maximize");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: [cost, speed, size, gain]"), "at most 3 objectives");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost, runs: 0"), "from 1 to 100,000 runs");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost, over: gian"), "Did you mean 'gain'?");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost, aggregate: best"), "unknown aggregate 'best'");
        VERIFY_REFUSED(searchToy("size: 1..9, seed: 1..9", "minimize: cost, runs: 8"),
                       "one design for each seed takes 9");
        VERIFY_REFUSED(searchToy("size: 4, seed: 1..9", "minimize: cost"), "space is empty");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost", ", constraints: size>9"),
                       "no point was found that meets size>9");
        VERIFY_REFUSED(searchToy("size: 1..9", "minimize: cost", ", sample: 3"), "takes no sample");
    }

    void aSearchReadsBackAsItWasWritten()
    {
        const Study study = parseStudy(
            "s",
            "{simulator: toy, search: {minimize: ['min(cost, 3)'], maximize: speed, subject_to: ['kind=plain,fancy'], "
            "over: gain, for_each: kind, aggregate: worst, runs: 7, seed: 9}}");
        QVERIFY(parseStudy("s", writeStudy(study)) == study);
    }

    void theFiguresShowEachDesignOnce()
    {
        const Comparison found =
            searchToy("size: 1..9, gain: [1, 4]", "maximize: speed, subject_to: cost<=16, over: gain");
        WholeResults source;
        const Plot front = buildPlot(found, *findBy(found.figures(), "front", &Figure::name), source);
        const auto& chart = front.panels.at(0).as<Chart>();
        QCOMPARE(mapped<std::size_t>(chart.series, [](const Series& series) { return series.points.size(); }),
                 std::vector<std::size_t>({5, 3, 1}));
        QCOMPARE(chart.series[2].points[0].y, 10);
        QCOMPARE(chart.guides.at(0).value, 16);
        const Plot parallel = buildPlot(found, *findBy(found.figures(), "parallel", &Figure::name), source);
        const auto& lines = parallel.panels.at(0).as<ParallelPanel>().lines;
        QCOMPARE(lines.size(), 9U);
        QCOMPARE(lines.back().values, std::vector<double>({4, 16, 10}));
    }

    void aCertainPointGainsExactlyItsHypervolume()
    {
        Random random(1);
        for (std::size_t trial = 0; trial < 300; ++trial) {
            const std::size_t count = 1 + trial % 3;
            const auto draw = [&] {
                Objectives point{};
                std::generate_n(point.begin(), count, [&] { return static_cast<double>(random.below(12)); });
                return point;
            };
            std::vector<Objectives> points(1 + random.below(20));
            std::ranges::generate(points, draw);
            const Objectives reference{10, count > 1 ? 10.0 : 1.0, count > 2 ? 10.0 : 1.0};
            const search::OpenRegion open(points, reference, count);
            const double before = hypervolume(points, reference);
            points.push_back(draw());
            QVERIFY(std::abs(open.expectedGain(points.back(), {1e-9, 1e-9, 1e-9}) -
                             (hypervolume(points, reference) - before)) < 1e-5);
        }
    }

    void theSearchLearnsWhereDesignsAreInfeasible()
    {
        // The objective improves towards the nine tenths of the space that are infeasible.
        std::vector<std::optional<double>> values;
        for (int value = 1; value <= 100; ++value) {
            values.emplace_back(value);
        }
        search::Optimizer optimizer({2, search::Dimension(values)}, 1, Random(1),
                                    [](search::Point& /*point*/) { return true; });
        double best = 0;
        for (std::size_t runs = 0; runs < 120;) {
            for (const search::Point& point : optimizer.propose()) {
                const double product = (point[0] + 1.0) * (point[1] + 1.0);
                const bool isFeasible = point[0] + point[1] + 2 <= 44;
                optimizer.learn(point, {isFeasible, {-product}});
                best = std::max(best, isFeasible ? product : 0);
                ++runs;
            }
        }
        QVERIFY2(best >= 0.98 * 22 * 22, qPrintable(QString::number(best)));
    }
};

QTEST_GUILESS_MAIN(SearchTest)
#include "search_test.moc"
