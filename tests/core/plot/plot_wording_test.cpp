// Does a figure say what it shows in its reader's words, units and colours?

#include "core/base/readable_units.h"
#include "core/base/text.h"
#include "core/formats/table_writers.h"
#include "core/plot/chart/layer_groups.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/kinds/diagram.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/plot_builder.h"
#include "core/plot/styles.h"
#include "simulators/simulators.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QTest>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

/// Without a name, gives the study's first figure.
Plot drawn(const std::string& study, const std::string& name = {})
{
    const Comparison comparison =
        runInMemory(study, study.starts_with("simulator: toy") ? toyCatalog() : builtInCatalog());
    const auto figure =
        std::ranges::find_if(comparison.figures(), [&](const Figure& one) { return name.empty() || one.name == name; });
    WholeResults source;
    return buildPlot(comparison, *figure, source);
}

Plot toy(const std::string& parameters, const std::string& figure, const std::string& more = {})
{
    return drawn("simulator: toy\nparameters: {" + parameters + "}\nfigures: [{" + figure + "}]\n" + more);
}

std::uint32_t colourNamed(const Plot& plot, const std::string& label)
{
    return colourOf(std::ranges::find(plot.legend, label, &LegendEntry::label)->style);
}

} // namespace

class PlotWordingTest : public QObject {
    Q_OBJECT

private slots:
    void productsAndQuotientsTakeNaturalUnits()
    {
        QCOMPARE(readableQuantity(8e14, "pJ x cycles"), "800 J·cycles"s);
        QCOMPARE(readableQuantity(2500, "pJ/MAC"), "2.5 nJ/MAC"s);
        QCOMPARE(readableQuantity(4096, "B/cycle"), "4,096 B/cycle"s);
    }

    void csvKeepsTheDeclaredUnitOfAProduct()
    {
        const Plot plot = toy("size: [1000, 2000]", "y: cost, y_unit: pJ x cycles");
        QCOMPARE(plot.panels.at(0).y.title(), "Cost (µJ·cycles)"s);
        VERIFY_CONTAINS(toCsv(plottedNumbers(plot)), "Cost (pJ x cycles),4000000,");
        VERIFY_CONTAINS(plotAsLatex(plot), "2,000 & 4.00");
    }

    void sizesAreNamedInTheirOwnUnitsAndStayNumbersInCsv()
    {
        const Plot plot = drawn("simulator: memory\nparameters: {kind: sram, bytes: [65536, 1048576]}\n"
                                "figures: [{kind: bar, x: bytes, y: read_pj}]");
        QCOMPARE(joined(plot.panels.at(0).x.categories, ", "), "64 KiB, 1 MiB"s);
        VERIFY_CONTAINS(toCsv(plottedNumbers(plot)), " (B),quantity");
        VERIFY_CONTAINS(toCsv(plottedNumbers(plot)), ",1048576,");
    }

    void derivedMetricsAndFormulasGetWordsAndUnits()
    {
        QCOMPARE(toy("size: 1..2", "y: pj_per_mac", "derived: {pj_per_mac: cost/size}").panels.at(0).y.title(),
                 "Energy per MAC (pJ)"s);
        QCOMPARE(toy("size: 1..2", "y: cost/size").panels.at(0).y.title(), "Cost / Size (pJ)"s);
        QCOMPARE(toy("size: 1..4", "y: speed, filter: cost<10").footnote(),
                 "Shows the 3 of 4 runs with cost below 10 pJ."s);
    }

    void aRangeIsOneMarkAndIsExplained()
    {
        const Plot plot = toy("size: [2, 4]", "kind: bar, y: speed, y_range: [speed-1, speed*3], range_label: Likely");
        const PlotPoint& point = plot.panels.at(0).as<Chart>().series.at(0).points.at(0);
        QVERIFY(point.low == 1 && point.high == 6 && plot.panels[0].y.high == 12);
        QCOMPARE(plot.legend.back().label, "Likely"s);
        const PlotPoint spread = toy("size: [2, 4], seed: 1..3", "y: speed, errors: spread")
                                     .panels.at(0)
                                     .as<Chart>()
                                     .series.at(0)
                                     .points.at(0);
        QVERIFY(spread.low == 2 && spread.high == 4);
    }

    void panelsMayHaveScalesOfTheirOwn()
    {
        const Plot plot = toy("gain: [1, 100], size: 1..2", "x: size, y: speed, panels: gain, share_y: false");
        QVERIFY(plot.panels.at(0).y.high == 2 && plot.panels.at(1).y.high == 200);
    }

    void aTensorHasOneColourOnEveryArchitecture()
    {
        const std::string study = "simulator: spatial\nparameters: {workload: alexnet, scheduler: greedy, arch: ";
        const Plot simba = drawn(study + "simba}", "energy");
        const Plot eyeriss = drawn(study + "eyeriss}", "energy");
        const Plot buffers = drawn(study + "eyeriss}", "hierarchy");
        std::size_t category = 0;
        for (const char* tensor : {"Weights", "Inputs", "Outputs"}) {
            QCOMPARE(colourNamed(simba, tensor), colourNamed(eyeriss, tensor));
            const Style inDiagram = buffers.panels.at(0).as<DiagramPanel>().categoryStyles.at(category++);
            QCOMPARE(colourNamed(simba, tensor), colourOf(inDiagram));
        }
    }

    void noColourStandsForTwoThings()
    {
        const std::string sweep = "kind: [plain, fancy], tag: [x, y], size: 1..2";
        const Plot kinds = toy(sweep, "y: speed, filter: tag=x");
        const Plot tags = toy(sweep, "y: speed, filter: kind=plain");
        const Plot parts = toy(sweep, "kind: stacked, table: parts, series: part, y: cost");
        const std::set colours{colourNamed(kinds, "Plain"), colourNamed(kinds, "Fancy"), colourNamed(tags, "x"),
                               colourNamed(tags, "y"),      colourNamed(parts, "a"),     colourNamed(parts, "b")};
        QCOMPARE(colours.size(), 6U);

        const Comparison edited =
            runInMemory("simulator: toy\ncases: [{name: swept, parameters: {kind: [plain, fancy]}}, "
                        "{name: edit, parameters: {kind: plain, size: 9}}]");
        QVERIFY(!(StyleBook(edited).ofRun(2) == StyleBook(edited).ofRun(0)));
    }

    void layersAreGroupedByBlockAndByKind()
    {
        const std::vector<std::string> layers{"embed", "block0.mlp.up", "block0.mlp.down", "block1.mlp.up"};
        QCOMPARE(plot::groupLayers(layers, LayerGroup::Kind).at("block1.mlp.up"), "2 × mlp.up"s);
        QCOMPARE(plot::groupLayers(layers, LayerGroup::Block).at("block0.mlp.down"), "block0"s);
        QCOMPARE(plot::groupLayers(layers, LayerGroup::Block).at("embed"), "embed"s);

        const std::string llama = "simulator: systolic\nparameters: {workload: llama3-8b-decode}";
        double total = 0;
        const Plot kinds = drawn(llama, "by-kind");
        for (const PlotPoint& point : kinds.panels.at(0).as<Chart>().series.at(0).points) {
            total += point.y;
        }
        QCOMPARE(total, runInMemory(llama, builtInCatalog()).field(0, "compute_cycles").number());
        QCOMPARE(drawn(llama, "by-block").panels.at(0).x.categories.size(), 33U);
    }

    void theLevelsOfTwoTreesLieOnTheSameRows()
    {
        const Plot plot = drawn(
            "simulator: spatial\nparameters: {workload: alexnet, arch: eyeriss, scheduler: greedy, layer: conv1}\n"
            "cases: [{name: a}, {name: b, parameters: {schedule: '{DRAM: {temporal: R11 S11 P54 Q54 C3 K96}, "
            "GlobalBuffer: {keep: [Outputs]}}'}}]",
            "hierarchy");
        const auto rowOf = [&](std::size_t panel, const std::string& level) {
            const DiagramPanel& own = plot.panels.at(panel).as<DiagramPanel>();
            return own.rows.at(static_cast<std::size_t>(std::ranges::find(own.diagram->nodes, level, &TreeNode::label) -
                                                        own.diagram->nodes.begin()));
        };
        QVERIFY(plot.panels.at(0).as<DiagramPanel>().rows != plot.panels.at(1).as<DiagramPanel>().rows);
        for (const char* level : {"GlobalBuffer", "InputSpad", "PsumSpad"}) {
            QCOMPARE(rowOf(0, level), rowOf(1, level));
        }
    }

    void aFirstFigureSuitsTheSweep()
    {
        const auto kindFor = [](const std::string& parameters) {
            const Comparison comparison = runInMemory("simulator: toy\nparameters: {" + parameters + "}");
            WholeResults source;
            const Plot plot = buildPlot(comparison, suggestedFigure(comparison), source);
            return plot.problem.empty() ? kindName(plot.figure.kind) : plot.problem;
        };
        QCOMPARE(kindFor("kind: [plain, fancy]"), "bar"s);
        QCOMPARE(kindFor("kind: [plain, fancy], size: 1..8"), "line"s);
        QCOMPARE(kindFor("size: 1..9, gain: 1..9"), "scatter"s);
        const Comparison shapes = runInMemory(
            "simulator: systolic\nparameters: {workload: alexnet, rows: 8..64:8, cols: 8..64:8}", builtInCatalog());
        QVERIFY2(suggestedFigure(shapes).x.find("cycles") == std::string::npos, "latency against cycles says nothing");
    }
};

QTEST_APPLESS_MAIN(PlotWordingTest)
#include "plot_wording_test.moc"
