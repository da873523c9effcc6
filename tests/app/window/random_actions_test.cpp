// Does the window survive a restless user, and keep every edit? ACCELSCOPE_SEED and ACCELSCOPE_ACTIONS choose the run.

#include "tests/app/window/restless/restless_user.h"
#include "tests/support/toy.h"

#include <QTest>

using namespace accelscope;
using namespace accelscope::testing;

namespace {

int fromEnvironment(const char* name, int otherwise)
{
    return qEnvironmentVariableIsSet(name) ? qEnvironmentVariableIntValue(name) : otherwise;
}

} // namespace

class RandomActionsTest : public QObject {
    Q_OBJECT

private slots:
    void anEditThatIsLostIsNoticed()
    {
        const WindowDriver user(toyCatalog());
        KeptEdits edits(user);
        user.start("simulator: toy");
        user.type("field:size", "7");
        edits.addSetting("size", "7");
        QCOMPARE(edits.losses(false), QStringList());

        user.trigger("undo");
        QCOMPARE(edits.losses(false), QStringList({"The setting size = 7 is not in the study",
                                                   "The setting size = 7 is not in the stored runs"}));
        edits.clear();
        user.type("field:size", "666"); // which fails, and so is never stored
        QVERIFY(edits.losses(false).value(0).startsWith("The stored study is another"));
    }

    void nothingCrashesAndNoEditIsLost()
    {
        RestlessUser user(static_cast<unsigned>(fromEnvironment("ACCELSCOPE_SEED", 1)));
        user.act(fromEnvironment("ACCELSCOPE_ACTIONS", 300));
        QStringList counts;
        for (const auto& [kind, count] : user.trail().counts()) {
            counts << QString("%1 %2").arg(kind).arg(count);
        }
        qInfo("%d actions: %s", user.trail().count(), qUtf8Printable(counts.join(", ")));
        QCOMPARE(user.trail().faults().join('\n'), "");
        QCOMPARE(user.missing().join(", "), "");
    }
};

QTEST_MAIN(RandomActionsTest)
#include "random_actions_test.moc"
