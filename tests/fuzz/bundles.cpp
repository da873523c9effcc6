#include "tests/fuzz/bundles.h"

#include "app/workbench/execution.h"
#include "core/io/files.h"
#include "core/study/study_file.h"
#include "database/transfer.h"
#include "tests/support/toy.h"

#include <sqlite3.h>

namespace accelscope::fuzz {

const std::string& soundBundle()
{
    static const std::string bytes = [] {
        const ScratchFolder folder;
        const Study study = parseStudy("study.yaml", R"(
simulator: toy
parameters: {kind: [plain, fancy], data: inputs}
baseline: kind=plain
derived: {worth: speed / cost}
figures:
  - {kind: bar, y: worth, normalize: true}
  - {kind: stacked, table: parts, y: cost, series: part}
  - {kind: timeline}
  - {kind: diagram})");
        const InputFile inputs = InputFile::fromMembers("inputs", {InputFile::fromBytes("a.dat", "12345")});
        Database database(folder.at("own.db"));
        execute(
            database, testing::toyCatalog(),
            {.study = study, .knownInputs = {{"inputs", std::make_shared<InputFile>(inputs)}}, .runner = {.jobs = 1}});
        Transfer(database).bundle({1}, folder.at("bundle.db"));
        // What differs from one making to the next would make the seeded tests differ too.
        for (const char* statement :
             {"UPDATE experiment SET created = '2026-01-31T09:30:00Z'",
              "UPDATE result SET seconds = 0.5, program_commit = 'c', reuse_key = 'key ' || id"}) {
            tamper(folder.at("bundle.db"), statement);
        }
        // Small pages leave less empty space for mutations to fall in.
        tamper(folder.at("bundle.db"), "PRAGMA page_size = 512; VACUUM");
        return readFile(folder.at("bundle.db"));
    }();
    return bytes;
}

std::vector<std::string> tamper(const std::string& path, const std::string& statements, std::string_view bytes)
{
    sqlite3* handle = nullptr;
    sqlite3_open(path.c_str(), &handle);
    const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> closer(handle, sqlite3_close);
    sqlite3_exec(handle, "PRAGMA synchronous = OFF; PRAGMA writable_schema = ON", nullptr, nullptr, nullptr);
    std::vector<std::string> cells;
    for (const char* rest = statements.c_str(); *rest != '\0';) {
        sqlite3_stmt* statement = nullptr;
        if (sqlite3_prepare_v2(handle, rest, -1, &statement, &rest) != SQLITE_OK) {
            throw std::logic_error(sqlite3_errmsg(handle));
        }
        sqlite3_bind_blob64(statement, 1, bytes.empty() ? "" : bytes.data(), bytes.size(), SQLITE_STATIC);
        while (sqlite3_step(statement) == SQLITE_ROW) {
            const auto* cell = static_cast<const char*>(sqlite3_column_blob(statement, 0));
            cells.emplace_back(cell, cell + sqlite3_column_bytes(statement, 0));
        }
        sqlite3_finalize(statement);
    }
    return cells;
}

} // namespace accelscope::fuzz
