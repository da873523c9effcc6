#include "database/database.h"

#include "database/schema.h"

namespace accelscope {

Database::Database(const std::string& path, Open how) : m_connection(openDatabase(path, how == Open::OrCreate)) {}

Database::~Database() = default;

const std::string& Database::path() const
{
    return m_connection->path();
}

sql::Connection& Database::writer()
{
    if (!m_hasChosenJournal) {
        chooseJournal(*m_connection);
        m_hasChosenJournal = true;
    }
    return *m_connection;
}

} // namespace accelscope
