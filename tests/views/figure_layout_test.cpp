// Do labels, legends and panels stay readable, whatever the names and numbers?

#include "core/base/collections.h"
#include "core/plot/styles.h"
#include "simulators/simulators.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"
#include "tests/views/printed_page.h"
#include "tests/views/text_recorder.h"
#include "views/export/figure_files.h"
#include "views/plot/plot_layout.h"

#include <QPainter>
#include <QRegularExpression>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

class FigureLayoutTest : public QObject {
    Q_OBJECT

private slots:
    void longNamesTurnBarsOnTheirSideAndAreNeverCut()
    {
        const QStringList names{"A very long name for the first of several configurations",
                                "resnet50.layer4.2.conv3/weight/quantised/per-channel", "B", "C"};
        const std::string sweep =
            "parameters: {tag: ['" + names.join("', '").toStdString() + "']}\nfigures: [{kind: bar, y: speed";
        const Plot plot = toyPlot(sweep + "}]");
        QVERIFY(columnLayout(plot).panels.at(0).frame.isSideways);
        for (QString name : names) {
            QVERIFY2(printedTexts(plot).join("").remove(' ').contains(name.remove(' ')), qPrintable(name));
        }
        QVERIFY(!columnLayout(toyPlot(sweep + ", bars: vertical}]")).panels.at(0).frame.isSideways);
        QVERIFY(!columnLayout(toyPlot("parameters: {tag: [a, b]}\nfigures: [{kind: bar, y: speed}]"))
                     .panels.at(0)
                     .frame.isSideways);
    }

    void aFewLinesAreNamedAtTheirEnds()
    {
        const std::string sweep = "parameters: {kind: [plain, fancy], size: 1..4}\nfigures: [{y: speed";
        const PlotLayout layout = columnLayout(toyPlot(sweep + "}]"));
        QVERIFY(layout.legend.empty());
        const Frame& frame = layout.panels.at(0).frame;
        const QRectF plain = findBy(layout.texts, "Plain", &PlacedText::source)->rect;
        QVERIFY(plain.left() >= frame.rect.right() && std::abs(plain.center().y() - frame.up(4)) < 1);
        QCOMPARE(columnLayout(toyPlot(sweep + ", legend: top}]")).legend.size(), 2U);
    }

    void numbersThatAreReadTogetherAreWrittenAlike()
    {
        const NumberStyle style({0.117, 6, 8.05}, false);
        QCOMPARE(style(0.117) + " " + style(6) + " " + style(-8.05), "0.12 6.00 −8.05");
        QCOMPARE(NumberStyle({3, 40}, false)(3), "3");
        QCOMPARE(NumberStyle({1500, 24'000}, false)(1500), "1.5k");
        const auto lastTick = [](const PlotAxis& axis) {
            return chooseTicks(axis, Scale::of(axis, 0, 0), Qt::Horizontal, 2000, 0, Theme::forPaper(80))
                .marks.back()
                .second;
        };
        QCOMPARE(lastTick({.high = 1e20}), "1e20");
        QCOMPARE(
            lastTick({.unit = "KiB", .isLogarithmic = true, .sweptValues = {64, 256, 1024}, .low = 64, .high = 1024}),
            "1 MiB");
    }

    void spansAreLabelledAlikeInEveryLane()
    {
        const Comparison comparison =
            runInMemory("simulator: batching\nparameters: {policy: padding, lanes: 6, depth: 1, "
                        "arrivals: saturated, requests: 6}",
                        builtInCatalog());
        WholeResults source;
        const QStringList texts =
            printedTexts(buildPlot(comparison, {.kind = FigureKind::Timeline, .table = "lanes"}, source));
        QVERIFY(texts.filter(QRegularExpression("^request")).empty());
        for (const char* request : {"0", "1", "2", "3", "4", "5"}) {
            QVERIFY2(texts.contains(request), request);
        }
    }

    void panelsOfDifferentLayersEachNameTheirOwn()
    {
        const Comparison comparison = runInMemory(
            "simulator: spatial\nparameters: {workload: [resnet18, bert-base], scheduler: greedy}", builtInCatalog());
        WholeResults source;
        const Plot plot = buildPlot(comparison, {.kind = FigureKind::Diagram, .table = "hierarchy"}, source);
        VERIFY_CONTAINS(plot.panels.at(0).title, ": conv1");
        VERIFY_CONTAINS(plot.panels.at(1).title, ": block0.attention.query");
        QVERIFY(plot.footnote().find("Layer") == std::string::npos);
        const Plot schedules = buildPlot(comparison, {.kind = FigureKind::Schedule}, source, {.subject = "fc"});
        VERIFY_CONTAINS(schedules.panels.at(0).title, ": fc");
        VERIFY_CONTAINS(schedules.panels.at(1).title, ": block0.");
    }

    void theCheckOfTextCanFail()
    {
        TextRecorder page({100, 100});
        QPainter painter(&page);
        painter.drawText(10, 50, "one");
        painter.drawText(12, 50, "two");
        QCOMPARE(page.fault(), "'two' overlaps 'one'");
        TextRecorder edge({100, 100});
        QPainter(&edge).drawText(95, 50, "three");
        QCOMPARE(edge.fault(), "'three' is clipped");
    }

    void manyPanelsStayOnAPageOrAreRefused()
    {
        const Plot plot =
            toyPlot("parameters: {size: 20..60, gain: 1..12}\nfigures: [{kind: bar, x: size, y: speed, panels: gain}]");
        QCOMPARE(printedSize(plot, {}).height(), 660);
        QCOMPARE(textFault(plot, {}), "");
        VERIFY_REFUSED(printedSize(plot, parsePageSize("2x1in")), "does not fit");
    }

    void longAndManyLabelsNeitherClipNorOverlap_data()
    {
        const QString names = "[" +
                              QStringList{"A very long name for the first of several configurations",
                                          "resnet50.layer4.2.conv3/weight/quantised", "B", "Short",
                                          "Another rather long name, with a comma"}
                                  .replaceInStrings(QRegularExpression("^|$"), "'")
                                  .join(", ") +
                              "]";
        QTest::addColumn<QString>("study");
        QTest::newRow("long categories") << "parameters: {tag: " + names +
                                                "}\nfigures: [{kind: bar, y: [speed, cost], values: true}]";
        QTest::newRow("many categories")
            << "parameters: {size: 1000..1300}\nfigures: [{kind: bar, y: cost, summary: true}]";
        QTest::newRow("long legend") << "parameters: {tag: " + names +
                                            ", gain: 1..3, size: 1..9}\nfigures: [{y: speed, legend: bottom}]";
        QTest::newRow("legend beside") << "parameters: {tag: " + names +
                                              ", size: 1..9}\nfigures: [{y: speed, legend: right, point_labels: size}]";
        QTest::newRow("long panel titles")
            << "parameters: {tag: " + names + ", size: 1..500:x3}\nfigures: [{y: cost, panels: tag, normalize: true}]";
        QTest::newRow("heat map")
            << "parameters: {tag: " + names +
                   ", size: 1..40}\nfigures: [{kind: heatmap, x: size, y: tag, z: cost, values: true}]";
    }

    void longAndManyLabelsNeitherClipNorOverlap()
    {
        QFETCH(QString, study);
        const Plot plot = toyPlot(study.toStdString());
        QCOMPARE(plot.problem, "");
        for (const std::string& preset : pageSizeNames()) {
            QCOMPARE(textFault(plot, parsePageSize(preset)), "");
        }
    }

    void aTimelinesCategoriesDifferInGrey()
    {
        std::vector<LegendEntry> categories;
        for (int hue = 0; hue < 8; ++hue) {
            categories.push_back({.style = {hue}, .isPale = hue % 3 == 1});
        }
        spreadGreys(categories);
        std::vector<int> greys;
        for (const LegendEntry& category : categories) {
            const QRgb colour = colourOf(category.style);
            greys.push_back((299 * qRed(colour) + 587 * qGreen(colour) + 114 * qBlue(colour)) / 1000); // BT.601
        }
        std::sort(greys.begin(), greys.end());
        QVERIFY(std::adjacent_find(greys.begin(), greys.end(), [](int a, int b) { return b - a < 15; }) == greys.end());
    }
};

QTEST_MAIN(FigureLayoutTest)
#include "figure_layout_test.moc"
