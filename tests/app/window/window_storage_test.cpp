// The window on a database that is shared, full, read-only or not ours, and closed in the middle of its work.

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/study/study_file.h"
#include "database/experiment_reader.h"
#include "database/file/sqlite.h"
#include "database/history.h"
#include "simulators/simulators.h"
#include "tests/app/window/window_driver.h"
#include "tests/support/expectations.h"
#include "tests/support/hardships.h"
#include "tests/support/program.h"
#include "tests/support/toy.h"

#include <QAbstractButton>
#include <QAction>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMessageBox>
#include <QSemaphore>
#include <QTableView>
#include <QTest>
#include <QTimer>
#include <QTreeWidget>
#include <QWheelEvent>

#include <array>
#include <csignal>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

std::string sweep(int requests, int seeds = 3)
{
    return QString("simulator: batching\nparameters: {requests: %1, seed: 1..%2}")
        .arg(requests)
        .arg(seeds)
        .toStdString();
}

/// The error in view: over the results, or in their place.
std::string banner(const WindowDriver& user)
{
    for (const QLabel* label : user.window().findChildren<QLabel*>(QRegularExpression("^(banner|noticeText)$"))) {
        if (label->isVisible()) {
            return label->text().toStdString();
        }
    }
    return "";
}

/// What the dialog says when the program starts on this file.
std::string refusalOf(const std::string& path)
{
    std::string said;
    QTimer reader;
    reader.callOnTimeout([&] {
        if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
            said = box->text().toStdString();
            box->reject();
        }
    });
    reader.start(1);
    return inputErrorOf([&] { MainWindow::requireDatabase(path); }) == said ? said : "no dialog";
}

} // namespace

class WindowStorageTest : public QObject {
    Q_OBJECT

private slots:
    void whatTheWindowExportedComesBackFromABundle()
    {
        const WindowDriver user(builtInCatalog());
        std::map<QString, std::string> exported;
        const auto save = [&](const QString& figure, const QString& size, const QString& name) {
            user.click("exportFigure", "figure:" + figure);
            user.find<QComboBox>("size").setCurrentText(size);
            user.find<QLineEdit>("path").setText(user.path(name));
            user.click("save");
            exported[name] = readFile(user.path(name).toStdString());
        };
        user.start("simulator: spatial\nparameters: {workload: resnet18, scheduler: greedy, batch: 1..8}");
        user.showTab("figureTabs", "Schedule");
        save("loops", "ieee-page", "unselected.pdf");
        auto& runs = user.find<QTableView>("runs");
        runs.selectRow(7);
        user.settle();
        save("loops", "ieee-page", "selected.pdf");
        auto& layers = user.find<QComboBox>({}, &user.find<QWidget>("figure:loops"));
        QTest::keyClick(&layers, Qt::Key_End);
        user.settle();
        save("loops", "ieee-page", "layer-wide.pdf");
        save("loops", "acm-column", "layer-narrow.pdf");
        user.showTab("figureTabs", "Overview");
        save("energy", "slide", "energy.png");
        save("energy", "slide", "energy.tex");

        user.start("simulator: batching\nparameters: {requests: 40}");
        user.showTab("figureTabs", "Timeline");
        save("timeline", "ieee-page", "whole.svg");
        PlotView& view = user.figure("timeline");
        QWheelEvent wheel(view.rect().center(), {}, {}, {0, 600}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&view, &wheel);
        save("timeline", "ieee-page", "zoomed.svg");

        const auto call = [&](const QString& line) {
            return runProgram(QString::fromStdString(builtPath("accelscope")), QProcess::splitCommand(line),
                              user.path(""));
        };
        QCOMPARE(call("bundle selected.pdf zoomed.svg -o paper.db --db window.db").status, 0);
        std::set<std::string> different;
        for (const auto& [name, bytes] : exported) {
            different.insert(bytes);
            QVERIFY(QFile::remove(user.path(name)));
        }
        QCOMPARE(different.size(), exported.size()); // so the selection, the layer, the size and the zoom all matter
        const Finished replayed = call("replay --all --figures again --db paper.db");
        QVERIFY2(replayed.status == 0, replayed.err.c_str());
        for (const auto& [name, bytes] : exported) {
            QVERIFY2(readFile(user.path("again/" + name).toStdString()) == bytes, qPrintable(name));
        }
    }

    void exportingIntoAFolderAsksBeforeItReplacesAFile()
    {
        const WindowDriver user(builtInCatalog());
        user.start("simulator: systolic\nparameters: {workload: alexnet}");
        for (const auto& [action, name] :
             {std::pair("exportAll", "out/energy.pdf"), {"exportFiles", "out/COMPUTE_REPORT.csv"}}) {
            const std::string path = user.path(name).toStdString();
            writeFile(path, "mine");
            for (const auto answer : {QMessageBox::Cancel, QMessageBox::Yes}) {
                QTimer::singleShot(0, [&] {
                    auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
                    dialog->setDirectory(user.path("out"));
                    static_cast<QDialog*>(dialog)->accept();
                });
                user.trigger(action);
                user.find<QMessageBox>({}).button(answer)->click();
                user.settle();
                QCOMPARE(readFile(path) == "mine", answer == QMessageBox::Cancel);
            }
        }
    }

    void cleanup() { qunsetenv("ACCELSCOPE_JOURNAL"); }

    void aWindowAndFourCommandsShareANewDatabase_data()
    {
        QTest::addColumn<QByteArray>("journal");
        QTest::addColumn<int>("rounds");
        QTest::addColumn<int>("runs");
        for (const char* journal : {"auto", "rollback"}) {
            QTest::addRow("%s, racing to make it", journal) << QByteArray(journal) << 4 << 2;
            QTest::addRow("%s, long sweeps", journal) << QByteArray(journal) << 1 << 4000;
        }
    }

    void aWindowAndFourCommandsShareANewDatabase()
    {
        QFETCH(QByteArray, journal);
        QFETCH(int, rounds);
        QFETCH(int, runs);
        qputenv("ACCELSCOPE_JOURNAL", journal);
        for (int round = 0; round < rounds; ++round) {
            const QTemporaryDir folder;
            const QString path = folder.filePath("new/a.db");
            // Each waits for a line, so that all start at one moment. After its sweep it uses the other commands.
            const QString script = R"sh(read -r go; set -e
                id=$("$0" run batching requests=2$1 seed=1..$2 --jobs 1 --format json --db "$3" | sed -n '1s/[^0-9]//gp')
                "$0" annotate "$id" --name "command $1" --db "$3"
                "$0" list --db "$3"
                "$0" bundle "$id" -o "$3.$1" --db "$3"
                "$0" merge "$3.$1" --db "$3")sh";
            std::array<QProcess, 4> commands;
            for (std::size_t index = 0; index < commands.size(); ++index) {
                commands[index].start("sh", {"-c", script, QString::fromStdString(builtPath("accelscope")),
                                             QString::number(index), QString::number(runs), path});
            }
            for (QProcess& command : commands) {
                command.write("\n");
                command.waitForBytesWritten(-1);
            }
            const WindowDriver user(builtInCatalog(), path);
            const auto isRunning = [](const QProcess& command) { return command.state() != QProcess::NotRunning; };
            int studies = 0;
            do {
                QCOMPARE(banner(user), ""s);
                user.start(sweep(30 + studies++, 50));
            } while (std::ranges::any_of(commands, isRunning));
            QCOMPARE(banner(user), ""s);
            for (QProcess& command : commands) {
                QVERIFY2(command.exitStatus() == QProcess::NormalExit && command.exitCode() == 0,
                         command.readAllStandardError());
            }

            Database database(path.toStdString());
            QCOMPARE(std::ssize(History(database).list()), 4 + studies);
            for (const ExperimentSummary& one : History(database).list()) {
                QCOMPARE(one.runCount, one.name.empty() ? 50 : runs);
                QVERIFY(one.state == ExperimentState::Complete && ExperimentReader(database).matchesDigest(one.id));
            }
            QCOMPARE(sql::Connection(database.path(), sql::Connection::Mode::Existing).isMarkedForLog(),
                     journal == "auto");
        }
    }

    void aFullDiskIsReportedAndWorkGoesOnOnceThereIsRoom()
    {
        const WindowDriver user(builtInCatalog());
        user.start(sweep(30));
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        {
            const FullDisk disk(0);
            user.start(sweep(40));
        }
        std::signal(SIGXFSZ, handler);
        VERIFY_CONTAINS(banner(user), "The disk or your quota may be full");
        user.start(sweep(50));
        QCOMPARE(banner(user), ""s);
        QCOMPARE(user.find<QTreeWidget>("history").topLevelItemCount(), 2);
    }

    void aReadOnlyDatabaseIsShownButTakesNoRuns()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("a.db");
        WindowDriver(builtInCatalog(), path).start(sweep(30, 60)); // too many to have stored their timelines
        const std::string bytes = readFile(path.toStdString());
        setMode(path.toStdString(), 0444);
        setMode(folder.path().toStdString(), 0777);

        const OrdinaryUser ordinary;
        const WindowDriver user(builtInCatalog(), path);
        user.window().session().open("1");
        user.settle();
        user.showTab("figureTabs", "Timeline");
        QVERIFY(!user.figure("timeline").canvas().scene().plot->panels.empty());
        QCOMPARE(banner(user), ""s);
        user.start(sweep(40));
        VERIFY_CONTAINS(banner(user), "it or its folder is read-only");
        QVERIFY(readFile(path.toStdString()) == bytes);
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList{"a.db"});
    }

    void aFileThatIsNotOursIsRefusedAtTheStartAndWhenDropped()
    {
        const WindowDriver user(builtInCatalog());
        const auto at = [&](const std::string& name) { return user.path(name.c_str()).toStdString(); };
        static_cast<void>(Database(at("newer.db")));
        writeFile(at("cut.db"), readFile(at("newer.db")).substr(0, 10'000));
        writeFile(at("text.db"), "my thesis, chapter one");
        sql::Connection(at("newer.db"), sql::Connection::Mode::Existing).runScript("PRAGMA user_version = 99");
        sql::Connection(at("foreign.db"), sql::Connection::Mode::Create).runScript("CREATE TABLE t (x)");
        for (const auto& [name, message] : std::map<std::string, std::string>{{"cut.db", "damaged or cut short"},
                                                                              {"text.db", "not an accelscope database"},
                                                                              {"foreign.db", "another program's"},
                                                                              {"newer.db", "has format 99"}}) {
            const std::string bytes = readFile(at(name));
            VERIFY_CONTAINS(refusalOf(at(name)), message);
            user.drop(QString::fromStdString(at(name)));
            VERIFY_CONTAINS(banner(user), message);
            QVERIFY(readFile(at(name)) == bytes);
        }
    }

    void closingStopsAnEndlessSearchAndKeepsItsBest()
    {
        WindowDriver user(builtInCatalog());
        Session& session = user.window().session();
        session.start(parseStudy("s", "simulator: spatial\nparameters: {scheduler: random, steps: 1000000000000}"));
        while (!session.comparison()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        user.restart();
        const Experiment stored =
            ExperimentReader(*std::make_unique<Database>(user.path("window.db").toStdString())).load(1);
        QCOMPARE(stored.summary.state, ExperimentState::Interrupted);
        QCOMPARE(stored.runs.at(0).status, Status::Partial);
    }

    void closingKeepsAnEditThatIsNotStored()
    {
        WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 2}");
        Study study = user.window().session().study();
        study.parameters = {{"size", "3"}};
        // The edit waits behind this, and so closing stops it before it starts.
        QSemaphore isClosed;
        user.window().session().queue().append([&](const WorkQueue::Task& /*task*/) { isClosed.acquire(); });
        user.window().session().edit(study, "grow");
        user.window().close();
        isClosed.release();
        user.restart();
        QCOMPARE(user.comparison().field(0, "size").integer(), 3);
        QCOMPARE(user.comparison().experiment().summary.lineage, 1);

        user.type("field:size", "666");
        user.restart();
        VERIFY_CONTAINS(banner(user), "is cursed");
        user.trigger("undo");
        QCOMPARE(user.comparison().field(0, "size").integer(), 3);
    }

    void aForeignFigureCancelsNoEdit()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\nparameters: {size: 2}");
        writeFile(user.path("foreign.svg").toStdString(), "<svg/>");
        Study study = user.window().session().study();
        study.parameters = {{"size", "3"}};
        QSemaphore isRefused;
        user.window().session().queue().append([&](const WorkQueue::Task& /*task*/) { isRefused.acquire(); });
        user.window().session().edit(study, "grow");
        user.window().openFile(user.path("foreign.svg"));
        const std::string said = banner(user);
        isRefused.release();
        user.settle();
        VERIFY_CONTAINS(said, "was not exported by accelscope");
        QCOMPARE(user.comparison().field(0, "size").integer(), 3);
    }

    void anEditThatIsUndoneBeforeItIsShownLeavesTheDatabase()
    {
        const WindowDriver user(toyCatalog());
        user.start("simulator: toy\ntitle: First");
        Session& session = user.window().session();
        Study study = session.study();
        study.title = "Second";
        session.edit(study, "retitle");
        session.queue().append([](const WorkQueue::Task& /*task*/) {});
        session.queue().finishAppended();
        user.trigger("undo");
        Database database(user.path("window.db").toStdString());
        QCOMPARE(ExperimentReader(database).loadHeader(session.experiment()).study.title, "First"s);
    }

    void stoppingWorkThatHasNotBegunSaysSo()
    {
        const WindowDriver user(toyCatalog());
        QSemaphore isStopped;
        user.window().session().queue().append([&](const WorkQueue::Task& /*task*/) { isStopped.acquire(); });
        user.window().session().start({.simulator = "toy"});
        user.find<QAction>("stop").trigger();
        isStopped.release();
        user.settle();
        QCOMPARE(user.find<QLabel>("status").text(), "Stopped.");
    }

    void closingFinishesAnImport()
    {
        const WindowDriver user(builtInCatalog());
        std::string rows = "policy,throughput_rps\n";
        for (int row = 0; row < 5000; ++row) {
            rows += "ours," + std::to_string(row) + "\n";
        }
        writeFile(user.path("ours.tab").toStdString(), rows);
        user.window().openFile(user.path("ours.tab"));
        user.window().close();
        user.window().finishChanges();
        QCOMPARE(History(*std::make_unique<Database>(user.path("window.db").toStdString())).summary(1).state,
                 ExperimentState::Complete);
    }
};

QTEST_MAIN(WindowStorageTest)
#include "window_storage_test.moc"
