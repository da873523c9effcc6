// What a kill, Ctrl-C and cancellation leave behind. stop_benchmark measures how soon they take effect.

#include "core/base/random.h"
#include "core/base/text.h"
#include "core/io/files.h"
#include "database/database.h"
#include "database/experiment_reader.h"
#include "database/file/sqlite.h"
#include "database/history.h"
#include "tests/support/expectations.h"
#include "tests/support/long_jobs.h"
#include "tests/support/program.h"
#include "tests/support/sanitizer.h"

#include <QTemporaryDir>
#include <QTest>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <set>
#include <thread>

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;

namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::int64_t sweepSize = 1200;
constexpr int killCount = isUnderTsan ? 20 : 100;

QStringList sweepArguments()
{
    return {"batching", "requests=20", QString("seed=1..%1").arg(sweepSize)};
}

/// One call of `run`, in a folder.
class Sweeper {
public:
    explicit Sweeper(const QTemporaryDir& folder, const QStringList& arguments = sweepArguments())
        : m_folder(folder.path().toStdString())
    {
        m_process.setWorkingDirectory(folder.path());
        m_process.setStandardOutputFile(folder.filePath("out.csv"));
        m_process.start(builtProgram(),
                        QStringList{"run", "--jobs", "2", "--format", "csv", "--db", "a.db"} + arguments);
        m_process.waitForStarted(-1);
    }

    void awaitDatabase()
    {
        await([this] { return fs::exists(m_folder / "a.db"); });
    }
    void awaitRuns()
    {
        await([this] { return fs::file_size(m_folder / "out.csv") > 0; });
    }

    /// False if it ended first.
    bool killAfter(Clock::duration delay, int signal = SIGKILL)
    {
        std::this_thread::sleep_for(delay);
        if (m_process.state() == QProcess::Running) { // otherwise its id is 0, which stands for our whole group
            kill(static_cast<pid_t>(m_process.processId()), signal);
        }
        m_process.waitForFinished(-1);
        return m_process.exitStatus() == QProcess::CrashExit;
    }

    /// Returns its standard error.
    std::string finish()
    {
        m_process.waitForFinished(-1);
        return m_process.readAllStandardError().toStdString();
    }

    /// The last cell of each whole line after the header.
    [[nodiscard]] std::set<std::string> reportedDigests() const
    {
        const std::string text = readFile((m_folder / "out.csv").string());
        const std::vector<std::string_view> lines = split(text, '\n');
        std::set<std::string> digests;
        for (std::size_t line = 1; line + 1 < lines.size(); ++line) {
            digests.emplace(lines[line].substr(lines[line].rfind(',') + 1));
        }
        return digests;
    }

private:
    void await(const std::function<bool()>& isReached)
    {
        while (!isReached() && m_process.state() == QProcess::Running && !m_process.waitForFinished(0)) {
            std::this_thread::sleep_for(std::chrono::microseconds(100));
        }
    }

    fs::path m_folder;
    QProcess m_process;
};

struct Remains {
    std::string stage = "before the file";
    std::string integrity = "ok";
    std::int64_t results = 0;
    std::set<std::string> digests; ///< of the runs that the history shows
    bool isConsistent = true;      ///< each experiment matches its digest, and none claims to be running
};

/// Looks at a copy, so that the next call of the program meets the files as the kill left them.
Remains remainsIn(const QTemporaryDir& folder)
{
    const QTemporaryDir copy;
    for (const char* name : {"a.db", "a.db-wal", "a.db-journal"}) {
        QFile::copy(folder.filePath(name), copy.filePath(name));
    }
    const std::string path = copy.filePath("a.db").toStdString();
    Remains remains;
    if (!fs::exists(path)) {
        return remains;
    }
    sql::Connection connection(path, sql::Connection::Mode::Existing);
    if (sql::Query check = connection.query("PRAGMA integrity_check"); check.next()) {
        remains.integrity = check.text(0);
    }
    if (connection.scalar("PRAGMA user_version") == 0) {
        remains.stage = "while making it";
        return remains;
    }
    remains.results = connection.scalar("SELECT count(*) FROM result");
    remains.stage = remains.results == 0 ? "before any run" : remains.results < sweepSize ? "midway" : "after all runs";
    Database database(path);
    for (const ExperimentSummary& one : History(database).list()) {
        remains.isConsistent = remains.isConsistent && one.state != ExperimentState::Running &&
                               ExperimentReader(database).matchesDigest(one.id);
        for (const Run& run : ExperimentReader(database).load(one.id).runs) {
            remains.digests.insert(run.digest);
        }
    }
    return remains;
}

/// How long the stages of an undisturbed sweep take on this machine, so that the kills fall on all of them.
struct Stages {
    Clock::duration startUp{};
    Clock::duration creation{};
    Clock::duration runs{};
    std::string digest;
};

Stages measureStages(const QStringList& arguments = sweepArguments())
{
    const QTemporaryDir folder;
    Sweeper sweeper(folder, arguments);
    Clock::time_point last = Clock::now();
    const auto lap = [&] { return -(std::exchange(last, Clock::now()) - Clock::now()); };
    Stages stages;
    sweeper.awaitDatabase();
    stages.startUp = lap();
    sweeper.awaitRuns();
    stages.creation = lap();
    sweeper.finish();
    stages.runs = lap();
    stages.digest = History(*std::make_unique<Database>(folder.filePath("a.db").toStdString())).summary(1).digest;
    return stages;
}

bool killAtRandom(Sweeper& sweeper, const Stages& stages, bool isFirst, Random& random)
{
    const double share = random.uniform();
    const auto partOf = [share](Clock::duration whole) { return std::chrono::round<Clock::duration>(whole * share); };
    if (isFirst && random.chance(0.75)) {
        sweeper.awaitDatabase();
        return sweeper.killAfter(partOf(partOf(stages.creation)));
    }
    if (!isFirst && random.chance(0.5)) {
        sweeper.awaitRuns();
        return sweeper.killAfter(partOf(stages.runs));
    }
    return sweeper.killAfter(partOf(isFirst ? stages.startUp : stages.startUp + stages.creation + stages.runs));
}

Finished interrupt(QProcess& process)
{
    kill(static_cast<pid_t>(process.processId()), SIGINT);
    process.waitForFinished(-1);
    return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

} // namespace

class StoppingTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { qunsetenv("ACCELSCOPE_JOURNAL"); }

    void aHundredKillsLoseNothing_data()
    {
        QTest::addColumn<QByteArray>("journal");
        QTest::addColumn<int>("seed");
        QTest::newRow("write-ahead log") << QByteArray("auto") << 1;
        QTest::newRow("rollback journal") << QByteArray("rollback") << 2;
    }

    /// Each new database is hit up to four times, and then the same command is left to finish.
    void aHundredKillsLoseNothing()
    {
        QFETCH(QByteArray, journal);
        QFETCH(int, seed);
        qputenv("ACCELSCOPE_JOURNAL", journal);
        const Stages stages = measureStages();
        Random random(seed);
        std::map<std::string, int> hits;
        for (int kills = 0; kills < killCount;) {
            const QTemporaryDir folder;
            std::set<std::string> reported;
            Remains remains;
            for (int round = 0; round < 4 && kills < killCount && remains.results < sweepSize; ++round) {
                Sweeper sweeper(folder);
                const bool wasKilled = killAtRandom(sweeper, stages, round == 0, random);
                reported.merge(sweeper.reportedDigests());
                remains = remainsIn(folder);
                QCOMPARE(remains.integrity, "ok"s);
                QVERIFY(remains.isConsistent);
                QVERIFY(std::ranges::includes(remains.digests, reported));
                QCOMPARE(remains.results, std::ssize(remains.digests)); // none was computed twice
                QVERIFY2(wasKilled || remains.results == sweepSize, sweeper.finish().c_str());
                kills += wasKilled ? 1 : 0;
                hits[remains.stage] += wasKilled ? 1 : 0;
            }
            VERIFY_CONTAINS(Sweeper(folder).finish(), ": " + std::to_string(sweepSize - remains.results) +
                                                          " computed, " + std::to_string(remains.results) + " reused");
            for (const ExperimentSummary& one :
                 History(*std::make_unique<Database>(folder.filePath("a.db").toStdString())).list()) {
                QCOMPARE(one.digest, stages.digest); // and so no interrupted attempt is left
            }
        }
        for (const auto& [stage, count] : hits) {
            qInfo("%d kills %s", count, stage.c_str());
        }
        QVERIFY(hits["before the file"] + hits["while making it"] > 0 && hits["midway"] > 0);
    }

    /// The search's next designs depend on its earlier runs, and the script draws random numbers.
    void aSearchOverAScriptGoesOnToTheSameResult()
    {
        const ScratchFolder files;
        files.write("s.lua", R"(
local slice = parameter{name = "slice", default = 16, min = 1, max = 64}
function form()
  for lane = 1, math.min(machine.lanes, queue.size()) do
    local request = queue.pop()
    batch.add(lane, request, math.min(math.random(slice), requests.remaining(request)))
  end
end)");
        const QStringList study{QString::fromStdString(files.write("study.yaml", R"(
simulator: batching
parameters: {policy: script, script: s.lua, script.slice: 1..64, lanes: 1..64, network: gnmt, requests: 40, seed: 1..2}
search: {minimize: [latency_p99_ms, energy_per_request_mj], over: seed, runs: 80})"))};
        const Stages stages = measureStages(study);
        Random random(1);
        int stopsMidway = 0;
        for (int trial = 0; trial < 8; ++trial) {
            const QTemporaryDir folder;
            for (const int signal : {SIGKILL, SIGINT}) {
                Sweeper sweeper(folder, study);
                sweeper.awaitDatabase();
                const auto delay = (stages.creation + stages.runs) * random.uniform();
                sweeper.killAfter(std::chrono::round<Clock::duration>(delay), signal);
                const Remains remains = remainsIn(folder);
                QCOMPARE(remains.integrity, "ok"s);
                QVERIFY(remains.isConsistent);
                QVERIFY(std::ranges::includes(remains.digests, sweeper.reportedDigests()));
                stopsMidway += remains.results > 0 && remains.results < 80 ? 1 : 0;
            }
            const std::int64_t stored = remainsIn(folder).results;
            VERIFY_CONTAINS(Sweeper(folder, study).finish(), ": " + std::to_string(80 - stored) + " computed");
            for (const ExperimentSummary& one :
                 History(*std::make_unique<Database>(folder.filePath("a.db").toStdString())).list()) {
                QCOMPARE(one.digest, stages.digest);
            }
        }
        QVERIFY(stopsMidway > 0);
    }

    void ctrlCEndsACommandThatIsStuckReading()
    {
        const QTemporaryDir folder;
        const QByteArray pipe = folder.filePath("lengths.csv").toLocal8Bit();
        QCOMPARE(mkfifo(pipe, 0600), 0);
        QProcess process;
        process.start(builtProgram(), {"run", "batching", "lengths=" + pipe, "--db", folder.filePath("a.db")});
        int writer = -1;
        while (writer < 0 && process.state() != QProcess::NotRunning && !process.waitForFinished(5)) {
            writer = open(pipe, O_WRONLY | O_NONBLOCK); // succeeds once the program has the other end
        }
        QVERIFY2(writer >= 0, process.readAllStandardError());
        const Finished stopped = interrupt(process);
        close(writer);
        QCOMPARE(stopped.status, 1);
        VERIFY_CONTAINS(stopped.err, "Stopped");
    }

    void everyLongJobGivesUpWhenItIsCancelled()
    {
        for (const LongJob& job : longJobs(0.1)) {
            for (const int patience : {0, 3}) {
                int checks = 0;
                QVERIFY2(!runWatched(job, [&] { return ++checks > patience; }), job.name.c_str());
                // A search may still look at each of its layers, to report the best so far.
                QVERIFY2(checks < 200, job.name.c_str());
            }
        }
    }
};

QTEST_GUILESS_MAIN(StoppingTest)
#include "stopping_test.moc"
