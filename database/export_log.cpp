#include "database/export_log.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

constexpr const char* recordColumns = "id, experiment, folder, file, kind, request, digest, program_version";

ExportRecord recordIn(const sql::Query& row)
{
    return {row.integer(0), row.integer(1), row.text(2), row.text(3),
            row.text(4),    row.text(5),    row.text(6), row.text(7)};
}

} // namespace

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
        fmt::format("SELECT {} FROM export WHERE experiment = ? ORDER BY id", recordColumns), {experiment});
    std::vector<ExportRecord> records;
    while (rows.next()) {
        records.push_back(recordIn(rows));
    }
    return records;
}

std::optional<ExportRecord> ExportLog::latestAt(const std::string& folder, const std::string& file)
{
    sql::Query row = m_database.connection().query(
        fmt::format("SELECT {} FROM export WHERE folder = ? AND file = ? ORDER BY id DESC LIMIT 1", recordColumns),
        {folder, file});
    return row.next() ? std::optional(recordIn(row)) : std::nullopt;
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
