#include "core/base/collections.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/toy.h"
#include "views/answer/number_groups.h"
#include "views/kinds/schedule/nest_sheet.h"
#include "views/look.h"
#include "views/tables/run_table_model.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTabBar>
#include <QTableView>
#include <QTest>
#include <QToolButton>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string grid = "simulator: toy\nparameters: {kind: [plain, fancy], size: [2, 4]}\n";

QString textOf(const WindowDriver& user, const QString& label)
{
    return user.find<QLabel>(label).text();
}

QWidget& sideColumn(const WindowDriver& user, int number)
{
    return user.find<QWidget>(QString("column:%1").arg(number));
}

QString titles(const WindowDriver& user)
{
    QStringList all;
    for (const QLabel* title : user.window().findChildren<QLabel*>("columnTitle")) {
        all << QStringList(title->isVisible() ? 1 : 0, title->text());
    }
    return all.join('|');
}

/// As a screen reader hears them.
QString numbers(const WindowDriver& user, int column, const QString& group = "keyNumbers")
{
    return user.find<QWidget>(group, &sideColumn(user, column)).accessibleDescription();
}

void pickFromMenu(const WindowDriver& user, const QToolButton& button, const QString& text)
{
    emit button.menu()->aboutToShow();
    const QList<QAction*> actions = button.menu()->actions();
    const auto action = std::ranges::find(actions, text, &QAction::text);
    QVERIFY2(action != actions.end(), qPrintable(text));
    (*action)->trigger();
    user.settle();
}

} // namespace

class ResultsTest : public QObject {
    Q_OBJECT

private slots:
    void theAnswerFollowsEditsAndUndo()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {kind: [plain, fancy], size: 4}");
        QCOMPARE(textOf(user, "answer"), "Fancy has the highest speed, 8: 2× Plain.");
        user.type("field:size", "6");
        QCOMPARE(textOf(user, "answer"), "Fancy has the highest speed, 12: 2× Plain.");
        QCOMPARE(textOf(user, "answerConditions"), "Size: 6.");
        user.window().session().undoStack().undo();
        user.settle();
        QCOMPARE(textOf(user, "answerConditions"), "Size: 4.");
    }

    void aRowJoinsItsSeedsAndTheRunsAreAClickAway()
    {
        const WindowDriver user(toyCatalog());
        auto& table = user.find<QTableView>("runs");
        const QAbstractItemModelTester tester(table.model());
        user.start("simulator: toy\nparameters: {kind: [plain, fancy], seed: 1..3}");
        // The speeds are 4, 5, 6 and 8, 9, 10. Student's t for three values is 4.30, and 4.30 / sqrt(3) is 2.5.
        QCOMPARE(user.column("runs", "Speed", Qt::DisplayRole), "5 ± 2.5 base|9 ± 2.5 +80%");
        QCOMPARE(user.column("runs", "Speed", RunTableModel::BarRole), "0.5|0.9");
        table.selectRow(1);
        user.click("showRuns");
        QCOMPARE(user.column("runs", "Speed", Qt::DisplayRole), "4 base|5 base|6 base|8 2×|9 +80%|10 +67%");
        QCOMPARE(table.selectionModel()->selectedRows().size(), 3);
    }

    void anyRowCanBePinnedAndChangesAreColouredByWhatIsBetter()
    {
        const WindowDriver user(toyCatalog());
        user.start(grid);
        auto& runs = user.find<QTableView>("runs");
        const QAbstractItemModelTester tester(runs.model());
        const auto changes = [&] { return user.column("runs", "Speed", RunTableModel::ChangeRole); };
        QCOMPARE(changes(), "base|base|2×|2×");
        runs.selectRow(0);
        user.trigger("pinBaseline");
        QCOMPARE(changes(), "base|2×|2×|4×");
        QCOMPARE(runs.model()->index(3, 3).data(Qt::ForegroundRole).value<QColor>(), colourOf(Role::Good));
        QCOMPARE(runs.model()->index(3, 4).data(Qt::ForegroundRole).value<QColor>(), colourOf(Role::Bad));
        user.trigger("showDifferences");
        QCOMPARE(changes(), "base|+2|+2|+6");
        user.trigger("showEverything");
        QCOMPARE(user.column("runs", "Seed"), "1|1|1|1");
        user.trigger("hideEqual");
        QCOMPARE(user.column("runs", "Seed"), "no such column");
        runs.sortByColumn(3, Qt::DescendingOrder);
        user.settle();
        QCOMPARE(user.column("runs", "Run"), "4|2|3|1");
        runs.sortByColumn(3, Qt::AscendingOrder);
        user.settle();
        QCOMPARE(user.column("runs", "Run"), "1|2|3|4");
    }

    void everyTableHasAFilterAndTheSelectedRunsTheirDifferences()
    {
        const WindowDriver user(toyCatalog());
        const QAbstractItemModelTester tester(user.find<QTableView>("table").model());
        user.start(grid);
        user.type("tableFilter", "fancy");
        QCOMPARE(user.column("runs", "Run"), "3|4");
        user.type("tableFilter", "cost>10");
        QCOMPARE(user.column("runs", "Run"), "2|4");
        user.find<QTableView>("runs").selectAll();
        user.type("tableFilter", "cots>10");
        QVERIFY(textOf(user, "remark").contains("Did you mean 'cost'?"));

        user.click("showSelected");
        user.type("tableFilter", "speed");
        QCOMPARE(user.column("table", "Fancy") + " " + user.column("table", "Difference"), "8 +4 (2×)");
        user.click("table:parts");
        user.type("tableFilter", "cost>5");
        QCOMPARE(user.column("table", "Part"), "b|b");
    }

    void onlyTablesThatSomeRunHoldsAreOffered()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 13}");
        user.showTab("figureTabs", "Table");
        QTRY_VERIFY(!user.find<QToolButton>("table:parts").isVisible());
        user.start("simulator: toy\nparameters: {size: [13, 12]}");
        user.showTab("figureTabs", "Table");
        QTRY_VERIFY(user.find<QToolButton>("table:parts").isVisible());
    }

    void aSchedulerThatLearnsNothingHasNoTabOfLearning()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: spatial\nparameters: {workload: alexnet, scheduler: greedy}");
        const QTabBar& bar = user.find<QTabBar>("figureTabs");
        QStringList tabs;
        for (int tab = 0; tab < bar.count(); ++tab) {
            tabs << bar.tabText(tab);
        }
        QVERIFY2(tabs.contains("Schedule") && tabs.contains("Network") && !tabs.contains("Learning"),
                 qPrintable(tabs.join(' ')));
    }

    void reasonsAreWrittenOutBesideAndBelowTheirRows()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [12, 13]}");
        user.showTab("figureTabs", "Table");
        QCOMPARE(user.column("runs", "Status"), "|Infeasible: unlucky");
        QVERIFY(user.find<QLabel>("tableNotes").isVisible());
        QCOMPARE(textOf(user, "tableNotes"), "Infeasible: unlucky (1 run)");
    }

    void columnsStartFromTheAnswerAndCanBeChanged()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {kind: [plain, fancy], size: [3, 4]}");
        user.showTab("figureTabs", "Side by side");
        QCOMPARE(titles(user), "Plain, size 4|Fancy, size 3|Fancy, size 4");
        QCOMPARE(numbers(user, 2), "Speed: 6 +50%; Cost: 9 pJ −44%");
        pickFromMenu(user, user.find<QToolButton>("columnMenu", &sideColumn(user, 2)), "Remove this column");
        QCOMPARE(titles(user), "Plain|Fancy");
        pickFromMenu(user, user.find<QToolButton>("moveColumns"), "Size: 3");
        QCOMPARE(numbers(user, 2), "Speed: 6 2×; Cost: 9 pJ same");
        pickFromMenu(user, user.find<QToolButton>("moveColumns"), "Size: 4");
        QCOMPARE(textOf(user, "sideCaption"), "Size: 4. They also differ in gain (1 / 2).");
        pickFromMenu(user, user.find<QToolButton>("columnMenu", &sideColumn(user, 2)), "Make it the baseline");
        QCOMPARE(titles(user), "Fancy|Plain");
        QCOMPARE(numbers(user, 2), "Speed: 4 −50%; Cost: 16 pJ same");
        pickFromMenu(user, user.find<QToolButton>("addColumn"), "Plain, size 3");
        QCOMPARE(titles(user), "Fancy, size 4|Plain, size 3|Plain, size 4");
    }

    void timelinesShareTheirAxisAndZoomTogether()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 4]}");
        user.showTab("figureTabs", "Side by side");
        const auto endOf = [&](int column) {
            return user.find<PlotView>({}, &sideColumn(user, column)).canvas().scene().views.at(0).x.high;
        };
        QCOMPARE(endOf(1), 8000);
        QCOMPARE(endOf(2), 8000);
        QTest::keyClick(&user.find<PlotView>({}, &sideColumn(user, 1)), Qt::Key_Plus);
        QVERIFY(endOf(2) < 8000 && endOf(2) == endOf(1));
        user.click("picture:2");
        QCOMPARE(user.find<PlotView>({}, &sideColumn(user, 2)).canvas().scene().plot->figure.kind, FigureKind::Diagram);
    }

    void oneChipColoursTheMachinesOfAllColumns()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: systolic\nparameters: {workload: alexnet, dataflow: [ws, os]}");
        user.showTab("figureTabs", "Side by side");
        user.click("choice:Change", "sideBySide");
        for (const int column : {1, 2}) {
            const Plot& plot = *user.find<PlotView>("sidePicture", &sideColumn(user, column)).canvas().scene().plot;
            QCOMPARE(plot.figure.colour, Colouring::Change);
        }
    }

    void aDroppedLoopRunsAndTheFigureStaysOnItsLayer()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: spatial\nparameters: {workload: alexnet, arch: eyeriss, scheduler: greedy}");
        user.showTab("figureTabs", "Schedule");
        PlotView& view = user.figure("loops");
        const std::shared_ptr<const Plot> before = view.canvas().scene().plot;
        const schedule::NestSheet sheet = schedule::nestSheetOf(
            before->panels[0].as<SchedulePanel>(), view.canvas().view(0).frame.rect, view.canvas().scene().theme);
        const schedule::Lane& lane = *findBy(sheet.lanes, LoopWay::AlongX, &schedule::Lane::way);
        user.drag(view, lane.chips.at(0).rect.center().toPoint(), sheet.lanes[0].rect.center().toPoint());
        user.settle();
        const Plot& after = *user.figure("loops").canvas().scene().plot;
        QCOMPARE(after.subject, before->subject);
        QCOMPARE(after.panels[0].as<SchedulePanel>().loopsOf(lane.level, lane.way).size(), lane.chips.size() - 1);
    }

    void runsOfDifferentExperimentsStandSideBySide()
    {
        const WindowDriver user(toyCatalog());
        user.start("title: Monday\nsimulator: toy\nparameters: {size: 2}");
        user.start("title: Tuesday\nsimulator: toy\nparameters: {size: 3}");
        user.start("include: [1, 2]");
        QCOMPARE(titles(user), "Monday|Tuesday");
        QCOMPARE(numbers(user, 2), "Speed: 3 +50%; Cost: 9 pJ 2.25×");
        QCOMPARE(textOf(user, "sideCaption"), "They also differ in size (2 / 3).");
    }

    void twoSchedulesShowALayersEnergyByLevelAndItsDifferences()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: spatial\nparameters: {workload: resnet18, scheduler: greedy, batch: [1, 2]}");
        user.showTab("figureTabs", "Side by side");
        auto& layers = user.find<QComboBox>("sideLayer");
        QTest::keyClick(&layers, Qt::Key_Down);
        user.settle();
        const std::string layer = layers.currentText().toStdString();
        std::array<double, 2> dram{};
        for (std::size_t run = 0; run < dram.size(); ++run) {
            const Comparison alone =
                runInMemory("simulator: spatial\nparameters: {workload: resnet18, scheduler: greedy, batch: " +
                                std::string(run == 0 ? "1}" : "2}"),
                            builtInCatalog());
            const Table& levels = *alone.runs()[0].whole->findTable("levels");
            for (std::size_t row = 0; row < levels.rowCount(); ++row) {
                dram.at(run) += levels.at(row, "layer") == layer && levels.at(row, "level") == "DRAM"
                                    ? levels.at(row, "energy_pj").number()
                                    : 0;
            }
        }
        const QString shown = numbers(user, 2, "breakdown");
        const QStringList words = shown.section("DRAM: ", 1).section(';', 0, 0).replace(u'−', '-').split(' ');
        QVERIFY2(words.size() == 3 && words[1] == "µJ", qPrintable(shown));
        QVERIFY2(std::abs(words[0].toDouble() - dram[1] / 1e6) <= 0.5, qPrintable(shown));
        QVERIFY2(std::abs(words[2].toDouble() - (dram[1] - dram[0]) / 1e6) <= 0.5, qPrintable(shown));
        QCOMPARE(user.find<QWidget>("layerNumbers", &sideColumn(user, 2)).accessibleName().toStdString(),
                 "Layer " + layer);
    }
};

QTEST_MAIN(ResultsTest)
#include "results_test.moc"
