#include "core/formats/result_codec.h"

#include "core/base/digest.h"
#include "core/model/bytes.h"

#include <algorithm>
#include <numeric>

namespace accelscope {
namespace {

void write(ByteWriter& out, const Table& table)
{
    out.text(table.name());
    out.texts(table.columns());
    out.count(table.rowCount());
    for (std::size_t row = 0; row < table.rowCount(); ++row) {
        for (std::size_t column = 0; column < table.columns().size(); ++column) {
            out.value(table.at(row, column));
        }
    }
}

Table readTable(ByteReader& in)
{
    std::string name = in.text();
    Table table(std::move(name), in.texts());
    for (std::size_t rows = in.itemCount(table.columns().size() * sizeof(Value)); rows > 0; --rows) {
        std::vector<Value> cells(table.columns().size());
        std::generate(cells.begin(), cells.end(), [&] { return in.value(); });
        table.addRow(std::move(cells));
    }
    return table;
}

} // namespace

std::string encodeTables(const std::vector<Table>& tables)
{
    ByteWriter out;
    out.list(tables, [&](const Table& table) { write(out, table); });
    return out.take();
}

std::vector<Table> decodeTables(std::string_view bytes)
{
    ByteReader in(bytes);
    return in.list([&] { return readTable(in); });
}

std::string encodeFolder(const std::vector<InputFile>& members)
{
    ByteWriter out;
    out.list(members, [&](const InputFile& member) {
        out.text(member.name);
        out.text(member.content);
    });
    return out.take();
}

std::vector<InputFile> decodeFolder(std::string_view bytes)
{
    ByteReader in(bytes);
    return in.list([&] {
        std::string name = in.text();
        return InputFile::fromBytes(std::move(name), in.text());
    });
}

std::string runIdentity(std::string_view simulator, int modelVersion, const Record& parameters,
                        const Record& fileDigests)
{
    std::vector<std::size_t> order(parameters.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return parameters.nameAt(a) < parameters.nameAt(b); });
    ByteWriter out;
    out.text(simulator);
    out.integer(modelVersion);
    out.list(order, [&](std::size_t index) {
        const std::string& name = parameters.nameAt(index);
        out.text(name);
        out.value(fileDigests.has(name) ? fileDigests[name] : parameters.valueAt(index));
    });
    return digestOf(out.take());
}

Record fileDigestsOf(const RunSpec& spec)
{
    Record digests;
    for (const auto& [parameter, file] : spec.files) {
        digests.set(parameter, file->digest);
    }
    return digests;
}

std::string resultDigest(std::string_view identity, const Result& result)
{
    ByteWriter out;
    out.text(identity);
    out.text(statusName(result.status));
    out.text(result.reason);
    out.count(result.metrics.size());
    for (std::size_t index = 0; index < result.metrics.size(); ++index) {
        out.text(result.metrics.nameAt(index));
        out.value(result.metrics.valueAt(index));
    }
    out.list(result.tables, [&](const Table& table) { write(out, table); });
    out.texts(result.warnings);
    return digestOf(out.take());
}

} // namespace accelscope
