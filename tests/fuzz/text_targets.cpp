// The readers that know no simulator: encodings, tables, YAML, and short texts.

#include "core/base/text.h"
#include "core/figure/page_size.h"
#include "core/formats/json.h"
#include "core/io/table_reader.h"
#include "core/io/text_decoding.h"
#include "core/io/yaml.h"
#include "core/plot/output/stamp.h"
#include "tests/fuzz/targets.h"

namespace accelscope::fuzz {
namespace {

std::string readText(std::string_view bytes)
{
    const std::string text = decodeText("notes.txt", bytes);
    expect(validUtf8(text) == text, "decoded text is UTF-8");
    expect(text.find('\r') == std::string::npos, "decoded text has one kind of line end");
    return text;
}

std::string columnAccount(const TextTable& table, std::size_t column)
{
    std::string account;
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        if (table.isNumber(row, column)) {
            account += orRefused([&] { return Value(table.number(row, column)).toString(); }) + " ";
            static_cast<void>(orRefused([&] { return std::to_string(table.integer(row, column)); }));
        } else {
            account += table.isMissing(row, column) ? "missing " : "text ";
        }
    }
    static_cast<void>(orRefused([&] { return std::to_string(table.elapsedNs(column).size()); }));
    return account + orRefused([&] { return table.rowCount() > 0 ? std::to_string(table.timesNs(column)[0]) : ""; });
}

std::string readAnyTable(std::string_view bytes)
{
    const TextTable table = readTable("table.csv", bytes, {.expectedColumns = {"name"}, .headerIsOptional = true});
    std::string account = joined(table.columns(), "|");
    for (std::size_t column = 0; column < std::min<std::size_t>(table.columnCount(), 16); ++column) {
        account += "\n" + columnAccount(table, column);
    }
    return account + orRefused([&] { return std::to_string(readTable("table.csv", bytes).column("name")); });
}

std::string readYaml(std::string_view bytes)
{
    const std::string flow = parseYaml("any.yaml", bytes).flow();
    const std::string text = decodeText("any.yaml", bytes);
    expect(parseYaml("any.yaml", "key: " + yamlScalar(text) + "\n").at("key").text() == text,
           "any text reads back from YAML");
    return flow;
}

std::string readStoredJson(std::string_view bytes)
{
    if (bytes.starts_with('[')) {
        const std::vector<std::string> texts = textsFromJson(bytes);
        expect(textsFromJson(toJson(texts)) == texts, "texts read back from JSON");
        return toJson(texts);
    }
    const Record record = RecordReader().read(bytes);
    RecordReader reader;
    static_cast<void>(reader.read(toJson(record)));
    expect(reader.read(toJson(record)) == record, "a record reads back from JSON");
    Record blank = record;
    for (std::size_t index = 0; index < record.size(); index += 2) {
        blank.set(record.nameAt(index), 1);
    }
    static_cast<void>(reader.read(toJson(blank)));
    expect(reader.read(bytes) == record, "a record reads the same after another");
    return toJson(record);
}

std::string readPageSize(std::string_view bytes)
{
    const PageSize size = parsePageSize(bytes);
    expect(size.width >= 72, "a page is at least an inch wide");
    return std::to_string(size.width);
}

std::string readStamp(std::string_view bytes)
{
    const std::string digest = digestInStamp(std::string(bytes));
    expect(digest.empty() || digestInStamp(stampFor(digest)) == digest, "a stamp reads back");
    return digest;
}

} // namespace

std::vector<Target> textTargets()
{
    return {{"text", Form::Text, readText},
            {"table", Form::Text, readAnyTable},
            {"json-table", Form::Text, readAnyTable},
            {"yaml", Form::Text, readYaml},
            {"stored-json", Form::Exact, readStoredJson},
            {"page-size", Form::Exact, readPageSize},
            {"stamp", Form::Exact, readStamp}};
}

} // namespace accelscope::fuzz
