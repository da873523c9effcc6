#include "database/schema.h"

#include "core/base/error.h"

#include <fmt/core.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/vfs.h>
#endif

#include <algorithm>
#include <array>
#include <filesystem>
#include <thread>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t applicationId = 0x41435343; // "ACSC"

// Tables are private. The views are the documented interface: see docs/database.md.
constexpr const char* format1 = R"sql(
CREATE TABLE experiment (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    lineage         INTEGER NOT NULL,
    name            TEXT NOT NULL,
    notes           TEXT NOT NULL,
    title           TEXT NOT NULL,
    state           TEXT NOT NULL,
    digest          TEXT NOT NULL DEFAULT '',
    created         TEXT NOT NULL,
    run_count       INTEGER NOT NULL DEFAULT 0,
    runs_digest     TEXT NOT NULL DEFAULT '',
    owner           TEXT NOT NULL DEFAULT '',  -- process and host, while it runs
    frozen          INTEGER NOT NULL DEFAULT 0,
    deleted         INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX experiment_by_lineage ON experiment (lineage, id);
CREATE INDEX experiment_by_digest ON experiment (digest);

CREATE TABLE experiment_study (
    experiment      INTEGER PRIMARY KEY REFERENCES experiment ON DELETE CASCADE,
    study           TEXT NOT NULL,
    default_figures TEXT NOT NULL
);

CREATE TABLE experiment_case (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    number          INTEGER NOT NULL,
    name            TEXT NOT NULL,
    simulator       TEXT NOT NULL,
    axes            TEXT NOT NULL,
    origin          TEXT NOT NULL,
    PRIMARY KEY (experiment, number)
) WITHOUT ROWID;

CREATE TABLE experiment_run (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    number          INTEGER NOT NULL,
    case_number     INTEGER NOT NULL,
    result          INTEGER NOT NULL,
    parameters      TEXT NOT NULL,
    UNIQUE (experiment, number)
);

-- The shards of a sweep that an experiment holds. core/study/shard.h gives its runs' places in the whole.
CREATE TABLE experiment_shard (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    sweep           TEXT NOT NULL,  -- a digest that the shards of one sweep share
    number          INTEGER NOT NULL,
    count           INTEGER NOT NULL,
    PRIMARY KEY (experiment, sweep, number)
) WITHOUT ROWID;

-- The words, and the spans of numbers, that each parameter and metric takes in an experiment. Search starts here.
CREATE TABLE experiment_field (
    experiment      INTEGER NOT NULL REFERENCES experiment ON DELETE CASCADE,
    name            TEXT NOT NULL,
    word            TEXT NOT NULL COLLATE NOCASE,
    low             REAL,
    high            REAL,
    PRIMARY KEY (experiment, name, word)
) WITHOUT ROWID;

-- Experiments share a result when a run is reused.
CREATE TABLE result (
    id              INTEGER PRIMARY KEY,
    simulator       TEXT NOT NULL,
    model_version   INTEGER NOT NULL,
    status          TEXT NOT NULL,
    reason          TEXT NOT NULL,
    digest          TEXT NOT NULL,
    metrics         TEXT NOT NULL,
    warnings        TEXT NOT NULL,
    inputs          TEXT NOT NULL,
    steps           TEXT NOT NULL,
    seconds         REAL NOT NULL,
    program_version TEXT NOT NULL,
    program_commit  TEXT NOT NULL,
    reuse_key       TEXT
);
CREATE INDEX result_by_reuse_key ON result (reuse_key) WHERE reuse_key IS NOT NULL;

-- Blobs are zstd frames of the encodings in core/model/result_codec.h. NULL stands for none.
CREATE TABLE result_tables (
    result          INTEGER PRIMARY KEY REFERENCES result ON DELETE CASCADE,
    tables          BLOB,
    timings         BLOB
);

CREATE TABLE result_details (
    result          INTEGER PRIMARY KEY REFERENCES result ON DELETE CASCADE,
    details         BLOB NOT NULL
);

CREATE TABLE input (
    digest          TEXT PRIMARY KEY,
    is_folder       INTEGER NOT NULL,
    content         BLOB NOT NULL
);

CREATE VIEW experiments AS
SELECT id AS experiment, lineage, name, title, notes, state, digest, created, run_count, study
FROM experiment JOIN experiment_study ON experiment_study.experiment = id WHERE NOT deleted;

CREATE VIEW runs AS
SELECT r.experiment, r.number AS run, c.name AS case_name, s.simulator, s.model_version, s.status, s.reason, s.digest,
       r.parameters, s.metrics, s.warnings, s.seconds, s.program_version, s.program_commit
FROM experiment_run r
JOIN experiment e ON e.id = r.experiment AND NOT e.deleted
JOIN experiment_case c ON c.experiment = r.experiment AND c.number = r.case_number
JOIN result s ON s.id = r.result;

CREATE VIEW parameters AS
SELECT experiment, run, field.key AS name, field.value AS value FROM runs, json_each(runs.parameters) AS field;

CREATE VIEW metrics AS
SELECT experiment, run, field.key AS name, field.value AS value FROM runs, json_each(runs.metrics) AS field;
)sql";

bool isOnNetworkFileSystem([[maybe_unused]] const std::string& path)
{
#ifdef __linux__
    // NFS, SMB, CIFS, SMB2, Lustre, GPFS, Ceph, BeeGFS, AFS (two), PanFS, 9P, and FUSE, which sshfs and Gluster use.
    constexpr std::array<std::uint32_t, 13> networked{0x6969,     0x517B,     0xFF534D42, 0xFE534D42, 0x0BD00BD0,
                                                      0x47504653, 0x00C36400, 0x19830326, 0x5346414F, 0x6B414653,
                                                      0xAAD7AAEA, 0x01021997, 0x65735546};
    struct statfs about{};
    return statfs(path.c_str(), &about) == 0 &&
           std::find(networked.begin(), networked.end(), static_cast<std::uint32_t>(about.f_type)) != networked.end();
#else
    return false;
#endif
}

sql::Connection::Mode modeFor(const std::string& path, bool create)
{
    std::error_code error;
    const fs::path folder = fs::absolute(path).parent_path();
    if (!fs::exists(path, error)) {
        if (!create) {
            throw InputError::inFile(path, 0, "there is no such database");
        }
        fs::create_directories(folder, error);
        return sql::Connection::Mode::Create;
    }
    // A reader of a write-ahead log needs files of its own beside it, so a read-only folder is taken as unchanging.
    const bool isSealed = access(folder.c_str(), W_OK) != 0 && !fs::exists(path + "-wal", error);
    return isSealed ? sql::Connection::Mode::Immutable : sql::Connection::Mode::Existing;
}

std::size_t formatOf(sql::Connection& connection, std::size_t newest)
{
    // One statement, so that another program cannot be seen halfway through creating the file.
    sql::Query about = connection.query("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                                        "FROM pragma_application_id, pragma_user_version");
    about.next();
    if (about.integer(0) == 0 && about.integer(1) == 0 && about.integer(2) == 0) {
        return 0;
    }
    if (about.integer(0) != applicationId || about.integer(1) < 1) {
        throw InputError::inFile(connection.path(), 0, "is another program's database. Choose another file with --db");
    }
    const auto format = static_cast<std::size_t>(about.integer(1));
    if (format > newest) {
        throw InputError::inFile(connection.path(), 0,
                                 fmt::format("has format {}, from a newer accelscope; this one reads up to format {}. "
                                             "Upgrade accelscope to open it",
                                             format, newest));
    }
    return format;
}

void migrate(sql::Connection& connection, std::span<const char* const> scripts)
{
    chooseJournal(connection);
    sql::Transaction transaction(connection);
    const std::size_t format = formatOf(connection, scripts.size()); // another program may have got here first
    if (format > 0 && format < scripts.size()) {
        const std::string backup = fmt::format("{}.format-{}.bak", connection.path(), format);
        fs::remove(backup + ".part");
        sql::Connection(connection.path(), sql::Connection::Mode::Existing).run("VACUUM INTO ?", {backup + ".part"});
        fs::rename(backup + ".part", backup);
    }
    for (const char* script : scripts.subspan(format)) {
        connection.runScript(script);
    }
    connection.runScript(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, scripts.size()).c_str());
    transaction.commit();
}

} // namespace

std::span<const char* const> migrations()
{
    static constexpr std::array scripts{format1};
    return scripts;
}

std::unique_ptr<sql::Connection> openDatabase(const std::string& path, bool create,
                                              std::span<const char* const> scripts)
{
    // SQLite would take a file of one byte for an empty database, and overwrite it.
    if (std::error_code error; fs::file_size(path, error) == 1) {
        throw InputError::inFile(path, 0, "is not an accelscope database. Choose another file with --db");
    }
    auto connection = std::make_unique<sql::Connection>(path, modeFor(path, create));
    if (formatOf(*connection, scripts.size()) < scripts.size()) {
        migrate(*connection, scripts);
    }
    connection->runScript("PRAGMA foreign_keys = ON");
    return connection;
}

void chooseJournal(sql::Connection& connection)
{
    // With the log, NORMAL survives a killed program, and a power cut costs only the last commits.
    const char* choice = isOnNetworkFileSystem(connection.path())
                             ? "PRAGMA journal_mode = DELETE; PRAGMA synchronous = FULL"
                             : "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL";
    // A change of journal does not wait for other programs by itself.
    for (int tries = 0; tries < 200 && !connection.isReadOnly() && !connection.attempt(choice); ++tries) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
}

} // namespace accelscope
