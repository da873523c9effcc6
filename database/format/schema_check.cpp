#include "database/format/schema_check.h"

#include "core/base/error.h"

#include <fmt/core.h>

namespace accelscope {
namespace {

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

} // namespace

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

} // namespace accelscope
