#include "database/format/schema.h"

#include "core/base/error.h"
#include "core/io/draft.h"
#include "core/io/files.h"
#include "database/file/journal.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>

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

-- Blobs are zstd frames of the encodings in core/formats/result_codec.h. NULL stands for none.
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

using Mode = sql::Connection::Mode;

/// 0 if there is no such file.
std::uintmax_t sizeOf(const std::string& path)
{
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    return error ? 0 : size;
}

/// SQLite keeps its log and journal beside the file that a link leads to.
fs::path resolved(const std::string& path)
{
    std::error_code error;
    const fs::path target = fs::weakly_canonical(fs::absolute(path), error);
    return error ? fs::absolute(path) : target;
}

std::string logOf(const std::string& path)
{
    return resolved(path).string() + "-wal";
}

Mode modeFor(const std::string& path, bool create)
{
    std::error_code error;
    const fs::path folder = resolved(path).parent_path();
    if (!fs::exists(path, error)) {
        if (!create) {
            throw InputError::inFile(path, 0,
                                     error ? "cannot be read: " + error.message() : "there is no such database");
        }
        fs::create_directories(folder, error);
        return Mode::Create;
    }
    if (!fs::is_regular_file(path, error)) {
        throw InputError::inFile(path, 0, "is not a file. Choose another with --db");
    }
    if (isWritable(folder.string()) && isWritable(path)) {
        return Mode::Existing;
    }
    // A reader of a write-ahead log makes files beside it. It may be unable to, and those that it left behind would be
    // read-only, and lock the owner out. With no log there, nobody is writing, and the file is taken as unchanging.
    const bool isSealed = !fs::exists(logOf(path), error) && sql::Connection(path, Mode::ReadOnly).isMarkedForLog();
    return isSealed ? Mode::Immutable : Mode::ReadOnly;
}

/// SQLite misses a cut inside the last page.
void requireWholePages(sql::Connection& connection)
{
    sql::Query pages = connection.query("SELECT page_size, page_count FROM pragma_page_size, pragma_page_count");
    pages.next(); // and so nobody is writing to the file, but from a log
    if (sizeOf(connection.path()) % static_cast<std::uintmax_t>(pages.integer(0)) != 0 &&
        sizeOf(logOf(connection.path())) == 0) {
        throw InputError::inFile(connection.path(), 0,
                                 "is damaged or cut short. Restore it from a copy, or choose another with --db");
    }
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

/// Empty if there is no plain table of that name.
std::string layoutOf(sql::Connection& connection, const std::string& table)
{
    std::string layout;
    if (connection.scalar("SELECT count(*) FROM sqlite_schema WHERE name = ? AND type = 'table' AND rootpage > 0 AND "
                          "sql LIKE 'CREATE TABLE %'",
                          {table}) == 1) {
        // The statement, and not the function of the same name, which a table of the file could stand in for.
        sql::Query columns = connection.query("PRAGMA table_xinfo(" + table + ")");
        while (columns.next()) {
            layout += fmt::format("{} {}, key {}, computed {}\n", columns.view(1), columns.view(2), columns.integer(5),
                                  columns.integer(6));
        }
    }
    return layout;
}

/// Throws InputError unless the file has each table that the scripts make, as a plain table with the same columns. A
/// view, a virtual table or a computed column in the place of one would run a stranger's SQL when it is read. What the
/// user added beside them does no harm, since the connection runs neither views nor triggers.
void requireOwnTables(sql::Connection& connection, std::span<const char* const> scripts)
{
    sql::Connection model(connection.path(), sql::Connection::Mode::Scratch);
    for (const char* script : scripts) {
        model.runScript(script);
    }
    sql::Query tables = model.query("SELECT name FROM sqlite_schema WHERE type = 'table'");
    while (tables.next()) {
        if (layoutOf(connection, tables.text(0)) != layoutOf(model, tables.text(0))) {
            throw InputError::inFile(connection.path(), 0,
                                     fmt::format("is damaged or was altered: its table '{}' is missing, or is not as "
                                                 "accelscope makes it. Restore it from a copy",
                                                 tables.view(0)));
        }
    }
}

/// Refuses what is not ours to use, and gives the format of what is.
std::size_t inspect(sql::Connection& connection, std::span<const char* const> scripts)
{
    try {
        const std::size_t format = formatOf(connection, scripts.size());
        requireWholePages(connection);
        requireOwnTables(connection, scripts.first(format));
        return format;
    } catch (const InputError&) {
        if (sizeOf(logOf(connection.path())) > 0) {
            connection.leaveLogAlone();
        }
        throw;
    }
}

void backUp(const std::string& path, std::size_t format)
{
    std::string backup = fmt::format("{}.format-{}.bak", path, format);
    std::error_code error;
    for (int number = 2; fs::exists(backup, error); ++number) {
        backup = fmt::format("{}.format-{}.{}.bak", path, format, number);
    }
    try {
        Draft draft(backup);
        sql::Connection(path, Mode::Existing).run("VACUUM INTO ?", {draft.path()});
        fs::permissions(draft.path(), fs::status(path).permissions(), error);
        draft.commit();
    } catch (const std::runtime_error& cause) {
        throw std::runtime_error(
            fmt::format("the database is not upgraded, since its backup {} cannot be made: {}", backup, cause.what()));
    }
}

void migrate(sql::Connection& connection, std::span<const char* const> scripts)
{
    sql::Transaction transaction(connection);
    const std::size_t format = formatOf(connection, scripts.size()); // another program may have got here first
    if (format > 0 && format < scripts.size() && !connection.isReadOnly()) {
        backUp(connection.path(), format);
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
    if (sizeOf(path) == 1) {
        throw InputError::inFile(path, 0, "is not an accelscope database. Choose another file with --db");
    }
    auto connection = std::make_unique<sql::Connection>(path, modeFor(path, create));
    const std::size_t format = inspect(*connection, scripts);
    if (format < scripts.size() && (connection->isReadOnly() || (format == 0 && !create))) {
        auto scratch = std::make_unique<sql::Connection>(path, Mode::Scratch);
        if (format > 0) {
            scratch->copy(*connection);
        }
        connection = std::move(scratch);
    }
    chooseJournal(*connection, format == 0);
    if (format < scripts.size()) {
        migrate(*connection, scripts);
    }
    connection->runScript("PRAGMA foreign_keys = ON");
    return connection;
}

} // namespace accelscope
