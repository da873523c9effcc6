#include "app/workbench/replay.h"
#include "core/io/files.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/output/stamp.h"
#include "database/experiment_reader.h"
#include "database/history.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"
#include "views/line_label.h"
#include "views/look.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QTableView>
#include <QTest>
#include <QTimer>
#include <QTreeWidget>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string grid = "simulator: toy\nparameters: {kind: [plain, fancy], size: [2, 4]}\n";

void clickEntry(const WindowDriver& user, int row, Qt::KeyboardModifiers keys = {})
{
    auto& history = user.find<QTreeWidget>("history");
    user.find<QAction>("showHistory").setChecked(true);
    user.settle();
    QTest::mouseClick(history.viewport(), Qt::LeftButton, keys,
                      history.visualItemRect(history.topLevelItem(row)).center());
    user.settle();
}

int entries(const WindowDriver& user)
{
    return user.find<QTreeWidget>("history").topLevelItemCount();
}

void undo(const WindowDriver& user)
{
    user.window().session().undoStack().undo();
    user.settle();
}

} // namespace

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void fromTheGalleryToAPdfAndBackTheNextDay()
    {
        WindowDriver user(builtInCatalog());
        user.click("study:ebatch-epur");
        user.showTab("figureTabs", "Overview");
        QCOMPARE(user.figure("latency-load").canvas().scene().plot->panels.at(0).as<Chart>().series.size(), 4U);
        user.click("bucketing", "field:policy");
        user.type("field:latency_target_ms", "120");
        QCOMPARE(user.figure("latency-load").canvas().scene().plot->panels.at(0).as<Chart>().series.size(), 3U);
        QCOMPARE(entries(user), 1);
        QCOMPARE(user.find<QTreeWidget>("history").topLevelItem(0)->childCount(), 2);

        user.click("exportFigure", "figure:gains");
        user.find<QComboBox>("size").setCurrentText("acm-column");
        QVERIFY(user.find<QLabel>("caption").text().contains("3.33 ×"));
        user.find<QLineEdit>("path").setText(user.path("gains.pdf"));
        user.click("save");
        const std::string digest = user.comparison().experiment().summary.digest;
        QCOMPARE(digestInStamp(readFile(user.path("gains.pdf").toStdString())), digest);

        user.showTab("figureTabs", "Timeline");
        user.restart();
        QCOMPARE(user.comparison().experiment().summary.digest, digest);
        QCOMPARE(user.figure("timeline").canvas().layout().panels.size(), 3U);
        Database database(user.path("window.db").toStdString());
        QCOMPARE(replay(database, builtInCatalog(), user.window().session().experiment(), {}).identical,
                 std::ssize(user.comparison().runs()));

        user.click("study:ebatch-tpu");
        user.drop(user.path("gains.pdf"));
        QCOMPARE(user.comparison().experiment().summary.digest, digest);
    }

    void everyFigureAndFileIsExportedInTheBackground()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 3]}");
        QDir().mkdir(user.path("out"));
        for (const char* action : {"exportAll", "exportFiles"}) {
            QTimer::singleShot(0, [&] {
                auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
                dialog->setDirectory(user.path("out"));
                static_cast<QDialog*>(dialog)->accept();
            });
            user.trigger(action);
            QVERIFY(user.find<QLabel>("status").text().startsWith("Wrote "));
        }
        QCOMPARE(QDir(user.path("out")).entryList({"*.pdf"}).join(' '), "speed.pdf time.pdf tree.pdf");
        QCOMPARE(QDir(user.path("out")).entryList(QDir::Dirs | QDir::NoDotAndDotDot).size(), 2);
    }

    void aDroppedNetworkIsImportedAndItsLayersSort()
    {
        WindowDriver user(builtInCatalog());
        user.click("simulator:systolic");
        writeFile(user.path("net.csv").toStdString(), "Layer,M,N,K,\nbig,4,4,4,\nsmall,2,2,2,\n");
        user.drop(user.path("net.csv"));
        user.click("showNetwork");
        QCOMPARE(user.column("table", "MACs"), "64|8");
        auto& table = user.find<QTableView>("table");
        const QAbstractItemModelTester tester(table.model());
        table.sortByColumn(1, Qt::DescendingOrder);
        QCOMPARE(user.column("table", "MACs"), "8|64");
    }

    void aNarrowLineKeepsItsStartAndAFlagReadsAsInTheForm()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: ipu\nparameters: {recompute: [false, true]}");
        QCOMPARE(user.column("runs", "Recompute"), "Off|On");
        auto& status = dynamic_cast<LineLabel&>(user.find<QLabel>("status"));
        QCOMPARE(status.shownText(), status.text());
        status.resize(100, status.height());
        QVERIFY(status.shownText().startsWith("Stored") && status.shownText().endsWith(u'\u2026'));
    }

    void theFormSweepsInPlaceMarksBadValuesAndUndoes()
    {
        WindowDriver user(toyCatalog());
        user.click("simulator:toy");
        QVERIFY(user.find<QWidget>("field:boost").isHidden());
        user.type("field:size", "2..8:x2");
        user.click("fancy");
        QCOMPARE(user.column("runs", "Speed"), "2|4|4|8|8|16");
        QVERIFY(!user.find<QWidget>("field:boost").isHidden());
        QCOMPARE(user.find<QLabel>("mark", &user.find<QWidget>("field:gain")).text(), "estimated");

        const auto& error = user.find<QLabel>("error", &user.find<QWidget>("field:size"));
        user.type("field:size", "0");
        QVERIFY(error.isVisible() && error.text().contains("from 1 to"));
        user.type("field:size", "666"); // only the simulator knows that this is wrong
        QCOMPARE(error.text(), "is cursed");
        QCOMPARE(user.comparison().runs().size(), 6U);
        undo(user);
        QVERIFY(!error.isVisible());
        undo(user);
        QCOMPARE(user.column("runs", "Speed"), "2|4|8");

        user.type("field:constraints", "size>2");
        user.type("field:derived", "worth=speed/cost");
        QCOMPARE(user.column("runs", "worth"), "0.25|0.125");
    }

    void longWorkShowsPartialResultsAndCanBeStopped()
    {
        WindowDriver user(toyCatalog());
        user.window().session().start({.simulator = "toy", .parameters = {{"seconds", "600"}}});
        QTRY_COMPARE_WITH_TIMEOUT(user.column("runs", "Status"), "Partial", 60'000);
        user.trigger("stop");
        QCOMPARE(user.comparison().experiment().summary.state, ExperimentState::Interrupted);
        QCOMPARE(user.column("runs", "Speed"), "4");
    }

    void draggingOverPointsSelectsTheirRunsEverywhere()
    {
        WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 1..5}\nfigures: [{name: s, kind: scatter, x: cost, y: speed}, "
                   "{name: l, y: speed}]");
        user.drag(user.figure("s"), user.pointOf("s", 2, 1.5), user.pointOf("s", 12, 3.5));
        QCOMPARE(user.find<QTableView>("runs").selectionModel()->selectedRows().size(), 2);
        QVERIFY(user.figure("l").canvas().scene().selected == std::vector({false, true, true, false, false}));

        user.click("table:parts");
        user.find<QComboBox>("linedUp").setCurrentIndex(1);
        user.settle();
        QCOMPARE(user.column("table", "Part") + user.column("table", "Share"), "b|a75%|25%");

        QTest::mouseClick(&user.figure("s"), Qt::LeftButton, {}, user.pointOf("s", 25, 5));
        user.settle();
        QVERIFY(user.column("table", "Size 5").startsWith("5|25 pJ"));
    }

    void timelinesZoomTogetherMeasureSearchAndExplain()
    {
        WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 4]}");
        user.showTab("figureTabs", "Time");
        PlotView& view = user.figure("time");
        const std::vector<Frame>& views = view.canvas().scene().views;
        const auto& report = user.find<QLabel>("report", view.parent());
        QTest::mouseClick(&view, Qt::LeftButton, {}, user.pointOf("time", 1000, 0));
        QCOMPARE(report.text(), "lane: Busy, job 7. From 0 ns for 2 µs");
        user.drag(view, user.pointOf("time", 1000, 0), user.pointOf("time", 5000, 0), Qt::ShiftModifier);
        QVERIFY(std::abs(report.text().section(' ', 0, 0).toDouble() - 4) < 0.05);

        QWheelEvent wheel(user.pointOf("time", 4000, 0), {}, {}, {0, 600}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view, &wheel);
        const double zoomedLow = views[1].x.low;
        QVERIFY(zoomedLow > 2000 && views[0].x.low == zoomedLow);
        user.drag(view, user.pointOf("time", 4000, 0), user.pointOf("time", 3500, 0));
        QVERIFY(std::abs(views[1].x.low - zoomedLow - 500) < 20);

        user.click("exportFigure", "figure:time");
        user.find<QLineEdit>("path").setText(user.path("zoomed.py"));
        user.click("save");
        VERIFY_CONTAINS(readFile(user.path("zoomed.py").toStdString()),
                        "\"from\": " + std::to_string(views[1].x.low / 1000).substr(0, 4));

        user.type("spanSearch", "job 7");
        QCOMPARE(views[1].x.low, 0.0);
    }

    void aFigureOfAFewRunsSaysWhich()
    {
        WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {kind: [plain, fancy], size: 1..9}");
        user.showTab("figureTabs", "Time");
        QVERIFY(user.find<QLabel>("footnote", user.figure("time").parent())
                    .text()
                    .startsWith("Size 1. Shows 2 of 18 runs. Select"));
    }

    void aDiagramsEditRunsAtOnceBesideTheRunThatItCameFrom()
    {
        WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 7]}");
        user.showTab("figureTabs", "Tree");
        const QRectF tree = user.figure("tree").canvas().layout().panels.at(0).frame.rect;
        QTest::mouseClick(&user.figure("tree"), Qt::LeftButton, {}, tree.topLeft().toPoint() + QPoint(30, 24));
        user.find<QMenu>({}, &user.figure("tree")).actions().at(0)->trigger();
        user.settle();
        QCOMPARE(user.column("runs", "Speed"), "2|7|3");
    }

    void anEditedFigureIsSavedInTheStudyAndComputesNothing()
    {
        WindowDriver user(toyCatalog());
        user.start(grid);
        user.click("addFigure");
        user.type("key:y", "sped");
        QVERIFY(user.figure("figure").canvas().scene().plot->problem.find("Did you mean 'speed'?") !=
                std::string::npos);
        user.type("key:y", "speed, cost");
        QTest::keyClicks(&user.find<QComboBox>("key:normalize"), "t");
        user.settle();
        user.find<QCheckBox>("key:summary").click();
        user.type("key:lines", "y=1.5 Goal");
        const Plot& plot = *user.figure("figure").canvas().scene().plot;
        QCOMPARE(plot.panels.at(1).y.label, "Cost relative to Plain");
        QCOMPARE(plot.panels[1].x.categories.back(), "Geomean");
        QCOMPARE(plot.panels[1].as<Chart>().guides.back().label, "Goal");

        Database database(user.path("window.db").toStdString());
        QCOMPARE(History(database).list().size(), 1U);
        QVERIFY(ExperimentReader(database).loadHeader(1).study.figures.back() == plot.figure);
        user.click("exportFigure", "figure:figure");
        user.click("copy");
        QCOMPARE(QApplication::clipboard()->image().width(), 1050);
        user.click("removeFigure");
        QCOMPARE(ExperimentReader(database).loadHeader(1).study.figures.size(), 3U);
    }

    void theHistoryIsNamedSearchedForkedComparedAndDeletedWithUndo()
    {
        WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 2}");
        user.start("simulator: toy\nparameters: {size: 9}");
        user.trigger("annotate");
        auto& dialog = user.find<QDialog>("annotation");
        dialog.findChild<QLineEdit*>()->setText("<b>x</b> & 50%");
        dialog.findChild<QPlainTextEdit*>()->setPlainText("for chapter three");
        dialog.accept();
        user.settle();
        user.type("historySearch", "chapter speed>5");
        QCOMPARE(entries(user), 1);
        user.type("historySearch", "");

        clickEntry(user, 1);
        QCOMPARE(user.column("runs", "Speed"), "2");
        clickEntry(user, 0, Qt::ControlModifier);
        user.trigger("compare");
        QCOMPARE(user.column("runs", "Case"), "Toy|<b>x</b> & 50%");
        clickEntry(user, 1);
        QCOMPARE(user.find<QLabel>("question").text(), "<b>x</b> & 50%");
        QCOMPARE(user.find<QLabel>("question").textFormat(), Qt::PlainText);

        user.trigger("fork");
        QCOMPARE(entries(user), 4);
        user.trigger("delete");
        QCOMPARE(entries(user), 3);
        undo(user);
        QCOMPARE(entries(user), 4);
    }

    void aDroppedTableBecomesRunsToSetBesideAStudy()
    {
        WindowDriver user(toyCatalog());
        writeFile(user.path("ours.csv").toStdString(), "kind,speed\n=1+1,10\n");
        user.drop(user.path("ours.csv"));
        QCOMPARE(user.column("runs", "Speed"), "10"); // labelled as the simulators label it
        user.start("simulator: toy\nparameters: {kind: [plain, fancy]}");
        user.find<QTreeWidget>("history").setCurrentItem(user.find<QTreeWidget>("history").topLevelItem(1));
        user.trigger("compare");
        QVERIFY(user.figure("speed").canvas().scene().plot->panels.at(0).x.categories ==
                std::vector<std::string>({"Plain", "Fancy", "=1+1"}));
    }
};

QTEST_MAIN(WindowTest)
#include "window_test.moc"
