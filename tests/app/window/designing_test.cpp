// Can a machine be changed on its picture, with the mouse?

#include "app/workbench/replay.h"
#include "core/base/collections.h"
#include "core/base/text.h"
#include "core/plot/machine/machine_panel.h"
#include "database/database.h"
#include "simulators/simulators.h"
#include "tests/app/window/block_clicks.h"
#include "tests/support/expectations.h"
#include "tests/support/result_tables.h"
#include "views/design/block_editor.h"
#include "views/form/controls/value_slider.h"
#include "views/form/parameter_field.h"

#include <QAbstractButton>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTimer>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string onMachine = "\nanswer: {opens_on: Machine}\n";

std::string spatialStudy(const std::string& more)
{
    return "simulator: spatial\nparameters: {workload: alexnet, steps: 200, " + more + "}" + onMachine;
}

BlockEditor& card(const WindowDriver& user)
{
    return user.find<BlockEditor>("blockEditor");
}

void press(const WindowDriver& user, const QString& button)
{
    user.click(button, "blockEditor");
}

void enter(const WindowDriver& user, const QString& name, const QString& text)
{
    auto& named = user.find<QWidget>(name, &card(user));
    auto* line = named.inherits("QLineEdit") ? static_cast<QLineEdit*>(&named) : &user.find<QLineEdit>({}, &named);
    line->selectAll();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
    user.settle();
}

void slide(const WindowDriver& user, const QString& parameter, double to)
{
    auto& slider = user.find<ValueSlider>("slider", &user.find<QWidget>("field:" + parameter, &card(user)));
    user.drag(slider, slider.placeOf(slider.values().at(0)), slider.placeOf(to));
}

const MachinePanel& machineOf(const WindowDriver& user, std::size_t panel = 0)
{
    return user.figure("machine").canvas().scene().plot->panels.at(panel).as<MachinePanel>();
}

/// From the outermost, as "NAME:instances".
std::string levelsOf(const MachinePanel& machine)
{
    using enum MachineBlock::Kind;
    std::vector<std::string> levels;
    for (const MachineBlock& block : machine.blocks) {
        if (block.kind == Dram || block.kind == Sram || block.kind == Registers) {
            levels.push_back(block.name + ":" + std::to_string(block.instances));
        }
    }
    return joined(levels, " ");
}

const Study& studyOf(const WindowDriver& user)
{
    return user.window().session().study();
}

std::string givenText(const WindowDriver& user, const std::string& parameter)
{
    const Assignment* given = findAssignment(studyOf(user).parameters, parameter);
    return given != nullptr ? given->text : "not given";
}

void exportDesign(const WindowDriver& user, const QString& path)
{
    QTimer::singleShot(0, [&] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
        static_cast<QDialog*>(dialog)->accept();
    });
    press(user, "exportDesign");
}

} // namespace

class DesigningTest : public QObject {
    Q_OBJECT

private slots:
    void aBlockIsOpenedAndWalkedFromTheKeyboard()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: systolic\nparameters: {workload: alexnet}" + onMachine);
        PlotView& view = user.figure("machine");
        view.setFocus();
        QTest::keyClick(&view, Qt::Key_Return);
        auto& menu = user.find<QMenu>("blocks");
        const QList<QAction*> blocks = menu.actions();
        menu.setActiveAction(*std::ranges::find(blocks, "Array", &QAction::text));
        QTest::keyClick(&menu, Qt::Key_Return);
        user.settle();
        QCOMPARE(card(user).block(), "Array");

        const auto& rows = user.find<QWidget>("field:rows", &card(user));
        bool reachesRows = false;
        for (int step = 0; step < 40; ++step) {
            QTest::keyClick(user.window().focusWidget(), Qt::Key_Tab);
            QVERIFY(card(user).isAncestorOf(user.window().focusWidget()));
            reachesRows = reachesRows || rows.isAncestorOf(user.window().focusWidget());
        }
        QVERIFY(reachesRows);
        QTest::keyClick(&card(user), Qt::Key_Escape);
        QCOMPARE(user.window().focusWidget(), &view);
    }

    void oneClickSetsAnEditedDesignBesideItsOriginal()
    {
        const WindowDriver user(builtInCatalog());
        user.start(spatialStudy("arch: eyeriss"));
        const auto compare = [&] {
            const auto original = user.comparison().runs().at(0).metrics["energy_pj"];
            QVERIFY(!user.find<QWidget>("againstOriginal").isVisible());
            clickBlock(user,
                       levelsOf(machineOf(user)).find("InputSpad") != std::string::npos ? "InputSpad" : "PsumSpad");
            press(user, "remove");
            const auto edited = user.comparison().runs().at(0).metrics["energy_pj"];
            QVERIFY(edited != original);
            user.click("againstOriginal");
            QCOMPARE(user.comparison().runs().size(), 2U);
            QCOMPARE(user.comparison().field(0, "energy_pj"), original);
            QCOMPARE(user.comparison().field(1, "energy_pj"), edited);
            QVERIFY(user.find<QWidget>("sideBySide").isVisible());
            user.trigger("undo");
        };
        compare();
        // A study may also begin with a design that it holds itself, whose name an edit keeps.
        user.window().session().start(Study(studyOf(user)));
        user.settle();
        compare();
    }

    void aFourLevelDesignIsBuiltSweptExportedAndReadBack()
    {
        const WindowDriver user(builtInCatalog());
        user.window().resize(1600, 950);
        user.start(spatialStudy("arch: eyeriss"));
        for (const char* scratchpad : {"InputSpad", "PsumSpad"}) {
            clickBlock(user, scratchpad);
            press(user, "remove");
        }
        clickBlock(user, "WeightSpad");
        press(user, "Inputs");
        press(user, "Outputs");
        enter(user, "blockName", "Registers");
        clickBlock(user, "GlobalBuffer");
        press(user, "addAbove");
        enter(user, "blockName", "Shared");
        QCOMPARE(levelsOf(machineOf(user)), "DRAM:1 Shared:1 GlobalBuffer:1 Registers:168");
        press(user, "moveDown");
        slide(user, "level.Shared.words", 32 * 1024);
        slide(user, "level.PE.columns", 7);
        clickBlock(user, "GlobalBuffer");
        slide(user, "level.Shared.columns", 2);
        enter(user, "designName", "Two halves");
        QCOMPARE(levelsOf(machineOf(user)), "DRAM:1 GlobalBuffer:1 Shared:2 Registers:168");
        QCOMPARE(givenText(user, "arch"), "Two halves");
        const Result& built = *user.comparison().runs().at(0).whole;
        QCOMPARE(ofBlock(built, "Shared", "bytes"), Value(32 * 1024));
        QVERIFY(flowBytes(built, "Registers", "Shared") > 0 && flowBytes(built, "GlobalBuffer", "Shared") > 0);

        clickBlock(user, "Shared");
        press(user, "sweepBlock");
        QCOMPARE(givenText(user, "level.Shared.words"), "8KiB..128KiB:x2");
        QCOMPARE(user.comparison().runs().size(), 5U);
        QCOMPARE(user.comparison().runLabel(1), "Shared size 16KiB");
        clickBlock(user, "Shared", 1);
        const Run pictured = user.comparison().runs().at(1);
        QVERIFY(pictured.metrics["energy_pj"] != user.comparison().runs().at(2).metrics["energy_pj"]);
        exportDesign(user, user.path("two.yaml"));

        user.start(spatialStudy("arch: " + user.path("two.yaml").toStdString()));
        QVERIFY(pictured.status == Status::Ok && user.comparison().runs().at(0).metrics == pictured.metrics);
    }

    void aDesignIsUndoneReplayedAndSavedWithItsStudy()
    {
        WindowDriver user(builtInCatalog());
        user.start(spatialStudy("arch: eyeriss, pe_rows: 6"));
        const Study before = studyOf(user);
        clickBlock(user, "GlobalBuffer");
        press(user, "addBelow");
        const std::string levels = "DRAM:1 GlobalBuffer:1 Buffer:1 InputSpad:84 WeightSpad:84 PsumSpad:84";
        QCOMPARE(levelsOf(machineOf(user)), levels);
        QCOMPARE(givenText(user, "pe_rows"), "not given");
        user.trigger("undo");
        QVERIFY(studyOf(user) == before && !card(user).isVisible());
        user.trigger("redo");
        const Study designed = studyOf(user);

        user.restart();
        QVERIFY(studyOf(user) == designed);
        Database database(user.path("window.db").toStdString());
        QCOMPARE(replay(database, builtInCatalog(), user.window().session().experiment(), {}).identical, 1);
        clickBlock(user, "Buffer");
        press(user, "saveDesign");
        user.start(spatialStudy("arch: simba"));
        auto& field = user.find<ParameterField>("field:arch");
        if (auto* chip = field.findChild<QAbstractButton*>("My design")) {
            QTest::mouseClick(chip, Qt::LeftButton);
        } else {
            user.type("field:arch", "My design");
        }
        user.settle();
        QVERIFY(studyOf(user).designs.size() == 1 && levelsOf(machineOf(user)) == levels);

        user.start(spatialStudy("arch: simba"));
        emit user.find<QMenu>("designs").aboutToShow();
        user.trigger("savedDesign");
        QCOMPARE(levelsOf(machineOf(user)), levels);
    }

    void aDesignThatCannotRunSaysWhyAtItsBlockAndIsMendedThroughADraft()
    {
        const WindowDriver user(builtInCatalog());
        user.start(spatialStudy("arch: eyeriss, input_buffer_words: 1"));
        clickBlock(user, "InputSpad");
        press(user, "Weights");
        const MachinePanel& machine = machineOf(user);
        QVERIFY(user.figure("machine").isVisible() && machine.isInfeasible);
        QCOMPARE(machine.block(machine.limit).name, "InputSpad");
        VERIFY_CONTAINS(machine.verdict, "InputSpad is too small");
        VERIFY_CONTAINS(user.find<QLabel>("blockFault").text().toStdString(), "InputSpad is too small");

        std::vector<Value> steps;
        connect(&user.window().session(), &Session::comparisonChanged, this,
                [&] { addUnique(steps, user.comparison().runs().at(0).parameters["steps"]); });
        enter(user, "field:level.InputSpad.words", "32");
        QVERIFY(steps == std::vector<Value>({100, 200}));
        QVERIFY(!machineOf(user).isInfeasible && !user.find<QLabel>("blockFault").isVisible());

        user.start("simulator: ipu\nparameters: {workload: llama3-8b-prefill, ipus: 2}" + onMachine);
        QVERIFY(user.figure("machine").isVisible());
        QVERIFY(machineOf(user).block(machineOf(user).limit).name.starts_with("IPU "));
    }

    void aNameThatIsTakenIsRefusedInTheCard()
    {
        const WindowDriver user(builtInCatalog());
        user.start(spatialStudy("arch: eyeriss"));
        const Study before = studyOf(user);
        clickBlock(user, "GlobalBuffer");
        for (const auto& [line, name] : {std::pair("blockName", "pe"), {"designName", "Simba"}}) {
            enter(user, line, name);
            VERIFY_CONTAINS(user.find<QLabel>("blockError").text().toStdString(), "is named");
        }
        QVERIFY(studyOf(user) == before);
    }

    void sideBySideOnlyTheClickedDesignChanges()
    {
        const WindowDriver user(builtInCatalog());
        user.start(spatialStudy("arch: [simba, eyeriss]") + "baseline: arch=eyeriss");
        const std::string simba = user.comparison().runs().at(0).digest;
        user.showTab("figureTabs", "Side by side");
        clickBlock(user, user.find<PlotView>("sidePicture", &user.find<QWidget>("column:1")), "GlobalBuffer");
        enter(user, "field:level.GlobalBuffer.words", "64KiB");
        QCOMPARE(givenText(user, "arch"), "simba,My design");
        QCOMPARE(studyOf(user).baseline, "arch='My design'");
        press(user, "addBelow");
        press(user, "sweepBlock");
        QCOMPARE(user.comparison().runs().size(), 6U);
        QCOMPARE(user.comparison().runs().at(0).digest, simba);
    }

    void everySimulatorsBlocksOfferTheirSettings_data()
    {
        QTest::addColumn<QString>("study");
        QTest::addColumn<QString>("block");
        QTest::addColumn<QString>("parameter");
        QTest::newRow("batching") << "batching\nparameters: {requests: 200}" << "Lane" << "lanes";
        QTest::newRow("systolic") << "systolic\nparameters: {workload: alexnet}" << "Chip" << "node_nm";
        QTest::newRow("phone") << "mobile-gpu\nparameters: {workload: squeezenet}" << "GPU" << "batch_us";
        QTest::newRow("ipu") << "ipu\nparameters: {workload: resnet50, ipus: 4}" << "Pod" << "ipus";
        QTest::newRow("spatial") << "spatial\nparameters: {workload: alexnet, steps: 100}" << "PE" << "pes";
    }

    void everySimulatorsBlocksOfferTheirSettings()
    {
        QFETCH(QString, study);
        QFETCH(QString, block);
        QFETCH(QString, parameter);
        const WindowDriver user(builtInCatalog());
        user.start("simulator: " + study.toStdString() + onMachine);
        clickBlock(user, block.toStdString());
        QVERIFY(user.window().rect().contains(card(user).mapTo(&user.window(), card(user).rect().bottomRight())));
        enter(user, "field:" + parameter, "16,32");
        QCOMPARE(givenText(user, parameter.toStdString()), "16,32");
        QCOMPARE(user.figure("machine").canvas().scene().plot->panels.size(), 2U);
        QTest::keyClick(&card(user), Qt::Key_Escape);
        QVERIFY(!card(user).isVisible());
    }

    void aSettingInWhichCasesDifferChangesInTheClickedCase()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: systolic\nparameters: {workload: alexnet}\ncases: [{name: a}, {name: b, parameters: "
                   "{node_nm: 22}}]" +
                   onMachine);
        clickBlock(user, "Chip", 1);
        enter(user, "field:node_nm", "16");
        enter(user, "field:clock_mhz", "500");
        QCOMPARE(findAssignment(studyOf(user).cases[1].parameters, "node_nm")->text, "16");
        QVERIFY(givenText(user, "node_nm") == "not given" && givenText(user, "clock_mhz") == "500");
    }
};

QTEST_MAIN(DesigningTest)
#include "designing_test.moc"
