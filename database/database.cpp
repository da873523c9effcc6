#include "database/database.h"

#include "database/format/schema.h"

namespace accelscope {

Database::Database(const std::string& path, Open how) : m_connection(openDatabase(path, how == Open::OrCreate)) {}

Database::~Database() = default;

const std::string& Database::path() const
{
    return m_connection->path();
}

void Database::requireWritable() const
{
    m_connection->requireWritable();
}

sql::Connection& Database::writer()
{
    requireWritable();
    return *m_connection;
}

} // namespace accelscope
