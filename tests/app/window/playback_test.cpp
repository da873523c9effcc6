#include "app/window/workspace/workspace.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "views/browse/page_stack.h"
#include "views/figures/playhead.h"
#include "views/text.h"

#include <QComboBox>
#include <QImageReader>
#include <QLineEdit>
#include <QTableView>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string periods = "simulator: mobile-gpu\nparameters: {workload: squeezenet, period: [1, 10, end]}\n";

std::vector<const PlotView*> viewsShown(const WindowDriver& user)
{
    std::vector<const PlotView*> views;
    for (const PlotView* view : user.window().findChildren<PlotView*>()) {
        if (view->isVisible()) {
            views.push_back(view);
        }
    }
    return views;
}

bool areAllAt(const WindowDriver& user, std::optional<double> ns)
{
    return std::ranges::all_of(viewsShown(user),
                               [&](const PlotView* view) { return view->canvas().scene().momentNs == ns; });
}

const Plot& plotOf(const PlotView& view)
{
    return *view.canvas().scene().plot;
}

} // namespace

class PlaybackTest : public QObject {
    Q_OBJECT

private slots:
    void onePlayheadDrivesEveryMachineAndTimeline()
    {
        const WindowDriver user(builtInCatalog());
        user.start(periods);
        user.showTab("figureTabs", "Side by side");
        const std::vector<const PlotView*> views = viewsShown(user);
        QVERIFY(views.size() >= 4);
        QCOMPARE(plotOf(*views[0]).figure.kind, FigureKind::Machine);
        QCOMPARE(plotOf(*views[1]).figure.kind, FigureKind::Timeline);
        QVERIFY(views[0]->geometry().bottom() < views[1]->geometry().top());
        const auto& playhead = user.find<Playhead>("playhead");
        QVERIFY(playhead.isVisible() && areAllAt(user, std::nullopt));

        user.click("stepForward");
        QVERIFY(areAllAt(user, 0));
        user.click("stepForward");
        const double step = playhead.moment().value_or(0);
        QVERIFY(step > 0 && areAllAt(user, step));
        auto& slider = user.find<QWidget>("moment");
        QTest::mouseClick(&slider, Qt::LeftButton, {}, slider.rect().center());
        const double middle = playhead.moment().value_or(0);
        QVERIFY(std::abs(middle / plotOf(*views[1]).durationNs - 0.5) < 0.02 && areAllAt(user, middle));

        user.click("play");
        QTRY_VERIFY(playhead.moment() > middle);
        user.click("play");
        QVERIFY(!playhead.isPlaying() && areAllAt(user, playhead.moment()));
        user.showTab("figureTabs", "Machine");
        QVERIFY(playhead.moment() && areAllAt(user, playhead.moment()));
        user.click("wholeTime");
        QVERIFY(areAllAt(user, std::nullopt));
        user.showTab("figureTabs", "Network");
        QVERIFY(!playhead.isVisible());
    }

    void keysPlayStepAndSetTheSpeed()
    {
        const WindowDriver user(builtInCatalog());
        user.start(periods + "answer: {opens_on: Machine, at_ms: 1}");
        user.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&user.window()));
        QCOMPARE(user.window().workspace().pages()->currentTitle(), "Machine");
        const auto& playhead = user.find<Playhead>("playhead");
        const auto press = [&](Qt::Key key) { QTest::keyClick(&user.figure("machine"), key, Qt::ControlModifier); };
        press(Qt::Key_Comma);
        QCOMPARE(playhead.moment(), 1e6 - plotOf(user.figure("machine")).stepNs);
        for (int times = 0; times < 9; ++times) {
            press(Qt::Key_BracketRight);
        }
        QCOMPARE(user.find<QComboBox>("speed").currentText(), "1000×");
        press(Qt::Key_Space);
        QTRY_COMPARE(playhead.moment(), plotOf(user.figure("machine")).durationNs);
        QVERIFY(!playhead.isPlaying());
    }

    void aStudyOpensOnItsColumnsAndItsTimelinesFollowThePlayhead()
    {
        const WindowDriver user(builtInCatalog());
        user.start(periods + "answer: {opens_on: Side by side, columns: 'period=1,end', at_ms: 0.1, span_ms: 0.5}");
        QCOMPARE(user.window().workspace().pages()->currentTitle(), "Side by side");
        const std::vector<const PlotView*> views = viewsShown(user);
        QCOMPARE(views.size(), 4U);
        QCOMPARE(plotOf(*views[3]).panels.at(0).run, 2U);
        QVERIFY(areAllAt(user, 1e5));
        QCOMPARE(views[1]->canvas().scene().views.at(0).x.high, 5e5);
        user.find<Playhead>("playhead").setMoment(7e5);
        QCOMPARE(views[1]->canvas().scene().views.at(0).x.high, 1e6);
        QCOMPARE(views[3]->canvas().scene().views.at(0).x.high, 1e6);
        user.find<Playhead>("playhead").setMoment(1e12);
        QVERIFY(areAllAt(user, 0));
        VERIFY_CONTAINS(
            inputErrorOf(
                [] { static_cast<void>(parseStudy("s.yaml", periods + "answer: {at_ms: soon}", &builtInCatalog())); }),
            "at_ms takes a time in milliseconds");
    }

    void theNextDayReturnsToThePageThatWasLeft()
    {
        WindowDriver user(builtInCatalog());
        user.start(periods + "answer: {opens_on: Side by side}");
        user.showTab("figureTabs", "Network");
        user.restart();
        QCOMPARE(user.window().workspace().pages()->currentTitle(), "Network");
    }

    void aLayerThatIsSelectedAnywhereIsSelectedEverywhere()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: systolic\nparameters: {workload: alexnet}");
        user.showTab("figureTabs", "Machine");
        PlotView& strip = user.figure("layer-strip");
        const PanelView panel = strip.canvas().view(0);
        QTest::mouseClick(&strip, Qt::LeftButton, {},
                          (panel.frame.rect.topLeft() + QPointF(3, 2 * panel.theme.em())).toPoint());
        user.settle();
        const std::vector<std::string> layers = plotOf(user.figure("machine")).subjects;
        QCOMPARE(plotOf(user.figure("machine")).subject, layers.at(1));

        user.showTab("figureTabs", "Table");
        user.click("table:layers");
        auto& table = user.find<QTableView>("table");
        QCOMPARE(table.selectionModel()->selectedRows(), QModelIndexList{table.model()->index(0, 0)});
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(2, 0)).center());
        user.showTab("figureTabs", "Network");
        QCOMPARE(plotOf(user.figure("network")).subject, layers.at(3));

        user.showTab("figureTabs", "Layers");
        const std::string first = plotOf(user.figure("cycles")).panels.at(0).x.categories.at(0);
        const QPoint beside = user.pointOf("cycles", 0, 0.99 * user.figure("cycles").canvas().view(0).frame.y.high);
        const QColor before = user.figure("cycles").grab().toImage().pixelColor(beside);
        QTest::mouseClick(&user.figure("cycles"), Qt::LeftButton, {}, beside);
        user.settle();
        QVERIFY(user.figure("cycles").grab().toImage().pixelColor(beside) != before);
        user.showTab("figureTabs", "Machine");
        QCOMPARE(plotOf(user.figure("machine")).subject, first);
    }

    void theExportDialogWritesAnAnimationFromThePlayhead()
    {
        const WindowDriver user(builtInCatalog());
        user.start(periods +
                   "answer: {opens_on: Machine}\nfigures: [{name: m, tab: Machine, kind: machine, filter: period=1}]");
        const Plot& plot = plotOf(user.figure("m"));
        user.find<Playhead>("playhead").setMoment(plot.durationNs - 2.5 * plot.stepNs);
        user.click("exportFigure", "figure:m");
        user.find<QLineEdit>("path").setText(user.path("talk.pdf"));
        user.find<QComboBox>("format").setCurrentText("Animation (GIF)");
        user.click("save");
        QCOMPARE(QImageReader(user.path("talk.gif")).imageCount(), 3);
    }
};

QTEST_MAIN(PlaybackTest)
#include "playback_test.moc"
