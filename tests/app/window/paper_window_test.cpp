// Can a sweep become a paper's figure, table and numbers in the window alone?

#include "app/window/workspace/workspace.h"
#include "core/io/files.h"
#include "core/plot/chart/arrows.h"
#include "core/plot/paper/table.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/toy.h"
#include "tests/views/text_recorder.h"
#include "views/figures/figure_board.h"
#include "views/paper/page_view.h"
#include "views/paper/paper_dialog.h"

#include <QAbstractItemView>
#include <QClipboard>
#include <QComboBox>
#include <QGuiApplication>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTableWidget>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

void pick(const WindowDriver& user, const QString& name, const QString& text)
{
    auto& box = user.find<QComboBox>(name);
    QVERIFY2(box.findText(text) >= 0, qPrintable(text));
    box.showPopup();
    box.view()->setCurrentIndex(box.model()->index(box.findText(text), 0));
    QTest::keyClick(box.view(), Qt::Key_Return);
    user.settle();
}

void addFigure(const WindowDriver& user, const QString& kind, const std::vector<std::pair<QString, QString>>& keys)
{
    user.click("addFigure");
    pick(user, "key:kind", kind);
    for (const auto& [key, text] : keys) {
        user.type("key:" + key, text);
    }
}

void openPaper(const WindowDriver& user)
{
    user.trigger("openPaperDialog");
    user.type("paperPath", user.path("paper.yaml"));
}

void addToPaper(const WindowDriver& user, const QString& title, const QString& button)
{
    pick(user, "paperFigures", title);
    user.click(button);
}

QRectF axesOf(const Page& page, std::size_t part)
{
    return page.part(part).layout.panels.at(0).frame.rect.translated(page.part(part).corner);
}

QString textFault(const Page& page)
{
    TextRecorder recorder(page.points * pixelsPerPoint);
    PlotCanvas::paintOn(recorder, page.plots, page.theme, 1);
    return recorder.fault();
}

} // namespace

class PaperWindowTest : public QObject {
    Q_OBJECT

private slots:
    void aSweepBecomesATwoPanelFigureAndATableOfTheFiveBest()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: spatial, parameters: {arch: eyeriss, scheduler: random, steps: 5}}");
        user.type("field:workload", "mobilenetv2,bert-base");
        user.type("field:pe_columns", "16,32,64");
        user.type("field:pe_rows", "16,32,64");
        user.type("field:global_buffer_words", "131072..1048576:x2");
        QCOMPARE(user.comparison().runs().size(), 72U);
        addFigure(user, "Scatter",
                  {{"title", "BERT"},
                   {"x", "area_mm2"},
                   {"y", "latency_ms"},
                   {"series", "pe_rows"},
                   {"filter", "workload=bert-base"}});
        addFigure(user, "Scatter",
                  {{"title", "MobileNet"},
                   {"x", "area_mm2"},
                   {"y", "latency_ms"},
                   {"series", "pe_rows"},
                   {"filter", "workload=mobilenetv2"}});
        addFigure(user, "Table",
                  {{"title", "Best"},
                   {"y", "latency_ms, energy_pj, area_mm2"},
                   {"filter", "workload=bert-base"},
                   {"top", "5"}});
        const auto table = user.figure("figure-3").canvas().scene().plot->panels.at(0).as<TablePanel>();
        std::vector<double> latencies;
        for (std::size_t run = 36; run < 72; ++run) {
            latencies.push_back(user.comparison().field(run, "latency_ms").number());
        }
        std::ranges::sort(latencies);
        QCOMPARE(table.rows.size(), 5U);
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            QCOMPARE(user.comparison().field(table.rows[row].run, "latency_ms").number(), latencies[row]);
        }

        openPaper(user);
        addToPaper(user, "BERT", "addExport");
        addToPaper(user, "MobileNet", "addPart");
        user.type("paperFile", "sweep.pdf");
        pick(user, "paperSize", "ieee-page");
        auto& view = user.find<PageView>("paperPage");
        user.drag(view, view.cell(1).center().toPoint(), view.cell(0).center().toPoint());
        QCOMPARE(view.page().part(0).plot->figure.title, "MobileNet"s);
        const QPoint gap = ((view.cell(0).bottomRight() + view.cell(1).topLeft()) / 2).toPoint();
        user.drag(view, gap, gap - QPoint(80, 0));
        QVERIFY(view.cell(1).width() - view.cell(0).width() > 140);
        QTest::mouseDClick(&view, Qt::LeftButton, {}, view.cell(1).center().toPoint());
        user.type("paperNote", "The knee");
        QCOMPARE(view.page().part(1).plot->figure.arrows.size(), 1U);
        QCOMPARE(view.page().plots.front().plot->legend.empty(), false);
        QVERIFY(std::abs(axesOf(view.page(), 0).top() - axesOf(view.page(), 1).top()) <= 1);
        QVERIFY(std::abs(axesOf(view.page(), 0).bottom() - axesOf(view.page(), 1).bottom()) <= 2);
        QCOMPARE(textFault(view.page()), QString());

        user.type("paperSize", "1x1in");
        VERIFY_CONTAINS(user.find<QLabel>("paperProblem").text().toStdString(), "does not fit");
        user.type("paperSize", "ieee-column");
        QVERIFY(std::abs(axesOf(view.page(), 0).left() - axesOf(view.page(), 1).left()) <= 1);
        QCOMPARE(textFault(view.page()), QString());
        addToPaper(user, "Best", "addExport");
        user.type("paperFile", "best.tex");
        user.click("writePaper");
        VERIFY_CONTAINS(user.find<QPlainTextEdit>("paperReport").toPlainText().toStdString(), "Wrote 2 files.");
        QVERIFY(readFile(user.path("sweep.pdf").toStdString()).starts_with("%PDF"));
        VERIFY_CONTAINS(readFile(user.path("best.tex").toStdString()), "Shows 5 of 36 rows");
        const Finished replayed =
            runProgram(QString::fromStdString(builtPath("accelscope")),
                       {"replay", "sweep.pdf", "--figures", "again", "--db", "window.db"}, user.path("."));
        QVERIFY2(replayed.status == 0, replayed.err.c_str());
        QVERIFY(readFile(user.path("again/sweep.pdf").toStdString()) == readFile(user.path("sweep.pdf").toStdString()));
    }

    void aNumberIsEditedInPlaceAndThePaperOutlastsTheWindow()
    {
        WindowDriver user(toyCatalog());
        user.start("{simulator: toy, parameters: {size: [2, 4]}}");
        openPaper(user);
        user.click("addValue");
        auto& values = user.find<QTableWidget>("paperValues");
        values.item(0, 1)->setText("two words");
        VERIFY_CONTAINS(user.find<QLabel>("paperProblem").text().toStdString(), "cannot name a LaTeX macro");
        values.item(0, 1)->setText("leastCost");
        values.item(0, 2)->setText("cost");
        user.settle();
        QCOMPARE(values.item(0, 0)->text(), "4 pJ");
        user.restart();
        user.trigger("openPaperDialog");
        user.click("writePaper");
        VERIFY_CONTAINS(readFile(user.path("numbers.tex").toStdString()), "\\newcommand{\\leastCost}{4~pJ}");
    }

    void aNumberIsChosenFromListsInWords()
    {
        const WindowDriver user(toyCatalog());
        user.start("{simulator: toy, parameters: {size: [2, 4, 8]}, baseline: size=2}");
        openPaper(user);
        user.click("addValue");
        auto& values = user.find<QTableWidget>("paperValues");
        const auto choose = [&](int column, const QString& word) {
            QTest::mouseClick(values.viewport(), Qt::LeftButton, {},
                              values.visualItemRect(values.item(0, column)).center());
            auto* box = qobject_cast<QComboBox*>(values.indexWidget(values.model()->index(0, column)));
            QVERIFY(box != nullptr && box->findData(word) >= 0);
            box->showPopup();
            box->view()->setCurrentIndex(box->model()->index(box->findData(word), 0));
            QTest::keyClick(box->view(), Qt::Key_Return);
            user.settle();
        };
        choose(2, "cost");
        choose(3, "size=4");
        QCOMPARE(values.item(0, 0)->text(), "16 pJ");
        choose(4, "true");
        QCOMPARE(values.item(0, 0)->text(), "4.00×");
        user.click("copyLatex");
        QCOMPARE(QGuiApplication::clipboard()->text(), "\\input{numbers.tex} % defines \\resultA{}\n");
    }

    void aPaperFollowsAChangedSettingOnlyWhenAsked()
    {
        const WindowDriver user(toyCatalog());
        user.start("{title: Other, simulator: toy, parameters: {size: 7}}");
        openPaper(user);
        user.click("addValue");
        user.start("{title: Mine, simulator: toy, parameters: {size: 2}}");
        user.click("addValue");
        for (const int row : {0, 1}) {
            user.find<QTableWidget>("paperValues").item(row, 2)->setText("cost");
        }
        addToPaper(user, "A table of the results", "addExport");
        user.click("copyLatex");
        VERIFY_CONTAINS(QGuiApplication::clipboard()->text().toStdString(), "\\input{results.tex}\n\\end{table}");
        QVERIFY(!user.find<QLabel>("paperUpdate").isVisible());

        user.type("field:size", "3");
        QVERIFY(user.find<QLabel>("paperUpdate").isVisible());
        VERIFY_CONTAINS(user.find<QLabel>("paperUpdate").text().toStdString(), "numbers.tex, results.tex");
        const auto written = [&] {
            user.click("writePaper");
            return readFile(user.path("numbers.tex").toStdString());
        };
        VERIFY_CONTAINS(written(), "{\\resultB}{4~pJ}");
        user.click("updatePaper");
        QVERIFY(!user.find<QLabel>("paperUpdate").isVisible());
        VERIFY_CONTAINS(written(), "{\\resultA}{49~pJ}\n\\newcommand{\\resultB}{9~pJ}");
        VERIFY_CONTAINS(user.find<QPlainTextEdit>("paperReport").toPlainText().toStdString(),
                        "resultB was 4 pJ, and is 9 pJ");
    }

    void aMachineEntersThePaperAloneOrWithItsLayer()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet, dataflow: [ws, os]}}");
        openPaper(user);
        emit user.window().workspace().board()->runsPicked({1}, false);
        addToPaper(user, "One machine: Output stationary", "addExport");
        const auto& view = user.find<PageView>("paperPage");
        QCOMPARE(view.page().part(0).plot->panels.size(), 1U);
        QCOMPARE(view.page().part(0).plot->panels[0].run, 1U);

        const std::string layer = view.page().part(0).plot->subjects.at(2);
        emit user.window().workspace().board()->subjectChosen(layer);
        user.settle();
        user.trigger("export");
        pick(user, "figure", "The machine"); // Its tab has not been opened.
        user.click("addToPaper");
        QCOMPARE(view.page().part(0).plot->panels.size(), 2U);
        QCOMPARE(view.page().part(0).plot->subject, layer);
    }

    void theTableOfResultsMarksTheBestOfEachWorkload()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: [alexnet, resnet18], bandwidth: [4, 64]}}");
        openPaper(user);
        addToPaper(user, "A table of the results", "addExport");
        const auto& table = user.find<PageView>("paperPage").page().part(0).plot->panels.at(0).as<TablePanel>();
        QCOMPARE(table.rows.size(), 4U);
        for (const TableRow& row : table.rows) {
            QCOMPARE(row.cells.at(table.nameColumns).isBest,
                     user.comparison().field(row.run, "bandwidth").number() == 64);
        }
    }

    void aNotePointsAtTheBarThatWasClicked()
    {
        const WindowDriver user(toyCatalog());
        user.start("{simulator: toy, parameters: {size: [2, 8], kind: [plain, fancy]}, figures: [{kind: bar, x: size, "
                   "y: speed, series: kind}]}");
        openPaper(user);
        user.click("addExport");
        auto& view = user.find<PageView>("paperPage");
        const PlacedPlot& part = view.page().part(0);
        const double middleOfSecondBar = 1 + barGroupWidth / 4;
        // At this height, the first bar's tip is nearer than the second's.
        const QPointF at = part.corner + part.layout.panels[0].frame.at({.x = middleOfSecondBar, .y = 7});
        const QPointF inCell =
            (at - view.page().cells[0].topLeft()) * view.cell(0).width() / view.page().cells[0].width();
        QTest::mouseDClick(&view, Qt::LeftButton, {}, (view.cell(0).topLeft() + inCell).toPoint());
        user.type("paperNote", "Twice");
        const Plot& noted = *view.page().part(0).plot;
        const PlotPoint tip = plot::targetOf(noted, noted.figure.arrows.at(0)).value_or(PlotPoint());
        QCOMPARE(tip.x, middleOfSecondBar);
        QCOMPARE(tip.y, 16.0);
    }

    void aFigureFromElsewhereAsksForItsBundle()
    {
        const WindowDriver author(toyCatalog());
        author.start("{simulator: toy, parameters: {size: [2, 4]}, figures: [{name: s, y: speed}]}");
        openPaper(author);
        author.click("addExport");
        emit author.find<PaperDialog>("paper").writingWanted(author.path("review.db"));
        author.settle();

        const WindowDriver reviewer(toyCatalog());
        reviewer.drop(author.path("s.pdf"));
        auto& chooser = reviewer.find<QDialog>("bundleOfExport");
        reviewer.find<QLineEdit>("fileNameEdit", &chooser).setText(author.path("review.db"));
        chooser.accept();
        reviewer.settle();
        QVERIFY(reviewer.window().session().comparison() != nullptr);
        QCOMPARE(reviewer.comparison().experiment().summary.digest, author.comparison().experiment().summary.digest);
    }

    void exportLetsTheUserChooseTheFigure()
    {
        const WindowDriver user(toyCatalog());
        user.start(
            "{simulator: toy, parameters: {size: [2, 4]}, figures: [{y: speed}, {name: t, kind: table, y: cost}]}");
        user.trigger("export");
        pick(user, "figure", "t");
        QVERIFY(user.find<QLineEdit>("path").text().endsWith("/t.tex"));
        user.find<QLineEdit>("path").setText(user.path("t.md"));
        user.click("save");
        VERIFY_CONTAINS(readFile(user.path("t.md").toStdString()), "| 4 | 16 |");
    }
};

QTEST_MAIN(PaperWindowTest)
#include "paper_window_test.moc"
