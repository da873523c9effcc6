#include "app/window/workspace/workspace.h"
#include "core/base/collections.h"
#include "core/compare/designs.h"
#include "core/plot/kinds/chart.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

class SearchWindowTest : public QObject {
    Q_OBJECT

private slots:
    void oneDialogTurnsASweepIntoASearch()
    {
        const WindowDriver user(toyCatalog());
        user.start(
            "{simulator: toy, parameters: {size: [2, 4], seed: [1, 2]}, figures: [{name: old, kind: bar, y: speed}]}");
        user.trigger("findBest");
        user.find<QLineEdit>("values:size").setText("1..600");
        user.trigger("vary:kind");
        user.find<QComboBox>("purpose:kind").setCurrentText("Tune for each");
        user.find<QSpinBox>("runs").setValue(120);
        QCOMPARE(user.find<QLabel>("verdict").text(), "The search chooses among 1,200 designs.");

        user.find<QLineEdit>("limits").setText("cots<=100");
        VERIFY_CONTAINS(user.find<QLabel>("verdict").text().toStdString(), "Did you mean 'cost'?");
        QVERIFY(!user.find<QPushButton>("findDesign").isEnabled());
        user.find<QLineEdit>("limits").setText("cost<=100");
        user.click("findDesign");

        const SearchSettings wanted{.maximize = {"speed"},
                                    .subjectTo = {"cost<=100"},
                                    .runs = 120,
                                    .over = {"seed"},
                                    .aggregate = SearchAggregate::Geomean,
                                    .forEach = {"kind"}};
        QVERIFY(user.window().session().study().search == wanted);
        QCOMPARE(user.comparison().field(user.comparison().designs()->chosen()->firstRun, "speed"), Value(20));
        QVERIFY(user.figure("front").isVisible());
        user.trigger("undo");
        QCOMPARE(user.comparison().runs().size(), 4U);
    }

    void aLoneRunIsOfferedItsHardwareAndAPointOpensItsMachine()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet}}");
        user.trigger("findBest");
        QVERIFY(user.find<QCheckBox>("varied:rows").isChecked());
        QCOMPARE(user.find<QLineEdit>("values:rows").text(), "8..128:x2");
        user.find<QSpinBox>("runs").setValue(30);
        user.click("findDesign");
        QCOMPARE(user.comparison().runs().size(), 30U);

        // The machine is the chosen design's, until a point is clicked.
        const auto machineShown = [&] { return user.figure("machine").canvas().scene().plot->panels.at(0).run; };
        QCOMPARE(machineShown(), user.comparison().designs()->chosen()->firstRun);
        PlotView& front = user.figure("front");
        const PlotPoint point = front.canvas().scene().plot->panels.at(0).as<Chart>().series.back().points.front();
        QVERIFY(point.run != machineShown());
        QTest::mouseClick(&front, Qt::LeftButton, {}, user.pointOf("front", point.x, point.y));
        user.settle();
        QCOMPARE(machineShown(), point.run);
        user.showTab("figureTabs", "Machine");
        QCOMPARE(user.figure("chosen-machine").canvas().scene().plot->panels.at(0).run,
                 user.comparison().designs()->chosen()->firstRun);
    }

    void aLimitOnAreaTakesThePlaceOfThatObjectiveAndAdmitsTheDesignShown()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet, config: mobile, rows: 72}}");
        const double area = user.comparison().field(0, "area_mm2").number();
        user.trigger("findBest");
        QCOMPARE(user.find<QComboBox>("objective1").currentText(), "Latency");
        auto& second = user.find<QComboBox>("objective2");
        QCOMPARE(second.currentText(), "Area");
        user.trigger("limit:area_mm2");
        QCOMPARE(second.currentText(), "");
        const double bound = user.find<QLineEdit>("limits").text().section("<=", 1).toDouble();
        QVERIFY(bound >= area && bound < 1.01 * area);

        second.setCurrentIndex(second.findText("Area")); // One that the user chooses stays.
        user.find<QLineEdit>("limits").setText("area_mm2<=2");
        QCOMPARE(second.currentText(), "Area");
    }

    void theDialogLeavesASearchAsItWas()
    {
        const WindowDriver user(toyCatalog());
        user.start(
            "{simulator: toy, parameters: {gain: [1, 2], size: 1..9}, search: {minimize: cost/speed, maximize: speed, "
            "subject_to: [cost<50, speed>1], over: gain, aggregate: worst, runs: 12, seed: 4}}");
        const Study before = user.window().session().study();
        user.trigger("findBest");
        user.click("findDesign");
        QVERIFY(user.window().session().study() == before);
    }

    void draggingAlongAxesKeepsTheLinesThatPassThemAll()
    {
        const WindowDriver user(toyCatalog());
        user.start("{simulator: toy, parameters: {size: 1..4, gain: [1, 2]}, figures: [{name: all, kind: parallel, y: "
                   "[size, gain]}]}");
        PlotView& view = user.figure("all");
        const QSignalSpy picked(&view, &PlotView::runsPicked);
        const auto lastPicked = [&] {
            auto runs = picked.last().at(0).value<std::vector<std::size_t>>();
            std::ranges::sort(runs);
            return runs;
        };
        const QRectF room = view.canvas().layout().panels.front().frame.rect;
        const auto at = [&](double across, double down) {
            return (room.topLeft() + QPointF(across * room.width(), down * room.height())).toPoint();
        };
        user.drag(view, at(0.25, 0.58), at(0.25, 0.02));
        QCOMPARE(lastPicked(), std::vector<std::size_t>({4, 5, 6, 7})); // sizes 3 and 4
        user.drag(view, at(0.75, 0.58), at(0.75, 0.02));
        QCOMPARE(lastPicked(), std::vector<std::size_t>({5, 7}));
        QTest::mouseClick(&view, Qt::LeftButton, {}, at(0.25, 0.5));
        QCOMPARE(lastPicked(), std::vector<std::size_t>({1, 3, 5, 7}));
    }
};

QTEST_MAIN(SearchWindowTest)
#include "search_window_test.moc"
