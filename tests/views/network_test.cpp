#include "core/base/collections.h"
#include "core/formats/result_codec.h"
#include "core/model/machine_details.h"
#include "core/plot/network/network_panel.h"
#include "core/plot/output/stamp.h"
#include "simulators/simulators.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "tests/support/result_tables.h"
#include "tests/support/toy.h"
#include "tests/views/text_recorder.h"
#include "views/export/animation.h"
#include "views/export/figure_files.h"
#include "views/figures/plot_view.h"
#include "views/gallery/thumbnail.h"

#include <QBuffer>
#include <QImageReader>
#include <QPainter>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

struct Drawn {
    Drawn(const std::string& simulator, const std::string& parameters,
          const Figure& figure = {.kind = FigureKind::Network})
        : comparison(runInMemory("simulator: " + simulator + "\nparameters: {" + parameters + "}", builtInCatalog()))
    {
        WholeResults source;
        plot = buildPlot(comparison, figure, source);
    }

    [[nodiscard]] const NetworkPanel& panel() const { return plot.panels.at(0).as<NetworkPanel>(); }
    [[nodiscard]] const Result& result() const { return *comparison.runs().at(0).whole; }
    [[nodiscard]] int rowOf(const std::string& label) const
    {
        const std::vector<OutlineRow>& rows = panel().outline.rows;
        return static_cast<int>(std::ranges::find(rows, label, &OutlineRow::label) - rows.begin());
    }
    [[nodiscard]] const OutlineRow& row(const std::string& label) const
    {
        return panel().outline.rows.at(rowOf(label));
    }

    Comparison comparison;
    Plot plot;
};

/// Finds each layer's piece of the strip as a user does, by hovering along it.
std::map<std::string, QRectF> stripOf(const PlotView& view)
{
    const PanelView panel = view.canvas().view(0);
    std::map<std::string, QRectF> pieces;
    for (int x = 0; x < view.width(); ++x) {
        if (const auto hit = view.renderer().hit(panel, QPointF(x, panel.frame.rect.top() + 2 * panel.theme.em()))) {
            pieces[hit->text.substr(0, hit->text.find(" ("))] = hit->outline;
        }
    }
    return pieces;
}

NetworkGraph chainOf(int count, int period)
{
    NetworkGraph graph;
    for (int index = 0; index < count; ++index) {
        graph.nodes.push_back(
            {.name = "n" + std::to_string(index), .form = index % period, .inputs = {index - 1}, .ns = 1});
    }
    return graph;
}

} // namespace

class NetworkTest : public QObject {
    Q_OBJECT

private slots:
    void widthsAndColoursFollowTheTableOfLayers_data()
    {
        QTest::addColumn<QString>("column");
        QTest::newRow("time") << "cycles";
        QTest::newRow("energy") << "energy_pj";
    }

    void widthsAndColoursFollowTheTableOfLayers()
    {
        QFETCH(QString, column);
        const bool isTime = column == "cycles";
        const Drawn drawn("spatial", "workload: alexnet, scheduler: greedy",
                          {.kind = FigureKind::Network, .colour = isTime ? Colouring::Limit : Colouring::Energy});
        PlotView view;
        view.resize(1500, 400);
        view.setPlot(std::make_shared<const Plot>(drawn.plot));
        view.show();
        const QImage image = view.grab().toImage();
        const std::map<std::string, QRectF> pieces = stripOf(view);
        const Table& layers = *drawn.result().findTable("layers");
        const double total = columnSum(drawn.result(), "layers", column.toStdString());
        std::map<double, int> greys;
        for (std::size_t row = 0; row < layers.rowCount(); ++row) {
            const QRectF piece = pieces.at(layers.at(row, "layer").text());
            const double share = layers.at(row, column.toStdString()).number() / total;
            QVERIFY(std::abs(piece.width() / view.canvas().view(0).frame.rect.width() - share) < 1e-6);
            const QColor colour = image.pixelColor(piece.center().toPoint());
            greys[share] = qGray(colour.rgb());
            if (isTime) {
                const auto* entry = findBy(drawn.plot.legend, layers.at(row, "limited_by").text(), &LegendEntry::label);
                QVERIFY2(entry != nullptr, layers.at(row, "limited_by").text().c_str());
                QCOMPARE(colour.rgb(), view.canvas().scene().theme.colour(entry->style).rgb());
            }
        }
        const auto darkness = mapped<int>(greys, [](const auto& entry) { return -entry.second; });
        QVERIFY(isTime || (std::ranges::is_sorted(darkness) && darkness.front() < darkness.back()));
    }

    void theLayersAddUpToEachSimulatorsTables()
    {
        const auto isNear = [](double a, double b) { return std::abs(a / b - 1) < 1e-6; };
        const Drawn time("systolic", "workload: resnet18");
        QVERIFY(isNear(time.panel().total(), 1e6 * time.result().metrics["latency_ms"].number()));
        const Drawn energy("systolic", "workload: resnet18",
                           {.kind = FigureKind::Network, .colour = Colouring::Energy});
        QVERIFY(isNear(energy.panel().total(), columnSum(energy.result(), "layers", "energy_pj")));
        const Drawn phone("mobile-gpu", "workload: mobilenetv2, engine: acl");
        QVERIFY(isNear(phone.panel().total(), 1e3 * columnSum(phone.result(), "kernels", "time_us")));
        QCOMPARE(phone.panel().colouring, Colouring::Time);
        const Drawn pod("ipu", "workload: resnet18, mode: inference, ipus: 1, stages: 1");
        QVERIFY(std::abs(pod.panel().total() / 1e6 / columnSum(pod.result(), "stages", "forward_ms") - 1) < 1e-3);
    }

    void anEdgeDevicesLayersAddUpToTheBestPrediction()
    {
        for (const std::string workload : {"resnet18", "bert-base", "resnet50"}) {
            const Drawn drawn("edge", "workload: " + workload);
            QVERIFY2(drawn.plot.problem.empty(), drawn.plot.problem.c_str());
            QCOMPARE(drawn.panel().total(), drawn.result().metrics["best_latency_ms"].number() * 1e6);
            VERIFY_CONTAINS(drawn.plot.footnote(), drawn.result().metrics["best_setup"].text());
        }
    }

    void aMuchShorterRunKeepsAStripThatCanBeRead()
    {
        const Drawn drawn("systolic", "workload: resnet18, batch: [1, 32, 64]");
        const auto panel = [&](std::size_t index) { return drawn.plot.panels.at(index).as<NetworkPanel>(); };
        QCOMPARE(panel(0).longestTotal, panel(0).total());
        QCOMPARE(panel(1).longestTotal, panel(2).total());
        VERIFY_CONTAINS(drawn.plot.footnote(), "a scale of its own");
    }

    void aResidualNetworkFoldsIntoItsStagesWithTheirShortcuts()
    {
        const Drawn drawn("systolic", "workload: resnet50");
        const NetworkOutline& outline = drawn.panel().outline;
        // The input, the stem and the classifier; and in each stage a block of five nodes, then repeated ones of four.
        QCOMPARE(outline.rows.size(), 3U + 4 * (5 + 4));
        QCOMPARE(drawn.row("layer3.1–5.conv2").repeats, 5);
        QCOMPARE(drawn.row("layer1.0.conv3").lane, 0);
        QCOMPARE(drawn.row("layer1.0.downsample").lane, 1);
        const int first = drawn.rowOf("layer3.1–5.conv1");
        QVERIFY(contains(outline.edges, OutlineEdge{first - 1, first + 3, 1}));
    }

    void noEdgeRunsThroughANode()
    {
        for (const char* workload : {"resnet50", "bert-base", "squeezenet", "mobilenetv2"}) {
            const Drawn drawn("systolic", std::string("workload: ") + workload);
            const NetworkOutline& outline = drawn.panel().outline;
            QVERIFY(outline.lanes > 1);
            for (const OutlineEdge& edge : outline.edges) {
                for (int row = edge.from + 1; row < edge.to; ++row) {
                    QVERIFY2(outline.rows[row].lane != edge.lane, outline.rows[row].label.c_str());
                }
            }
        }
    }

    void twentyThousandLayersAreFoldedOrSummarised()
    {
        std::vector<double> amounts(20'000, 1);
        const NetworkOutline folded = outlineOf(chainOf(20'000, 4), amounts, 44);
        QCOMPARE(folded.rows.size(), 5U);
        QCOMPARE(folded.rows[1].label, "n0–19996");
        QCOMPARE(folded.rows[1].repeats, 5000);
        const NetworkOutline summary = outlineOf(chainOf(20'000, 20'000), amounts, 44);
        QCOMPARE(summary.rows.size(), 45U);
        QCOMPARE(sumOf<std::size_t>(summary.rows, [](const OutlineRow& row) { return row.nodes.size(); }), 20'000U);
    }

    void aSummaryKeepsTheCostliestLayerApart()
    {
        const NetworkOutline outline = outlineOf(chainOf(7, 7), {1, 1, 1, 50, 1, 1, 1}, 3);
        QCOMPARE(mapped<std::string>(outline.rows, &OutlineRow::label),
                 (std::vector<std::string>{"Input", "n0 + 2", "n3", "n4 + 2"}));
    }

    void itIsLegibleInOneColumn()
    {
        REQUIRE_REFERENCE_DATA();
        for (const std::string& workload :
             {std::string("resnet50"), std::string("bert-base"), referencePath("onnx/inception_v1.onnx")}) {
            const Drawn drawn("systolic", "workload: " + workload);
            const PageSize size = parsePageSize("ieee-column");
            TextRecorder page(printedSize(drawn.plot, size) * 10);
            printFigure(page, drawn.plot, size, 720);
            QCOMPARE(page.fault(), "");
            QVERIFY(page.texts().size() > drawn.panel().outline.rows.size());
        }
    }

    void theGraphIsStoredAndABadOneIsRefused()
    {
        MachineDetails machine{.network = chainOf(3, 3)};
        const auto stored = [&] {
            return decodeDetails(encodeDetails({.machine = std::make_shared<const MachineDetails>(machine)}));
        };
        QCOMPARE(stored().machine->network.nodes.at(2).inputs, std::vector{1});
        machine.network.nodes[1].inputs = {2};
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, static_cast<void>(stored()));
    }

    void anAnimationsFramesAreTheFigureAtItsMoments()
    {
        Drawn drawn("mobile-gpu", "workload: squeezenet", {.kind = FigureKind::Timeline});
        const PageSize size = parsePageSize("ieee-column");
        const std::vector<double> whole = animatedMoments(drawn.plot);
        QVERIFY(whole.front() == 0 && whole.back() > 0.95 * drawn.plot.durationNs);
        drawn.plot.stepNs = drawn.plot.durationNs / 7;
        drawn.plot.focus.momentNs = drawn.plot.durationNs / 2;
        const std::string digest(32, 'a');
        QByteArray bytes = QByteArray::fromStdString(figureAsGif(drawn.plot, size, digest));
        QCOMPARE(digestInStamp(bytes.toStdString()), digest);
        QBuffer buffer(&bytes);
        QImageReader reader(&buffer, "gif");
        QCOMPARE(reader.imageCount(), 4);
        QCOMPARE(reader.loopCount(), -1);
        for (const double ns : animatedMoments(drawn.plot)) {
            drawn.plot.focus.momentNs = ns;
            const QImage wanted = figureAsImage(drawn.plot, size, 216);
            const QImage frame = reader.read();
            QCOMPARE(frame.size(), wanted.size());
            for (int x = 0; x < frame.width(); ++x) {
                QVERIFY(std::abs(qGray(frame.pixel(x, frame.height() / 2)) -
                                 qGray(wanted.pixel(x, frame.height() / 2))) < 16);
            }
        }
        VERIFY_CONTAINS(inputErrorOf([&] { static_cast<void>(figureAsGif(Drawn("systolic", "").plot, size, digest)); }),
                        "does not change with time");
    }

    void aDragOverLayersFusesThemInEveryRepeatAndAnotherPartsThem()
    {
        const auto dragged = [](const Drawn& drawn, const std::string& from, const std::string& to) {
            PlotView view;
            view.resize(700, 900);
            view.setPlot(std::make_shared<const Plot>(drawn.plot));
            view.show();
            view.grab();
            const auto pointOf = [&](const std::string& layer) {
                QPoint at(view.width() / 2, view.height());
                while (at.y() > 0 && view.renderer().hit(view.canvas().view(0), at).value_or(Hit()).text.find(layer) ==
                                         std::string::npos) {
                    --at.ry();
                }
                return at;
            };
            std::string marks = "no edit";
            connect(&view, &PlotView::editChosen,
                    [&](const DiagramEdit& edit) { marks = edit.assignments.at(0).second; });
            QTest::mousePress(&view, Qt::LeftButton, {}, pointOf(from));
            QTest::mouseMove(&view, pointOf(to));
            QTest::mouseRelease(&view, Qt::LeftButton, {}, pointOf(to));
            return marks;
        };
        const std::string network = "workload: transformer, depth: 2, sequence_length: 64";
        const std::string marks = dragged(Drawn("spatial", network + ", scheduler: greedy"), "ffn.up", "ffn.down");
        QCOMPARE(marks, "[block0.ffn.up..block0.ffn.down, block1.ffn.up..block1.ffn.down]");
        const Drawn fused("spatial", network + ", scheduler: greedy, fusion_groups: '" + marks + "'");
        const NetworkGraph& graph = *fused.panel().graph;
        QCOMPARE(graph.groups.size(), 2U);
        QCOMPARE(graph.nodes[graph.groups[1].first].name, "block1.ffn.up");
        QCOMPARE(graph.groups[1].last, graph.groups[1].first + 1);
        QCOMPARE(dragged(fused, "ffn.down", "ffn.up"), "[]");
        QCOMPARE(dragged(Drawn("systolic", network), "ffn.up", "ffn.down"), "no edit");
    }

    void repeatsThatAreGroupedDifferentlyKeepTheirOwnRows()
    {
        const NetworkGraph graph = chainOf(6, 2);
        const auto rowsWith = [&](const std::vector<NetworkGroup>& groups) {
            return outlineOf(graph, std::vector<double>(6, 1), 44, groups).rows.size() - 1;
        };
        QCOMPARE(rowsWith({{0, 1}, {2, 3}, {4, 5}}), 2U);
        QCOMPARE(rowsWith({{0, 1}, {2, 3}}), 4U);
        QCOMPARE(rowsWith({{0, 5}}), 6U);
    }

    void aMachineHasAThumbnailWithoutWords()
    {
        const std::string svg = thumbnailOf(Drawn("systolic", "workload: alexnet", {.kind = FigureKind::Machine}).plot);
        QVERIFY(svg.starts_with("<svg") && svg.find("<text") == std::string::npos);
        QImage image(280, 130, QImage::Format_RGB32);
        image.fill(Qt::white);
        const QImage blank = image.copy();
        QPainter painter(&image);
        paintThumbnail(painter, image.rect(), svg);
        painter.end();
        QVERIFY(image != blank);
    }
};

QTEST_MAIN(NetworkTest)
#include "network_test.moc"
