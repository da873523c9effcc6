#include "database/format/schema.h"

#include "core/base/error.h"
#include "core/io/draft.h"
#include "core/io/files.h"
#include "database/file/journal.h"
#include "database/format/derived_metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace accelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t applicationId = 0x41435343; // "ACSC"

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
    if (format == 1) {
        storeAllDerivedMetrics(connection);
    }
    connection.runScript(
        fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId, scripts.size()).c_str());
    transaction.commit();
}

} // namespace

bool isFileOfDatabase(const std::string& file, const std::string& database)
{
    return std::ranges::any_of(std::array{"", "-wal", "-shm", "-journal"}, [&](const char* suffix) {
        std::error_code error;
        return fs::equivalent(file, resolved(database).string() + suffix, error);
    });
}

std::unique_ptr<sql::Connection> openDatabase(const std::string& path, DatabaseAccess how,
                                              std::span<const char* const> scripts)
{
    // SQLite would take a file of one byte for an empty database, and overwrite it.
    if (sizeOf(path) == 1) {
        throw InputError::inFile(path, 0, "is not an accelscope database. Choose another file with --db");
    }
    auto connection = std::make_unique<sql::Connection>(path, modeFor(path, how == DatabaseAccess::OrCreate));
    const std::size_t format = inspect(*connection, scripts);
    if (format < scripts.size() && (connection->isReadOnly() || how == DatabaseAccess::AsSource ||
                                    (format == 0 && how != DatabaseAccess::OrCreate))) {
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
