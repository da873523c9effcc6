#include "core/io/files.h"
#include "core/study/study_file.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/reference.h"
#include "views/editor/code_edit.h"

#include <QLabel>
#include <QSignalSpy>
#include <QTest>
#include <QTextBlock>
#include <QToolButton>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

const std::string smallStudy = "{simulator: batching, parameters: {network: gnmt, requests: 200, policy: [padding]}}";

/// Returns once the edit has run: after a pause, or else at once, as when the user leaves the editor.
void typeOver(const WindowDriver& user, const QString& old, const QString& text, bool pauses = false)
{
    auto& code = user.find<CodeEdit>("code");
    code.moveCursor(QTextCursor::Start);
    QVERIFY(code.find(old));
    QSignalSpy edits(&user.window().session(), &Session::studyChanged);
    QTest::keyClicks(&code, text);
    if (!pauses) {
        emit code.left();
    }
    QVERIFY(!edits.empty() || edits.wait(60'000));
    user.settle();
}

double meanLatencyOf(const WindowDriver& user, std::size_t run)
{
    return user.comparison().field(run, "latency_mean_ms").number();
}

std::string messageOf(const WindowDriver& user)
{
    return user.find<QLabel>("codeMessage").text().toStdString();
}

} // namespace

class ScriptWindowTest : public QObject {
    Q_OBJECT

private slots:
    void theGalleryOpensAnExampleBesideTheBuiltInPolicies()
    {
        const WindowDriver user(builtInCatalog());
        user.click("writeOwn");
        const auto& code = user.find<CodeEdit>("code");
        QVERIFY(code.isVisible() && code.toPlainText().startsWith("-- Shortest first"));
        QCOMPARE(user.comparison().runs().size(), 15);
        QVERIFY(user.figure("latency-load").isVisible());
        QVERIFY(user.find<QWidget>("field:script.slice_steps").isVisible());
        const auto colourOfLine = [&](int line) {
            return code.document()
                ->findBlockByNumber(line - 1)
                .layout()
                ->formats()
                .value(0)
                .format.foreground()
                .color();
        };
        QVERIFY(colourOfLine(1) != colourOfLine(5));                    // a comment, and a keyword
        QCOMPARE(colourOfLine(code.blockCount() - 1), colourOfLine(1)); // the end of a long comment
    }

    void figuresAndSettingsFollowTheTyping()
    {
        const WindowDriver user(builtInCatalog());
        user.start(smallStudy);
        user.click("invitation");
        QCOMPARE(user.find<QToolButton>("invitation").text(), "Edit my-policy.lua");
        const double padding = meanLatencyOf(user, 0);
        const double before = meanLatencyOf(user, 1);

        typeOver(user, "32", "2", true);
        QCOMPARE(meanLatencyOf(user, 0), padding);
        QVERIFY(meanLatencyOf(user, 1) > before);
        user.trigger("undo");
        QVERIFY(user.find<CodeEdit>("code").toPlainText().contains("default = 32"));
        QCOMPARE(meanLatencyOf(user, 1), before);

        typeOver(user, "-- Change anything", "print(parameter{name = 'eager', label = 'Eager', default = true}) --");
        QVERIFY(user.find<QWidget>("field:script.eager").isVisible());
        QCOMPARE(user.find<QPlainTextEdit>("printed").toPlainText(), "Line 2 printed: true");
        user.type("field:script.slice_steps", "8..32:x2");
        QCOMPARE(user.comparison().runs().size(), 4);

        user.click("duplicateFile");
        QCOMPARE(user.comparison().runs().size(), 7);
        QCOMPARE(user.comparison().runLabel(6), "Script, my-policy-2.lua, Slice 32 steps");

        user.trigger("undo");
        typeOver(user, "slice_steps", "piece"); // and so its sweep goes
        QCOMPARE(user.comparison().runs().size(), 2);
        QVERIFY(user.find<QWidget>("field:script.piece").isVisible());
    }

    void theEditorSaysWhenOnlyTheRivalsAreTuned()
    {
        const WindowDriver user(builtInCatalog());
        const auto saysSo = [&] { return user.find<QLabel>("codeHint").text().contains("yours is not"); };
        user.start("{simulator: batching, parameters: {network: gnmt, requests: 200, policy: [padding], "
                   "queue_delay_ms: best}}");
        user.click("invitation");
        QVERIFY(saysSo());
        user.type("field:script.slice_steps", "best");
        QVERIFY(!saysSo());
    }

    void aFaultIsMarkedAtItsLineAndTheWindowGoesOn_data()
    {
        QTest::addColumn<QString>("fault");
        QTest::addColumn<QString>("message");
        QTest::newRow("syntax") << "= =" << "Line 22: unexpected symbol";
        QTest::newRow("endless") << "while true do end" << "Line 22: the script was stopped here";
        QTest::newRow("memory") << "local t = {} while true do t = {t} end" << "MiB of memory";
        QTest::newRow("os") << "os.exit()" << "Line 22: 'os' is not available";
    }
    void aFaultIsMarkedAtItsLineAndTheWindowGoesOn()
    {
        QFETCH(QString, fault);
        QFETCH(QString, message);
        const WindowDriver user(builtInCatalog());
        user.start(smallStudy);
        user.trigger("writeFile");
        const double before = meanLatencyOf(user, 1);
        const QString line = "if room <= 0 then break end";

        typeOver(user, line, fault, true);
        VERIFY_CONTAINS(messageOf(user), message.toStdString());
        QCOMPARE(user.find<CodeEdit>("code").markedLine(), 22);

        typeOver(user, fault, line);
        QCOMPARE(user.find<CodeEdit>("code").markedLine(), 0);
        QCOMPARE(meanLatencyOf(user, 1), before);
    }

    void aDroppedScriptIsEditedInACopyThatOutlastsItsFile()
    {
        WindowDriver user(builtInCatalog());
        const std::string path = user.path("mine.lua").toStdString();
        const std::string text = readFile(sourcePath("docs/examples/padding.lua"));
        writeFile(path, text);
        user.start(smallStudy);
        user.drop(QString::fromStdString(path));
        const double padded = user.comparison().field(0, "requests_per_joule").number();
        QCOMPARE(user.comparison().field(1, "requests_per_joule").number(), padded);

        typeOver(user, "batch.pad()", "-- no filler");
        QVERIFY(user.comparison().field(1, "requests_per_joule").number() > padded);
        QCOMPARE(readFile(path), text);
        const Study study = user.window().session().study();
        QVERIFY(parseStudy("saved.yaml", writeStudy(study), &builtInCatalog()) == study);

        QVERIFY(QFile::remove(QString::fromStdString(path)));
        user.restart();
        user.click("invitation");
        QVERIFY(user.find<CodeEdit>("code").toPlainText().contains("-- no filler"));
    }
};

QTEST_MAIN(ScriptWindowTest)
#include "script_window_test.moc"
