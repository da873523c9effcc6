// Can every bundled and default figure go into a paper untouched?

#include "app/workbench/execution.h"
#include "app/workbench/stored_results.h"
#include "core/io/files.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/support/answer_check.h"
#include "tests/support/conformance.h"
#include "tests/support/reference.h"
#include "tests/support/toy.h"
#include "tests/views/printed_page.h"
#include "tests/views/text_recorder.h"
#include "views/export/figure_files.h"
#include "views/export/page.h"

#include <QRegularExpression>
#include <QTemporaryDir>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string digest(32, 'a');

} // namespace

class FigurePrintTest : public QObject {
    Q_OBJECT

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
        const Comparison comparison = loadComparison(database, builtInCatalog(), id);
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
                const QString pdf =
                    QString::fromLatin1(QByteArray::fromStdString(pageAsPdf(pageOf(plot, size), digest)));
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
};

QTEST_MAIN(FigurePrintTest)
#include "figure_print_test.moc"
