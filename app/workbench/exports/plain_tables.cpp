#include "app/workbench/exports/plain_tables.h"

#include "core/base/text.h"
#include "core/io/draft.h"
#include "core/io/text_decoding.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <set>

namespace accelscope {
namespace {

constexpr int plainTablesId = 0x41435354; // "ACST", as the header of the file spells it

bool holdsPlainTables(const std::string& path)
{
    constexpr std::size_t idOffset = 68;
    std::string header(idOffset + 4, '\0');
    std::ifstream(path, std::ios::binary).read(header.data(), std::ssize(header));
    return header.starts_with("SQLite format 3") && header.ends_with("ACST");
}

void requireRoomForTables(const Database& source, const std::string& path, Replace replace)
{
    namespace fs = std::filesystem;
    std::error_code error;
    if (!fs::exists(path, error)) {
        return;
    }
    if (!fs::is_regular_file(path, error)) {
        throw InputError::inFile(path, 0, "is not a file. Choose another name");
    }
    if (source.isStoredIn(path) || !holdsPlainTables(path)) {
        refuseDatabase(source, path);
        if (replace != Replace::Anything && fs::file_size(path, error) > 0) {
            throw FileInTheWay(path, "exists, and is not an earlier file of tables");
        }
    }
    // SQLite would apply the old file's log or journal to the new one.
    for (const char* suffix : {"-wal", "-journal"}) {
        if (fs::exists(fs::canonical(path).string() + suffix, error)) {
            throw InputError::inFile(path, 0, "is open in another program. Close that, or choose another name");
        }
    }
}

std::string sqlIdentifier(std::string name)
{
    std::ranges::replace(name, '\0', ' ');
    return '"' + replacedAll(validUtf8(name), "\"", "\"\"") + '"';
}

/// SQL ignores the letter case of names, so one that differs from an earlier one only in that gets a number.
std::string createStatement(const TidyTable& table, const std::vector<ColumnType>& types)
{
    constexpr std::array sqlTypes{"", " BOOLEAN", " INTEGER", " REAL", " TEXT", ""}; // in the order of ColumnType
    std::set<std::string> taken;
    std::vector<std::string> columns;
    for (std::size_t index = 0; index < types.size(); ++index) {
        std::string name = sqlIdentifier(table.columns[index]);
        for (int number = 2; !taken.insert(lowerCase(name)).second; ++number) {
            name = sqlIdentifier(fmt::format("{}_{}", table.columns[index], number));
        }
        const bool isKey = table.name == "runs" && index == 0;
        columns.push_back(name +
                          (isKey ? " INTEGER PRIMARY KEY" : sqlTypes.at(static_cast<std::size_t>(types[index]))));
    }
    return fmt::format("CREATE TABLE {} ({})", sqlIdentifier(table.name), joined(columns, ", "));
}

/// The rows are read twice, first for their types, so that memory does not grow with the tables.
Table fillPlainTables(sql::Connection& connection, const TidyTables& tidy)
{
    const std::vector<TidyTable>& tables = tidy.tables();
    std::vector<std::vector<ColumnType>> types;
    types.reserve(tables.size());
    for (const TidyTable& table : tables) {
        types.emplace_back(table.columns.size(), ColumnType::Empty);
    }
    std::vector<std::int64_t> rows(tables.size());
    tidy.forEachRow([&](std::size_t table, const std::vector<Value>& cells) {
        ++rows[table];
        std::ranges::transform(types[table], cells, types[table].begin(), widened);
    });

    sql::Transaction transaction(connection);
    connection.runScript(fmt::format("PRAGMA application_id = {}", plainTablesId).c_str());
    Table written("tables", {"table", "rows"});
    std::vector<std::string> inserts;
    for (std::size_t table = 0; table < tables.size(); ++table) {
        connection.run(createStatement(tables[table], types[table]));
        inserts.push_back(fmt::format("INSERT INTO {} VALUES ({})", sqlIdentifier(tables[table].name),
                                      joined(std::vector<std::string>(types[table].size(), "?"), ", ")));
        written.addRow({tables[table].name, rows[table]});
    }
    sql::Connection::Arguments arguments;
    tidy.forEachRow([&](std::size_t table, const std::vector<Value>& cells) {
        arguments.clear();
        for (const Value& cell : cells) {
            arguments.emplace_back(cell.isText() && !isAscii(cell.text()) ? Value(validUtf8(cell.text())) : cell);
        }
        connection.run(inserts[table], arguments);
    });
    transaction.commit();
    return written;
}

} // namespace

Table writePlainTables(const Database& source, const TidyTables& tidy, const std::string& path, Replace replace)
{
    for (const TidyTable& table : tidy.tables()) {
        if (constexpr std::size_t most = 2000; table.columns.size() > most) {
            throw InputError(fmt::format("the table {} has {} columns, and SQLite allows {}. Leave out -o for JSON",
                                         inQuotes(table.name), table.columns.size(), most));
        }
    }
    requireRoomForTables(source, path, replace);
    Draft draft(path);
    Table written = [&] {
        try {
            sql::Connection connection(draft.path(), sql::Connection::Mode::Create);
            return fillPlainTables(connection, tidy);
        } catch (const InputError& error) {
            throw InputError(replacedAll(replacedAll(error.what(), draft.path(), path), "with --db", "name"));
        }
    }();
    draft.commit();
    return written;
}

} // namespace accelscope
