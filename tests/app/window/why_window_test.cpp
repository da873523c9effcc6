#include "app/window/workspace/workspace.h"
#include "core/plot/explain/bar_rows.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "views/answer/answer_line.h"
#include "views/export/export_dialog.h"
#include "views/look.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

std::string textOf(const WindowDriver& user, const QString& label)
{
    return user.find<QLabel>(label).text().toStdString();
}

void choose(const WindowDriver& user, const QString& name, const QString& text)
{
    auto& box = user.find<QComboBox>(name);
    box.setCurrentIndex(box.findText(text, Qt::MatchContains));
    emit box.activated(box.currentIndex());
    emit box.textActivated(box.currentText());
    user.settle();
}

const Plot& plotOf(const WindowDriver& user, const QString& figure)
{
    return *user.figure(figure).canvas().scene().plot;
}

} // namespace

class WhyWindowTest : public QObject {
    Q_OBJECT

private slots:
    void theReasonStandsUnderTheAnswerAndOpensItsPage()
    {
        const WindowDriver user(builtInCatalog());
        user.start(
            "{simulator: systolic, parameters: {workload: alexnet, bandwidth: [4, 64], rows: [16, 32]}, baseline: "
            "bandwidth=4 rows=16, answer: {form: best, metric: latency_ms}}");
        VERIFY_CONTAINS(textOf(user, "answerReason"), "the largest part is DRAM");
        user.click("explainAnswer");
        QCOMPARE(plotOf(user, "why").panels.at(0).x.categories.front(), "DRAM bandwidth");
        QVERIFY(user.figure("limits").isVisible());

        user.click("choice:Tensor", "figure:why");
        QCOMPARE(plotOf(user, "why").panels.at(0).x.categories.front(), "Weights");
        user.click("whySwap");
        VERIFY_CONTAINS(textOf(user, "answerReason"), "higher with");
        choose(user, "whyMetric", "Energy");
        choose(user, "whyLayer", "conv2");
        VERIFY_CONTAINS(textOf(user, "answerReason"), "In layer conv2, energy is");
        VERIFY_CONTAINS(plotOf(user, "limits").footnote(), "the bound of conv2");

        user.click("exportFigure", "figure:why");
        QVERIFY(user.window().findChild<ExportDialog*>() != nullptr);
    }

    void oneClickRunsTrialsAndUndoReturns()
    {
        const WindowDriver user(builtInCatalog());
        user.start(
            "{simulator: systolic, parameters: {workload: alexnet, dataflow: [ws, os], rows: [16, 32]}, baseline: "
            "dataflow=ws rows=16, answer: {form: best, metric: latency_ms}}");
        for (const auto& [button, figure] :
             {std::pair("tryEffects", "effects"), {"trySurvival", "survival"}, {"trySteps", "steps"}}) {
            user.click("explainAnswer");
            choose(user, "whyFrom", "1: ");
            choose(user, "whyTo", "4: ");
            user.click(button);
            QVERIFY(user.window().session().experiment() > 1);
            QVERIFY(!plotOf(user, figure).panels.at(0).as<BarRows>().bars.empty());
            user.trigger("undo");
            QCOMPARE(user.comparison().runs().size(), 4U);
        }
    }

    void aChangeOfThemeKeepsALongAnswersSmallerType()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet}}");
        Answer answer;
        for (int word = 0; word < 60; ++word) {
            answer.sentence += "lengthy ";
        }
        user.find<AnswerLine>("answerLine").setAnswer(answer, true);
        applyAppearance(Appearance::Dark);
        QCOMPARE(user.find<QLabel>("answer").font().pointSizeF(), fontOf(Type::Heading).pointSizeF());
    }

    void noReasonIsGivenByAMetricInWhichTheWinnerLoses()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet, rows: [128, 16]}, "
                   "answer: {form: best, metric: utilization}}");
        QVERIFY(user.comparison().field(1, "utilization").number() >
                user.comparison().field(0, "utilization").number());
        QCOMPARE(textOf(user, "answerReason"), "");
        user.click("explainAnswer");
        VERIFY_CONTAINS(textOf(user, "answerReason"), "higher with 16 rows");
    }

    void anAnswerWithoutAReasonKeepsNoRoomForOne()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet, dataflow: [ws, os]}}");
        const QLabel& reason = user.find<QLabel>("answerReason");
        QVERIFY(reason.isVisible());
        user.click("explainAnswer");
        user.click("tryEffects");
        QCOMPARE(reason.text(), "");
        QVERIFY(reason.isHidden());
    }

    void aLoneRunIsToldItsBound()
    {
        const WindowDriver user(builtInCatalog());
        user.start("{simulator: systolic, parameters: {workload: alexnet, bandwidth: 4}}");
        VERIFY_CONTAINS(textOf(user, "answerReason"), "The bound is DRAM bandwidth");
        QVERIFY(user.find<QWidget>("answerLine").height() <
                7 * user.find<QLabel>("answerReason").fontMetrics().height());
        user.click("explainAnswer");
        QVERIFY(user.find<QPushButton>("tryEffects").isEnabled() && !user.find<QPushButton>("trySteps").isEnabled());
        // Editing one of the page's figures makes it the study's.
        user.click("editFigure", "figure:limits");
        QCOMPARE(user.window().session().study().figures.back().kind, FigureKind::Limits);
    }
};

QTEST_MAIN(WhyWindowTest)
#include "why_window_test.moc"
