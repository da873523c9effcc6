#include "database/file/sqlite.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>

namespace accelscope::sql {
namespace {

int bind(sqlite3_stmt* statement, int place, const Value& value)
{
    if (value.isText()) {
        return sqlite3_bind_text64(statement, place, value.text().data(), value.text().size(), SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
    }
    if (value.isBoolean() || value.isInteger()) {
        return sqlite3_bind_int64(statement, place, value.isInteger() ? value.integer() : value.boolean());
    }
    return value.isNumber() ? sqlite3_bind_double(statement, place, value.number())
                            : sqlite3_bind_null(statement, place);
}

int bind(sqlite3_stmt* statement, int place, Blob blob)
{
    return sqlite3_bind_blob64(statement, place, blob.bytes.data(), blob.bytes.size(), SQLITE_STATIC);
}

std::string fileUri(const std::string& path)
{
    const std::string whole = std::filesystem::absolute(path).string();
    return "file://" + replacedAll(replacedAll(replacedAll(whole, "%", "%25"), "?", "%3F"), "#", "%23");
}

} // namespace

Query::Query(Connection& connection, sqlite3_stmt* statement, const std::vector<Argument>& arguments)
    : m_connection(connection), m_statement(statement)
{
    int place = 0;
    for (const Argument& argument : arguments) {
        ++place;
        const int code = std::visit([&](const auto& one) { return bind(statement, place, one); }, argument);
        if (code != SQLITE_OK) {
            connection.fail(code);
        }
    }
}

Query::~Query()
{
    sqlite3_reset(m_statement);
    sqlite3_clear_bindings(m_statement);
}

bool Query::next()
{
    const int code = sqlite3_step(m_statement);
    if (code != SQLITE_ROW && code != SQLITE_DONE) {
        m_connection.fail(code);
    }
    return code == SQLITE_ROW;
}

std::int64_t Query::integer(int column) const
{
    return sqlite3_column_int64(m_statement, column);
}

double Query::number(int column) const
{
    return sqlite3_column_double(m_statement, column);
}

std::string_view Query::view(int column) const
{
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
    return {bytes == nullptr ? "" : bytes, static_cast<std::size_t>(sqlite3_column_bytes(m_statement, column))};
}

Connection::Connection(std::string path, Mode mode) : m_path(std::move(path)), m_mode(mode)
{
    constexpr int patienceMs = 120'000;
    const int access = mode == Mode::ReadOnly || mode == Mode::Immutable
                           ? SQLITE_OPEN_READONLY
                           : SQLITE_OPEN_READWRITE | (mode == Mode::Existing ? 0 : SQLITE_OPEN_CREATE);
    const std::string uri =
        mode == Mode::Scratch ? "" : fileUri(m_path) + (mode == Mode::Immutable ? "?immutable=1" : "");
    const int code = sqlite3_open_v2(uri.c_str(), &m_handle,
                                     access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE, nullptr);
    if (code != SQLITE_OK) {
        sqlite3_close(m_handle);
        m_handle = nullptr;
        fail(code);
    }
    sqlite3_busy_timeout(m_handle, patienceMs);
    // The file may be a stranger's bundle.
    sqlite3_db_config(m_handle, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
    sqlite3_db_config(m_handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    sqlite3_db_config(m_handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
}

Connection::~Connection()
{
    for (const auto& statement : m_statements) {
        sqlite3_finalize(statement.second);
    }
    sqlite3_close(m_handle);
}

Query Connection::query(const std::string& statement, const Arguments& arguments)
{
    sqlite3_stmt*& prepared = m_statements[statement];
    if (prepared == nullptr) {
        if (const int code = sqlite3_prepare_v2(m_handle, statement.c_str(), -1, &prepared, nullptr);
            code != SQLITE_OK) {
            fail(code);
        }
    }
    return {*this, prepared, arguments};
}

std::int64_t Connection::scalar(const std::string& statement, const Arguments& arguments)
{
    Query rows = query(statement, arguments);
    return rows.next() ? rows.integer(0) : 0;
}

std::string Connection::text(const std::string& statement, const Arguments& arguments)
{
    Query rows = query(statement, arguments);
    return rows.next() ? rows.text(0) : "";
}

std::int64_t Connection::insert(const std::string& statement, const Arguments& arguments)
{
    run(statement, arguments);
    return sqlite3_last_insert_rowid(m_handle);
}

void Connection::runScript(const char* statements)
{
    if (const int code = sqlite3_exec(m_handle, statements, nullptr, nullptr, nullptr); code != SQLITE_OK) {
        fail(code);
    }
}

bool Connection::attempt(const char* statement)
{
    return sqlite3_exec(m_handle, statement, nullptr, nullptr, nullptr) == SQLITE_OK;
}

bool Connection::runUnlessBusy(const char* statement)
{
    const int code = sqlite3_exec(m_handle, statement, nullptr, nullptr, nullptr);
    if (code != SQLITE_OK && (code & 0xFF) != SQLITE_BUSY) {
        fail(code);
    }
    return code == SQLITE_OK;
}

void Connection::copy(Connection& source)
{
    sqlite3_backup* backup = sqlite3_backup_init(m_handle, "main", source.m_handle, "main");
    const int code = backup != nullptr ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(m_handle);
    sqlite3_backup_finish(backup);
    if (code != SQLITE_DONE) {
        fail(code);
    }
}

void Connection::leaveLogAlone()
{
    sqlite3_db_config(m_handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
}

Connection& Connection::requireWritable()
{
    if (isReadOnly()) {
        fail(SQLITE_READONLY);
    }
    return *this;
}

bool Connection::isReadOnly() const
{
    return m_mode == Mode::Scratch || sqlite3_db_readonly(m_handle, "main") == 1;
}

bool Connection::isMarkedForLog() const
{
    // Through SQLite's own descriptor: closing another would drop every lock that this process has on the file.
    constexpr int readVersionOffset = 19;
    sqlite3_file* file = nullptr;
    sqlite3_file_control(m_handle, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    unsigned char version = 0;
    return file != nullptr && file->pMethods != nullptr &&
           file->pMethods->xRead(file, &version, 1, readVersionOffset) == SQLITE_OK && version == 2;
}

void Connection::fail(int code) const
{
    const std::string cause = m_handle != nullptr ? sqlite3_errmsg(m_handle) : sqlite3_errstr(code);
    switch (code == SQLITE_IOERR_SHORT_READ ? SQLITE_CORRUPT : code & 0xFF) {
    case SQLITE_NOTADB:
        throw InputError::inFile(m_path, 0, "is not an accelscope database. Choose another file with --db");
    case SQLITE_CORRUPT:
        throw InputError::inFile(m_path, 0,
                                 "is damaged or cut short. Restore it from a copy, or choose another with --db");
    case SQLITE_ERROR: // the statements are fixed, so it is the content that they fail on, such as malformed JSON
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
        throw InputError::inFile(m_path, 0, fmt::format("is damaged or was altered ({})", cause));
    case SQLITE_CANTOPEN:
        throw InputError::inFile(m_path, 0,
                                 "cannot be opened: its folder is read-only or full, it may not be read, or it is not "
                                 "a file. Choose another with --db");
    case SQLITE_READONLY:
    case SQLITE_PERM:
        throw InputError::inFile(m_path, 0,
                                 "cannot be written: it or its folder is read-only. Choose another with --db");
    case SQLITE_FULL:
    case SQLITE_IOERR:
        throw std::runtime_error(fmt::format("{}: {}. The disk or your quota may be full. What was stored before is "
                                             "intact; make room, and run the same command again",
                                             m_path, cause));
    case SQLITE_BUSY:
        throw std::runtime_error(m_path + ": another program has kept the database locked for two minutes");
    default:
        throw std::runtime_error(fmt::format("{}: {}", m_path, cause));
    }
}

Transaction::Transaction(Connection& connection)
    : m_connection(connection), m_isOpen(sqlite3_get_autocommit(connection.m_handle) != 0)
{
    if (m_isOpen) {
        m_connection.run("BEGIN IMMEDIATE");
    }
}

Transaction::~Transaction()
{
    if (m_isOpen) {
        m_connection.attempt("ROLLBACK");
    }
}

void Transaction::commit()
{
    if (m_isOpen) {
        m_connection.run("COMMIT");
        m_isOpen = false;
    }
}

} // namespace accelscope::sql
