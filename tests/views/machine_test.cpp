#include "app/workbench/execution.h"
#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/formats/result_codec.h"
#include "core/plot/figure_request.h"
#include "core/plot/output/plot_formats.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "simulators/simulators.h"
#include "tests/support/expectations.h"
#include "tests/support/result_tables.h"
#include "tests/support/toy.h"
#include "tests/views/text_recorder.h"
#include "views/export/figure_files.h"
#include "views/figures/figure_card.h"
#include "views/kinds/machine/colours.h"
#include "views/kinds/machine/router.h"

#include <QAbstractButton>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

struct Drawn {
    Drawn(const std::string& simulator, const std::string& parameters, Colouring colour = Colouring::Auto,
          const PlotFocus& focus = {})
        : comparison(runInMemory("simulator: " + simulator + "\nparameters: {" + parameters + "}", builtInCatalog()))
    {
        WholeResults source;
        Figure figure = *findBy(comparison.figures(), "machine", &Figure::name);
        figure.colour = colour;
        plot = buildPlot(comparison, figure, source, focus);
    }

    [[nodiscard]] const MachinePanel& panel(std::size_t index = 0) const
    {
        return plot.panels.at(index).as<MachinePanel>();
    }
    [[nodiscard]] const Result& result(std::size_t index = 0) const { return *comparison.runs().at(index).whole; }
    [[nodiscard]] const MachineBlock& block(const std::string& name, std::size_t index = 0) const
    {
        return *findBy(panel(index).blocks, name, &MachineBlock::name);
    }

    Comparison comparison;
    Plot plot;
};

/// A figure on screen, in which blocks are found as a user finds them.
struct Shown {
    explicit Shown(const Plot& plot)
    {
        view.resize(700, 560);
        view.setPlot(std::make_shared<const Plot>(plot));
        view.show();
    }

    [[nodiscard]] Hit find(const std::string& start) const
    {
        for (int y = 0; y < view.height(); y += 3) {
            for (int x = 0; x < view.width(); x += 3) {
                if (const auto hit = view.renderer().hit(view.canvas().view(0), QPointF(x, y));
                    hit && hit->text.starts_with(start)) {
                    return *hit;
                }
            }
        }
        return {};
    }

    [[nodiscard]] QColor colourIn(const QRectF& rect)
    {
        return view.grab().toImage().pixelColor(qRound(rect.left()) + 4, qRound(rect.bottom()) - 5);
    }

    PlotView view;
};

} // namespace

class MachineTest : public QObject {
    Q_OBJECT

private slots:
    void aBlocksColourFollowsTheTable_data()
    {
        QTest::addColumn<int>("colouring");
        QTest::addColumn<QString>("column");
        QTest::newRow("energy") << static_cast<int>(Colouring::Energy) << "energy_pj";
        QTest::newRow("area") << static_cast<int>(Colouring::Area) << "area_mm2";
        QTest::newRow("busy") << static_cast<int>(Colouring::Busy) << "busy";
    }

    void aBlocksColourFollowsTheTable()
    {
        QFETCH(int, colouring);
        QFETCH(QString, column);
        const Drawn drawn("systolic", "workload: resnet18", static_cast<Colouring>(colouring));
        Shown shown(drawn.plot);
        const machine::Colours colours(drawn.panel(), shown.view.canvas().scene().theme);
        for (const std::string name : {"Input SRAM", "Filter SRAM", "Output SRAM", "Vector unit"}) {
            const double amount = ofBlock(drawn.result(), name, column.toStdString()).number();
            const double shade = column == "busy"
                                     ? amount
                                     : std::sqrt(amount / columnSum(drawn.result(), "blocks", column.toStdString()));
            QCOMPARE(shown.colourIn(shown.find(name + "\n").outline).rgb(), colours.ofShade(shade).rgb());
        }
        QVERIFY(qGray(colours.ofShade(0.2).rgb()) > qGray(colours.ofShade(0.8).rgb()));
    }

    void aChangeIsAgainstTheBaselinesBlock()
    {
        const Drawn drawn("systolic", "workload: resnet18, dataflow: [ws, os]", Colouring::Change);
        QCOMPARE(drawn.block("Filter SRAM", 1).own, ofBlock(drawn.result(1), "Filter SRAM", "energy_pj").number() /
                                                        ofBlock(drawn.result(0), "Filter SRAM", "energy_pj").number());
        QVERIFY(drawn.panel(0).isBaseline && !drawn.panel(1).isBaseline);
        QCOMPARE(mapped<std::string>(drawn.plot.choices, &FigureChoice::label),
                 (std::vector<std::string>{"Energy", "Busy", "Area", "Change"}));
    }

    void whatIsNotModelledIsNotOffered()
    {
        const Drawn drawn("mobile-gpu", "", Colouring::Energy);
        QCOMPARE(drawn.panel().colouring, Colouring::Busy);
        QCOMPARE(drawn.plot.choices.size(), 1U);
        VERIFY_CONTAINS(drawn.plot.footnote(), "not modelled");
    }

    void aFlowsWidthFollowsItsBytes()
    {
        const Drawn drawn("systolic", "workload: resnet18");
        const MachinePanel& panel = drawn.panel();
        const machine::Picture picture = machine::pictureOf(panel, {0, 0, 2500, 3000}, Theme::forPaper(80));
        std::map<double, double> widths;
        std::size_t flows = 0;
        for (const machine::Route& route : picture.routes) {
            const std::string& a = panel.block(panel.flows[route.flows[0]].from).name;
            const std::string& b = panel.block(panel.flows[route.flows[0]].to).name;
            widths[std::sqrt(flowBytes(drawn.result(), a, b) + flowBytes(drawn.result(), b, a))] = route.width;
            flows += route.flows.size();
        }
        QCOMPARE(flows, drawn.result().findTable("flows")->rowCount());
        const auto [least, thinnest] = *widths.begin();
        const auto [most, widest] = *widths.rbegin();
        QVERIFY(widest > 2 * thinnest);
        for (const auto& [root, width] : widths) {
            QVERIFY(std::abs((width - thinnest) / (widest - thinnest) - (root - least) / (most - least)) < 1e-9);
        }
    }

    void layersAddUpToTheRun_data()
    {
        QTest::addColumn<QString>("simulator");
        QTest::addColumn<QString>("parameters");
        QTest::newRow("systolic") << "systolic" << "workload: resnet18, bandwidth: 16";
        QTest::newRow("simba") << "spatial" << "workload: resnet18, scheduler: greedy";
        QTest::newRow("eyeriss") << "spatial" << "workload: resnet18, scheduler: greedy, arch: eyeriss";
    }

    void layersAddUpToTheRun()
    {
        QFETCH(QString, simulator);
        QFETCH(QString, parameters);
        const Drawn drawn(simulator.toStdString(), parameters.toStdString());
        const Table& layers = *drawn.result().findTable("layers");
        QCOMPARE(drawn.plot.subjects.size(), layers.rowCount() + 1);
        QCOMPARE(drawn.plot.durationNs, 1e6 * drawn.result().metrics["latency_ms"].number());
        WholeResults source;
        double bytes = 0;
        for (std::size_t row = 0; row < layers.rowCount(); ++row) {
            const Plot plot =
                buildPlot(drawn.comparison, drawn.plot.figure, source, {.subject = layers.at(row, "layer").text()});
            const auto& panel = plot.panels.at(0).as<MachinePanel>();
            const auto energy =
                sumOf<double>(panel.blocks, [](const MachineBlock& block) { return std::fmax(block.energyPj, 0); });
            QVERIFY(std::abs(energy / layers.at(row, "energy_pj").number() - 1) < 1e-9);
            bytes += sumOf<double>(panel.flows, &MachineFlow::bytes);
            if (const auto limit = layers.findColumn("limited_by");
                limit && findBy(panel.blocks, layers.at(row, *limit).text(), &MachineBlock::name)) {
                QCOMPARE(panel.block(panel.limit).name, layers.at(row, *limit).text());
            }
        }
        QVERIFY(std::abs(bytes / columnSum(drawn.result(), "flows", "bytes") - 1) < 1e-6);
    }

    void theUnitsThatALayerLeavesIdleAreGrey()
    {
        // The first layer has 7 x 7 x 3 weights in each of 64 filters.
        const Drawn drawn("systolic", "workload: resnet18, rows: 256, cols: 256, dataflow: ws", Colouring::Auto,
                          {.subject = "conv1"});
        const MachineState state(drawn.panel(), std::nullopt);
        const std::array array{static_cast<int>(&drawn.block("Array") - drawn.panel().blocks.data())};
        QCOMPARE(state.unit(array, {146, 63}).activity, UnitActivity::Working);
        QCOMPARE(state.unit(array, {147, 63}).activity, UnitActivity::Idle);
        QCOMPARE(state.unit(array, {146, 64}).activity, UnitActivity::Idle);
    }

    void aPhoneShowsTheSelectedLayersKernels()
    {
        const Drawn whole("mobile-gpu", "workload: resnet18");
        const Drawn drawn("mobile-gpu", "workload: resnet18", Colouring::Auto, {.subject = "conv1"});
        QCOMPARE(drawn.plot.subject, "conv1");
        QCOMPARE(drawn.plot.durationNs, whole.plot.durationNs);
        VERIFY_CONTAINS(drawn.panel().verdict, "to run 1 kernel,");
        QVERIFY(drawn.block("GPU").busy == 1 && drawn.block("CPU thread").busy < 1);
        const auto bytesOf = [](const auto& flow) { return std::fmax(flow.bytes, 0); };
        const auto ofLayers = sumOf<double>(drawn.panel().details->machine->works, [&](const MachineWork& work) {
            return sumOf<double>(work.flows, bytesOf);
        });
        const auto ofGpu = sumOf<double>(whole.panel().flows, [&](const MachineFlow& flow) {
            return whole.panel().block(flow.from).name == "GPU" || whole.panel().block(flow.to).name == "GPU"
                       ? bytesOf(flow)
                       : 0;
        });
        QCOMPARE(ofLayers, ofGpu);
    }

    void aPodShowsTheIpuOfTheSelectedLayer()
    {
        const std::string pod = "workload: resnet18, ipus: 2, stages: 2, recompute: false";
        const Drawn whole("ipu", pod);
        const Drawn last("ipu", pod, Colouring::Auto, {.subject = whole.plot.subjects.back()});
        QCOMPARE(last.panel().block(last.panel().limit).name, "IPU 1");
        QCOMPARE(last.block("IPU 0").busy, 0.0);
        const auto busy = sumOf<double>(whole.panel().details->machine->works, [](const MachineWork& work) {
            return work.blocks.at(static_cast<std::size_t>(work.limit)).busy;
        });
        QVERIFY(std::abs(busy / (whole.block("IPU 0").busy + whole.block("IPU 1").busy) - 1) < 1e-3);
    }

    void inAColumnEachUprightFlowHasItsLabelClearOfFrames()
    {
        for (const auto& [simulator, parameters] :
             {std::pair("batching", "requests: 300"),
              {"spatial", "workload: alexnet, scheduler: greedy, arch: eyeriss"}}) {
            const Drawn drawn(simulator, parameters);
            const machine::Picture picture = machine::pictureOf(drawn.panel(), {0, 0, 2460, 6000}, Theme::forPaper(80));
            std::vector<std::size_t> seen; // Of a flow's copies, only the first has a label.
            for (const machine::Route& route : picture.routes) {
                if (route.bytes > 0 && route.points.boundingRect().width() < 1 && !contains(seen, route.flows[0])) {
                    QVERIFY2(!route.label.isEmpty() && route.labelPlace != machine::LabelPlace::OnFrame,
                             drawn.panel().block(drawn.panel().flows[route.flows[0]].from).name.c_str());
                    seen.push_back(route.flows[0]);
                }
            }
            QVERIFY(seen.size() >= 2);
        }
    }

    void theLimitIsNamed()
    {
        VERIFY_CONTAINS(Drawn("systolic", "workload: resnet18, bandwidth: 1").panel().verdict, "Limited by DRAM, busy");
        VERIFY_CONTAINS(Drawn("batching", "policy: padding, load_rps: 1, requests: 50").panel().verdict,
                        "Limited by waiting for requests");
    }

    void aBlockTellsItsValuesAndItsParameters()
    {
        const Drawn drawn("systolic", "workload: resnet18, filter_kib: 96");
        Shown shown(drawn.plot);
        Hit clicked;
        connect(&shown.view, &PlotView::blockClicked, [&](const Hit& hit) { clicked = hit; });
        QTest::mouseClick(&shown.view, Qt::LeftButton, {}, shown.find("Filter SRAM\n").outline.center().toPoint());
        QCOMPARE(clicked.block, "Filter SRAM");
        QVERIFY(contains(clicked.parameters, "filter_kib"));
        VERIFY_CONTAINS(clicked.text, "Size: 96 KiB");
        VERIFY_CONTAINS(shown.find("DRAM to Filter SRAM").text, "MiB");
    }

    void aPlaybackLeavesNoTrace()
    {
        const Drawn drawn("batching", "policy: ebatch, requests: 300, load_rps: 500");
        Shown played(drawn.plot);
        Shown direct(drawn.plot);
        played.view.setMoment(0.3 * drawn.plot.durationNs);
        const QImage earlier = played.view.grab().toImage();
        played.view.setMoment(0.6 * drawn.plot.durationNs);
        direct.view.setMoment(0.6 * drawn.plot.durationNs);
        QCOMPARE(played.view.grab().toImage(), direct.view.grab().toImage());
        QVERIFY(played.view.grab().toImage() != earlier);
    }

    void anExportRecordsItsMoment()
    {
        const Drawn drawn("ipu", "", Colouring::Auto, {.momentNs = 1234.5});
        QCOMPARE(decodeRequest(encodeRequest(requestOf(drawn.plot, {252, 0, 8}))).focus.momentNs,
                 std::optional(1234.5));
    }

    void storedDetailsDrawTheSame()
    {
        const Drawn drawn("systolic", "workload: resnet18");
        const auto stored = std::make_shared<const Details>(decodeDetails(encodeDetails(drawn.result().details)));
        const MachinePanel panel = readMachine(drawn.result(), stored, "");
        QCOMPARE(MachineState(panel, 1e5).caption(), MachineState(drawn.panel(), 1e5).caption());
        VERIFY_CONTAINS(MachineState(panel, 1e5).caption(), "fold");
        QCOMPARE(readMachine(drawn.result(), std::make_shared<const Details>(), "").blocks.size(), panel.blocks.size());
    }

    void aChipAsksForAnotherColour()
    {
        const Drawn drawn("systolic", "workload: resnet18");
        FigureCard card;
        card.setPlot(std::make_shared<const Plot>(drawn.plot));
        card.show();
        Figure edited;
        connect(&card, &FigureCard::edited, [&](const Figure& figure) { edited = figure; });
        QVERIFY(card.findChild<QAbstractButton*>("choice:Energy")->isChecked());
        QTest::mouseClick(card.findChild<QAbstractButton*>("choice:Area"), Qt::LeftButton);
        QCOMPARE(edited.colour, Colouring::Area);
        QCOMPARE(edited.name, "machine");
    }

    void aSweepStoresNoLayersUntilOneIsDrawn()
    {
        const QTemporaryDir folder;
        Database database(folder.filePath("a.db").toStdString());
        const Study study =
            parseStudy("s", "{simulator: systolic, parameters: {workload: resnet18}}", &builtInCatalog());
        const std::int64_t id = execute(database, builtInCatalog(), {.study = study}).experiment;
        const Comparison comparison = loadComparison(database, builtInCatalog(), id);
        const auto storedLayers = [&] {
            return ExperimentReader(database).loadDetails(comparison.runs()[0]).value().machine->layers.size();
        };
        QCOMPARE(storedLayers(), 0U);
        StoredResults source(database, builtInCatalog(), id);
        QCOMPARE(buildPlot(comparison, {.kind = FigureKind::Machine}, source, {.subject = "conv1"}).subject, "conv1");
        QCOMPARE(storedLayers(), 21U);
    }

    void severalMachinesFitEveryPage()
    {
        for (const Drawn& drawn : {Drawn("batching", "policy: [padding, bucketing, cellular, ebatch], requests: 200"),
                                   Drawn("systolic", "workload: resnet18, dataflow: [ws, os, is], rows: [32, 64]")}) {
            for (const std::string& name : pageSizeNames()) {
                TextRecorder page(printedSize(drawn.plot, parsePageSize(name)) * 10);
                printFigure(page, drawn.plot, parsePageSize(name), 720);
                QCOMPARE(page.fault(), "");
            }
        }
    }

    void aNarrowColumnKeepsTheNamesOfBlocks()
    {
        const Drawn drawn("batching", "requests: 50");
        PlotView view;
        view.setPlot(std::make_shared<const Plot>(drawn.plot));
        view.resize(215, view.leastHeight(215)); // one of four columns in a window of 1366 x 768
        view.show();
        TextRecorder page(view.size());
        QPainter painter(&page);
        view.renderer().paint(painter, view.canvas().view(0));
        QString all;
        for (const TextRecorder::Text& text : page.texts()) {
            all += text.text + ' ';
        }
        for (const char* name : {"DRAM", "Weight", "Lane", "Request queue"}) {
            VERIFY_CONTAINS(all.toStdString(), name);
        }
    }

    void aDeepHierarchyIsFolded()
    {
        Result result;
        Table& blocks = result.tables.emplace_back("blocks", std::vector<std::string>{"block", "kind", "energy_pj"});
        Table flows("flows", {"from", "to", "bytes"});
        for (int level = 0; level < 32; ++level) {
            blocks.addRow({"L" + std::to_string(level), "sram", 1.0});
            flows.addRow({"L" + std::to_string(level), "L" + std::to_string(level + 1), 100});
        }
        result.tables.push_back(flows);
        const machine::Picture picture =
            machine::pictureOf(readMachine(result, nullptr, ""), {0, 0, 2460, 2460}, Theme::forPaper(80));
        QCOMPARE(mapped<QString>(picture.shapes, &machine::Shape::title),
                 (std::vector<QString>{"L0", "L1", "27 more levels", "L29", "L30", "L31"}));
        QCOMPARE(picture.routes.size(), 5U);
        QCOMPARE(picture.em, 80.0);
    }

    void aDesignThatCannotRunSaysWhyAtTheBlock()
    {
        Result result = Result::infeasible("Buffer 2 needs 9 words of Buffer");
        Table& blocks = result.tables.emplace_back("blocks", std::vector<std::string>{"block", "kind"});
        blocks.addRow({"Buffer", "sram"});
        blocks.addRow({"Buffer 2", "sram"});
        const MachinePanel panel = readMachine(result, nullptr, "");
        QCOMPARE(panel.limit, 1);
        VERIFY_CONTAINS(panel.verdict, result.reason);
    }

    void everyMachineIsLegibleInOneColumn_data()
    {
        QTest::addColumn<QString>("simulator");
        QTest::addColumn<QString>("parameters");
        QTest::addColumn<QStringList>("labels");
        const QString few = "requests: 200, ";
        const QString small = "workload: resnet18, scheduler: greedy, ";
        QTest::newRow("E-PUR") << "batching" << few + "policy: ebatch, accelerator: epur"
                               << QStringList{"Gate unit 4", "Each lane", "Request queue"};
        QTest::newRow("1,024 lanes") << "batching" << few + "policy: ebatch, gate_units: 3, lanes: 1024"
                                     << QStringList{"Each lane"};
        QTest::newRow("TPU-like") << "batching" << few + "policy: ebatch, accelerator: tpu"
                                  << QStringList{"Weight buffer"};
        QTest::newRow("TPU v1") << "batching" << few + "policy: ebatch, accelerator: tpu-v1"
                                << QStringList{"Array, 256 × 256", "Accumulators"};
        QTest::newRow("systolic") << "systolic" << "rows: 256, cols: 256, dram: hbm2"
                                  << QStringList{"Array, 256 × 256", "Filter SRAM"};
        QTest::newRow("one cell") << "systolic" << "workload: resnet18, rows: 1, cols: 1" << QStringList{"Array"};
        QTest::newRow("Simba") << "spatial" << small + "arch: simba" << QStringList{"DRAM"};
        QTest::newRow("Eyeriss") << "spatial" << small + "arch: eyeriss" << QStringList{"12 × 14"};
        QTest::newRow("phone") << "mobile-gpu" << "" << QStringList{"Driver queue", "GPU"};
        QTest::newRow("pod") << "ipu" << "ipus: 16, stages: 4" << QStringList{"IPU 3", "Replica × 4"};
        QTest::newRow("256 IPUs") << "ipu" << "ipus: 256, stages: 16" << QStringList{"Replica × 16"};
    }

    void everyMachineIsLegibleInOneColumn()
    {
        QFETCH(QString, simulator);
        QFETCH(QString, parameters);
        QFETCH(QStringList, labels);
        Drawn drawn(simulator.toStdString(), parameters.toStdString());
        QCOMPARE(drawn.plot.problem, "");
        const PageSize size = parsePageSize("ieee-column");
        for (const std::optional<double> moment :
             {std::optional<double>(), std::optional(0.4 * drawn.plot.durationNs)}) {
            drawn.plot.focus.momentNs = moment;
            TextRecorder page(printedSize(drawn.plot, size) * 10);
            printFigure(page, drawn.plot, size, 720);
            QCOMPARE(page.fault(), "");
            QString all;
            for (const TextRecorder::Text& text : page.texts()) {
                all += text.text + "|";
            }
            for (const QString& label : labels) {
                QVERIFY2(all.contains(label), qPrintable(label + " is not in " + all));
            }
            QVERIFY2(moment || !all.contains("…"), qPrintable(all));
        }
        // The type is at least 6 points high, and no flow runs through a block.
        const machine::Picture picture = machine::pictureOf(drawn.panel(), {0, 0, 2460, 6000}, Theme::forPaper(80));
        QVERIFY2(picture.em * 0.875 >= 60, qPrintable(QString::number(picture.em)));
        for (const machine::Route& route : picture.routes) {
            for (qsizetype part = 0; part + 1 < route.points.size(); ++part) {
                for (const machine::Shape& shape : picture.shapes) {
                    QVERIFY2(shape.isFrame() || !machine::stretchOf(route, part, 0).intersects(shape.rect),
                             qPrintable(shape.title));
                }
            }
        }
    }
};

QTEST_MAIN(MachineTest)
#include "machine_test.moc"
