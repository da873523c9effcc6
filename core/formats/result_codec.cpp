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

/// Times are differences from the one before, which are small and repeat.
void write(ByteWriter& out, const Timeline& timeline)
{
    out.text(timeline.name);
    out.list(timeline.categories, [&](const SpanCategory& category) {
        out.text(category.name);
        out.count(category.isWaste ? 1 : 0);
    });
    out.list(timeline.tracks, [&](const Track& track) {
        out.text(track.name);
        std::int64_t last = 0;
        out.list(track.spans, [&](const Span& span) {
            out.integer(span.startNs - last);
            out.integer(span.endNs - span.startNs);
            out.integer(span.category);
            out.integer(span.item);
            last = span.endNs;
        });
    });
    out.text(timeline.itemNoun);
    out.texts(timeline.itemNames);
    out.count(timeline.isCut ? 1 : 0);
}

Timeline readTimeline(ByteReader& in)
{
    constexpr std::int64_t furthestNs = std::int64_t{1} << 62; // so that any two times can be subtracted
    Timeline timeline{.name = in.text()};
    timeline.categories = in.list([&] { return SpanCategory{in.text(), in.count() != 0}; });
    timeline.tracks = in.list([&] {
        std::int64_t time = 0;
        const auto nextTime = [&] {
            ByteReader::require(!__builtin_add_overflow(time, in.integer(), &time));
            ByteReader::require(time > -furthestNs && time < furthestNs);
            return time;
        };
        return Track{in.text(), in.list([&] {
                         return Span{nextTime(), nextTime(), in.index(timeline.categories.size(), false),
                                     static_cast<std::int32_t>(in.integer())};
                     })};
    });
    timeline.itemNoun = in.text();
    timeline.itemNames = in.texts();
    timeline.isCut = in.count() != 0;
    return timeline;
}

void write(ByteWriter& out, const Diagram& diagram)
{
    out.text(diagram.name);
    out.text(diagram.subject);
    out.texts(diagram.categories);
    out.list(diagram.nodes, [&](const TreeNode& node) {
        out.text(node.label);
        out.text(node.note);
        out.integer(node.depth);
        out.integer(node.category);
        out.number(node.fill);
        out.list(node.edits, [&](const DiagramEdit& edit) {
            out.text(edit.label);
            out.list(edit.assignments, [&](const auto& assignment) {
                out.text(assignment.first);
                out.text(assignment.second);
            });
        });
    });
    out.integer(diagram.gridColumns);
    out.list(diagram.cells, [&](int cell) { out.integer(cell); });
}

Diagram readDiagram(ByteReader& in)
{
    constexpr std::size_t largestExtent = 1 << 24;
    Diagram diagram{.name = in.text(), .subject = in.text(), .categories = in.texts()};
    const auto readCategory = [&] { return in.index(diagram.categories.size(), true); };
    const auto readEdit = [&] {
        return DiagramEdit{in.text(), in.list([&] {
                               std::string parameter = in.text();
                               return std::pair(std::move(parameter), in.text());
                           })};
    };
    diagram.nodes = in.list([&] {
        return TreeNode{in.text(),      in.text(),   in.index(largestExtent, false),
                        readCategory(), in.number(), in.list(readEdit)};
    });
    diagram.gridColumns = in.index(largestExtent, false);
    diagram.cells = in.list(readCategory);
    return diagram;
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

std::string encodeDetails(const Details& details)
{
    ByteWriter out;
    out.list(details.timelines, [&](const Timeline& timeline) { write(out, timeline); });
    out.list(details.diagrams, [&](const Diagram& diagram) { write(out, diagram); });
    out.list(details.files, [&](const OutputFile& file) {
        out.text(file.name);
        out.text(file.content);
    });
    return out.take();
}

Details decodeDetails(std::string_view bytes)
{
    ByteReader in(bytes);
    return {in.list([&] { return readTimeline(in); }), in.list([&] { return readDiagram(in); }),
            in.list([&] { return OutputFile{in.text(), in.text()}; })};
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
