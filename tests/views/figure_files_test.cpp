#include "app/workbench/execution.h"
#include "app/workbench/stored_results.h"
#include "core/base/collections.h"
#include "core/io/files.h"
#include "core/plot/output/plot_formats.h"
#include "core/plot/styles.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "simulators/simulators.h"
#include "tests/support/answer_check.h"
#include "tests/support/conformance.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/toy.h"
#include "tests/views/text_recorder.h"
#include "views/export/figure_files.h"
#include "views/plot/plot_layout.h"

#include <QPainter>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string digest(32, 'a');

QString textFault(const Plot& plot, const PageSize& size)
{
    TextRecorder page(printedSize(plot, size) * 10);
    printFigure(page, plot, size, 720);
    return page.texts().empty() && plot.figure.kind != FigureKind::Diagram ? "it has no text" : page.fault();
}

QStringList printedTexts(const Plot& plot)
{
    TextRecorder page(printedSize(plot, {}) * 10);
    printFigure(page, plot, {}, 720);
    QStringList texts;
    for (const TextRecorder::Text& text : page.texts()) {
        texts << text.text;
    }
    return texts;
}

PlotLayout columnLayout(const Plot& plot)
{
    return layOut(plot, wholeViews(plot), {2520, 0}, Theme::forPaper(80));
}

/// Says what an author would have to touch up at `ieee-column`.
QString blemish(const Plot& plot)
{
    static const QRegularExpression cutOrCryptic(R"(…|^\d+ more|\d{4}[kMGT]|\dP$| x cycles)");
    if (const QStringList texts = printedTexts(plot).filter(cutOrCryptic); !texts.empty()) {
        return "'" + texts.front() + "' is cut or cryptic";
    }
    const PlotLayout layout = columnLayout(plot);
    for (const PlacedText& text : layout.texts) {
        const bool isTitle =
            text.role == TextRole::XTitle || text.role == TextRole::YTitle || text.role == TextRole::ColourTitle;
        if (isTitle && (text.text.contains('\n') || text.text.contains('_'))) {
            return "the title '" + text.text + "' is broken or raw";
        }
    }
    const PlotAxis& x = plot.panels.front().x;
    const PlacedPanel& placed = layout.panels.front();
    if (placed.showsLeft && (placed.left.marks.empty() || placed.bottom.marks.empty())) {
        return "an axis has no ticks";
    }
    const bool namesAll = (placed.frame.isSideways ? placed.left : placed.bottom).marks.size() >= x.categories.size();
    return namesAll || areNumbers(x) ? textFault(plot, {}) : "some categories have no name";
}

Plot toyPlot(const std::string& yaml)
{
    const Comparison comparison = runInMemory("simulator: toy\n" + yaml);
    WholeResults source;
    return buildPlot(comparison, comparison.figures().at(0), source);
}

} // namespace

class FigureFilesTest : public QObject {
    Q_OBJECT

    Finished inspect(const std::string& pdf, const QString& program, const QStringList& arguments)
    {
        writeFile(m_folder.filePath("f.pdf").toStdString(), pdf);
        return runProgram(program, arguments, m_folder.path());
    }

    /// Writes made-up measurements with power, which the bundled ones lack, and gives the setting that reads them.
    QString boardMeasurements(const std::vector<int>& threadCounts)
    {
        QString table = "device,processor,engine,precision,threads,model,latency_ms,power_w\n";
        for (const int threads : threadCounts) {
            int latency = 0;
            for (const char* model : {"LeViT_128S", "LeViT_128", "LeViT_192", "LeViT_256", "mobilevit_xx_small",
                                      "mobilevit_x_small", "mobilevit_small"}) {
                latency += 40;
                table += QString("Board,CPU,tflite,fp32,%1,%2,%3,%4\n")
                             .arg(threads)
                             .arg(model)
                             .arg(latency / threads)
                             .arg(2 + threads);
                table += QString("Board,CPU,tflite,int8,%1,%2,%3,%4\n")
                             .arg(threads)
                             .arg(model)
                             .arg(latency / threads / 2)
                             .arg(1 + threads);
            }
        }
        const QString path = m_folder.filePath(QString("board-%1.csv").arg(threadCounts.size()));
        writeFile(path.toStdString(), table.toStdString());
        return "measurements: '" + path + "'";
    }

    QTemporaryDir m_folder;

private slots:
    void everyBundledFigureIsFitToPrintAtEverySize_data()
    {
        QTest::addColumn<QString>("name");
        for (const BundledStudy& bundled : bundledStudies(builtInCatalog())) {
            QTest::newRow(bundled.name.c_str()) << QString::fromStdString(bundled.name);
        }
    }

    void everyBundledFigureIsFitToPrintAtEverySize()
    {
        QFETCH(QString, name);
        Database database(m_folder.filePath("a.db").toStdString());
        Study study = findStudy(name.toStdString(), builtInCatalog());
        if (study.search) {
            study.search->runs /= 6;
        }
        if (name == "schedulers-batch" || name == "schedulers-scale") {
            std::ranges::find(study.parameters, "workload", &Assignment::name)->text = "resnet50";
            study.parameters.push_back({"layer", "layer4.1.conv2"});
        }
        const std::int64_t id = execute(database, builtInCatalog(), {.study = study}).experiment;
        const Comparison comparison(std::make_shared<const Experiment>(ExperimentReader(database).load(id)),
                                    builtInCatalog());
        StoredResults source(database, builtInCatalog(), id);
        QVERIFY(!comparison.experiment().study.question.empty() && !comparison.experiment().study.figures.empty());
        QCOMPARE(answerFault(comparison, source), "");
        for (const Run& run : comparison.runs()) {
            QCOMPARE(faultIn(*source.withTables(run), builtInCatalog().at(run.simulator).descriptor()), "");
        }
        QStringList faults;
        for (const Figure& figure : comparison.figures()) {
            const Plot plot = buildPlot(comparison, figure, source);
            QCOMPARE(plot.problem, "");
            for (const std::string& preset : pageSizeNames()) {
                const PageSize size = parsePageSize(preset);
                const QString pdf = QString::fromLatin1(QByteArray::fromStdString(figureAsPdf(plot, size, digest)));
                QString fault = preset == "ieee-column" ? blemish(plot) : textFault(plot, size);
                if (!pdf.contains(QString("/MediaBox [0 0 %1.000000 %2.000000]")
                                      .arg(size.width)
                                      .arg(printedSize(plot, size).height()))) {
                    fault += " the page has the wrong size";
                }
                // Every font is embedded, and is ours: a missing glyph would bring in another.
                if (pdf.count("/FontName") != pdf.count("/FontFile2") || pdf.contains("/Type3") ||
                    pdf.count("/FontName") != pdf.count(QRegularExpression("/FontName /[A-Z]+\\+LiberationSans"))) {
                    fault += " a font is wrong";
                }
                faults << QStringList(fault.isEmpty() ? 0 : 1,
                                      QString::fromStdString(figure.name + " at " + preset + ": ") + fault);
            }
        }
        QVERIFY2(faults.empty(), qPrintable(faults.join("; ")));
    }

    void everyDefaultFigureIsFitToPrint_data()
    {
        QTest::addColumn<QString>("simulator");
        QTest::addColumn<QStringList>("sweeps");
        QTest::newRow("batching")
            << "batching"
            << QStringList{"policy: [padding, cellular, ebatch], load_rps: [500, 1500, 2500], requests: 500",
                           "policy: [padding, ebatch], find_max_load: true, requests: 500",
                           "policy: ebatch, max_steps: 8..128:x4, requests: 500"};
        QTest::newRow("systolic") << "systolic"
                                  << QStringList{"workload: resnet50", "workload: llama3-8b-decode",
                                                 "workload: alexnet, dataflow: [ws, os], rows: 16..128:x2",
                                                 "workload: alexnet, rows: 16..128:x2, cols: 16..128:x2"};
        QTest::newRow("spatial") << "spatial"
                                 << QStringList{
                                        "workload: resnet18, arch: [simba, eyeriss], scheduler: greedy",
                                        "workload: alexnet, fusion: auto",
                                        "workload: alexnet, objective: edp, scheduler: [random, ceiba], steps: 64"};
        QTest::newRow("mobile-gpu") << "mobile-gpu"
                                    << QStringList{"engine: [tflite, acl]", "period: 1..16:x2",
                                                   "calibration: '" +
                                                       QString::fromStdString(sourcePath("docs/examples/sweep.csv")) +
                                                       "'"};
        QTest::newRow("edge") << "edge"
                              << QStringList{"measurements: etbench", "measurements: phones", boardMeasurements({1, 2}),
                                             boardMeasurements({1, 2, 4})};
        QTest::newRow("ipu") << "ipu" << QStringList{"ipus: 4..64:x4", "schedule: [grouped, interleaved]"};
        QTest::newRow("memory") << "memory"
                                << QStringList{"kind: sram, bytes: 4096..16777216:x4",
                                               "kind: dram, dram: [ddr4, lpddr4, hbm2], requests: 500"};
    }

    /// A figure that none of the sweeps gives data would go unchecked, so that is a fault too.
    void everyDefaultFigureIsFitToPrint()
    {
        QFETCH(QString, simulator);
        QFETCH(QStringList, sweeps);
        QStringList faults;
        std::map<std::string, bool> isDrawn;
        for (const QString& sweep : sweeps) {
            const Comparison comparison = runInMemory(
                ("simulator: " + simulator + "\nparameters: {" + sweep + "}").toStdString(), builtInCatalog());
            WholeResults source;
            for (const Figure& figure : comparison.figures()) {
                const Plot plot = buildPlot(comparison, figure, source);
                isDrawn[figure.name] = isDrawn[figure.name] || plot.problem.empty();
                if (const QString fault = plot.problem.empty() ? blemish(plot) : ""; !fault.isEmpty()) {
                    faults << QString::fromStdString(figure.name) + " of " + sweep + ": " + fault;
                }
            }
        }
        for (const auto& [name, drawn] : isDrawn) {
            faults << QStringList(drawn ? 0 : 1, QString::fromStdString(name) + " has no data");
        }
        QVERIFY2(faults.empty(), qPrintable(faults.join("; ")));
    }

    void theCheckOfAFigureCanFail()
    {
        const std::string sweep = "parameters: {size: 1..3}\nfigures: [{y: speed, x_label: ";
        QCOMPARE(blemish(toyPlot(sweep + "Size}]")), "");
        QVERIFY(blemish(toyPlot(sweep + QString("word ").repeated(20).toStdString() + "}]")).contains("broken"));
        QVERIFY(blemish(toyPlot(sweep + QString("word ").repeated(90).toStdString() + "}]")).contains("cut"));

        // Pages on which the layout is painted at another size than it was made for.
        const Plot plot = toyPlot(sweep + "Size}]");
        TextRecorder narrow(printedSize(plot, {}) * 8);
        printFigure(narrow, plot, {}, 720);
        QVERIFY(narrow.fault().endsWith("is clipped"));
        TextRecorder twice(printedSize(plot, {}) * 10);
        printFigure(twice, plot, {}, 720);
        printFigure(twice, plot, {}, 715);
        QVERIFY(twice.fault().contains("overlaps"));
    }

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

    void thePageNamesItsRunsAndItsLayer()
    {
        const Comparison comparison = runInMemory("simulator: spatial\nparameters: {workload: resnet18, scheduler: "
                                                  "greedy, arch: [simba, eyeriss], batch: 1..4}\n"
                                                  "figures: [{kind: diagram, table: loops}, {kind: bar, table: layers, "
                                                  "x: layer, y: cycles, filter: distinct batch=2, top: 3}]",
                                                  builtInCatalog());
        WholeResults source;
        const auto textOf = [&](const Figure& figure) {
            const Plot plot = buildPlot(comparison, figure, source, {{1, 5}, "layer2.0.conv2"});
            const std::string text = inspect(figureAsPdf(plot, {516}, digest), "pdftotext", {"f.pdf", "-"}).out;
            return QString::fromStdString(text).simplified().toStdString();
        };
        VERIFY_CONTAINS(textOf(comparison.figures()[0]), "Batch 2. Layer layer2.0.conv2, one of 21.");
        VERIFY_CONTAINS(textOf(comparison.figures()[0]), "Shows 2 of 8 runs.");
        Figure bars = comparison.figures()[1];
        VERIFY_CONTAINS(textOf(bars),
                        "Batch 2. Shows the 12 of 21 layers marked “Distinct”. Shows the largest 3 of 12 layers.");
        bars.notes = false;
        QVERIFY(textOf(bars).find("Shows") == std::string::npos);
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

    void aPdfIsSoundAndItsTextHasItsTrueSize()
    {
        const std::string pdf =
            figureAsPdf(toyPlot("parameters: {size: 1..3}\nfigures: [{y: speed}]"), parsePageSize("3.5x2in"), digest);
        QCOMPARE(inspect(pdf, "qpdf", {"--check", "f.pdf"}).status, 0);
        VERIFY_CONTAINS(inspect(pdf, "pdfinfo", {"f.pdf"}).out, "252 x 144 pts");
        VERIFY_CONTAINS(inspect(pdf, "pdftohtml", {"-xml", "-stdout", "-zoom", "3", "f.pdf"}).out, "size=\"24\"");
        QVERIFY(pdf.find("Date") == std::string::npos);
    }

    void theMatplotlibScriptOfEachKindDrawsWithoutComplaint_data()
    {
        QTest::addColumn<QString>("figure");
        QTest::newRow("line") << "{x: size, y: speed, log_x: true, log_y: true, lines: [{y: 2, label: a$b$}]}";
        QTest::newRow("bar") << "{kind: bar, x: size, y: [speed, cost], summary: true}";
        QTest::newRow("stacked") << "{kind: stacked, x: size, y: [speed, cost], panels: tag}";
        QTest::newRow("sideways") << "{kind: bar, x: tag, y: speed, bars: horizontal, values: true, y_range: [speed/2, "
                                     "speed], lines: [{y: 2}]}";
        QTest::newRow("centred") << "{kind: heatmap, x: size, y: tag, z: speed, z_centre: 20}";
        QTest::newRow("heatmap") << "{kind: heatmap, x: size, y: tag, z: cost}";
        QTest::newRow("timeline") << "{kind: timeline}";
    }

    void theMatplotlibScriptOfEachKindDrawsWithoutComplaint()
    {
        QFETCH(QString, figure);
        const Plot plot =
            toyPlot("parameters: {size: [1, 30, 900], tag: ['_one', '$2$']}\nfigures: [" + figure.toStdString() + "]");
        QCOMPARE(plot.problem, "");
        writeFile(m_folder.filePath("f.py").toStdString(), matplotlibScript(plot, 7, 0, digest));
        writeFile(m_folder.filePath("f.pdf").toStdString(), "another export");
        QFile::remove(m_folder.filePath("f-matplotlib.pdf"));
        const Finished drawn = runProgram("/usr/bin/python3", {"-W", "error::UserWarning", "f.py"}, m_folder.path());
        QVERIFY2(drawn.status == 0, drawn.err.c_str());
        const std::string text = runProgram("pdftotext", {"f-matplotlib.pdf", "-"}, m_folder.path()).out;
        QCOMPARE(readFile(m_folder.filePath("f.pdf").toStdString()), "another export");
        VERIFY_CONTAINS(text, "_one");
        VERIFY_CONTAINS(text, "$2$");
        QVERIFY2(text.find("mathdefault") == std::string::npos, text.c_str());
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

    void theSamePlotGivesTheSameBytes()
    {
        const Plot plot = toyPlot("parameters: {size: 1..3, kind: [plain, fancy]}\nfigures: [{kind: bar, y: speed}]");
        for (const auto form : {figureAsPdf, figureAsSvg, figureAsPng}) {
            QVERIFY(form(plot, {}, digest) == form(plot, {}, digest));
        }
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(figureAsPng(plot, {}, digest))).width(), 1050);
    }

    void lettersThatNoFontHasAreNamed()
    {
        const std::string figure = "']}\nfigures: [{kind: bar, y: speed}]";
        QCOMPARE(missingLetters(toyPlot("parameters: {tag: [a, 'µ × Ω" + figure)), "");
        const std::string unassigned = "\xF1\x90\x80\x80"; // U+50000
        QCOMPARE(missingLetters(toyPlot("parameters: {tag: [a, 'b" + unassigned + figure)), unassigned);
    }

    void usersNamesAppearAsTyped()
    {
        const QStringList names{"=1+1", "a_b & 50%", "<b>x</b>"};
        const Plot plot = toyPlot("parameters: {size: 1..3, tag: ['" + names.join("', '").toStdString() +
                                  "']}\nfigures: [{y: speed, title: <b>&}]");
        QXmlStreamReader svg(QByteArray::fromStdString(figureAsSvg(plot, {}, digest)));
        QStringList inSvg;
        while (!svg.atEnd()) {
            inSvg << (svg.readNext() == QXmlStreamReader::Characters ? svg.text().toString() : QString());
        }
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        const std::string inPdf = inspect(figureAsPdf(plot, {}, digest), "pdftotext", {"-layout", "f.pdf", "-"}).out;
        for (const QString& name : names) {
            QVERIFY2(inSvg.contains(name), qPrintable(name));
            VERIFY_CONTAINS(inPdf, name.toStdString());
        }
    }
};

QTEST_MAIN(FigureFilesTest)
#include "figure_files_test.moc"
