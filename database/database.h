#pragma once

#include "database/format/schema.h"

namespace accelscope {

/// An open store of experiments: one SQLite file, which several programs may use at once. An object serves one thread
/// at a time. ExperimentReader, ExperimentWriter, History, Transfer and Shards each do one job on it, and keep no state
/// of their own. Whatever one of their calls writes is stored whole or not at all.
class Database {
public:
    using Open = DatabaseAccess;

    explicit Database(const std::string& path, Open how = Open::OrCreate) : m_connection(openDatabase(path, how)) {}

    [[nodiscard]] const std::string& path() const { return m_connection->path(); }
    /// Whether a path leads to its file, or to one that SQLite keeps beside it. Such a file must not even be read,
    /// since closing it would drop the locks that this process holds.
    [[nodiscard]] bool isStoredIn(const std::string& file) const { return isFileOfDatabase(file, path()); }
    [[nodiscard]] sql::Connection& connection() { return *m_connection; }
    /// The same connection. Throws InputError if the file or its folder is read-only.
    sql::Connection& requireWritable() { return m_connection->requireWritable(); }

private:
    std::unique_ptr<sql::Connection> m_connection;
};

} // namespace accelscope
