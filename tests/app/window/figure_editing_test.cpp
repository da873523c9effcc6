// Can a figure be changed where it stands, with the result in view?

#include "app/window/workspace/workspace.h"
#include "core/base/collections.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/toy.h"
#include "views/figures/figure_board.h"

#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

const std::string costs = "simulator: toy\nparameters: {kind: [plain, fancy], size: [100, 200]}\n"
                          "figures: [{name: f, y: cost, legend: top}]";

const Plot& shownPlot(const WindowDriver& user)
{
    return *user.figure("f").canvas().scene().plot;
}

void clickAt(const WindowDriver& user, QPointF at)
{
    QTest::mouseClick(&user.figure("f"), Qt::LeftButton, {}, at.toPoint());
}

void clickText(const WindowDriver& user, const std::string& text)
{
    const PlacedText* placed = findBy(user.figure("f").canvas().layout().texts, text, &PlacedText::source);
    QVERIFY2(placed != nullptr, text.c_str());
    clickAt(user, placed->rect.center());
}

} // namespace

class FigureEditingTest : public QObject {
    Q_OBJECT

private slots:
    void aTitleALabelAndANameAreSetByClickingThem()
    {
        const WindowDriver user(toyCatalog());
        user.start(costs);
        QTest::mouseClick(&user.find<QLabel>("figureTitle"), Qt::LeftButton);
        user.type("partField", "<b>Mine</b>");
        QCOMPARE(user.find<QLabel>("figureTitle").text(), "<b>Mine</b>");
        clickText(user, "Cost");
        user.type("partField", "Energy");
        QCOMPARE(shownPlot(user).panels.at(0).y.title(), "Energy (nJ)"s);
        clickText(user, "Fancy");
        user.type("partField", "Ours");
        clickText(user, "Ours");
        user.type("partField", "This work");
        QCOMPARE(shownPlot(user).legend.at(1).label, "This work"s);
        QVERIFY(user.window().session().study().figures.at(0).rename == std::vector{"Fancy=This work"s});
        clickText(user, "This work");
        user.type("partField", "");
        QCOMPARE(shownPlot(user).legend.at(1).label, "Fancy"s);

        clickText(user, "Plain");
        QTest::keyClicks(&user.find<QLineEdit>("partField"), "never");
        QTest::keyClick(&user.find<QLineEdit>("partField"), Qt::Key_Escape);
        user.settle();
        QVERIFY(user.find<QLineEdit>("partField").isHidden() && shownPlot(user).figure.rename.empty());
    }

    void editsOfACardThatLagsBehindAreAllKept()
    {
        const WindowDriver user(toyCatalog());
        user.start(costs);
        user.type("field:size", "666"); // it fails, so the card keeps its plot
        for (const auto& [old, text] : {std::pair("Cost", "Energy"), {"Fancy", "Ours"}, {"Plain", "Theirs"}}) {
            clickText(user, old);
            user.type("partField", text);
        }
        const Figure& figure = user.window().session().study().figures.at(0);
        QCOMPARE(figure.yLabel, "Energy"s);
        QVERIFY(figure.rename == (std::vector{"Fancy=Ours"s, "Plain=Theirs"s}));
    }

    void theEditorFollowsAnUndoAtOnceAndClosesForAnotherStudy()
    {
        const WindowDriver user(toyCatalog());
        user.start(costs);
        user.click("addFigure");
        const auto& title = user.find<QLineEdit>("key:title");
        const QString before = title.text();
        user.type("key:title", "Mine");
        Session& session = user.window().session();
        session.undoStack().undo();
        QCOMPARE(title.text(), before);

        session.start({.simulator = "toy"});
        QVERIFY(!title.isVisible());
        user.trigger("newFigure"); // before its first results, when those in hand are another study's
        QVERIFY(session.study().figures.empty());
    }

    void anEditOfferedInTheMiddleOfARedoIsIgnored()
    {
        const WindowDriver user(toyCatalog());
        user.start(costs);
        user.type("field:size", "3");
        Session& session = user.window().session();
        const Study edited = session.study();
        user.trigger("undo");
        connect(
            &session, &Session::studyChanged, &session, [&] { session.edit({.simulator = "toy"}, "leave a field"); },
            Qt::SingleShotConnection);
        user.trigger("redo");
        QVERIFY(session.study() == edited);
    }

    void aDiagramOfACaseThatHasGoneTakesNoEdit()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: [2, 4]}\ncases: [{name: a}, {name: b}]");
        Session& session = user.window().session();
        Study study = session.study();
        study.cases.pop_back();
        session.edit(study, "remove a case");
        emit user.window().workspace().board()->editChosen({.label = "Grow"}, 3);
        QVERIFY(session.study() == study);
    }

    void aLimitIsTypedInTheUnitOfItsAxis()
    {
        const WindowDriver user(toyCatalog());
        user.start(costs);
        clickAt(user, user.figure("f").canvas().layout().panels.at(0).frame.rect.topLeft() + QPointF(-12, 10));
        user.type("partField", "lots");
        QVERIFY(user.find<QLineEdit>("partField").property("invalid").toBool());
        user.type("partField", "50");
        QCOMPARE(shownPlot(user).figure.yMax, 50'000.0);
        QCOMPARE(shownPlot(user).panels.at(0).y.high, 50.0);
    }

    void theLegendIsMovedByClickingIt()
    {
        const WindowDriver user(toyCatalog());
        user.start(costs);
        clickAt(user, user.figure("f").canvas().layout().legend.at(0).icon.center());
        user.find<QMenu>("legendMenu").actions().at(3)->trigger();
        user.settle();
        const PlotLayout& layout = user.figure("f").canvas().layout();
        QVERIFY(layout.legend.at(0).icon.left() > layout.panels.at(0).frame.rect.right());
    }

    void theEditedFigureStaysInViewAndAProblemMovesNoField()
    {
        const WindowDriver user(toyCatalog());
        std::string study = "simulator: toy\nparameters: {kind: [plain, fancy], size: 1..4}\nfigures:\n";
        for (int figure = 0; figure < 6; ++figure) {
            study += "  - {y: [speed, cost]}\n";
        }
        user.start(study);
        user.click("addFigure");
        const auto isInView = [&] {
            return user.figure("figure").visibleRegion().boundingRect() == user.figure("figure").rect();
        };
        QTRY_VERIFY(isInView());
        user.type("key:panels", "kind");
        QTRY_VERIFY(isInView());
        QCOMPARE(QApplication::activeModalWidget(), nullptr);

        const QPoint before = user.find<QWidget>("key:y").mapToGlobal(QPoint());
        user.type("key:y", "sped");
        QVERIFY(user.find<QLabel>("figureProblem").text().contains("Did you mean 'speed'?"));
        QCOMPARE(user.find<QWidget>("key:y").mapToGlobal(QPoint()), before);
    }
};

QTEST_MAIN(FigureEditingTest)
#include "figure_editing_test.moc"
