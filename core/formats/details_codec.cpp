#include "core/formats/result_codec.h"
#include "core/model/bytes.h"

#include <tuple>

// A struct is stored as its length and then its members, so a reader leaves the members that were not stored at their
// defaults, and skips those that it does not know. No tree of the document is built, as CBOR through nlohmann would
// need, because each run of a small sweep stores its details.
namespace accelscope {
namespace {

/// The first form starts with a count, and no count is written as this padded zero.
constexpr std::string_view presentForm("\x80\0", 2);

/// A new member goes at the end of its list. `firstCount` never changes: the first form of the details held that many
/// members, without a length.
template <typename... Member>
struct StoredMembers {
    constexpr StoredMembers(std::size_t count, Member... all) : firstCount(count), members(all...) {}
    std::size_t firstCount;
    std::tuple<Member...> members;
};

using EditAssignment = std::pair<std::string, std::string>;

template <typename T>
constexpr auto storedMembers = nullptr;
template <>
constexpr auto storedMembers<Details> = StoredMembers(3, &Details::timelines, &Details::diagrams, &Details::files);
template <>
constexpr auto storedMembers<Timeline> = StoredMembers(6, &Timeline::name, &Timeline::categories, &Timeline::tracks,
                                                       &Timeline::itemNoun, &Timeline::itemNames, &Timeline::isCut);
template <>
constexpr auto storedMembers<SpanCategory> = StoredMembers(2, &SpanCategory::name, &SpanCategory::isWaste);
template <>
constexpr auto storedMembers<Track> = StoredMembers(2, &Track::name, &Track::spans);
template <>
constexpr auto storedMembers<Diagram> = StoredMembers(6, &Diagram::name, &Diagram::subject, &Diagram::categories,
                                                      &Diagram::nodes, &Diagram::gridColumns, &Diagram::cells);
template <>
constexpr auto storedMembers<TreeNode> = StoredMembers(6, &TreeNode::label, &TreeNode::note, &TreeNode::depth,
                                                       &TreeNode::category, &TreeNode::fill, &TreeNode::edits);
template <>
constexpr auto storedMembers<DiagramEdit> = StoredMembers(2, &DiagramEdit::label, &DiagramEdit::assignments);
template <>
constexpr auto storedMembers<EditAssignment> = StoredMembers(2, &EditAssignment::first, &EditAssignment::second);
template <>
constexpr auto storedMembers<OutputFile> = StoredMembers(2, &OutputFile::name, &OutputFile::content);

struct DetailsWriter {
    ByteWriter out;

    void write(const std::string& text) { out.text(text); }
    void write(bool flag) { out.count(flag ? 1 : 0); }
    void write(int number) { out.integer(number); }
    void write(double number) { out.number(number); }

    /// Times are differences from the one before, which are small and repeat.
    void write(const std::vector<Span>& spans)
    {
        std::int64_t last = 0;
        out.list(spans, [&](const Span& span) {
            out.integer(span.startNs - last);
            out.integer(span.endNs - span.startNs);
            out.integer(span.category);
            out.integer(span.item);
            last = span.endNs;
        });
    }

    template <typename T>
    void write(const std::vector<T>& items)
    {
        out.list(items, [&](const T& item) { write(item); });
    }

    template <typename T>
    void write(const T& item)
    {
        DetailsWriter body;
        std::apply([&](auto... member) { (body.write(item.*member), ...); }, storedMembers<T>.members);
        out.text(body.out.take());
    }
};

struct DetailsReader {
    ByteReader in;
    bool isFirstForm = true;

    void read(std::string& text) { text = in.text(); }
    void read(bool& flag) { flag = in.count() != 0; }
    void read(int& number) { number = static_cast<int>(in.integer()); }
    void read(double& number) { number = in.number(); }

    void read(std::vector<Span>& spans)
    {
        constexpr std::int64_t furthestNs = std::int64_t{1} << 62; // so that any two times can be subtracted
        std::int64_t time = 0;
        const auto nextTime = [&] {
            ByteReader::require(!__builtin_add_overflow(time, in.integer(), &time));
            ByteReader::require(time > -furthestNs && time < furthestNs);
            return time;
        };
        spans = in.list([&] {
            return Span{nextTime(), nextTime(), static_cast<int>(in.integer()), static_cast<int>(in.integer())};
        });
    }

    template <typename T>
    void read(std::vector<T>& items)
    {
        items = in.list([&] {
            T item{};
            read(item);
            return item;
        });
    }

    template <typename T>
    void read(T& item)
    {
        const std::size_t length = isFirstForm ? 0 : in.length();
        const std::size_t leftAfter = in.left() - length;
        std::size_t count = 0;
        const auto readMember = [&](auto member) {
            if (isFirstForm ? count++ < storedMembers<T>.firstCount : in.left() > leftAfter) {
                read(item.*member);
            }
        };
        std::apply([&](auto... member) { (readMember(member), ...); }, storedMembers<T>.members);
        if (!isFirstForm) {
            in.take(in.left() - leftAfter); // This throws if a member ran past the end.
        }
    }
};

/// Painters index with these numbers.
void checkIndexes(const Details& details)
{
    constexpr std::size_t largestExtent = 1 << 24;
    const auto check = [](int index, int least, std::size_t size) {
        ByteReader::require(index >= least && index < static_cast<std::int64_t>(size));
    };
    for (const Timeline& timeline : details.timelines) {
        for (const Track& track : timeline.tracks) {
            for (const Span& span : track.spans) {
                check(span.category, 0, timeline.categories.size());
            }
        }
    }
    for (const Diagram& diagram : details.diagrams) {
        check(diagram.gridColumns, 0, largestExtent);
        for (const TreeNode& node : diagram.nodes) {
            check(node.depth, 0, largestExtent);
            check(node.category, -1, diagram.categories.size());
        }
        for (const int category : diagram.cells) {
            check(category, -1, diagram.categories.size());
        }
    }
}

} // namespace

std::string encodeDetails(const Details& details)
{
    DetailsWriter writer;
    writer.write(details);
    return std::string(presentForm) + writer.out.take();
}

Details decodeDetails(std::string_view bytes)
{
    const bool isFirstForm = !bytes.starts_with(presentForm);
    DetailsReader reader{ByteReader(bytes.substr(isFirstForm ? 0 : presentForm.size())), isFirstForm};
    Details details;
    reader.read(details);
    checkIndexes(details);
    return details;
}

} // namespace accelscope
