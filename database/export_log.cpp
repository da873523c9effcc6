#include "database/export_log.h"

namespace accelscope {

void ExportLog::add(const ExportRecord& record, const std::string& replaced)
{
    sql::Connection& connection = m_database.requireWritable();
    sql::Transaction transaction(connection);
    connection.run("DELETE FROM export WHERE experiment = ? AND folder IN (?, '') AND file = ? AND kind = ? AND "
                   "(request = ? OR digest = ?)",
                   {record.experiment, record.folder, record.file, record.kind, record.request, replaced});
    connection.run("INSERT INTO export VALUES (NULL, ?, ?, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'), ?)",
                   {record.experiment, record.folder, record.file, record.kind, record.request, record.digest,
                    record.programVersion});
    transaction.commit();
}

std::vector<ExportRecord> ExportLog::of(std::int64_t experiment)
{
    sql::Query rows = m_database.connection().query(
        "SELECT id, folder, file, kind, request, digest, program_version FROM export WHERE experiment = ? ORDER BY id",
        {experiment});
    std::vector<ExportRecord> records;
    while (rows.next()) {
        records.push_back({rows.integer(0), experiment, rows.text(1), rows.text(2), rows.text(3), rows.text(4),
                           rows.text(5), rows.text(6)});
    }
    return records;
}

bool ExportLog::hasPath(const std::string& folder, const std::string& file)
{
    return m_database.connection().scalar("SELECT 1 FROM export WHERE folder = ? AND file = ?", {folder, file}) != 0;
}

std::optional<ExportRecord> ExportLog::latestAt(const std::string& folder, const std::string& file)
{
    sql::Query row = m_database.connection().query("SELECT id, experiment, kind, request, digest, program_version FROM "
                                                   "export WHERE folder = ? AND file = ? ORDER BY id DESC LIMIT 1",
                                                   {folder, file});
    if (!row.next()) {
        return std::nullopt;
    }
    return ExportRecord{row.integer(0), row.integer(1), folder,      file,
                        row.text(2),    row.text(3),    row.text(4), row.text(5)};
}

void ExportLog::copyFrom(Database& source, std::int64_t there, std::int64_t here)
{
    sql::Query rows = source.connection().query(
        "SELECT file, kind, request, digest, created, program_version FROM export WHERE experiment = ? ORDER BY id",
        {there});
    while (rows.next()) {
        m_database.requireWritable().run(
            "INSERT INTO export SELECT NULL, ?1, '', ?2, ?3, ?4, ?5, ?6, ?7 WHERE NOT EXISTS (SELECT 1 FROM export "
            "WHERE experiment = ?1 AND file = ?2 AND digest = ?5)",
            {here, rows.view(0), rows.view(1), rows.view(2), rows.view(3), rows.view(4), rows.view(5)});
    }
}

} // namespace accelscope
