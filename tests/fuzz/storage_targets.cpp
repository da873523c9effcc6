// What a database holds, and what goes into one: stored results, a stranger's bundle, searches and imported tables.

#include "app/workbench/exports/exporting.h"
#include "app/workbench/importing.h"
#include "app/workbench/paper/paper_sources.h"
#include "app/workbench/stored_results.h"
#include "core/base/text.h"
#include "core/formats/json.h"
#include "core/formats/result_codec.h"
#include "core/io/terms.h"
#include "core/plot/output/plot_formats.h"
#include "database/experiment_reader.h"
#include "database/format/compression.h"
#include "database/history.h"
#include "database/transfer.h"
#include "simulators/simulators.h"
#include "tests/fuzz/accounts.h"
#include "tests/fuzz/bundles.h"
#include "tests/fuzz/targets.h"
#include "tests/support/simulate.h"
#include "tests/support/toy.h"

#include <fmt/core.h>

namespace accelscope::fuzz {
namespace {

/// The first byte says what the others encode.
std::string readCodec(std::string_view bytes)
{
    const std::string_view rest = bytes.substr(bytes.empty() ? 0 : 1);
    const auto readBack = [&](auto decode, auto encode) {
        std::string canonical = encode(decode(rest));
        expect(encode(decode(canonical)) == canonical, "stored bytes read back");
        return canonical;
    };
    if (bytes.starts_with('t')) {
        return readBack(decodeTables, encodeTables);
    }
    if (bytes.starts_with('f')) {
        return readBack(decodeFolder, encodeFolder);
    }
    if (bytes.starts_with('z')) {
        return decompress(rest);
    }
    std::string account = readBack(decodeDetails, encodeDetails);
    for (const Timeline& timeline : decodeDetails(rest).timelines) {
        account += chromeTrace({{"run", &timeline}});
    }
    return account;
}

std::vector<std::string> codecSeeds()
{
    const Result result = testing::simulate(testing::toyCatalog().at("toy"), {});
    return {"t" + encodeTables(result.tables), "d" + encodeDetails(result.details),
            "f" + encodeFolder({InputFile::fromBytes("a/b.log", "12345")}), "z" + compress(std::string(99, 'a'))};
}

/// Does to each experiment what list, show, export and merge do.
std::string openBundle(const ScratchFolder& folder, const std::string& path)
{
    const Catalog& catalog = testing::toyCatalog();
    Database bundle(path, Database::Open::Existing);
    std::string account =
        orRefused([&] { return std::to_string(History(bundle).list({.search = "toy size=4 cost<99"}).size()); });
    for (const ExperimentSummary& summary : History(bundle).list({.limit = 2})) {
        const std::string shown = orRefused([&] {
            const Comparison comparison = loadComparison(bundle, catalog, summary.id);
            StoredResults results(bundle, catalog, summary.id, StoredResults::Mode::ReadOnly);
            forEachToolFile(comparison, results, [&](const std::string& name, const std::string& /*bytes*/) {
                const std::filesystem::path files = std::filesystem::weakly_canonical(folder.at("files"));
                expect((files / name).lexically_normal().string().starts_with(files.string() + "/"),
                       "exported files stay in their folder");
            });
            return accountOf(comparison, results);
        });
        Database own(folder.at("own.db"));
        const std::int64_t copy = Transfer(own).copyFrom(bundle, summary.id).first;
        expect(ExperimentReader(own).matchesDigest(copy), "a merged experiment is sound");
        account += shown;
    }
    return account;
}

std::string readBundle(std::string_view bytes)
{
    const ScratchFolder folder;
    return openBundle(folder, folder.write("bundle.db", bytes));
}

struct Column {
    std::string table;
    std::string name;
    std::string rows = "1";

    [[nodiscard]] bool isCompressed() const
    {
        return name == "tables" || name == "timings" || name == "details" || name == "content";
    }
};

/// Every column of the sound bundle, and the definition of each table.
const std::vector<Column>& bundleColumns()
{
    static const std::vector<Column> all = [] {
        const ScratchFolder folder;
        const std::string path = folder.write("bundle.db", soundBundle());
        std::vector<Column> columns;
        for (const std::string& table :
             tamper(path, "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")) {
            for (const std::string& name : tamper(path, "SELECT name FROM pragma_table_info('" + table + "')")) {
                columns.push_back({table, name});
            }
            columns.push_back({"sqlite_schema", "sql", "name = '" + table + "'"});
        }
        return columns;
    }();
    return all;
}

/// Mutations of a whole file seldom get past SQLite and zstd. Here the first line names a column of the sound bundle,
/// and the rest becomes its value.
std::string readBundleWithCell(std::string_view bytes)
{
    const std::string_view first = bytes.substr(0, bytes.find('\n'));
    const std::string_view value = bytes.substr(std::min(first.size() + 1, bytes.size()));
    for (const Column& column : bundleColumns()) {
        if (first == fmt::format("{}.{} {}", column.table, column.name, column.rows)) {
            const ScratchFolder folder;
            const std::string path = folder.write("bundle.db", soundBundle());
            tamper(path,
                   fmt::format("UPDATE OR IGNORE {} SET {} = {} WHERE {}", column.table, column.name,
                               column.isCompressed() ? "?" : "CAST(? AS TEXT)", column.rows),
                   column.isCompressed() && !value.empty() ? compress(value) : value);
            return openBundle(folder, path);
        }
    }
    return "no such column";
}

/// Only the columns in which all rows agree stay sound; the others are seeds of damage.
std::vector<std::string> cellSeeds()
{
    const ScratchFolder folder;
    const std::string path = folder.write("bundle.db", soundBundle());
    std::vector<std::string> seeds;
    for (const Column& column : bundleColumns()) {
        const std::vector<std::string> cells =
            tamper(path, fmt::format("SELECT {} FROM {} WHERE {}", column.name, column.table, column.rows));
        const std::string value = cells.empty() ? "" : cells.front();
        seeds.push_back(fmt::format("{}.{} {}\n{}", column.table, column.name, column.rows,
                                    column.isCompressed() && !value.empty() ? decompress(value) : value));
    }
    return seeds;
}

std::string readSearch(std::string_view bytes)
{
    for (const Term& term : parseTerms(bytes)) {
        const std::vector<Term> again = parseTerms(equalityTerm("name", term.value));
        expect(again.size() == 1 && again[0].value == term.value, "a selector reads back");
    }
    const ScratchFolder folder;
    return std::to_string(History(*std::make_unique<Database>(folder.write("bundle.db", soundBundle())))
                              .list({.search = std::string(bytes)})
                              .size());
}

/// The record by which a paper's export is replayed. Its figures and values are taken from the sound bundle.
std::string readExportedPaper(std::string_view bytes)
{
    const Paper paper = decodePaperRecord({.request = std::string(bytes)}).request;
    const ScratchFolder folder;
    Database database(folder.write("own.db", soundBundle()));
    return PaperSources(database, testing::toyCatalog(), PaperSources::Mode::Stored).prepare(paper, 0).encoded();
}

std::string readImport(std::string_view bytes)
{
    const ScratchFolder folder;
    Database database(folder.write("own.db", soundBundle()));
    const std::int64_t id = importRuns(database, builtInCatalog(), folder.write("ours.csv", bytes));
    std::shared_ptr<const Experiment> stored;
    const auto load = [&] {
        return stateName(
            (stored = std::make_shared<const Experiment>(ExperimentReader(database).load(id)))->summary.state);
    };
    expect(orRefused(load) == "complete", "an imported experiment opens");
    StoredResults results(database, builtInCatalog(), id);
    static_cast<void>(accountOf({stored, builtInCatalog()}, results));
    std::string account;
    for (const Run& run : stored->runs) {
        account += toJson(run.parameters) + toJson(run.metrics) + "\n";
    }
    return account;
}

} // namespace

std::vector<Target> storageTargets()
{
    return {{"result-codec", Form::Exact, readCodec, codecSeeds},
            {"bundle", Form::Exact, readBundle, [] { return std::vector{soundBundle()}; }},
            {"bundle-cell", Form::Exact, readBundleWithCell, cellSeeds},
            {"search", Form::Exact, readSearch},
            {"exported-paper", Form::Exact, readExportedPaper},
            {"import", Form::Table, readImport}};
}

} // namespace accelscope::fuzz
