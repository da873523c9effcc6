#include "core/formats/result_codec.h"
#include "core/model/bytes.h"
#include "core/model/machine_details.h"
#include "core/model/schedule_details.h"

#include <algorithm>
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
constexpr auto storedMembers<Details> =
    StoredMembers(3, &Details::timelines, &Details::diagrams, &Details::files, &Details::machine, &Details::schedules);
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
constexpr auto storedMembers<DiagramEdit> =
    StoredMembers(2, &DiagramEdit::label, &DiagramEdit::assignments, &DiagramEdit::caseName);
template <>
constexpr auto storedMembers<EditAssignment> = StoredMembers(2, &EditAssignment::first, &EditAssignment::second);
template <>
constexpr auto storedMembers<OutputFile> = StoredMembers(2, &OutputFile::name, &OutputFile::content);
template <>
constexpr auto storedMembers<MachineDetails> =
    StoredMembers(0, &MachineDetails::whole, &MachineDetails::notes, &MachineDetails::works, &MachineDetails::layers,
                  &MachineDetails::tracks, &MachineDetails::phases, &MachineDetails::waits, &MachineDetails::heldWord,
                  &MachineDetails::isAbridged, &MachineDetails::network, &MachineDetails::passes,
                  &MachineDetails::overlapping);
template <>
constexpr auto storedMembers<NetworkGraph> =
    StoredMembers(0, &NetworkGraph::nodes, &NetworkGraph::remark, &NetworkGraph::groups, &NetworkGraph::markParameter,
                  &NetworkGraph::marks);
template <>
constexpr auto storedMembers<NetworkGroup> =
    StoredMembers(0, &NetworkGroup::first, &NetworkGroup::last, &NetworkGroup::note, &NetworkGroup::mark);
template <>
constexpr auto storedMembers<NetworkNode> =
    StoredMembers(0, &NetworkNode::name, &NetworkNode::kind, &NetworkNode::form, &NetworkNode::inputs, &NetworkNode::ns,
                  &NetworkNode::energyPj, &NetworkNode::limit);
template <>
constexpr auto storedMembers<MachineWork> =
    StoredMembers(0, &MachineWork::blocks, &MachineWork::flows, &MachineWork::limit, &MachineWork::reason,
                  &MachineWork::durationNs, &MachineWork::folds, &MachineWork::shares);
template <>
constexpr auto storedMembers<CostShare> = StoredMembers(0, &CostShare::cause, &CostShare::block, &CostShare::tensor,
                                                        &CostShare::ns, &CostShare::gainNs, &CostShare::energyPj);
template <>
constexpr auto storedMembers<BlockUse> =
    StoredMembers(0, &BlockUse::busy, &BlockUse::energyPj, &BlockUse::inUse, &BlockUse::fill, &BlockUse::usedRows,
                  &BlockUse::usedColumns, &BlockUse::wasted);
template <>
constexpr auto storedMembers<FlowUse> = StoredMembers(0, &FlowUse::from, &FlowUse::to, &FlowUse::bytes, &FlowUse::busy);
template <>
constexpr auto storedMembers<Folds> =
    StoredMembers(0, &Folds::block, &Folds::cycleNs, &Folds::alongRows, &Folds::alongColumns, &Folds::stream,
                  &Folds::pieceLength, &Folds::products, &Folds::loadCycles, &Folds::drainCycles, &Folds::stallCycles,
                  &Folds::overlapsLoading, &Folds::drainsEachProduct, &Folds::vectorBlock);
template <>
constexpr auto storedMembers<LayerTurn> = StoredMembers(0, &LayerTurn::layer, &LayerTurn::work);
template <>
constexpr auto storedMembers<BlockTracks> =
    StoredMembers(0, &BlockTracks::block, &BlockTracks::first, &BlockTracks::count);
template <>
constexpr auto storedMembers<Wait> =
    StoredMembers(0, &Wait::startNs, &Wait::heldNs, &Wait::lengthNs, &Wait::item, &Wait::size);
template <>
constexpr auto storedMembers<BlockNote> = StoredMembers(0, &BlockNote::block, &BlockNote::text);
template <>
constexpr auto storedMembers<ScheduleDetails> =
    StoredMembers(0, &ScheduleDetails::nests, &ScheduleDetails::layers, &ScheduleDetails::cycleNs,
                  &ScheduleDetails::parameter, &ScheduleDetails::lacksEdits);
template <>
constexpr auto storedMembers<NestTurn> = StoredMembers(0, &NestTurn::layer, &NestTurn::nest, &NestTurn::passes);
template <>
constexpr auto storedMembers<LoopNest> =
    StoredMembers(0, &LoopNest::dimensions, &LoopNest::tensors, &LoopNest::levels, &LoopNest::unitName,
                  &LoopNest::cycles, &LoopNest::energyPj, &LoopNest::limit, &LoopNest::remark, &LoopNest::phrases,
                  &LoopNest::otherEnergies);
template <>
constexpr auto storedMembers<NestEnergy> = StoredMembers(0, &NestEnergy::name, &NestEnergy::pj);
template <>
constexpr auto storedMembers<NestDimension> =
    StoredMembers(0, &NestDimension::name, &NestDimension::size, &NestDimension::meaning);
template <>
constexpr auto storedMembers<NestTensor> = StoredMembers(0, &NestTensor::name, &NestTensor::axes);
template <>
constexpr auto storedMembers<TensorAxis> = StoredMembers(0, &TensorAxis::name, &TensorAxis::terms);
template <>
constexpr auto storedMembers<AxisTerm> = StoredMembers(0, &AxisTerm::dimension, &AxisTerm::pitch);
template <>
constexpr auto storedMembers<NestLevel> =
    StoredMembers(0, &NestLevel::name, &NestLevel::loops, &NestLevel::tiles, &NestLevel::capacity, &NestLevel::columns,
                  &NestLevel::rows, &NestLevel::energyPj);
template <>
constexpr auto storedMembers<TileUse> =
    StoredMembers(0, &TileUse::isKept, &TileUse::words, &TileUse::accesses, &TileUse::toggle);
template <>
constexpr auto storedMembers<NestLoop> =
    StoredMembers(0, &NestLoop::dimension, &NestLoop::count, &NestLoop::way, &NestLoop::moves);
template <>
constexpr auto storedMembers<LoopMove> =
    StoredMembers(0, &LoopMove::factor, &LoopMove::level, &LoopMove::way, &LoopMove::place, &LoopMove::effect);
template <>
constexpr auto storedMembers<NestEffect> =
    StoredMembers(0, &NestEffect::cycles, &NestEffect::energyChangePj, &NestEffect::caveat, &NestEffect::value);

struct DetailsWriter {
    ByteWriter out;

    void write(const std::string& text) { out.text(text); }
    void write(bool flag) { out.count(flag ? 1 : 0); }
    void write(int number) { out.integer(number); }
    void write(std::int64_t number) { out.integer(number); }
    void write(double number) { out.number(number); }
    void write(LoopWay way) { out.count(static_cast<std::uint64_t>(way)); }

    template <typename T>
    void write(const std::shared_ptr<const T>& item)
    {
        write(item != nullptr);
        if (item) {
            write(*item);
        }
    }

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
    void read(std::int64_t& number) { number = in.integer(); }
    void read(double& number) { number = in.number(); }
    void read(LoopWay& way) { way = static_cast<LoopWay>(std::min<std::uint64_t>(in.count(), 2)); }

    template <typename T>
    void read(std::shared_ptr<const T>& item)
    {
        if (in.count() != 0) {
            T held;
            read(held);
            item = std::make_shared<const T>(std::move(held));
        }
    }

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

void checkIndex(int index, int least, std::size_t size)
{
    ByteReader::require(index >= least && index < static_cast<std::int64_t>(size));
}

void checkCategories(const Timeline& timeline)
{
    for (const Track& track : timeline.tracks) {
        for (const Span& span : track.spans) {
            checkIndex(span.category, 0, timeline.categories.size());
        }
    }
}

/// Its numbers of blocks are checked against the table, when it is drawn.
void checkMachine(const MachineDetails& machine, const std::vector<Timeline>& timelines)
{
    checkCategories(machine.phases);
    for (std::size_t node = 0; node < machine.network.nodes.size(); ++node) {
        for (const int input : machine.network.nodes[node].inputs) {
            checkIndex(input, -1, node);
        }
    }
    for (const LayerTurn& turn : machine.layers) {
        checkIndex(turn.work, 0, machine.works.size());
    }
    for (const LayerTurn& turn : machine.overlapping) {
        checkIndex(turn.work, 0, machine.works.size());
    }
    const std::size_t tracks = timelines.empty() ? 0 : timelines.front().tracks.size();
    for (const BlockTracks& tie : machine.tracks) {
        checkIndex(tie.first, 0, tracks);
        checkIndex(tie.count, 1, tracks - static_cast<std::size_t>(tie.first) + 1);
    }
    for (const MachineWork& work : machine.works) {
        const Folds& folds = work.folds;
        ByteReader::require(
            std::min({folds.alongRows, folds.alongColumns, folds.stream, folds.pieceLength, folds.products}) > 0 &&
            std::min({folds.loadCycles, folds.drainCycles, folds.stallCycles}) >= 0 && folds.cycleNs > 0 &&
            work.durationNs >= 0);
    }
}

/// Painters index with these numbers.
void checkIndexes(const Details& details)
{
    constexpr std::size_t largestExtent = 1 << 24;
    std::ranges::for_each(details.timelines, checkCategories);
    if (details.machine) {
        checkMachine(*details.machine, details.timelines);
    }
    ByteReader::require(!details.schedules || details.schedules->isSound());
    for (const Diagram& diagram : details.diagrams) {
        checkIndex(diagram.gridColumns, 0, largestExtent);
        for (const TreeNode& node : diagram.nodes) {
            checkIndex(node.depth, 0, largestExtent);
            checkIndex(node.category, -1, diagram.categories.size());
        }
        for (const int category : diagram.cells) {
            checkIndex(category, -1, diagram.categories.size());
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
