#pragma once

#include "core/model/value.h"

#include <map>
#include <memory>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

// A thin layer over SQLite's C interface. Errors become exceptions that name the file and say what to do.
namespace accelscope::sql {

class Connection;

struct Blob {
    std::string_view bytes;
};

/// One execution of a prepared statement.
class Query {
public:
    ~Query();
    Query(const Query&) = delete;
    Query& operator=(const Query&) = delete;

    /// Moves to the next row. False at the end.
    bool next();

    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] double number(int column) const;
    /// Text or a blob. The view lasts until next().
    [[nodiscard]] std::string_view view(int column) const;
    [[nodiscard]] std::string text(int column) const { return std::string(view(column)); }

private:
    friend class Connection;
    using Argument = std::variant<Value, Blob>;

    Query(Connection& connection, sqlite3_stmt* statement, const std::vector<Argument>& arguments);

    Connection& m_connection;
    sqlite3_stmt* m_statement;
};

/// For one thread at a time.
class Connection {
public:
    using Arguments = std::vector<Query::Argument>;
    enum class Mode {
        Create,
        Existing,
        ReadOnly,
        Immutable, ///< read without locks, and without files beside it
        Scratch    ///< a temporary database that stands in for the file, and so counts as read-only
    };

    Connection(std::string path, Mode mode);
    ~Connection();
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Statements are prepared once and kept, so one must not be started again while its Query lives. A Blob's bytes
    /// must outlive the Query.
    [[nodiscard]] Query query(const std::string& statement, const Arguments& arguments = {});
    void run(const std::string& statement, const Arguments& arguments = {}) { query(statement, arguments).next(); }
    /// The first column of the first row, or 0.
    [[nodiscard]] std::int64_t scalar(const std::string& statement, const Arguments& arguments = {});
    /// The same as text, or empty.
    [[nodiscard]] std::string text(const std::string& statement, const Arguments& arguments);
    /// Runs an INSERT, and gives the new row's id.
    [[nodiscard]] std::int64_t insert(const std::string& statement, const Arguments& arguments);
    void runScript(const char* statements);
    /// For a statement that may be refused without harm.
    bool attempt(const char* statement);
    /// For a statement that does not wait for locks by itself. False if another connection is in its way.
    [[nodiscard]] bool runUnlessBusy(const char* statement);
    /// Takes on the whole content of another database.
    void copy(Connection& source);
    /// Closing will not move the write-ahead log into the file.
    void leaveLogAlone();
    /// Throws InputError if it is read-only.
    Connection& requireWritable();

    [[nodiscard]] const std::string& path() const { return m_path; }
    [[nodiscard]] bool isReadOnly() const;
    /// Whether the file's header asks for the write-ahead log. It takes no lock, and makes no file.
    [[nodiscard]] bool isMarkedForLog() const;

private:
    friend class Query;
    friend class Transaction;
    [[noreturn]] void fail(int code) const;

    std::string m_path;
    Mode m_mode;
    sqlite3* m_handle = nullptr;
    std::map<std::string, sqlite3_stmt*> m_statements;
};

/// Rolls back unless committed. Inside another transaction it does nothing of its own.
class Transaction {
public:
    /// Takes the write lock at once, since a reader that later turns writer cannot wait for it.
    explicit Transaction(Connection& connection);
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    void commit();

private:
    Connection& m_connection;
    bool m_isOpen;
};

} // namespace accelscope::sql
