#include "app/workbench/drafter.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/plot/kinds/chart.h"
#include "core/study/study_file.h"
#include "database/history.h"
#include "simulators/simulators.h"
#include "tests/app/window/slider_grip.h"
#include "tests/support/toy.h"
#include "views/form/controls/slider_stops.h"
#include "views/form/study_edits.h"

#include <QAbstractButton>
#include <QAccessible>
#include <QApplication>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QScrollArea>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

const std::string threeCases = R"(simulator: toy
parameters: {gain: 2}
cases: [{name: a, parameters: {size: 2..6:2}}, {name: b, parameters: {size: 2..6:2, gain: 3}},
        {name: c, parameters: {size: 9}}])";

template <typename Widget>
Widget& partOf(const WindowDriver& user, const QString& parameter, const QString& name = {})
{
    return user.find<Widget>(name, &user.find<QWidget>("field:" + parameter));
}

/// As it reads without the focus.
QString shownValue(const WindowDriver& user, const QString& parameter)
{
    partOf<QLineEdit>(user, parameter).clearFocus();
    return partOf<QLineEdit>(user, parameter).text();
}

std::string inRuns(const WindowDriver& user, const std::string& field)
{
    std::vector<std::string> values;
    for (std::size_t run = 0; run < user.comparison().runs().size(); ++run) {
        values.push_back(user.comparison().field(run, field).toString());
    }
    return joined(values, "|");
}

std::int64_t revisions(const WindowDriver& user)
{
    Database database(user.path("window.db").toStdString());
    return History(database).list().at(0).revisions;
}

QStringList shownFields(const WindowDriver& user)
{
    QStringList names;
    for (const QWidget* field : user.window().findChildren<QWidget*>(QRegularExpression("^field:"))) {
        if (field->isVisible()) {
            names << field->objectName().section(':', 1);
        }
    }
    return names;
}

void chooseFromMenu(const WindowDriver& user, const QString& parameter, const QString& text)
{
    user.click("more", "field:" + parameter);
    auto& menu = partOf<QMenu>(user, parameter);
    const QList<QAction*> actions = menu.actions();
    QAction* const* chosen = findBy(actions, text, &QAction::text);
    QVERIFY2(chosen != nullptr, qPrintable(text));
    (*chosen)->trigger();
    menu.close();
    user.settle();
}

} // namespace

class FormTest : public QObject {
    Q_OBJECT

private slots:
    void aDragMovesTheFiguresAndStoresOneRevision()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {kind: [plain, fancy]}");
        const auto bar = [&] {
            return user.figure("speed").canvas().scene().plot->panels.at(0).as<Chart>().series.at(0).points.at(0).y;
        };
        SliderGrip grip(user, "size", 4);
        for (const double size : {6, 8, 16}) {
            grip.moveTo(size);
            user.settle();
            QCOMPARE(bar(), size);
            QCOMPARE(shownValue(user, "size"), QString::number(size));
            QCOMPARE(user.window().session().experiment(), 0);
        }
        QCOMPARE(revisions(user), 1);
        grip.letGo();
        user.settle();
        QCOMPARE(bar(), 16.0);
        QCOMPARE(revisions(user), 2);
        QCOMPARE(user.window().session().undoStack().count(), 1);
        QCOMPARE(user.window().session().undoStack().undoText(), "set Size to 16");
    }

    void ofManyQuickMovesOnlyTheFirstAndTheNewestAreDrawn()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy");
        std::vector<std::string> drawn;
        SliderGrip grip(user, "size", 4);
        const QObject untilTheEnd;
        connect(&user.window().session(), &Session::comparisonChanged, &untilTheEnd,
                [&] { drawn.push_back(inRuns(user, "size")); });
        for (const double size : {5, 6, 7, 8, 10}) {
            grip.moveTo(size);
        }
        user.settle();
        QCOMPARE(joined(drawn, " "), "5 10"s);
    }

    void aDragThatIsCalledOffStoresNothing()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy");
        SliderGrip grip(user, "size", 4);
        grip.moveTo(8);
        user.settle();
        QTest::keyClick(&grip.slider(), Qt::Key_Escape);
        grip.letGo();
        user.settle();
        QCOMPARE(inRuns(user, "size"), "4"s);
        QCOMPARE(shownValue(user, "size"), "4");
        QCOMPARE(user.window().session().experiment(), 1);
        QCOMPARE(revisions(user), 1);
    }

    void aDraftHasItsTimeline()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {kind: [plain, fancy]}\nfigures: [{name: time, kind: timeline}]");
        const double before = user.figure("time").canvas().scene().plot->panels.at(1).x.high;
        SliderGrip(user, "size", 4).moveTo(8);
        user.settle();
        QCOMPARE(user.figure("time").canvas().scene().plot->panels.at(1).x.high, 2 * before);
    }

    void aSlowStudyIsDraftedWithShortcutsThatItNames()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: batching\nparameters: {network: gnmt, policy: ebatch, max_steps: best, seed: 1..2, "
                   "requests: 2000}");
        Experiment slow = user.comparison().experiment();
        slow.runs[0].seconds = 10;
        Drafter drafter(builtInCatalog(),
                        std::make_shared<Comparison>(std::make_shared<Experiment>(slow), builtInCatalog()), {});
        Study study = slow.study;
        assign(study.parameters, {"lanes", "32"});
        const DraftRuns draft = drafter.draft(study, {}).value();
        QCOMPARE(joined(draft.shortcuts, ", "), "one seed, 1,000 requests, settings as last tuned"s);
        QCOMPARE(draft.experiment.runs.size(), 1U);
        QCOMPARE(draft.experiment.runs[0].metrics["completed"].integer(), 1000);
        QCOMPARE("max_steps=" + draft.experiment.runs[0].parameters["max_steps"].toString(),
                 slow.runs[0].metrics["best_settings"].text());

        assign(study.parameters, {"requests", "1500,3000"});
        QCOMPARE(drafter.draft(study, {}).value().experiment.runs.at(1).metrics["completed"].integer(), 3000);
    }

    void aRangeHasTwoHandlesAndAStep()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 10..35:10}");
        QCOMPARE(shownValue(user, "size"), "10 to 30"); // 35 is never run
        SliderGrip high(user, "size", 30);
        high.moveTo(50);
        high.letGo();
        SliderGrip low(user, "size", 10);
        low.moveTo(20);
        low.letGo();
        user.settle();
        QCOMPARE(inRuns(user, "size"), "20|30|40|50"s);
        QCOMPARE(partOf<QLabel>(user, "size", "count").text(), "4 values, in steps of");
        auto& step = partOf<QLineEdit>(user, "size", "step");
        step.clear();
        QTest::keyClicks(&step, "x2\r");
        user.settle();
        QCOMPARE(inRuns(user, "size"), "20|40"s);
        QCOMPARE(step.text(), "×2");

        chooseFromMenu(user, "size", "Only 40");
        chooseFromMenu(user, "size", "Sweep 10 to 160, in steps of ×2");
        QCOMPARE(inRuns(user, "size"), "10|20|40|80|160"s);
    }

    void aLongRangeEndsAtItsLastValue()
    {
        const Parameter seeds{.name = "seed"};
        QCOMPARE(readableText(seeds, "1..900000:7"), "1 to 899,998"s);
        QCOMPARE(numbersIn(seeds, "1..900000:7").count, parseValueSet(seeds, "seed", "1..900000:7").size());
    }

    void sizesAndRatesReadAndAreTypedWithTheirUnits()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: systolic\nparameters: {workload: alexnet, ifmap_kib: 2048, bandwidth: 32}");
        user.find<StudyForm>({}).reveal("ifmap_kib");
        QCOMPARE(shownValue(user, "ifmap_kib"), "2 MiB");
        user.type("field:ifmap_kib", "512KiB to 1MiB:x2");
        QCOMPARE(inRuns(user, "ifmap_kib"), "512|1024"s);
        QCOMPARE(shownValue(user, "ifmap_kib"), "512 KiB to 1 MiB");

        user.type("field:clock_mhz", "2GHz");
        user.find<StudyForm>({}).reveal("bandwidth");
        QCOMPARE(partOf<QLabel>(user, "bandwidth", "notes").text(), "64 GB/s at 2 GHz");
        user.type("field:bandwidth", "25.6GB/s");
        QCOMPARE(inRuns(user, "bandwidth"), "12.8|12.8"s);
        SliderGrip grip(user, "bandwidth", 25.6);
        grip.moveTo(50);
        grip.letGo();
        user.settle();
        QCOMPARE(shownValue(user, "bandwidth"), "50 GB/s");
        QCOMPARE(inRuns(user, "bandwidth"), "25|25"s);
    }

    void wordsReadAsSizesAndStateTheirWidth()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: spatial\nparameters: {arch: eyeriss, workload: alexnet, scheduler: random, steps: 20}");
        user.find<StudyForm>({}).reveal("global_buffer_words");
        QCOMPARE(shownValue(user, "global_buffer_words"), "108 KiB");
        QCOMPARE(partOf<QLabel>(user, "global_buffer_words", "notes").text(), "55,296 words of 16 bits");
        user.type("field:global_buffer_words", "1MiB");
        QCOMPARE(shownValue(user, "global_buffer_words"), "1 MiB");
        QVERIFY(partOf<QLabel>(user, "global_buffer_words", "error").isHidden());
    }

    void aDragIsKeptWhenAScriptsParametersArrive()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: batching, parameters: {policy: padding, requests: 100, lanes: 8}}");
        Study study = user.window().session().study();
        study.parameters.front() = {"policy", "script"};
        user.window().session().edit(study, "use a script");
        auto& slider = partOf<ValueSlider>(user, "lanes", "slider");
        slider.setFocus();
        QTest::keyPress(&slider, Qt::Key_Right);
        const double dragged = slider.values().at(0);
        user.settle();
        QVERIFY(dragged > 8);
        QVERIFY(user.window().session().experiment() != 0);
        QCOMPARE(user.comparison().field(0, "lanes").number(), dragged);
        QCOMPARE(user.comparison().field(0, "policy").toString(), std::string("script"));
    }

    void everyStopOfEverySliderIsAValueThatItsParameterTakes()
    {
        for (const auto& simulator : builtInCatalog().simulators()) {
            for (const Parameter& parameter : simulator->descriptor().parameters) {
                if (!isNumeric(parameter) || parameter.isFamily()) {
                    continue;
                }
                const std::vector<double> stops =
                    sliderStops(parameter, numbersIn(parameter, parameter.fallback.toString()));
                QVERIFY2(stops.size() >= 2 && stops.size() <= 160, parameter.name.c_str());
                for (const double stop : stops) {
                    const std::string text =
                        editableText(parameter, textOf(parameter, {.numbers = {stop}, .unit = parameter.unit}));
                    QCOMPARE(parseValue(parameter, parameter.name, text).number(), stop);
                }
            }
        }
    }

    void aChangedValueIsMarkedAndHasAWayBack()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {kind: fancy, size: 5}");
        QCOMPARE(shownValue(user, "gain"), "2");
        QCOMPARE(partOf<QLabel>(user, "gain", "mark").text(), "estimated");
        QVERIFY(!partOf<QWidget>(user, "size", "restore").isVisible());
        user.type("field:size", "7");
        user.type("field:gain", "3");
        QVERIFY(partOf<QLineEdit>(user, "size").property("changed").toBool());
        QVERIFY(!partOf<QLabel>(user, "gain", "mark").isVisible());
        user.click("restore", "field:size");
        user.click("restore", "field:gain");
        QVERIFY(user.window().session().study() == user.window().session().origin());
        QVERIFY(!partOf<QWidget>(user, "size", "restore").isVisible());
        QVERIFY(partOf<QLabel>(user, "gain", "mark").isVisible());
    }

    void casesAreNamedWithWhatTheyOverride()
    {
        const WindowDriver user(toyCatalog());
        user.start(threeCases);
        QCOMPARE(user.find<QLabel>("overrides", &user.find<QWidget>("case:b")).text(), "Size: 2 to 6 · Gain: 3");
        QCOMPARE(shownValue(user, "size"), "2 to 6");
        QCOMPARE(partOf<QLabel>(user, "size", "notes").text(), "In the case “c”: 9");
        QCOMPARE(partOf<QLabel>(user, "gain", "notes").text(), "In the case “b”: 3");

        user.type("field:size", "5"); // it stands for a and b alike
        QCOMPARE(inRuns(user, "size"), "5|5|9"s);
        user.click("case:c");
        QCOMPARE(shownValue(user, "size"), "9");
        user.type("field:gain", "7");
        QCOMPARE(inRuns(user, "gain"), "2|3|7"s);
        user.click("allCases");
        user.click("restore", "field:size");
        QCOMPARE(inRuns(user, "size"), "2|4|6|2|4|6|9"s);
    }

    void aChipComparesMethodsButSwitchesHardware()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: mobile-gpu\nparameters: {gpu: malig76, engine: tflite}");
        user.click("adreno650", "field:gpu");
        user.click("acl", "field:engine");
        QCOMPARE(inRuns(user, "gpu") + " " + inRuns(user, "engine"), "adreno650|adreno650 tflite|acl"s);
        QCOMPARE(shownValue(user, "enqueue_us"), "2 or 17 µs");
        QTest::mouseDClick(&partOf<QAbstractButton>(user, "engine", "acl"), Qt::LeftButton);
        QTest::mouseClick(&partOf<QAbstractButton>(user, "gpu", "malig76"), Qt::LeftButton, Qt::ControlModifier);
        user.settle();
        QCOMPARE(inRuns(user, "gpu") + " " + inRuns(user, "engine"), "adreno650|malig76 acl|acl"s);
        user.click("acl", "field:engine"); // the last one stays on
        QVERIFY(partOf<QAbstractButton>(user, "engine", "acl").isChecked());
    }

    void aSearchFindsTheSettingsThatAreFolded()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: ipu");
        QVERIFY(!shownFields(user).contains("link_gb_per_s"));
        user.type("settingSearch", "gateway BANDW");
        QCOMPARE(shownFields(user).join(' '), "gateway_gb_per_s link_efficiency");
        user.type("settingSearch", "zzz");
        QVERIFY(user.find<QLabel>("noMatch").isVisible());
        QVERIFY(user.find<StudyForm>({}).reveal("host_gb_per_s"));
        user.settle();
        QVERIFY(!partOf<QLineEdit>(user, "host_gb_per_s").visibleRegion().isEmpty());
        QCOMPARE(user.window().focusWidget(), &partOf<QLineEdit>(user, "host_gb_per_s"));
        QVERIFY(!user.find<StudyForm>({}).reveal("global_batch")); // it does not apply
    }

    void whatWasTypedIsNeverLost()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 4]}");
        user.type("field:derived", "worth: speed/cost");
        QCOMPARE(inRuns(user, "worth"), "0.5|0.25"s);
        user.type("field:derived", "speed*2");
        user.type("field:gain", "-1");
        user.click("addFigure");
        user.type("field:size", "3");
        QCOMPARE(shownValue(user, "derived"), "speed*2");
        QVERIFY(partOf<QLabel>(user, "derived", "error").text().contains("needs a name"));
        QCOMPARE(shownValue(user, "gain"), "-1");
        QVERIFY(partOf<QLineEdit>(user, "gain").property("invalid").toBool());

        QTest::keyClick(&partOf<QLineEdit>(user, "derived"), Qt::Key_Escape);
        QCOMPARE(shownValue(user, "derived"), "worth: speed/cost");
        QVERIFY(partOf<QLabel>(user, "derived", "error").isHidden());
    }

    void aValueThatFailsLeavesTheLastStoredFiguresNotADraft()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 664..665}");
        SliderGrip grip(user, "size", 665);
        grip.moveTo(667);
        user.settle();
        QCOMPARE(user.find<QLabel>("draft").text(), "Not drawn: size: is cursed");
        grip.letGo();
        user.settle();
        QCOMPARE(partOf<QLabel>(user, "size", "error").text(), "is cursed");
        QCOMPARE(inRuns(user, "size"), "664|665"s);
        QVERIFY(user.find<QLabel>("draft").isHidden());
    }

    void theKeyboardReachesAndWorksEveryControlInOrder()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 2..4}");
        user.window().activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&user.window()));
        user.find<StudyForm>({}).reveal("kind");
        QStringList names;
        for (int presses = 0; presses < 7; ++presses) {
            names << QAccessible::queryAccessibleInterface(QApplication::focusWidget())->text(QAccessible::Name);
            if (presses == 4) {
                QTest::keyClick(QApplication::focusWidget(), Qt::Key_Right);
            }
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        }
        user.settle();
        QCOMPARE(names.join('|'),
                 "Kind: Plain|Kind: Fancy|Size|Size slider|Size slider|Choose or compare values of Size|Step of Size");
        QCOMPARE(inRuns(user, "size"), "2|3|4|5"s);
    }

    void theFormOfEveryStudyFitsANarrowPanel()
    {
        for (const auto& [name, study] : bundledStudies(builtInCatalog())) {
            InputLibrary inputs;
            StudyForm form(builtInCatalog());
            form.setStudy(study, study);
            form.setSettings(effectiveSettings(study, builtInCatalog(), inputs));
            for (const Parameter& parameter : form.settings()) {
                form.reveal(QString::fromStdString(parameter.name));
            }
            form.resize(290, 700);
            form.show();
            QCoreApplication::processEvents();
            const auto* scroll = form.findChild<QScrollArea*>();
            QVERIFY2(scroll->widget()->width() <= scroll->viewport()->width(), name.c_str());
        }
    }
};

QTEST_MAIN(FormTest)
#include "form_test.moc"
