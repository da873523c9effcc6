#include "app/cluster/job_array.h"
#include "tests/app/commands/local_slurm.h"
#include "tests/support/expectations.h"
#include "tests/support/program.h"
#include "tests/support/sanitizer.h"

#include <QDirIterator>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

#define REQUIRE_SLURM()                                                                                                \
    do {                                                                                                               \
        if (!m_obstacle.isEmpty()) {                                                                                   \
            QSKIP(qPrintable(m_obstacle));                                                                             \
        }                                                                                                              \
    } while (false)

class SlurmTest : public QObject {
    Q_OBJECT

    static constexpr int patienceMs = 120'000;

    [[nodiscard]] QString at(const QString& name) const { return m_folder->filePath(name); }

    Finished call(const QString& line, const QStringList& more = {})
    {
        return runProgram(builtProgram(), QProcess::splitCommand(line) + more, m_folder->path());
    }

    std::string sql(const QString& file, const QString& statement)
    {
        return runProgram("sqlite3", {file, statement}, m_folder->path()).out;
    }

    std::string digests(const QString& file)
    {
        return sql(file,
                   "SELECT state, digest FROM experiments; SELECT experiment, run, digest FROM runs ORDER BY 1, 2");
    }

    /// A program for the tasks, which does this before it becomes accelscope. $2 is the work folder and $3 the task.
    void writeWrapper(const std::string& commands)
    {
        qputenv("ACCELSCOPE_UNDER_TEST", builtProgram().toUtf8());
        writeFile(at("wrapper").toStdString(), "#!/bin/sh\n" + commands + "\nexec \"$ACCELSCOPE_UNDER_TEST\" \"$@\"\n");
        QFile::setPermissions(at("wrapper"), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }

    /// Starts a command, and returns once its messages hold the phrase. They gather in m_said.
    std::unique_ptr<QProcess> startUntil(const QString& line, const char* phrase)
    {
        auto process = std::make_unique<QProcess>();
        process->setWorkingDirectory(m_folder->path());
        process->start(builtProgram(), QProcess::splitCommand(line));
        process->setReadChannel(QProcess::StandardError);
        m_said.clear();
        while (m_said.find(phrase) == std::string::npos && process->waitForReadyRead(patienceMs)) {
            m_said += process->readAll().toStdString();
        }
        return process;
    }

    /// The one file of that name in the work folder.
    [[nodiscard]] QString workFile(const QString& name) const
    {
        return QDirIterator(m_folder->path(), {name}, QDir::Files, QDirIterator::Subdirectories).next();
    }

    QString m_obstacle;
    std::optional<LocalSlurm> m_slurm;
    std::unique_ptr<QTemporaryDir> m_folder;
    std::string m_said;

private slots:
    void initTestCase()
    {
        m_obstacle = LocalSlurm::obstacle();
        QVERIFY2(!(isUnderCi() && geteuid() == 0 && m_obstacle.contains("not installed")), qPrintable(m_obstacle));
        if (m_obstacle.isEmpty() && !m_slurm.emplace().start()) {
            std::fputs(m_slurm->logs().c_str(), stderr); // Qt Test would cut it short
            QFAIL("Slurm did not come up");
        }
    }

    void cleanupTestCase() { m_slurm.reset(); }
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void anOptionIsOneArgumentOfSbatch()
    {
        QCOMPARE(cluster::sbatchArgument("--time=1:00"), "--time=1:00"s);
        QCOMPARE(cluster::sbatchArgument("--time  1:00"), "--time=1:00"s);
        QCOMPARE(cluster::sbatchArgument("-p gpu"), "-pgpu"s);
        QCOMPARE(cluster::sbatchArgument("--comment=a b"), "--comment=a b"s);
        QCOMPARE(cluster::sbatchArgument("--wait-all-nodes=1"), "--wait-all-nodes=1"s);
        VERIFY_REFUSED(cluster::sbatchArgument("gpu"), "is not an option");
        VERIFY_REFUSED(cluster::sbatchArgument("--"), "is not an option");
        VERIFY_REFUSED(cluster::sbatchArgument("--array=1-4"), "--tasks");
        VERIFY_REFUSED(cluster::sbatchArgument("-Mother"), "SLURM_CLUSTERS");
    }

    void withoutSbatchItSaysSo()
    {
        const Finished ran = runProgram(
            "env", {"PATH=" + m_folder->path(), builtProgram(), "run", "batching", "--slurm"}, m_folder->path());
        QCOMPARE(ran.status, 2);
        VERIFY_CONTAINS(ran.err, "sbatch is not on the PATH");
        VERIFY_CONTAINS(call("run batching --tasks 3").err, "--tasks needs --slurm");
        VERIFY_CONTAINS(call("run batching --slurm --shard 1/2").err, "leave out --shard");
    }

    void whatCannotRunIsRefusedAndQueuesNothing()
    {
        REQUIRE_SLURM();
        const Finished refused = call("run batching --slurm --sbatch-option --partition=nowhere");
        QCOMPARE(refused.status, 1);
        VERIFY_CONTAINS(refused.err, "invalid partition specified: nowhere");
        VERIFY_CONTAINS(call("run batching seed=1..9 --slurm --tasks 5").err, "MaxArraySize allows 4");
        QCOMPARE(call("run batching --slurm --derive x=nothing").status, 2);
        VERIFY_CONTAINS(call("run batching --slurm --work-dir a\\b").err, "has a backslash");
        QCOMPARE(m_slurm->queue(), ""s);
    }

    void theTasksThatRunAtOnceCanBeLimited()
    {
        REQUIRE_SLURM();
        writeWrapper(R"sh(scontrol show job "$SLURM_JOB_ID" >>"$(dirname "$0")/jobs.txt")sh");
        const Finished ran =
            call("run batching requests=10 seed=1..2 --slurm --max-running 1 --task-program ./wrapper");
        QVERIFY2(ran.status == 0, ran.err.c_str());
        VERIFY_CONTAINS(readFile(at("jobs.txt").toStdString()), "ArrayTaskThrottle=1");
    }

    void aKilledTaskIsReportedAndOnlyItsRestIsComputedAgain()
    {
        REQUIRE_SLURM();
        const QString sweep = QString("run batching policy=padding,ebatch seed=1..90 requests=%1 --format json")
                                  .arg(isUnderTsan ? 20'000 : 500'000);
        const QString onSlurm = sweep + " --db a.db --slurm --tasks 3 --task-program ./wrapper";
        writeWrapper(R"([ $3 = 2 ] && (until [ -s "$2/task-2.progress" ]; do sleep 0.01; done; kill -KILL $$) &)");
        const Finished first = call(onSlurm);
        QCOMPARE(first.status, 1);
        QCOMPARE(first.out, ""s);
        VERIFY_CONTAINS(first.err, "tasks: 2 finished, 1 failed");
        VERIFY_CONTAINS(first.err, "task 2 of 3 did not finish");
        VERIFY_CONTAINS(first.err, "task-2.log:\n    Task 2 begins, with --jobs 1.");
        const int stored = std::stoi(sql(workFile("task-2.db"), "SELECT count(*) FROM runs"));
        QVERIFY(stored > 0 && stored < 60);

        writeWrapper("");
        QFile log(workFile("task-2.log")); // open, it outlives the work folder
        QVERIFY(log.open(QFile::ReadOnly));
        const Finished second = call(onSlurm + " --jobs 2");
        VERIFY_CONTAINS(second.err, "Submitted task 2 of 3 ");
        QCOMPARE(second.status, 0);
        QVERIFY(QTest::qWaitFor([&] { return m_slurm->queue().empty(); }, patienceMs));
        VERIFY_CONTAINS(log.readAll().toStdString(), QString("--jobs 2.\nTask 2 is finished: %1 computed, %2 reused.")
                                                         .arg(60 - stored)
                                                         .arg(stored)
                                                         .toStdString());
        QVERIFY(!QFile::exists(at("accelscope-slurm")));

        QCOMPARE(second.out, call(sweep + " --db local.db").out);
        QCOMPARE(digests("a.db"), digests("local.db"));
        QCOMPARE(call(onSlurm).err, "Stored as experiment 2: 0 computed, 180 reused.\n"s);
    }

    void aWiderSweepSendsOnlyItsNewPointsAndTextStaysText()
    {
        REQUIRE_SLURM();
        const QString odd = "a b'\"$(touch hit)`touch hit`;%j";
        writeFile(at(odd + ".csv").toStdString(), "length\n10\n25\n40\n");
        const QStringList file{"lengths=" + odd + ".csv"};
        const QString wider = "run --from 1 lanes=4..9 --with 1 --baseline lanes=4 --format csv";
        for (const QString database : {"a.db", "local.db"}) {
            QCOMPARE(call("run batching lanes=5,8 requests=50 --db " + database, file).status, 0);
        }
        QVERIFY(QFile::remove(at(odd + ".csv")));
        const Finished ran =
            call(wider + " --db a.db --slurm --tasks 2", {"--work-dir", odd, "--sbatch-option", "--comment=" + odd});
        VERIFY_CONTAINS(ran.err, "4 of 4 runs; tasks: 2 finished");
        QCOMPARE(ran.out, call(wider + " --db local.db").out);
        QCOMPARE(digests("a.db"), digests("local.db"));
        QCOMPARE(call("replay --all --db a.db").status, 0);
        QCOMPARE(workFile("hit"), "");

        // The log is where it is looked for, whatever the folder's name means to Slurm.
        writeWrapper("echo no luck; exit 3");
        const Finished failed = call("run batching --slurm --task-program ./wrapper", {"--work-dir", odd});
        VERIFY_CONTAINS(failed.err, "Task 1 ended as FAILED");
        VERIFY_CONTAINS(failed.err, "task-1.log:\n    no luck");
    }

    void tasksOutliveTheirSubmitterAndAreNotSubmittedTwice()
    {
        REQUIRE_SLURM();
        writeFile(at("lengths.csv").toStdString(), "length\n10\n25\n40\n");
        const QString sweep = "run batching lengths=lengths.csv seed=1..2 requests=50 --format json";
        const Finished local = call(sweep + " --db local.db");
        const QString onSlurm = sweep + " --db a.db --slurm --sbatch-option=--hold";
        const auto first = startUntil(onSlurm, "JobHeldUser");
        VERIFY_CONTAINS(call(onSlurm).err, "another accelscope is already running this sweep");
        first->kill();
        first->waitForFinished();

        const auto second = startUntil(onSlurm, "2 waiting");
        VERIFY_CONTAINS(m_said, "Following tasks 1-2, still in the queue");
        QCOMPARE(m_slurm->queue(), "1 PENDING\n2 PENDING\n"s);
        writeFile(at("lengths.csv").toStdString(), "length\n99\n"); // too late to matter
        const QString job = QString::fromStdString(m_slurm->call("squeue", {"--noheader", "--format=%F"}).out);
        QCOMPARE(m_slurm->call("scontrol", {"release", job.trimmed()}).status, 0);
        QVERIFY(second->waitForFinished(patienceMs));
        QCOMPARE(second->readAllStandardOutput().toStdString(), local.out);
        QCOMPARE(digests("a.db"), digests("local.db"));
    }

    void itWaitsOutAControllerThatDoesNotAnswer()
    {
        REQUIRE_SLURM();
        // An squeue that fails twice, once the job script is there.
        writeFile(at("bin/squeue").toStdString(), R"(#!/bin/sh
if [ -e accelscope-slurm/*/task.sh ] && { mkdir once || mkdir twice; } 2>/dev/null; then
    echo Unable to contact slurm controller >&2
    exit 1
fi
PATH=${PATH#*:} exec squeue "$@"
)");
        QFile::setPermissions(at("bin/squeue"), QFile::ReadOwner | QFile::ExeOwner);
        const Finished ran =
            runProgram("env",
                       {"PATH=" + at("bin") + ":" + qEnvironmentVariable("PATH"), "SQUEUE_PARTITION=other",
                        builtProgram(), "run", "batching", "--slurm", "--db", "a.db"},
                       m_folder->path());
        QCOMPARE(ran.status, 0);
        QCOMPARE(QString::fromStdString(ran.err).count("Unable to contact slurm controller. Trying again"), 1);
        QCOMPARE(QString::fromStdString(ran.err).count("Submitted"), 1);
    }

    void ctrlCCancelsRunningAndWaitingTasks()
    {
        REQUIRE_SLURM();
        const QString sweep = "run batching seed=1..9 requests=50";
        const QString onSlurm = sweep + " --db a.db --slurm --task-program ./wrapper";
        writeWrapper("exec sleep 600");
        const auto process = startUntil(onSlurm, "2 running, 2 waiting"); // as many tasks as the cluster allows
        kill(static_cast<pid_t>(process->processId()), SIGINT);
        QVERIFY(process->waitForFinished(patienceMs));
        QCOMPARE(process->exitCode(), 1);
        VERIFY_CONTAINS(process->readAll().toStdString(), "Cancelled the tasks.");
        QVERIFY(m_slurm->queue().find("RUNNING") == std::string::npos);
        QVERIFY(m_slurm->queue().find("PENDING") == std::string::npos);

        writeWrapper("");
        QCOMPARE(call(onSlurm).out, call(sweep + " --db local.db").out);
        QCOMPARE(digests("a.db"), digests("local.db"));
    }
};

QTEST_GUILESS_MAIN(SlurmTest)
#include "slurm_test.moc"
