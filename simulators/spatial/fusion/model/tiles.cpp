#include "simulators/spatial/fusion/model/tiles.h"

#include "core/base/checked.h"
#include "core/base/collections.h"

#include <cmath>
#include <utility>

namespace accelscope::spatial::fusion {
namespace {

/// Positions along one axis, from `low` up to but not including `high`.
struct Stretch {
    std::int64_t low = 0;
    std::int64_t high = 0;

    [[nodiscard]] bool isEmpty() const { return high <= low; }
    [[nodiscard]] std::int64_t length() const { return std::max<std::int64_t>(high - low, 0); }
    [[nodiscard]] Stretch within(Stretch other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
    void include(Stretch other)
    {
        if (!other.isEmpty()) {
            *this = isEmpty() ? other : Stretch{std::min(low, other.low), std::max(high, other.high)};
        }
    }
};

using Stretches = std::vector<Stretch>; ///< one for each tile

/// A map that is needed outside must be made whole, even where a stride skips a part. The tile after a gap makes the
/// gap, and the first to go furthest makes the rest.
void closeGaps(Stretches& needs, std::int64_t size)
{
    std::ranges::max_element(needs, {}, &Stretch::high)->high = size;
    std::int64_t covered = 0;
    for (Stretch& need : needs) {
        if (!need.isEmpty()) {
            need.low = std::min(need.low, covered);
            covered = std::max(covered, need.high);
        }
    }
}

Stretches freshParts(Stretches needs)
{
    std::int64_t covered = 0;
    for (Stretch& need : needs) {
        need.low = std::max(need.low, covered);
        covered = std::max(covered, need.high);
    }
    return needs;
}

/// Counts, for each tile, the positions that it is the last to need, and the fresh ones among those.
std::vector<std::array<std::int64_t, 2>> lastUses(const Stretches& needs, const Stretches& fresh)
{
    std::vector<std::array<std::int64_t, 2>> uses(needs.size());
    Stretches later; // apart from one another, with the lowest last
    for (std::size_t tile = needs.size(); tile-- > 0;) {
        if (needs[tile].isEmpty()) {
            continue;
        }
        uses[tile] = {needs[tile].length(), fresh[tile].length()};
        Stretch joined = needs[tile];
        for (; !later.empty() && later.back().low <= needs[tile].high; later.pop_back()) {
            uses[tile][0] -= later.back().within(needs[tile]).length();
            uses[tile][1] -= later.back().within(fresh[tile]).length();
            joined.include(later.back());
        }
        later.push_back(joined);
    }
    return uses;
}

Passage passageOf(const Stretches& needs, const Stretches& made, bool isRetained)
{
    Passage passage;
    const auto uses = isRetained ? lastUses(needs, made) : std::vector<std::array<std::int64_t, 2>>();
    std::int64_t carried = 0;
    std::int64_t done = 0;
    std::int64_t run = 0; // positions made by the tiles of one length up to here
    std::int64_t longestRun = 0;
    for (std::size_t tile = 0; tile < needs.size(); ++tile) {
        const std::int64_t length = made[tile].length();
        const auto [ending, only] = isRetained ? uses[tile] : std::array{length, length};
        const Passage::Held held{static_cast<double>(carried - (ending - only)), static_cast<double>(length - only),
                                 static_cast<double>(ending - only), static_cast<double>(only),
                                 static_cast<double>(done)};
        passage.held.push_back(held);
        carried += length - ending;
        done += ending;
        passage.made += static_cast<double>(length);
        run = length + (tile > 0 && made[tile - 1].length() == length ? run : 0);
        if (run > longestRun) {
            longestRun = run;
            passage.usual = length;
        }
    }
    return passage;
}

/// A row that an earlier strip of tiles began, or a later one ends, is held in all the columns that lie between.
double peakOf(const Passage& rows, const Passage& columns)
{
    double peak = 0;
    Passage::Held before;
    for (Passage::Held row : rows.held) {
        row.done = 0;
        if (row == std::exchange(before, row)) {
            continue;
        }
        for (const Passage::Held& column : columns.held) {
            const double live = column.throughout + column.forLater + column.fromEarlier + column.only;
            peak = std::max(peak, row.throughout * columns.made + row.forLater * (column.done + live) +
                                      row.fromEarlier * (columns.made - column.done) + row.only * live);
        }
    }
    return peak;
}

/// The member that adds slices up takes each whole.
std::int64_t heldSlice(const Group& group, const Tiling& tiling, std::size_t slot)
{
    const int maker = group.maps[slot].maker;
    const int adder = tiling.slicing->adder;
    return maker < 0 || adder < 0 || std::cmp_equal(group.members[adder].operands.front().slot, slot)
               ? tiling.slice
               : tiling.sliceOf(*group.members[maker].form);
}

/// The shares of the scores, and of the keys that tiles read, which a causal mask leaves.
std::array<double, 2> unmaskedShares(const Form& scores, const Tiling& tiling)
{
    const std::int64_t rows = scores.box.sides[Rows];
    const std::int64_t keys = scores.box.depth;
    const std::int64_t cached = std::max<std::int64_t>(keys - scores.queries, 0);
    double pairs = 0;
    double read = 0;
    for (std::int64_t low = 0; low < rows; low += tiling.sides[Rows]) {
        const std::int64_t length = std::min(tiling.sides[Rows], rows - low);
        const std::int64_t seen = cached + std::min(low % scores.queries + length, scores.queries);
        const auto visited = static_cast<double>(std::min(ceilDiv(seen, tiling.slice) * tiling.slice, keys));
        pairs += static_cast<double>(length) * visited;
        read += visited;
    }
    return {pairs / static_cast<double>(rows * keys),
            read / static_cast<double>(ceilDiv(rows, tiling.sides[Rows]) * keys)};
}

/// The mask applies to a group that runs from the scores to their product with the values.
void applyMask(const Group& group, const Tiling& tiling, Counts& counts)
{
    const Slicing& slicing = *tiling.slicing;
    const Member& scores = group.members.front();
    if (slicing.kind != Slicing::Kind::Keys || slicing.adder + 1 != std::ssize(group.members) ||
        slicing.loops.front() != K || group.maps[scores.operands.back().slot].isConstant) {
        return;
    }
    const auto [ofScores, ofKeys] = unmaskedShares(*scores.form, tiling);
    for (std::size_t slot = 0; slot < group.maps.size(); ++slot) {
        if (slicing.slicedSlots[slot] && !tiling.retains(group, slot)) {
            counts.made[slot] = std::round(counts.made[slot] * (group.maps[slot].isWeights ? ofKeys : ofScores));
        }
    }
    for (std::size_t member = 0; member < group.members.size(); ++member) {
        counts.work[member] *= slicing.loops[member] ? ofScores : 1;
    }
}

} // namespace

std::int64_t Tiling::slices() const
{
    return slicing != nullptr ? ceilDiv(slicing->extent, slice) : 1;
}

bool Tiling::retains(const Group& group, std::size_t slot) const
{
    if (group.maps[slot].isWeights) {
        return keepsWeights;
    }
    return !isSliced(slot) && (group.maps[slot].maker < 0 ? retainsInputs : retainsHalos);
}

std::vector<Passage> passagesOf(const Group& group, const Tiling& tiling, Axis axis)
{
    const std::int64_t size = group.box().sides[axis];
    const std::int64_t side = tiling.sides[axis];
    std::vector<Stretches> needs(group.maps.size(), Stretches(ceilDiv(size, side)));
    for (std::int64_t low = 0; Stretch & tile : needs[group.members.back().result]) {
        tile = {low, std::min(low + side, size)};
        low += side;
    }
    // A slot comes after all that its maker reads, so each has its readers' needs when its turn comes.
    std::vector<Passage> passages(group.maps.size());
    for (std::size_t index = group.maps.size(); index-- > 0;) {
        const GroupMap& slot = group.maps[index];
        if (slot.isNeededLater) {
            closeGaps(needs[index], slot.box.sides[axis]);
        }
        const bool isRetained = !slot.isWeights && tiling.retains(group, index);
        const Stretches made = isRetained ? freshParts(needs[index]) : needs[index];
        passages[index] = passageOf(needs[index], made, isRetained);
        for (std::size_t at = 0; slot.maker >= 0 && at < group.members[slot.maker].operands.size(); ++at) {
            const Link& operand = group.members[slot.maker].operands[at];
            const auto [span, stride, padding] = group.members[slot.maker].form->readings[at].reach[axis];
            const Stretch all{0, group.maps[operand.slot].box.sides[axis]};
            for (std::size_t tile = 0; tile < made.size(); ++tile) {
                const Stretch under{made[tile].low * stride - padding, (made[tile].high - 1) * stride - padding + span};
                if (!made[tile].isEmpty()) {
                    needs[operand.slot][tile].include(operand.isLocal ? under.within(all) : all);
                }
            }
        }
    }
    return passages;
}

std::vector<Places> placesOf(const std::vector<Passage>& rows, const std::vector<Passage>& columns)
{
    std::vector<Places> places;
    places.reserve(rows.size());
    for (std::size_t slot = 0; slot < rows.size(); ++slot) {
        places.push_back({rows[slot].made * columns[slot].made,
                          peakOf(rows[slot], columns[slot]),
                          {rows[slot].usual, columns[slot].usual}});
    }
    return places;
}

void count(const Group& group, const Tiling& tiling, const std::vector<Places>& places, Counts& counts)
{
    const std::int64_t sampleTiles = group.samples / tiling.samples;
    const auto [rows, columns] = group.box().sides;
    counts.turns =
        static_cast<double>(sampleTiles * ceilDiv(rows, tiling.sides[Rows]) * ceilDiv(columns, tiling.sides[Columns])) *
        static_cast<double>(tiling.slices());
    counts.held.resize(group.maps.size());
    counts.made.resize(group.maps.size());
    for (std::size_t index = 0; index < group.maps.size(); ++index) {
        const GroupMap& slot = group.maps[index];
        const bool isKept = slot.isWeights && tiling.keepsWeights;
        const bool isShared = group.isShared(slot);
        const std::int64_t depth = group.depthOf(slot);
        const std::int64_t heldDepth = tiling.isSliced(index) && !isKept
                                           ? depth / tiling.slicing->extent * heldSlice(group, tiling, index)
                                           : depth;
        counts.held[index] = places[index].peak * static_cast<double>(heldDepth * (isShared ? 1 : tiling.samples));
        counts.made[index] = isKept ? static_cast<double>(slot.box.values())
                                    : places[index].made * static_cast<double>(depth) *
                                          static_cast<double>(isShared ? sampleTiles : group.samples);
    }
    counts.work.clear();
    for (const Member& member : group.members) {
        counts.work.push_back(counts.made[member.result] / static_cast<double>(member.form->box.values()));
    }
    counts.statistics = 0;
    if (tiling.slicing != nullptr && tiling.slicing->kind == Slicing::Kind::Keys) {
        const int shares = group.members[tiling.slicing->adder].operands.front().slot;
        counts.statistics = 2 * counts.held[shares] / static_cast<double>(tiling.slice);
        if (tiling.isCausal) {
            applyMask(group, tiling, counts);
        }
    }
    counts.macs = 0;
    for (std::size_t member = 0; member < group.members.size(); ++member) {
        counts.macs += std::round(counts.work[member] * static_cast<double>(group.members[member].form->macs));
    }
}

Footprint footprintOf(const Group& group, const Counts& counts, const Store& store, std::size_t slot, bool stays)
{
    const GroupMap& own = group.maps[slot];
    const std::size_t kind = own.isConstant ? 1 : 0;
    const bool isWritten = own.isNeededLater && (own.isOutput || !stays);
    return {stays || own.isOverwritten || store.isPassedBy(own) ? 0
                                                                : std::ceil(counts.held[slot] * store.heldWords[kind]),
            own.maker < 0 && !stays ? std::ceil(counts.made[slot] * store.movedWords[kind]) : 0,
            isWritten ? std::ceil(static_cast<double>(own.box.values()) * store.movedWords[kind]) : 0};
}

Footprint footprintOf(const Group& group, const Counts& counts, const Store& store, const std::vector<int>& staying)
{
    Footprint all{.buffer = std::ceil(counts.statistics * store.heldWords[0])};
    for (std::size_t slot = 0; slot < group.maps.size(); ++slot) {
        const Footprint own =
            footprintOf(group, counts, store, slot, accelscope::contains(staying, static_cast<int>(slot)));
        all = {all.buffer + own.buffer, all.reads + own.reads, all.writes + own.writes};
    }
    return all;
}

} // namespace accelscope::spatial::fusion
