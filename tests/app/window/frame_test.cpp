// What surrounds the results: the theme, the tool bar, the drawer, the palette, titles, and the states without results.

#include "app/window/workspace/workspace.h"
#include "core/plot/kinds/chart.h"
#include "core/plot/kinds/timeline.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/toy.h"
#include "views/browse/page_stack.h"
#include "views/line_label.h"
#include "views/look.h"
#include "views/text.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenuBar>
#include <QTest>
#include <QToolButton>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

/// As WCAG defines it.
double contrast(Role a, Role b)
{
    const auto luminance = [](const QColor& colour) {
        const auto linear = [](double v) { return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4); };
        return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
    };
    const double ratio = (luminance(colourOf(a)) + 0.05) / (luminance(colourOf(b)) + 0.05);
    return std::max(ratio, 1 / ratio);
}

/// The parts of another control, such as a field's clear button, are reached through that.
bool isControl(const QWidget* widget)
{
    for (const char* whole :
         {"QLineEdit", "QComboBox", "QAbstractSpinBox", "QTabBar", "QAbstractItemView", "QMenuBar"}) {
        if (widget->parent()->inherits(whole)) {
            return false;
        }
    }
    const auto kinds = {"QAbstractButton", "QLineEdit", "QComboBox",      "QAbstractSpinBox",    "QAbstractItemView",
                        "QSlider",         "QTabBar",   "QPlainTextEdit", "accelscope::PlotView"};
    return std::ranges::any_of(kinds, [widget](const char* kind) { return widget->inherits(kind); }) ||
           ((widget->focusPolicy() & Qt::TabFocus) != 0 && !widget->inherits("QScrollArea"));
}

/// Adds a line for each control in view that a screen reader cannot name, or that Tab does not reach. Returns how many
/// controls there are.
int checkControls(const QWidget& window, QStringList& faults)
{
    int count = 0;
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible() || !widget->isEnabled() || !isControl(widget)) {
            continue;
        }
        ++count;
        const QString which = QString("%1 '%2' in %3 '%4'")
                                  .arg(widget->metaObject()->className(), widget->objectName(),
                                       widget->parent()->metaObject()->className(), widget->parent()->objectName());
        const QString name = widget->inherits("QComboBox") || widget->inherits("QTabBar")
                                 ? widget->accessibleName() // Qt would give the current choice
                                 : QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
        const bool hasLabel = std::ranges::any_of(window.findChildren<QLabel*>(),
                                                  [widget](const QLabel* label) { return label->buddy() == widget; });
        if (!hasLabel && !name.contains(QRegularExpression("[\\p{L}\\d]"))) {
            faults << "no name: " + which;
        }
        if ((widget->focusPolicy() & Qt::TabFocus) == 0) {
            faults << "no focus: " + which;
        }
    }
    return count;
}

QLineEdit& openPalette(const WindowDriver& user)
{
    QApplication::setActiveWindow(&user.window());
    QTest::keyClick(&user.window(), Qt::Key_K, Qt::ControlModifier);
    return user.find<QLineEdit>("paletteSearch");
}

void command(const WindowDriver& user, const QString& words)
{
    QLineEdit& search = openPalette(user);
    QTest::keyClicks(&search, words);
    QTest::keyClick(&search, Qt::Key_Return);
    user.settle();
    user.settle();
}

QString notice(const WindowDriver& user)
{
    QStringList said;
    for (const QLabel* label : user.window().findChildren<QLabel*>(QRegularExpression("^notice"))) {
        if (label->isVisible()) {
            said << label->text();
        }
    }
    return said.join(": ");
}

} // namespace

class FrameTest : public QObject {
    Q_OBJECT

private slots:
    void textIsReadableInBothThemes()
    {
        for (const Appearance appearance : {Appearance::Dark, Appearance::Light}) {
            applyAppearance(appearance);
            QCOMPARE(colourOf(Role::Page).lightness() < 128, appearance == Appearance::Dark);
            for (const Role ink : {Role::Ink, Role::Quiet, Role::Accent, Role::Good, Role::Bad, Role::Warning}) {
                QVERIFY(contrast(ink, Role::Page) >= 4.5 && contrast(ink, Role::Surface) >= 4.5);
            }
            QVERIFY(contrast(Role::OnAccent, Role::Accent) >= 4.5);
        }
    }

    void resultsGetMostOfTheWindowAndAllFitsASmallScreen()
    {
        const WindowDriver user(builtInCatalog());
        user.click("study:systolic-dataflows");
        user.window().resize(1600, 950);
        user.settle();
        const Workspace& results = user.window().workspace();
        QVERIFY(results.width() * results.height() >= 0.7 * 1600 * 950);

        const int whole = results.width();
        user.click("tool:showHistory");
        QVERIFY(user.find<QWidget>("history").isVisible() && results.width() < whole);
        user.click("shutDrawer");
        QVERIFY(!user.find<QAction>("showHistory").isChecked() && results.width() == whole);

        user.trigger("newFigure");
        user.window().resize(1366, 768);
        user.settle();
        QCOMPARE(user.window().size(), QSize(1366, 768));
        QVERIFY(results.width() > 1366 / 2);
    }

    void theToolsGiveUpTheirWordsBeforeALongQuestionIsCut()
    {
        const WindowDriver user(toyCatalog());
        const std::string question = "How much of its peak does each DRAM give to streams, tiles and scattered reads?";
        user.start("simulator: toy\nquestion: " + question);
        QCOMPARE(dynamic_cast<LineLabel&>(user.find<QLabel>("question")).shownText(), toQt(question));
        user.start("simulator: toy\nquestion: Why?");
        QCOMPARE(user.find<QToolButton>("tool:undo").toolButtonStyle(), Qt::ToolButtonTextBesideIcon);
    }

    void theToolBarUndoesAndRedoes()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 2}");
        QVERIFY(!user.find<QAbstractButton>("tool:undo").isEnabled());
        user.type("field:size", "3");
        user.click("tool:undo");
        QCOMPARE(user.comparison().field(0, "size").integer(), 2);
        user.click("tool:redo");
        QCOMPARE(user.comparison().field(0, "size").integer(), 3);
    }

    void thePaletteListsEveryActionStudyAndSetting()
    {
        const WindowDriver user(builtInCatalog());
        user.click("simulator:systolic");
        QLineEdit& search = openPalette(user);
        const auto finds = [&, &list = user.find<QListWidget>("commands")](const QString& words, const QString& title) {
            search.setText(words);
            return !list.findItems(title, Qt::MatchExactly).empty();
        };
        for (const QAction* menu : user.window().menuBar()->actions()) {
            for (const QAction* action : menu->menu()->actions()) {
                const QString title = action->text().remove('&');
                QVERIFY2(action->isSeparator() || !action->isEnabled() || action->objectName() == "commandPalette" ||
                             finds(title, title),
                         qPrintable(title));
            }
        }
        for (const auto& [name, study] : bundledStudies(builtInCatalog())) {
            QVERIFY2(finds(toQt(name), toQt(study.question)), name.c_str());
        }
        for (const Parameter& parameter : builtInCatalog().at("systolic").descriptor().parameters) {
            QVERIFY2(!parameter.appliesWhen.empty() || finds(toQt(parameter.name), toQt(parameter.label)),
                     parameter.name.c_str());
        }
    }

    void thePaletteRunsWhatIsChosen()
    {
        const WindowDriver user(builtInCatalog());
        command(user, "dataflows");
        QCOMPARE(user.comparison().experiment().study.title, "Systolic dataflows");
        command(user, "clock_mhz=432");
        QCOMPARE(user.comparison().field(0, "clock_mhz").number(), 432.0);
        command(user, "mac_pj");
        QVERIFY(user.find<QWidget>("field:mac_pj").isAncestorOf(user.window().focusWidget()));
        QVERIFY(!user.window().focusWidget()->visibleRegion().isEmpty());
        command(user, "table");
        QCOMPARE(user.window().workspace().pages()->currentTitle(), "Table");
        command(user, "dark theme");
        QVERIFY(colourOf(Role::Page).lightness() < 128);
    }

    void theThemesMarksCanBeDrawn()
    {
        const WindowDriver user(toyCatalog());
        QVERIFY2(!QPixmap(":/accelscope/marks/check-lg.svg").isNull(), "Qt's SVG plugins are not installed");
    }

    void everyControlHasANameAndTakesTheFocus()
    {
        const WindowDriver user(builtInCatalog());
        QStringList faults;
        const auto check = [&] { return checkControls(user.window(), faults); };
        QVERIFY(check() > 20); // a dozen studies, and the ways to start and to find others
        for (const char* study : {"ebatch-step-limit", "eyeriss-dataflow", "systolic-dataflows", "flush-malig76"}) {
            user.click(QString("study:") + study);
            PageStack& pages = *user.window().workspace().pages();
            for (const QString& page : pages.titles()) {
                pages.showTab(page);
                user.settle();
                QVERIFY(check() > 15);
            }
        }
        for (const char* action : {"showHistory", "annotate", "newFigure", "export", "commandPalette"}) {
            user.trigger(action);
            check();
            for (QDialog* dialog : user.window().findChildren<QDialog*>()) {
                dialog->reject();
            }
        }
        faults.removeDuplicates();
        for (const QString& fault : faults) {
            qInfo().noquote() << fault;
        }
        QVERIFY(faults.empty());
    }

    void aStudyThatCannotRunSaysWhyInPlaceOfAnothersResults()
    {
        const WindowDriver user(toyCatalog());
        user.start("title: First\nsimulator: toy");
        user.start("title: Second\nsimulator: toy\nparameters: {size: 666}");
        QVERIFY(notice(user).startsWith("This study could not run") && notice(user).contains("is cursed"));
        QCOMPARE(user.find<QLabel>("question").text(), "Second");
        QVERIFY(!user.window().workspace().pages()->isVisible());
        user.type("field:size", "5");
        QCOMPARE(notice(user), "");

        user.type("field:size", "666");
        QCOMPARE(notice(user), ""); // the last good figures stay
        QVERIFY(user.window().workspace().pages()->isVisible());
    }

    void aRunningStudySaysSoAndCanBeStopped()
    {
        const WindowDriver user(toyCatalog());
        user.window().session().start({.simulator = "toy", .parameters = {{"seconds", "600"}}});
        QVERIFY(notice(user).startsWith("Running the study"));
        user.click("step:Stop");
        QVERIFY(!user.window().isBusy() && !notice(user).startsWith("Running"));
    }

    void anInfeasibleDesignWithoutAPictureGivesItsReasonAndAWayBack()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: ipu\nparameters: {workload: resnet50, ipus: 4}\n"
                   "figures: [{name: layers, kind: network}]");
        QCOMPARE(notice(user), "");
        user.type("field:workload", "llama3-8b-prefill");
        QVERIFY(notice(user).startsWith("This design cannot run"));
        QVERIFY(notice(user).contains(toQt(user.comparison().runs().at(0).reason).mid(1)));
        user.click("step:Undo");
        QCOMPARE(notice(user), "");
    }

    void aFigureWhoseFilterAnEditEmptiesStaysAndSaysSo()
    {
        const WindowDriver user(toyCatalog());
        user.start(
            "simulator: toy\nparameters: {size: [2, 4]}\nfigures: [{name: few, kind: bar, y: speed, filter: size<5}]");
        user.type("field:size", "8,16");
        VERIFY_CONTAINS(user.figure("few").canvas().scene().plot->problem, "size<5");
    }

    void aStudyWithNothingToDrawOffersAFigure()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nfigures: [{name: none, kind: bar, y: speed, filter: size>99}]");
        QVERIFY(notice(user).startsWith("No figure has anything to draw"));
        user.click("step:Add a figure");
        QCOMPARE(notice(user), "");
    }

    void theTimelineIsThatOfTheRunThatWasOpened()
    {
        const WindowDriver user(builtInCatalog());
        user.click("study:ebatch-epur");
        user.showTab("figureTabs", "Overview");
        const PlotPoint point =
            user.figure("latency-load").canvas().scene().plot->panels.at(0).as<Chart>().series.at(0).points.at(3);
        const QPoint at = user.pointOf("latency-load", point.x, point.y);
        QTest::mouseClick(&user.figure("latency-load"), Qt::LeftButton, {}, at);
        QTest::mouseDClick(&user.figure("latency-load"), Qt::LeftButton, {}, at);
        user.settle();
        user.showTab("figureTabs", "Timeline");
        const Plot& plot = *user.figure("timeline").canvas().scene().plot;
        QCOMPARE(user.comparison().field(plot.panels.at(0).run, "load_rps").number(), point.x);
        QCOMPARE(user.comparison().field(plot.panels[0].run, "policy").toString(), "padding");
        QVERIFY(plot.panels[0].as<TimelinePanel>().timeline->tracks.size() > 6);
        QVERIFY(!toQt(plot.figure.title).contains("Twenty requests"));
    }

    void aRunWithoutATimelineLeavesTheTabAndSaysSo()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: batching\nparameters: {requests: 30}\n"
                   "cases: [{name: none, parameters: {timeline_spans: 0, seed: 1..7}}, {name: whole}]\n"
                   "figures: [{name: b, kind: scatter, x: seed, y: latency_p99_ms, case: none, series: seed},\n"
                   "          {name: t, tab: Timeline, kind: timeline, table: lanes, case: whole}]");
        emit user.figure("b").runOpened(0);
        user.showTab("figureTabs", "Timeline");
        VERIFY_CONTAINS(user.figure("t").canvas().scene().plot->footnote(), "The selected runs have no such timeline.");
    }

    void titlesFollowTheChoicesThatTheyName()
    {
        const WindowDriver user(builtInCatalog());
        user.click("study:flush-malig76");
        command(user, "gpu=malig76,adreno640");
        QCOMPARE(user.find<QLabel>("question").text(), "How often should an engine flush to Mali G76 and Adreno 640?");
        command(user, "gpu=adreno640");
        QCOMPARE(user.comparison().experiment().summary.title, "Flush periods on Adreno 640");

        user.start("simulator: systolic\nparameters: {config: tpu-v1, workload: alexnet, batch: [1, 2]}");
        QCOMPARE(user.comparison().experiment().summary.title, "Systolic array: TPU v1, AlexNet by batch");
    }

    void anEditOfADiagramIsNamedForWhatItDoesAndKeepsTheTitle()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 7]}");
        user.showTab("figureTabs", "Tree");
        for (int again = 0; again < 2; ++again) {
            emit user.figure("tree").editChosen({"Grow to 3", {{"size", "3"}}}, 0);
            user.settle();
        }
        const Experiment& edited = user.comparison().experiment();
        QCOMPARE(edited.summary.title, "Toy by size");
        QCOMPARE(edited.cases.at(1).name + ", " + edited.cases.at(2).name, "Grow to 3, Grow to 3 (2)");
    }
};

QTEST_MAIN(FrameTest)
#include "frame_test.moc"
