#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/compare/run_tables.h"
#include "core/formats/table_writers.h"
#include "core/plot/figure_request.h"
#include "core/plot/kind_traits.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/kinds/diagram.h"
#include "core/plot/kinds/timeline.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/styles.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

Plot plotOf(const std::string& study, const std::string& figure, const PlotFocus& focus = {})
{
    const Comparison comparison = runInMemory("simulator: toy\n" + study + "\nfigures: [{" + figure + "}]");
    WholeResults source;
    return buildPlot(comparison, comparison.figures()[0], source, focus);
}

/// "label: y y y" for each series of a panel.
std::string numbersOf(const Plot& plot, std::size_t panel = 0)
{
    std::vector<std::string> lines{plot.problem};
    for (const Series& series :
         plot.problem.empty() ? plot.panels.at(panel).as<Chart>().series : std::vector<Series>()) {
        lines.push_back(series.label + ":");
        for (const PlotPoint& point : series.points) {
            lines.back() += " " + readableNumber(point.y);
        }
    }
    std::erase(lines, "");
    return joined(lines, "; ");
}

const std::string grid = "parameters: {kind: [plain, fancy], size: [2, 4]}";

} // namespace

class PlotTest : public QObject {
    Q_OBJECT

private slots:
    void eachRunIsComparedWithTheBaselineThatMatchesItsOtherAxes()
    {
        const Comparison byKind = runInMemory(
            "simulator: toy\nbaseline: kind=plain\nparameters: {kind: [plain, fancy], size: [2, 4], boost: [0, 1]}");
        QCOMPARE(byKind.runLabel(5), "Fancy, Size 4, Boost 1"s);
        QCOMPARE(byKind.baselineOf(5), 1U);
        QCOMPARE(byKind.ratio(5, "cost").number(), 17.0 / 16);

        const Comparison pinned = runInMemory("simulator: toy\nbaseline: " + byKind.selectorOf(0) + "\n" + grid);
        QCOMPARE(pinned.ratio(3, "speed").number(), 4.0);
        VERIFY_REFUSED(runInMemory("simulator: toy\nbaseline: knid=plain"), "Did you mean 'kind'?");
    }

    void aRunIsHeldToTheBaselineOfItsOwnCase()
    {
        const Comparison comparison = runInMemory(
            "simulator: toy\nparameters: {kind: [plain, fancy]}\ncases: [{name: a}, {name: b, parameters: {size: 9}}]");
        QCOMPARE(comparison.baselineSelector(), "kind=plain"s);
        QCOMPARE(comparison.baselineOf(3), 2U);
    }

    void runsOfDifferentNetworksAreNotCompared()
    {
        const auto runOf = [](std::size_t caseIndex, const char* workload) {
            Run run{.caseIndex = caseIndex};
            run.parameters.set("workload", workload);
            return run;
        };
        const Experiment experiment{.study = {.baseline = "case=a"},
                                    .cases = {{"a"}, {"b", "", {"workload"}}},
                                    .runs = {runOf(0, "x"), runOf(1, "x"), runOf(1, "y")}};
        const Comparison comparison(std::make_shared<const Experiment>(experiment), toyCatalog());
        QCOMPARE(comparison.baselineOf(1), 0U);
        QVERIFY(!comparison.baselineOf(2));
    }

    void overlaysOfDifferentRunsAreNotAveraged()
    {
        QCOMPARE(
            numbersOf(plotOf("parameters: {size: [2, 4]}",
                             "kind: scatter, table: parts, x: gain, y: cost, filter: part=a, overlays: [{y: speed}]")),
            "Size 2: 1; Size 4: 4; Size 2: 2; Size 4: 4"s);
    }

    void anOverlayFollowsTheRunsThatAreShown()
    {
        const std::string sweep = "parameters: {size: 1..10, gain: 1..4}";
        const std::string roofs =
            "kind: scatter, table: parts, x: cost, y: speed, overlays: [{table: parts, y: 10*speed}]";
        QCOMPARE(numbersOf(plotOf(sweep, roofs, {.runs = {6, 10}})),
                 "Size 2: 6 6; Size 3: 9 9; Size 2: 60 60; Size 3: 90 90"s);
        QCOMPARE(numbersOf(plotOf(sweep, roofs + ", filter: size=2 gain=3")), "Speed: 6 6; : 60 60"s);
        QCOMPARE(numbersOf(plotOf(sweep, roofs + ", filter: size=2 gain=3 part=a")), "Speed: 6; : 60 60"s);
    }

    void anOverlayChoosesByItsOwnFilter()
    {
        QCOMPARE(
            numbersOf(plotOf(grid, "y: speed, filter: kind=plain, overlays: [{filter: kind=fancy, label: Other}]")),
            "Speed: 2 4; Other: 4 8"s);
    }

    void anOverlayTakesTheColourOfItsOwnRun()
    {
        const Plot plot = plotOf("parameters: {size: 1..2, gain: 1..2}",
                                 "kind: scatter, table: parts, x: cost, y: speed, overlays: [{table: parts}]");
        const std::vector<Series>& series = plot.panels.at(0).as<Chart>().series;
        for (std::size_t run = 0; run < 4; ++run) {
            QCOMPARE(series.at(4 + run).label, series[run].label);
        }
    }

    void runsThatAnOverlayCannotTellApartGetACurveEach()
    {
        QCOMPARE(
            numbersOf(plotOf("parameters: {gain: 1..2}", "x: gain, y: speed, overlays: [{table: parts, x: cost}]")),
            "Speed: 4 8; : 4 4; : 8 8"s);
    }

    void aFormulaDoesNotAverageTheRunsThatItGivesOneValue()
    {
        const std::string sweep = "parameters: {size: [1, 2], gain: [1, 2]}";
        QCOMPARE(numbersOf(plotOf(sweep, "x: size*gain, y: cost")), "Size 1: 1 1; Size 2: 4 4"s);
        QCOMPARE(numbersOf(plotOf(sweep, "x: 10*size+gain, y: cost")), ": 1 1 4 4"s);
        QCOMPARE(numbersOf(plotOf(sweep, "x: size*gain, y: cost, aggregate: max")), ": 1 4 4"s);
    }

    void pointsOverGroupedBarsLieOnTheirOwnBars()
    {
        const Plot plot = plotOf(grid, "kind: bar, x: size, y: speed, overlays: [{mark: points, y: speed/2}]");
        QCOMPARE(plot.panels.at(0).as<Chart>().series.size(), 4U);
        QCOMPARE(plot.panels[0].as<Chart>().series[2].points.at(1).x, 1 - barGroupWidth / 4);
        QCOMPARE(plot.panels[0].as<Chart>().series[3].points.at(1).x, 1 + barGroupWidth / 4);
        QCOMPARE(pivotedNumbers(plot).rowCount(), 2U);
    }

    void aFiguresLatexNamesItsQuantityItsUnitAndItsRuns()
    {
        VERIFY_CONTAINS(plotAsLatex(plotOf(grid, "y: cost")),
                        " & \\multicolumn{2}{c}{Cost (pJ)} \\\\\n\\cmidrule(l){2-3}\nSize & Plain & Fancy");
        VERIFY_CONTAINS(plotAsLatex(plotOf(grid, "kind: heatmap, x: size, y: kind, z: cost")), "{Cost (pJ), by Kind}");
        VERIFY_CONTAINS(plotAsLatex(plotOf(grid, "y: [speed, cost]")), "Plain, Cost (pJ)");
        const std::string alone = plotAsLatex(plotOf(grid, "y: cost, filter: kind=fancy"));
        VERIFY_CONTAINS(alone, "\\toprule\nSize & Cost (pJ)");
        VERIFY_CONTAINS(alone, "{\\footnotesize Fancy.}");
    }

    void theAxisNamesFieldsThatWouldMakeItsCategoriesLong()
    {
        const std::string figure = "kind: stacked, y: speed";
        const PlotAxis axis =
            plotOf("parameters: {size: [1000, 2000], gain: [10, 20], tag: [a rather long name for a tag, b]}", figure)
                .panels.at(0)
                .x;
        QCOMPARE(axis.label + ": " + axis.categories.at(0),
                 "Size / Gain / Tag: 1000 / 10 / a rather long name for a tag"s);
    }

    void threeValuesOfAGeometricRangeGetALogarithmicAxis()
    {
        QVERIFY(plotOf("parameters: {size: 16..256:x4}", "y: speed").panels.at(0).x.isLogarithmic);
        QVERIFY(!plotOf("parameters: {size: [1, 10, 20]}", "y: speed").panels.at(0).x.isLogarithmic);
    }

    void aLoneSeriesIsNamedBesideItsOverlay()
    {
        const Plot plot = plotOf("parameters: {size: [2, 4]}", "y: speed, overlays: [{y: speed/2, label: Half}]");
        QCOMPARE(numbersOf(plot), "Speed: 2 4; Half: 1 2"s);
    }

    void sweptParametersThatNothingUsesBecomeSeries()
    {
        QCOMPARE(numbersOf(plotOf(grid, "y: speed")), "Plain: 2 4; Fancy: 4 8"s);
        QCOMPARE(numbersOf(plotOf(grid, "kind: bar, y: speed, normalize: true")), "Plain: 1 1; Fancy: 2 2"s);
        const Plot own = plotOf(grid, "kind: bar, y: speed, normalize: true, baseline: kind=fancy");
        QCOMPARE(numbersOf(own), "Plain: 0.5 0.5; Fancy: 1 1"s);
        QVERIFY(own.panels[0].y.label.ends_with("relative to Fancy"));
        QCOMPARE(numbersOf(plotOf(grid + "\nderived: {worth: speed/cost}", "y: worth*2, filter: kind=fancy")),
                 ": 2 1"s);
    }

    void seedsGiveAMeanAndItsConfidenceInterval()
    {
        // Speeds 2, 3 and 4: a standard error of 1 / sqrt(3), and t = 4.303 for two degrees of freedom.
        const PlotPoint point = plotOf("parameters: {size: [2, 4], seed: 1..3}", "y: speed")
                                    .panels.at(0)
                                    .as<Chart>()
                                    .series.at(0)
                                    .points.at(0);
        QCOMPARE(point.y, 3.0);
        QVERIFY(std::abs(point.high - 3 - 2.4843) < 1e-3 && std::abs(point.low - 3 + 2.4843) < 1e-3);
    }

    void theBestUnderALimitIsAFilterAndAMaximum()
    {
        const Plot plot = plotOf("parameters: {kind: [plain, fancy], size: 1..9, seed: 1..3}",
                                 "kind: bar, x: kind, y: speed, over: size, aggregate: max, filter: cost<30");
        QCOMPARE(numbersOf(plot), ": 6; : 11"s);
    }

    void theSummaryGroupIsTheGeometricMean()
    {
        const Plot plot = plotOf("parameters: {size: [2, 8]}", "kind: bar, y: speed, summary: true, order: descending");
        QCOMPARE(joined(plot.panels.at(0).x.categories, " "), "8 2 Geomean"s);
        QCOMPARE(plottedNumbers(plot).at(0, "value").number(), 4.0);
    }

    void aNormalisedStackStillAddsUp()
    {
        const Plot plot = plotOf("parameters: {size: [2, 4]}\nbaseline: size=2",
                                 "kind: stacked, table: parts, series: part, y: cost, normalize: true");
        QCOMPARE(numbersOf(plot), "a: 0.25 1; b: 0.75 3"s);
        QCOMPARE(plot.panels[0].as<Chart>().series[1].points[1].base, 1.0);
    }

    void theParetoFrontFollowsWhatIsBetter()
    {
        const Plot plot = plotOf("parameters: {kind: [plain, fancy], size: 1..3, boost: 1}",
                                 "kind: scatter, x: cost, y: speed, pareto: true");
        QCOMPARE(numbersOf(plot), "Pareto front: 1 2 4 6; Plain: 1 2 3; Fancy: 2 4 6"s);
    }

    void heatMapsAndPanelsShareOneScaleInAReadableUnit()
    {
        const Plot plot = plotOf("parameters: {kind: [plain, fancy], size: [100, 200], gain: [1, 2]}",
                                 "kind: heatmap, x: size, y: gain, z: cost");
        QCOMPARE(plot.panels.size(), 2U);
        QCOMPARE(plot.colour->title(), "Cost (nJ)"s);
        QCOMPARE(numbersOf(plot, 1), "1: 10 40; 2: 10 40"s);
    }

    void aLabelThatNamesAUnitStandsAsItIsAndDecidesTheNumbers()
    {
        const std::string sweep = "parameters: {size: [100, 200]}";
        for (const auto& [label, numbers] : {std::pair("Energy [pJ]"s, ": 10,000 40,000"s),
                                             {"Energy in nJ", ": 10 40"},
                                             {"Energy (uJ)", ": 0.01 0.04"},
                                             {"Nanojoules", ": 10 40"},
                                             {"Energy / nJ", ": 10 40"},
                                             {"Energy (all)", ": 10,000 40,000"}}) {
            const Plot plot = plotOf(sweep, "y: cost, y_label: '" + label + "'");
            QCOMPARE(plot.panels.at(0).y.title(), label);
            QCOMPARE(numbersOf(plot), numbers);
        }
        QCOMPARE(plotOf(sweep, "y: cost, y_label: Energy of chip J").panels.at(0).y.title(), "Energy of chip J (nJ)"s);
        QCOMPARE(plotOf(sweep, "kind: bar, x: cost, y: speed, x_label: 'Cost [pJ]'").panels.at(0).x.title(),
                 "Cost [pJ]"s);
        QCOMPARE(factorForLabel("Busy in %", "share"), 100.0);
        QCOMPARE(factorForLabel("Rate in requests/s", "requests/s"), 1.0);
        QVERIFY(!factorForLabel("Share of the cells' time", "share") && !factorForLabel("The chip's time", "ms"));
    }

    void aRunKeepsItsColourInEveryFigure()
    {
        const Style inLines = plotOf(grid, "y: speed").panels.at(0).as<Chart>().series.at(1).style;
        QVERIFY(
            plotOf(grid, "kind: bar, x: kind, y: cost, filter: size=4").panels.at(0).as<Chart>().series.at(1).style ==
            inLines);
        QVERIFY(StyleBook(runInMemory("simulator: toy\n" + grid)).ofRun(3) == inLines);
        QVERIFY(plotOf(grid, "y: speed, filter: kind=fancy").panels.at(0).as<Chart>().series.at(0).style == inLines);
    }

    void aFilterDoesNotRepaintThePartsOfAStack()
    {
        const std::string stack = "kind: stacked, table: parts, series: part, y: cost";
        const std::vector<Series> whole = plotOf(grid, stack).panels.at(0).as<Chart>().series;
        QVERIFY(!(whole.at(0).style == whole.at(1).style));
        QVERIFY(plotOf(grid, stack + ", filter: part=b").panels.at(0).as<Chart>().series.at(0).style ==
                whole.at(1).style);
    }

    void aFigureWithoutDataSaysWhy()
    {
        VERIFY_CONTAINS(plotOf("", "x: size, y: speed").problem, "several values of size");
        VERIFY_CONTAINS(plotOf(grid, "y: sped").problem, "Did you mean 'speed'?");
        VERIFY_CONTAINS(plotOf("parameters: {size: 1..40, gain: 1..2}", "x: gain, y: speed").problem, "39 series");
        VERIFY_CONTAINS(plotOf("parameters: {size: 12..14}", "y: speed").notes.at(0), "1 of 3 runs is infeasible");
    }

    void theFootnoteNamesTheRunsAndSaysWhatIsLeftOut_data()
    {
        QTest::addColumn<QString>("study");
        QTest::addColumn<QString>("figure");
        QTest::addColumn<QString>("footnote");
        const QString small = QString::fromStdString(grid);
        QTest::newRow("the labels say all") << small << "y: speed" << "";
        QTest::newRow("filter") << small << "y: speed, filter: kind=fancy" << "Fancy.";
        QTest::newRow("sample") << "parameters: {kind: [plain, fancy], size: 1..4}" << "kind: timeline"
                                << "Size 1. Shows 2 of 8 runs.";
        QTest::newRow("case") << small + "\ncases: [{name: a}, {name: b}]" << "y: speed, filter: case=b, rename: b=B"
                              << "Case “B”.";
        QTest::newRow("its own case") << small + "\ncases: [{name: a}, {name: b}]" << "y: speed, case: b" << "";
        QTest::newRow("over") << small << "kind: bar, y: speed, over: size, aggregate: max" << "Maximum over: Size.";
        QTest::newRow("nothing to aggregate") << small << "kind: bar, x: kind, y: cost/cost, over: size" << "";
        QTest::newRow("asked for") << "parameters: {size: [1, 2], gain: [1, 2]}"
                                   << "x: size*gain, y: cost, aggregate: max"
                                   << "Maximum over the runs that fall on one point.";
        QTest::newRow("top") << small << "kind: bar, table: parts, x: part, y: cost, top: 1"
                             << "Shows the largest 1 of 2 parts.";
        QTest::newRow("one row") << small << "table: parts, x: size, y: cost, filter: part=b" << "Part b.";
        QTest::newRow("no numbers") << "parameters: {kind: [plain, fancy], size: [2, 4], boost: 1}"
                                    << "x: size, y: boost" << "Fancy. 2 of 4 runs have nothing to show here.";
        QTest::newRow("logarithm") << small << "y: speed-2, log_y: true"
                                   << "The logarithmic scale cannot show 1 value of 0 or less.";
    }

    void theFootnoteNamesTheRunsAndSaysWhatIsLeftOut()
    {
        QFETCH(QString, study);
        QFETCH(QString, figure);
        QTEST(QString::fromStdString(plotOf(study.toStdString(), figure.toStdString()).footnote()), "footnote");
    }

    void timelinesFollowTheSelectionAndExportAsTraces()
    {
        const Plot plot = plotOf("parameters: {size: 1..10}", "kind: timeline", {.runs = {8}});
        QCOMPARE(plot.panels.size(), 1U);
        const QJsonArray events = QJsonDocument::fromJson(QByteArray::fromStdString(
            chromeTrace({{"a \"run\"", plot.panels[0].as<TimelinePanel>().timeline.get()}})))["traceEvents"]
                                      .toArray();
        QCOMPARE(events.at(2)["name"].toString(), "Busy: job 7");
        QCOMPARE(events.at(2)["dur"].toDouble(), 9.0);
    }

    void everyKeyThatAKindListsExists()
    {
        const std::vector<FigureKey>& keys = figureKeys();
        const std::size_t kinds = std::ranges::find(keys, "kind", &FigureKey::name)->words.size();
        for (std::size_t kind = 0; kind < kinds; ++kind) {
            const KindTraits& traits = traitsOf(static_cast<FigureKind>(kind));
            const std::string listed = traits.requiredKeys + " " + traits.optionalKeys;
            for (const std::string_view name : split(listed, ' ')) {
                QVERIFY2(name.empty() || std::ranges::count(keys, name, &FigureKey::name) == 1, listed.c_str());
            }
        }
        QVERIFY(traitsOf(FigureKind::Scatter).takes("pareto") && !traitsOf(FigureKind::Bar).takes("pareto"));
        VERIFY_CONTAINS(plotOf(grid, "kind: heatmap, y: size").problem, "as x, and as z");
    }

    void wordsAreReadAsTheirEnumerators()
    {
        const Figure figure = plotOf(grid, "kind: HeatMap, aggregate: sum, normalize: speedup, log_x: no, log_y: yes, "
                                           "errors: band, legend: right, overlays: [{mark: points}]")
                                  .figure;
        QVERIFY(figure.kind == FigureKind::HeatMap && figure.aggregate == Aggregate::Sum);
        QVERIFY(figure.normalize == Normalize::Speedup && figure.errors == ErrorStyle::Band);
        QVERIFY(figure.logX == AxisScale::Linear && figure.logY == AxisScale::Logarithmic);
        QVERIFY(figure.legend == LegendPlace::Right && figure.overlays.at(0).shape == OverlayShape::Points);
    }

    void aRequestReadsBackAndBuildsTheSamePlot()
    {
        const std::string sweep = "parameters: {size: 1..10}";
        const Plot shown =
            plotOf(sweep, "name: 'a: b', kind: timeline, legend: none", {{2, 8}, "x", {{0.1, 1000.0 / 3, -0.5, 0.5}}});
        const FigureRequest read = decodeRequest(encodeRequest(requestOf(shown, parsePageSize("slide"))));
        QVERIFY(read.figure == shown.figure);
        QVERIFY(read.size.width == 960 && read.size.height == 540 && read.size.fontSize == 18);
        WholeResults source;
        const Plot again = buildPlot(runInMemory("simulator: toy\n" + sweep), read.figure, source, read.focus);
        QCOMPARE(again.panels.at(1).run, 8U);
        QVERIFY(again.panels[0].x.high == 1000.0 / 3);
        QCOMPARE(again.focus.subject, "x"s);

        VERIFY_REFUSED(decodeRequest("{}"), "damaged");
        VERIFY_REFUSED(decodeRequest(encodeRequest({.size = {1'000'000}})), "damaged");
        VERIFY_CONTAINS(plotOf(sweep, "kind: timeline", {.runs = {99}}).problem, "no run has");
    }

    void diagramsMarkOnlyWhatDiffers()
    {
        QVERIFY(plotOf("parameters: {size: [2, 4]}", "kind: diagram").panels.at(1).as<DiagramPanel>().differs ==
                std::vector({false, true}));
    }

    void tablesLineUpByTheirShareOfTheDifference()
    {
        const Comparison comparison = runInMemory("simulator: toy\nparameters: {size: [2, 4]}");
        LineUp lined(*comparison.findTable("parts"), "cost");
        lined.add("two", comparison.runs()[0].whole->tables[0]);
        lined.add("four", comparison.runs()[1].whole->tables[0]);
        QCOMPARE(toCsv(std::move(lined).finish()), "part,two,four,difference,share\nb,3,12,9,0.75\na,1,4,3,0.25\n"s);
    }

    void differencesPairRunsOnTheirCommonAxes()
    {
        const Table table = differences(runInMemory("simulator: toy\nparameters: {size: [2, 4]}"),
                                        runInMemory("simulator: toy\nparameters: {size: [4, 5], gain: 3}"));
        QCOMPARE(toCsv(table), "run,kind,name,a,b,ratio\nSize 4,parameter,gain,1,3,3\nSize 4,metric,speed,4,12,3\n"
                               "Size 5,run,present,false,true,\nSize 2,run,present,true,false,\n"s);
    }
};

QTEST_APPLESS_MAIN(PlotTest)
#include "plot_test.moc"
