// The commands on full disks, on read-only, damaged and foreign files, and on network file systems.

#include "core/io/files.h"
#include "database/database.h"
#include "database/format/schema.h"
#include "database/history.h"
#include "tests/support/expectations.h"
#include "tests/support/hardships.h"
#include "tests/support/program.h"
#include "tests/support/sanitizer.h"

#include <QTemporaryDir>
#include <QTest>

#include <csignal>

#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>

namespace {
long pretendedFileSystem = EXT4_SUPER_MAGIC;
}

// Stands in for the C library's, so that any folder can pass for one on a network.
extern "C" int statfs(const char* /*path*/, struct statfs* about) noexcept
{
    about->f_type = pretendedFileSystem;
    return 0;
}
#endif

using namespace accelscope;
using namespace accelscope::testing;
using namespace std::string_literals;
namespace fs = std::filesystem;

class FaultsTest : public QObject {
    Q_OBJECT

    using Mode = sql::Connection::Mode;

    [[nodiscard]] std::string at(const std::string& name) const { return m_folder->path().toStdString() + "/" + name; }

    Finished call(const QString& line) { return callIn(m_folder->path(), line); }

    Finished callWithRoom(rlim_t bytes, const QString& line)
    {
        if (isUnderTsan) {
            std::signal(SIGXFSZ, SIG_IGN); // TSan writes a file of its own before the program can ignore this
        }
        const FullDisk disk(bytes);
        return call(line);
    }

    /// On a copy of the program, since another user may not reach the build folder.
    Finished callAsUser(const QString& line)
    {
        fs::copy_file(builtPath("accelscope"), at("program"), fs::copy_options::skip_existing);
        setMode(at("program"), 0755);
        setMode(at("."), 0777);
        return runProgram(m_folder->filePath("program"), QProcess::splitCommand(line), m_folder->path(), {}, leaveRoot);
    }

    /// Every file of a folder, with its bytes. The log's index holds no data.
    [[nodiscard]] std::map<std::string, std::string> contentOf(const std::string& folder) const
    {
        std::map<std::string, std::string> files;
        for (const fs::directory_entry& file : fs::directory_iterator(at(folder))) {
            const std::string path = file.path().string();
            files[file.path().filename().string()] = path.ends_with("-shm") ? "" : readFile(path);
        }
        return files;
    }

    std::string pragma(const std::string& file, const std::string& name)
    {
        sql::Connection connection(at(file), Mode::Existing);
        sql::Query row = connection.query("PRAGMA " + name);
        return row.next() ? row.text(0) : "";
    }

    static void addJournals()
    {
        QTest::addColumn<QByteArray>("journal");
        QTest::newRow("write-ahead log") << QByteArray("auto");
        QTest::newRow("rollback journal") << QByteArray("rollback");
    }

    /// Stores experiment 1 in db/a.db.
    void storeOne(const QByteArray& journal = "auto")
    {
        qputenv("ACCELSCOPE_JOURNAL", journal);
        QCOMPARE(call("run batching requests=50 seed=1..40 --db db/a.db").status, 0);
    }

    static std::vector<const char*> withAnUpgrade()
    {
        std::vector<const char*> scripts(migrations().begin(), migrations().end());
        scripts.push_back("CREATE TABLE added (x)");
        return scripts;
    }

    std::unique_ptr<QTemporaryDir> m_folder;

private slots:
    void init()
    {
        m_folder = std::make_unique<QTemporaryDir>();
        qunsetenv("ACCELSCOPE_JOURNAL");
    }

    void aFileThatIsNotOursIsRefusedAndLeftAsItWas_data()
    {
        QTest::addColumn<QString>("message");
        QTest::newRow("half") << "is damaged or cut short";
        QTest::newRow("header") << "is damaged or cut short";
        QTest::newRow("last-byte") << "is damaged or cut short";
        QTest::newRow("one-byte") << "is not an accelscope database";
        QTest::newRow("text") << "is not an accelscope database";
        QTest::newRow("foreign") << "is another program's database";
        QTest::newRow("foreign-with-log") << "is another program's database";
        QTest::newRow("newer") << "has format 99, from a newer accelscope";
    }

    void aFileThatIsNotOursIsRefusedAndLeftAsItWas()
    {
        QFETCH(QString, message);
        storeOne();
        const std::string kind = QTest::currentDataTag();
        const std::string whole = readFile(at("db/a.db"));
        const std::map<std::string, std::string> contents{{"half", whole.substr(0, whole.size() / 2)},
                                                          {"header", whole.substr(0, 100)},
                                                          {"last-byte", whole.substr(0, whole.size() - 1)},
                                                          {"one-byte", "S"},
                                                          {"text", "my thesis, chapter one"},
                                                          {"newer", whole}};
        writeFile(at("bad/b.db"), contents.contains(kind) ? contents.at(kind) : "");
        if (kind == "newer") {
            sql::Connection(at("bad/b.db"), Mode::Existing).runScript("PRAGMA user_version = 99");
        } else if (!contents.contains(kind)) {
            sql::Connection other(at("bad/b.db"), Mode::Existing);
            other.runScript("PRAGMA journal_mode = WAL; CREATE TABLE t (x)");
            if (kind == "foreign-with-log") {
                other.leaveLogAlone();
            }
        }
        const auto before = contentOf("bad");
        for (const char* line : {"run batching --db bad/b.db", "list --db bad/b.db", "delete --purge --db bad/b.db",
                                 "merge bad/b.db --db db/a.db", "bundle 1 -o bad/b.db --db db/a.db"}) {
            const Finished refused = call(line);
            VERIFY_CONTAINS(refused.err, "bad/b.db: " + message.toStdString());
            QCOMPARE(refused.status, 2);
            QVERIFY2(contentOf("bad") == before, line);
        }
    }

    void readingAnEmptyFileLeavesItEmpty()
    {
        writeFile(at("a.db"), "");
        VERIFY_CONTAINS(call("list --db a.db").err, "There are no experiments");
        QCOMPARE(call("merge a.db --db b.db").status, 0);
        QCOMPARE(readFile(at("a.db")), ""s);
    }

    void aReadOnlyDatabaseIsReadAndNotChanged_data() { addJournals(); }
    void aReadOnlyDatabaseIsReadAndNotChanged()
    {
        QFETCH(QByteArray, journal);
        storeOne(journal);
        writeFile(at("ours.csv"), "policy,throughput_rps\nours,1\n");
        setMode(at("ours.csv"), 0644);
        const auto before = contentOf("db");
        for (const auto& [folderMode, fileMode] : {std::pair(0555U, 0666U), std::pair(0777U, 0444U)}) {
            setMode(at("db/a.db"), fileMode);
            setMode(at("db"), folderMode);
            for (const QString line : {"list", "show 1", "diff 1 1", "replay --all", "bundle 1 -o b.db",
                                       "export 1 --figure timeline -o t.json"}) {
                const Finished read = callAsUser(line + " --db db/a.db");
                QVERIFY2(read.status == 0, read.err.c_str());
            }
            QCOMPARE(callAsUser("merge db/a.db --db mine.db").status, 0);
            // The search would never end, so it must be refused before it starts.
            for (const QString line : {"run spatial scheduler=random steps=1000000000000", "import ours.csv",
                                       "annotate 1 --name x", "delete 1"}) {
                const Finished refused = callAsUser(line + " --db db/a.db");
                VERIFY_CONTAINS(refused.err, "db/a.db: cannot be written: it or its folder is read-only");
                QCOMPARE(refused.status, 2);
            }
            QVERIFY(contentOf("db") == before);
        }
    }

    void nothingIsMadeInAReadOnlyFolderOrOverAReadOnlyFile()
    {
        storeOne();
        writeFile(at("kept.csv"), "final");
        setMode(at("kept.csv"), 0444);
        setMode(at("db/a.db"), 0644);
        setMode(at("db"), 0555);
        VERIFY_CONTAINS(callAsUser("run batching --db db/new.db").err, "its folder is read-only");
        VERIFY_CONTAINS(callAsUser("export 1 --db db/a.db -o db/f.csv").err, "db/f.csv: cannot be written");
        VERIFY_CONTAINS(callAsUser("export 1 --db db/a.db -o kept.csv").err, "kept.csv: cannot be written");
        setMode(at("db"), 0755);
        QCOMPARE(contentOf("db").size(), 1U);
        QCOMPARE(readFile(at("kept.csv")), "final"s);
    }

    void aFullDiskKeepsWhatWasStored_data() { addJournals(); }
    void aFullDiskKeepsWhatWasStored()
    {
        QFETCH(QByteArray, journal);
        storeOne(journal);
        const std::string bytes = readFile(at("db/a.db"));
        const std::string first = call("show 1 --format json --db db/a.db").out;
        const QString sweep = "run batching requests=20 seed=1..3000 --format csv --db db/a.db";
        std::int64_t reported = 0;
        for (const rlim_t room : {0, 40'000, 200'000, 1'500'000}) {
            const Finished failed = callWithRoom(room, sweep);
            VERIFY_CONTAINS(failed.err, "db/a.db: ");
            VERIFY_CONTAINS(failed.err, "The disk or your quota may be full");
            QCOMPARE(failed.status, 1);
            QVERIFY(room > 0 || readFile(at("db/a.db")) == bytes);
            QCOMPARE(call("show 1 --format json --db db/a.db").out, first);
            QCOMPARE(pragma("db/a.db", "integrity_check"), "ok"s);
            reported = std::ranges::count(failed.out, '\n') - 1;
        }
        QVERIFY(reported > 0);
        VERIFY_CONTAINS(call(sweep).err, " " + std::to_string(reported) + " reused");
        VERIFY_CONTAINS(call("show 2 --db db/a.db").err, "was unfinished, and is hidden since experiment");
        QCOMPARE(History(*std::make_unique<Database>(at("db/a.db"))).list().size(), 2U);
    }

    void anExportIsWrittenWholeOrNotAtAll()
    {
        storeOne("rollback"); // whose readers write nothing
        const QStringList lines{"export 1 --runs -o out/runs.csv", "export 1 --figure timeline -o out/t.json",
                                "export 1 --figures out", "bundle 1 -o out/b.db"};
        for (const QString& line : lines) {
            QCOMPARE(call(line + " --db db/a.db").status, 0);
        }
        qunsetenv("ACCELSCOPE_JOURNAL");
        const auto before = contentOf("out");
        for (const QString& line : lines) {
            const bool isBundle = line.startsWith("bundle");
            for (const QString& variant : {line, QString(line).replace("out/", "out/new-")}) {
                const Finished failed = callWithRoom(isBundle ? 100'000 : 50, variant + " --db db/a.db");
                VERIFY_CONTAINS(failed.err, isBundle ? "may be full" : "cannot be written");
                QVERIFY2(failed.err.find(".part") == std::string::npos, failed.err.c_str());
                QCOMPARE(failed.status, 1);
                QVERIFY2(contentOf("out") == before, qPrintable(variant));
            }
        }
    }

    void aReplacedFileKeepsItsPermissions()
    {
        writeFile(at("f.csv"), "old");
        setMode(at("f.csv"), 0600);
        writeFile(at("f.csv"), "new");
        QCOMPARE(static_cast<unsigned>(fs::status(at("f.csv")).permissions()), 0600U);
    }

    void withNoRoomForTheBackupNothingIsUpgraded()
    {
        storeOne();
        const auto before = contentOf("db");
        std::string message;
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        try {
            const FullDisk disk(60'000);
            static_cast<void>(openDatabase(at("db/a.db"), DatabaseAccess::Existing, withAnUpgrade()));
        } catch (const std::runtime_error& error) {
            message = error.what();
        }
        std::signal(SIGXFSZ, handler);
        VERIFY_CONTAINS(message, "is not upgraded, since its backup");
        QVERIFY(contentOf("db") == before);
    }

    void aReadOnlyFileOfAnOlderFormatIsReadThroughACopy()
    {
        storeOne();
        const auto before = contentOf("db");
        setMode(at("db/a.db"), 0444);
        setMode(at("db"), 0777);
        setMode(at("."), 0777);
        const OrdinaryUser user;
        const auto upgraded = openDatabase(at("db/a.db"), DatabaseAccess::Existing, withAnUpgrade());
        QCOMPARE(upgraded->scalar("SELECT count(*) FROM result LEFT JOIN added"), 40);
        QVERIFY(upgraded->isReadOnly());
        QVERIFY(contentOf("db") == before);
    }

    void aReadOnlyDatabaseOfTheFirstReleaseOpensAndExports()
    {
        writeFile(at("db/a.db"), readFile(sourcePath("tests/database/fixture/format-1.db")));
        const auto before = contentOf("db");
        setMode(at("db/a.db"), 0444);
        setMode(at("db"), 0555);
        VERIFY_CONTAINS(callAsUser("list --db db/a.db").out, "Chapter 3");
        const Finished exported = callAsUser("export 1 -o f.csv --db db/a.db");
        QVERIFY2(exported.status == 0, exported.err.c_str());
        VERIFY_CONTAINS(exported.err, "is read-only, so the export is not recorded");
        QCOMPARE(callAsUser("bundle 1 -o b.db --db db/a.db").status, 0);
        QVERIFY(contentOf("db") == before);
        setMode(at("db"), 0755);
    }

    void theJournalSuitsTheFileSystem()
    {
#ifdef __linux__
        const auto journalOn = [this](long fileSystem, const std::string& file) {
            pretendedFileSystem = fileSystem;
            const auto connection = openDatabase(at(file), DatabaseAccess::OrCreate);
            pretendedFileSystem = EXT4_SUPER_MAGIC;
            return pragma(file, "journal_mode") + " " + std::to_string(connection->scalar("PRAGMA synchronous"));
        };
        for (const long local : {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC}) {
            QCOMPARE(journalOn(local, std::to_string(local)), "wal 1"s);
        }
        constexpr long weka = 0x18031977;
        constexpr long notYetInvented = 0x12345678;
        for (const long remote :
             std::initializer_list<long>{NFS_SUPER_MAGIC, CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC, CEPH_SUPER_MAGIC,
                                         AFS_FS_MAGIC, FUSE_SUPER_MAGIC, weka, notYetInvented}) {
            QCOMPARE(journalOn(remote, std::to_string(remote)), "delete 2"s);
        }
        // The server of a network file system and its clients agree, whichever came first.
        QCOMPARE(journalOn(EXT4_SUPER_MAGIC, "a.db"), "wal 1"s);
        QCOMPARE(journalOn(NFS_SUPER_MAGIC, "a.db"), "delete 2"s);
        QCOMPARE(journalOn(EXT4_SUPER_MAGIC, "a.db"), "delete 2"s);
#else
        QSKIP("only on Linux is the file system recognised");
#endif
    }

    void aLogThatCannotBeGivenUpIsNotUsed()
    {
        storeOne();
        Database elsewhere(at("db/a.db"));
        qputenv("ACCELSCOPE_JOURNAL", "rollback");
        VERIFY_CONTAINS(call("run batching --db db/a.db").err, "another program has it open with a write-ahead log");
        QCOMPARE(History(elsewhere).list().size(), 1U);
        qputenv("ACCELSCOPE_JOURNAL", "rolback");
        VERIFY_CONTAINS(call("list --db db/a.db").err, "Did you mean 'rollback'?");
    }
};

QTEST_GUILESS_MAIN(FaultsTest)
#include "faults_test.moc"
