// Are PDF, SVG, PNG and matplotlib files sound, the same every time, and true to the text?

#include "core/io/files.h"
#include "core/plot/output/plot_formats.h"
#include "simulators/simulators.h"
#include "tests/support/expectations.h"
#include "tests/support/measured_program.h"
#include "tests/support/program.h"
#include "tests/support/toy.h"
#include "tests/views/printed_page.h"
#include "views/export/figure_files.h"
#include "views/export/page.h"

#include <QTemporaryDir>
#include <QTest>
#include <QXmlStreamReader>

#include <set>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string digest(32, 'a');

} // namespace

class FigureFilesTest : public QObject {
    Q_OBJECT

    Finished inspect(const std::string& pdf, const QString& program, const QStringList& arguments)
    {
        writeFile(m_folder.filePath("f.pdf").toStdString(), pdf);
        return runProgram(program, arguments, m_folder.path());
    }

    QTemporaryDir m_folder;

private slots:
    void aPdfIsSoundAndItsTextHasItsTrueSize()
    {
        const std::string pdf = pageAsPdf(
            pageOf(toyPlot("parameters: {size: 1..3}\nfigures: [{y: speed}]"), parsePageSize("3.5x2in")), digest);
        QCOMPARE(inspect(pdf, "qpdf", {"--check", "f.pdf"}).status, 0);
        VERIFY_CONTAINS(inspect(pdf, "pdfinfo", {"f.pdf"}).out, "252 x 144 pts");
        VERIFY_CONTAINS(inspect(pdf, "pdftohtml", {"-xml", "-stdout", "-zoom", "3", "f.pdf"}).out, "size=\"24\"");
        QVERIFY(pdf.find("Date") == std::string::npos);
    }

    void theMatplotlibScriptKeepsNotesAndTheSerifFont()
    {
        const Plot plot = toyPlot("parameters: {size: [2, 4]}\n"
                                  "figures: [{y: cost, serif: true, arrows: [{text: The knee, x: 4}]}]");
        writeFile(m_folder.filePath("n.py").toStdString(), matplotlibScript(plot, 3.5, 0, digest));
        const Finished drawn = runProgram("/usr/bin/python3", {"-W", "error::UserWarning", "n.py"}, m_folder.path());
        QVERIFY2(drawn.status == 0, drawn.err.c_str());
        VERIFY_CONTAINS(runProgram("pdftotext", {"n.pdf", "-"}, m_folder.path()).out, "The knee");
        const std::string fonts = runProgram("pdffonts", {"n.pdf"}, m_folder.path()).out;
        QVERIFY2(fonts.find("TrueType") != std::string::npos && fonts.find("Sans") == std::string::npos, fonts.c_str());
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

    void theSamePlotGivesTheSameBytes()
    {
        const Plot plot = toyPlot("parameters: {size: 1..3, kind: [plain, fancy]}\nfigures: [{kind: bar, y: speed}]");
        for (const auto form : {pageAsPdf, pageAsSvg, pageAsPng}) {
            QVERIFY(form(pageOf(plot, {}), digest) == form(pageOf(plot, {}), digest));
        }
        QCOMPARE(QImage::fromData(QByteArray::fromStdString(pageAsPng(pageOf(plot, {}), digest))).width(), 1050);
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
        const std::string inPdf =
            inspect(pageAsPdf(pageOf(plot, {}), digest), "pdftotext", {"-layout", "f.pdf", "-"}).out;
        for (const QString& name : names) {
            QVERIFY2(inSvg.contains(name), qPrintable(name));
            VERIFY_CONTAINS(inPdf, name.toStdString());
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
            const std::string text = inspect(pageAsPdf(pageOf(plot, {516}), digest), "pdftotext", {"f.pdf", "-"}).out;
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

    /// With a random order of its two fonts, sixteen files would agree once in 32,768 times.
    void everyProcessWritesTheSamePdf()
    {
        const ScratchFolder folder;
        runToSuccess(folder, {"run", "spatial", "workload=resnet18", "scheduler=greedy"});
        std::set<std::string> files;
        for (int process = 0; process < 16; ++process) {
            const std::string name = std::to_string(process) + ".pdf";
            runToSuccess(folder, {"export", "1", "--figure", "loops", "-o", name});
            files.insert(readFile(folder.at(name)));
        }
        QCOMPARE(QByteArray::fromStdString(*files.begin()).count("/FontFile2"), 2);
        QCOMPARE(files.size(), 1U);
    }
};

QTEST_MAIN(FigureFilesTest)
#include "figure_files_test.moc"
